import { deadLadderMoves } from "../../engine/dead_ladders.js";
import { areaPosition, areaPositions } from "../../engine/game.js";
import { bestLine } from "../../engine/lines.js";
import { search } from "../../engine/search.js";

export function* searched({ game, ...options }, { evaluate }) {
  const { root, ownership, ...found } = yield* search(areaPosition(game), evaluate, options);
  const visits = found.ranking.map((_, move) => root.children.get(move)?.visits ?? 0);
  return { ...found, visits, ownership: [...ownership] };
}

export const line = ({ game, simulations }, model) => bestLine(game, model, simulations);

export const deadLadders = (game) =>
  areaPositions(game).map((position) =>
    deadLadderMoves(position).flatMap((isDead, move) => (isDead ? [move] : [])),
  );
