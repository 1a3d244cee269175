// From games to labelled positions, and their split into training and test data.

import { Board } from "../engine/board.js";
import { EMPTY, signOf, viewOf } from "../engine/grid.js";
import { range } from "../engine/lists.js";
import { SIZE } from "./network.js";
import { someOf } from "./random.js";

const POINTS = SIZE * SIZE;
const HELD_BACK = 0.2; // of the positions, in a split by position
export const VIEWS = range(8).map((view) => viewOf(SIZE, view));

/** @typedef {import("./random.js").Random} Random */
/** @typedef {{ moves: number[], result: number }} Game The result is Black's: +1 or -1. */

/**
 * @typedef {object} Example
 * @property {Uint8Array} stones (POINTS,): the colour on each point.
 * @property {number} toMove
 * @property {number} result For the side to move.
 */

/**
 * A game as display/training_board.py packs it: the winner, B or W, and a character for each move.
 * @param {string} text
 * @param {number} firstCode The code of the character for move 0.
 * @returns {Game}
 */
export const unpack = (text, firstCode) => ({
  moves: [...text.slice(1)].map((move) => move.charCodeAt(0) - firstCode),
  result: text[0] === "B" ? 1 : -1,
});

/**
 * The positions before `count` of a game's moves, chosen at random.
 * @param {Game} game
 * @param {number} count
 * @param {Random} random
 */
export function examplesOf({ moves, result }, count, random) {
  const kept = new Set(someOf(range(moves.length), count, random));
  const boards = new Uint8Array(kept.size * POINTS); // one array is far quicker to make than many
  const board = new Board(SIZE);
  /** @type {Example[]} */
  const examples = [];
  moves.forEach((move, number) => {
    if (kept.has(number)) {
      const stones = boards.subarray(examples.length * POINTS, (examples.length + 1) * POINTS);
      stones.set(board.colour);
      examples.push({ stones, toMove: board.toMove, result: result * signOf(board.toMove) });
    }
    board.play(move);
  });
  return examples;
}

/**
 * The careless split: it holds back positions, whatever game they belong to.
 * @param {Example[]} examples
 * @param {Random} random
 */
export function splitByPosition(examples, random) {
  const shuffled = someOf(examples, examples.length, random);
  const cut = Math.round(HELD_BACK * examples.length);
  return { heldBack: shuffled.slice(0, cut), training: shuffled.slice(cut) };
}

/**
 * The network's inputs that are 1.
 * @param {Example} example
 * @param {number[]} view (POINTS,): where each point goes when the board is turned.
 */
export function onesOf({ stones, toMove }, view = VIEWS[0]) {
  const ones = [];
  for (let point = 0; point < POINTS; point++) {
    if (stones[point] !== EMPTY) ones.push(view[point] + (stones[point] === toMove ? 0 : POINTS));
  }
  return ones;
}
