// The network as an opponent: which move to play, and when to pass. Its rule for passing is simpler
// than that of the library's play/ending.py.

import { SURE, area, deadStones, without } from "./counting/agreed.js";
import { finalOwnership } from "./counting/counter.js";
import { search } from "./search.js";

/** @import { Counter } from "./counting/counter.js" */
/** @import { Evaluate } from "./network.js" */
/** @import { Position } from "./position.js" */

/**
 * @typedef {object} Strength
 * @property {number} simulations With none, the policy chooses alone.
 * @property {number} [temperature] Draw the policy's move at random. Above 1 flattens its odds.
 */

/**
 * @param {Position} position
 * @param {Evaluate} evaluate
 * @param {Strength} strength
 * @param {Counter} counter
 */
export function* chooseMove(position, evaluate, { simulations, temperature }, counter) {
  const { board } = position;
  const root = yield* search(position.asSeen(), evaluate, simulations);
  const scores = root.priors.map((prior, move) => {
    if (!prior || (move < board.pass && board.isOwnEye(move))) return -Infinity;
    // Adding this noise to the logits, and taking the highest, is a draw from the policy.
    if (temperature) return Math.log(prior) / temperature - Math.log(-Math.log(Math.random()));
    return (root.children.get(move)?.visits ?? 0) + prior;
  });
  const best = scores.indexOf(Math.max(...scores));
  if (best === board.pass || !position.passes) return best;

  // It meets a pass with a pass, unless it has a neutral point to take or something is in doubt.
  const ownership = yield* finalOwnership(position, evaluate, counter);
  const owners = area(without(board, deadStones(board, ownership)));
  const isSettled = owners.every((owner, point) => !owner || owner * ownership[point] > SURE);
  return isSettled && owners[best] ? board.pass : best;
}
