// The network as an opponent: which move to play, when to pass, and what is dead at the end.

import { SURE, area, deadStones, without } from "./counting.js";
import { BLACK, WHITE, signOf } from "./grid.js";
import { sum } from "./lists.js";
import { rollout } from "./rollouts.js";
import { search } from "./search.js";

/** @import { Evaluate } from "./network.js" */
/** @import { Position } from "./position.js" */

const ROLLOUTS = 100;
const NETWORKS_SAY = 0.3; // in a count. A small network takes many dead groups for living ones

/**
 * @typedef {object} Strength
 * @property {number} simulations With none, the policy chooses alone.
 * @property {number} [temperature] Draw the policy's move at random. Above 1 flattens its odds.
 */

/**
 * @param {Position} position
 * @param {Evaluate} evaluate
 * @param {Strength} strength
 */
export function* chooseMove(position, evaluate, { simulations, temperature }) {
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
  const ownership = yield* finalOwnership(position, evaluate);
  const owners = area(without(board, deadStones(board, ownership)));
  const isSettled = owners.every((owner, point) => !owner || owner * ownership[point] > SURE);
  return isSettled && owners[best] ? board.pass : best;
}

/**
 * For Black, by point: who owns it in a game that its players have ended, whoever moves next.
 * @param {Position} position
 * @param {Evaluate} evaluate
 */
export function* finalOwnership(position, evaluate) {
  const [judged, played] = /** @type {number[][][]} */ ([[], []]);
  for (const colour of [BLACK, WHITE]) {
    const seen = position.asSeen(colour);
    judged.push(evaluate(seen).ownership.map((each) => signOf(colour) * each));
    for (let n = 0; n < ROLLOUTS / 2; n++) {
      played.push(rollout(seen.board));
      yield;
    }
  }
  return position.board.colour.map((_, point) => {
    const [byNetwork, byRollouts] = [judged, played].map(
      (maps) => sum(maps.map((map) => map[point])) / maps.length,
    );
    return byRollouts + NETWORKS_SAY * (byNetwork - byRollouts);
  });
}
