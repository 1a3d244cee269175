// Playouts, the network and reading say who owns each point, as in the library's play/counter.py.

import { BLACK, WHITE, signOf } from "../grid.js";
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
 * For Black, by point: who owns it in a game that its players have ended, whoever moves next.
 * @param {Position} position
 * @param {Evaluate} evaluate
 * @param {Counter} counter
 */
export function* finalOwnership(position, evaluate, counter) {
  const played = yield* playedOut(position.board, counter);
  const judged = yield* whoeverMoves(position.beforePasses(counter.usualKomi), evaluate);
  const say = counter.settings.networks_say;
  const guess = played.map((owner, point) => (1 - say) * owner + say * judged[point]);
  return yield* readOut(position.board, guess, counter.settings);
}

/**
 * For Black: the network's ownership, averaged over who moves next and over all views.
 * @param {Position} position
 * @param {Evaluate} evaluate
 */
function* whoeverMoves(position, evaluate) {
  const mean = position.board.colour.map(() => 0);
  for (const colour of [BLACK, WHITE]) {
    for (let view = 0; view < VIEWS; view++) {
      const { ownership } = evaluate(position.asSeen(colour), view);
      ownership.forEach((owner, point) => (mean[point] += (signOf(colour) * owner) / (2 * VIEWS)));
      yield;
    }
  }
  return mean;
}
