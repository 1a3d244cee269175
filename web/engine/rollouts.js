// Random games to the end, which show who will own each point of a game that people have finished.

import { area } from "./counting.js";
import { EMPTY, NOWHERE, opponent } from "./grid.js";
import { rescues } from "./ladders.js";
import { range } from "./lists.js";

/** @import { Board } from "./board.js" */

const LARGEST_SACRIFICE = 3; // stones. Giving up more would spoil a seki

/**
 * Play one rollout, and return the area at its end.
 * @param {Board} start
 * @param {() => number} random From 0 to 1.
 */
export function rollout(start, random = Math.random) {
  const board = start.copy();
  let [last, passes] = [NOWHERE, 0];
  for (let moves = 0; passes < 2 && moves < 3 * board.pass; moves++) {
    const empties = () => range(board.pass).filter((point) => board.colour[point] === EMPTY);
    last = pick(board, replies(board, last), random) ?? pick(board, empties(), random) ?? NOWHERE;
    passes = last === NOWHERE ? passes + 1 : 0;
    board.play(last === NOWHERE ? board.pass : last);
  }
  return area(board);
}

/**
 * The moves that save what the last move put in atari, or capture its stone.
 * @param {Board} board
 * @param {number} last
 */
function replies(board, last) {
  if (last === NOWHERE) return [];
  return [last, ...board.grid.neighbours[last]].flatMap((stone) => {
    if (board.colour[stone] === EMPTY || !board.inAtari(stone)) return [];
    const isEnemy = board.colour[stone] === opponent(board.toMove);
    return isEnemy ? board.liberties(stone, 1) : rescues(board, stone);
  });
}

/**
 * One of the `moves` at random that neither fills an eye nor gives up a large chain, if any.
 * @param {Board} board
 * @param {number[]} moves
 * @param {() => number} random
 */
function pick(board, moves, random) {
  while (moves.length) {
    const [move] = moves.splice(Math.floor(random() * moves.length), 1);
    if (board.isPlayable(move) && !board.isOwnEye(move) && !isLargeSacrifice(board, move)) {
      return move;
    }
  }
}

/** @param {Board} board @param {number} move */
function isLargeSacrifice(board, move) {
  const beside = board.grid.neighbours[move];
  const friends = beside.filter((at) => board.colour[at] === board.toMove);
  if (!friends.length || friends.some((at) => board.liberties(at, 3).length === 3)) return false;
  const after = board.copy().play(move);
  return !after.captured && after.inAtari(move) && after.chain(move).length > LARGEST_SACRIFICE;
}
