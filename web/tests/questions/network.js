import { readFileSync } from "node:fs";

import { areaPosition, lastPosition } from "../../engine/game.js";
import { loadNetwork } from "../../engine/network.js";
import { PLANES, featurePlanes } from "../../engine/planes.js";
import { readArrays } from "../../engine/weights.js";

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

const bytesOf = (path) => new Uint8Array(readFileSync(path)).buffer;

export function evaluateFile({ path, games }) {
  const evaluate = loadNetwork(bytesOf(path));
  return games.map((game, n) => evaluate(areaPosition(game), n % 8));
}

export const halves = (path) => [...readArrays(bytesOf(path)).tensors.halves.numbers];
