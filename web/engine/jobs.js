// All that a page can ask of a network. Each job is a generator, which yields often so that it can
// be stopped. What it yields, if anything, is its result so far.

import { finalOwnership } from "./counting/counter.js";
import { chooseMove } from "./player.js";
import { lastPosition } from "./position.js";
import { review } from "./review.js";
import { Node, simulate } from "./search.js";

/** @import { Counter } from "./counting/counter.js" */
/** @import { Evaluate } from "./network.js" */
/** @import { Strength } from "./player.js" */
/** @import { Game } from "./position.js" */

export const JOBS = {
  review,

  /** @param {Game} game @param {Evaluate} evaluate */
  *judge(game, evaluate) {
    yield;
    return evaluate(lastPosition(game).asSeen());
  },

  /** @param {Game} game @param {Evaluate} evaluate @param {Strength} strength @param {Counter} counter */
  move: (game, evaluate, strength, counter) =>
    chooseMove(lastPosition(game), evaluate, strength, counter),

  /** @param {Game} game @param {Evaluate} evaluate @param {unknown} _ @param {Counter} counter */
  finalOwnership: (game, evaluate, _, counter) =>
    finalOwnership(lastPosition(game), evaluate, counter),

  /** The mover's value after each legal stone. @param {Game} game @param {Evaluate} evaluate */
  *valuesAfter(game, evaluate) {
    const position = lastPosition(game);
    /** @type {Record<number, number>} */
    const values = {};
    for (const [n, move] of position.legalMoves().slice(0, -1).entries()) {
      values[move] = -evaluate(position.play(move)).value;
      yield n % 9 === 8 ? values : undefined;
    }
    return values;
  },

  /**
   * Each simulation's moves from the root, and its leaf's value for the side to move there.
   * @param {Game} game
   * @param {Evaluate} evaluate
   * @param {number} count
   */
  *simulations(game, evaluate, count) {
    const root = new Node(lastPosition(game).asSeen(), evaluate);
    const done = [];
    while (done.length < count) {
      const path = simulate(root, evaluate).slice(1);
      const moves = path.map((node) => node.position.lastMove);
      done.push({ moves, value: path[path.length - 1].own.value });
      yield;
    }
    return done;
  },
};
