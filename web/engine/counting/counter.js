// Playouts, the network and reading say who owns each point, as in the library's play/counter.py.

import { BLACK, EMPTY, WHITE, opponent, signOf } from "../grid.js";
import { readArrays } from "../weights.js";
import { readOut } from "./life.js";
import { playedOut } from "./playouts.js";

/** @import { Evaluate } from "../network.js" */
/** @import { Position } from "../position.js" */

const VIEWS = 8;

/** @typedef {Record<string, number>} Settings The library's constants, in lower case. */

/**
 * @typedef {object} Counter
 * @property {Float32Array} strengths The rollout policy's.
 * @property {Settings} settings
 * @property {number} usualKomi The network's. It is told this one, so that no komi changes a count.
 */

/** @param {ArrayBuffer} file What the library's display/live.py writes for the count. */
export function loadCounter(file) {
  const { about, tensors } = readArrays(file);
  return { strengths: tensors.strengths.numbers, settings: JSON.parse(about.settings) };
}

/**
 * For Black, by point: who owns it in a game that its players have ended.
 * @param {Position} position
 * @param {Evaluate} evaluate
 * @param {Counter} counter
 */
export function* finalOwnership(position, evaluate, counter) {
  const played = yield* playedOut(position.board, counter);
  const { toMove, colour } = position.board;
  const side = position.passes % 2 ? opponent(toMove) : toMove;
  const stones = position.beforePasses(counter.usualKomi);
  const black = yield* overViews(stones.asSeen(BLACK), evaluate);
  const white = yield* overViews(stones.asSeen(WHITE), evaluate);
  // Stones in an open fight go the way of the side that was to answer the last move.
  const judged = (side === BLACK ? black : white).map((owner, point) =>
    colour[point] === EMPTY ? (black[point] + white[point]) / 2 : owner,
  );
  const say = counter.settings.networks_say;
  const guess = played.map((owner, point) => (1 - say) * owner + say * judged[point]);
  return yield* readOut(position.board, guess, counter.settings);
}

/**
 * For Black: the network's ownership, averaged over all views.
 * @param {Position} position
 * @param {Evaluate} evaluate
 */
function* overViews(position, evaluate) {
  const mean = position.board.colour.map(() => 0);
  const sign = signOf(position.board.toMove);
  for (let view = 0; view < VIEWS; view++) {
    const { ownership } = evaluate(position, view);
    ownership.forEach((owner, point) => (mean[point] += (sign * owner) / VIEWS));
    yield;
  }
  return mean;
}
