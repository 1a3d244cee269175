// One run of training, from fresh weights. It is a generator, so that the page can pause it often.

import { range, sum } from "../engine/lists.js";
import { Adam } from "./adam.js";
import { VIEWS, examplesOf, onesOf, splitByPosition } from "./examples.js";
import { dropoutMask, forward, gradientOf, initialWeights } from "./network.js";
import { oneOf, seeded, someOf } from "./random.js";

export const STEPS = 1000;
export const CHECK_EVERY = 40; // steps
const BATCH_SIZE = 64;
const LEARNING_RATE = 0.01; // at the first step. It falls in a straight line towards 0.
const MOST_MEASURED = 1000; // of the training positions, and of those that are held back

/** @typedef {import("./examples.js").Game} Game */
/** @typedef {import("./examples.js").Example} Example */
/** @typedef {import("./network.js").Weights} Weights */

/**
 * @typedef {object} Settings
 * @property {number} games
 * @property {number | null} positions Kept from each game, or null for all.
 * @property {boolean} symmetries
 * @property {number} dropout
 * @property {"game" | "position"} split
 */

/**
 * Mean squared errors. All are measured alike: with no dropout, and the board as it was played.
 * @typedef {object} Check
 * @property {number} training
 * @property {number | null} heldBack On the positions that a split by position holds back.
 * @property {number} newGames
 * @property {number} margin Half the width of a 95% interval for `newGames`.
 * @property {number} constant Of always answering 0, on the new games.
 */

/**
 * Yields a check every so often, and nothing after each small piece of work in between.
 * @param {{ pool: Game[], unseen: Game[] }} games To draw training games from, and to test on.
 * @param {Settings} settings
 * @param {number} seed
 * @returns {Generator<Check | undefined, void>}
 */
export function* train({ pool, unseen }, settings, seed) {
  // Every run is tested on the same positions. One from each game makes them independent.
  const newGames = yield* replay(unseen, 1, seeded(0));

  const random = seeded(seed);
  const weights = initialWeights(random);
  const games = someOf(pool, settings.games, random);
  const kept = yield* replay(games, settings.positions ?? Infinity, random);
  const { training, heldBack } =
    settings.split === "position"
      ? splitByPosition(kept, random)
      : { training: kept, heldBack: [] };
  const measured = {
    training: someOf(training, MOST_MEASURED, random),
    heldBack: someOf(heldBack, MOST_MEASURED, random),
    newGames,
  };

  const optimizer = new Adam(weights);
  for (let step = 0; step < STEPS; step++) {
    yield step % CHECK_EVERY ? undefined : yield* check(weights, measured);
    const batch = range(BATCH_SIZE).map(() => {
      const example = oneOf(training, random);
      const ones = onesOf(example, settings.symmetries ? oneOf(VIEWS, random) : VIEWS[0]);
      return { ones, mask: dropoutMask(settings.dropout, random), result: example.result };
    });
    optimizer.step(gradientOf(weights, batch), LEARNING_RATE * (1 - step / STEPS));
  }
  yield yield* check(weights, measured);
}

/**
 * `count` examples from each game.
 * @param {Game[]} games
 * @param {number} count
 * @param {import("./random.js").Random} random
 * @returns {Generator<undefined, Example[]>}
 */
function* replay(games, count, random) {
  const examples = [];
  for (const game of games) {
    examples.push(...examplesOf(game, count, random));
    yield;
  }
  return examples;
}

/** @param {number[]} numbers */
const mean = (numbers) => sum(numbers) / numbers.length;

/**
 * @param {Weights} weights
 * @param {Record<"training" | "heldBack" | "newGames", Example[]>} measured
 * @returns {Generator<undefined, Check>}
 */
export function* check(weights, { training, heldBack, newGames }) {
  const errors = yield* squaredErrors(weights, newGames);
  const error = mean(errors);
  const variance = sum(errors.map((each) => (each - error) ** 2)) / (errors.length - 1);
  return {
    training: mean(yield* squaredErrors(weights, training)),
    heldBack: heldBack.length ? mean(yield* squaredErrors(weights, heldBack)) : null,
    newGames: error,
    margin: 1.96 * Math.sqrt(variance / errors.length),
    constant: mean(newGames.map(({ result }) => result ** 2)),
  };
}

/**
 * @param {Weights} weights
 * @param {Example[]} examples
 * @returns {Generator<undefined, number[]>}
 */
function* squaredErrors(weights, examples) {
  const errors = [];
  for (const example of examples) {
    errors.push((forward(weights, onesOf(example)) - example.result) ** 2);
    if (errors.length % BATCH_SIZE === 0) yield;
  }
  return errors;
}
