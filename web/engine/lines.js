// The best line of play from a position, by a search that the ladder reader corrects.

import { deadLadderMoves } from "./dead_ladders.js";
import { areaPosition } from "./game.js";
import { worthShowing } from "./review/lines.js";
import { search } from "./search.js";

/** @import { Game } from "./game.js" */
/** @import { Model } from "./jobs.js" */
/** @import { Evaluate } from "./network.js" */
/** @import { Position } from "./position.js" */
/** @import { Node } from "./search.js" */

/**
 * The value and the lead are for the side that plays the first move.
 * @typedef {{ value: number, lead: number, moves: number[] }} Line
 */

/** From the game's last position. @param {Game} game @param {Model} model @param {number} simulations */
export const bestLine = (game, { evaluate }, simulations) =>
  searchLine(areaPosition(game).asSeen(), evaluate, simulations);

/**
 * The search's choice, and what it expects next. No line runs a dead ladder.
 * @param {Position} position
 * @param {Evaluate} evaluate
 * @param {number} simulations
 * @param {number} [without] A first move that is ruled out.
 * @returns {Generator<undefined, Line>}
 */
export function* searchLine(position, evaluate, simulations, without) {
  const allowed = deadLadderMoves(position).map((isDead, move) => !isDead && move !== without);
  const found = yield* search(position, evaluate, { simulations, allowed });
  const move = found.ranking.indexOf(Math.max(...found.ranking));
  const child = found.root.children.get(move);
  if (!child) return { value: found.value, lead: found.lead, moves: [move] }; // no simulations
  const moves = worthShowing(position, [move, ...expectedAfter(child)]);
  return { value: child.q, lead: child.lead, moves };
}

/** The most visited reply to each move in turn. @param {Node} node @returns {number[]} */
function expectedAfter(node) {
  const [best] = [...node.children].sort((a, b) => b[1].visits - a[1].visits || a[0] - b[0]);
  return best ? [best[0], ...expectedAfter(best[1])] : [];
}
