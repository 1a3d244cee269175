import { areaPosition, lastPosition } from "../../engine/game.js";
import { PLANES, featurePlanes } from "../../engine/planes.js";

export function planes(game) {
  const position = lastPosition(game);
  const ones = featurePlanes(position);
  const packed = Array.from(position.board.colour, (_, point) =>
    ones.subarray(point * PLANES, (point + 1) * PLANES).reduceRight((bits, bit) => 2 * bits + bit),
  );
  return { legal: position.legalMoves(), packed };
}

export const evaluate = ({ game, view }, model) => model.evaluate(areaPosition(game), view);

export const layers = (game, model) => model.evaluate(areaPosition(game), 0, true).layers;
