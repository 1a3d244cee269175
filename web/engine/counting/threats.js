// Threats along a border: the ataris that would really win stones (go/counting/threats.py).

import { REACH } from "../../library/go.counting.threats.js";
import { EMPTY, NOWHERE, opponent, signOf } from "../grid.js";
import { isCaughtAfter, rescues } from "../ladders.js";
import { pointsWhere } from "./regions.js";

/** @import { Board } from "../board.js" */
/** @import { Test } from "./regions.js" */

/**
 * A copy on which `side` moves next, with no ko.
 * @param {Board} board
 * @param {number} side
 */
export const withTurn = (board, side) => Object.assign(board.copy(), { toMove: side, ko: NOWHERE });

/**
 * The points where the opponent could win living stones of `side`.
 * @param {Board} start
 * @param {number[]} living By point: the sign of each stone that both players take to be alive.
 * @param {number} side
 * @param {number} near Look only at the chains around this point, or at all for NOWHERE.
 */
export function findThreats(start, living, side, near) {
  const board = withTurn(start, opponent(side));
  /** @type {Test} */
  const isLiving = (point) => living[point] === signOf(side);
  /** @type {Test} */
  const isAtStake = (point) => isLiving(point) && isOnABorder(board, living, point);
  /** @type {Set<number>} */
  const threats = new Set();
  for (const stone of chainsNear(board, isLiving, near)) {
    const liberties = board.liberties(stone, 3);
    if (liberties.length === 3 || !isAtStake(stone)) continue;
    for (const move of liberties) {
      const wins =
        liberties.length === 1 ? canCatch(board, stone) : atariWins(board, move, stone, isAtStake);
      if (wins) threats.add(move);
    }
  }
  return [...threats];
}

/**
 * After an atari on a stone's chain, is it or a neighbour caught, whatever the answer?
 * @param {Board} board
 * @param {number} move
 * @param {number} stone
 * @param {Test} isAtStake
 */
function atariWins(board, move, stone, isAtStake) {
  if (!board.isPlayable(move)) return false;
  const after = board.copy().play(move);
  const targets = [stone, ...board.grid.neighbours[move].filter(isAtStake)];
  return rescues(after, stone).every((rescue) => {
    const answered = after.copy().play(rescue);
    return targets.some((target) => canCatch(answered, target));
  });
}

/**
 * Can the mover take a stone's chain, at once or in a ladder? A snapback is no catch.
 * @param {Board} board
 * @param {number} stone
 */
function canCatch(board, stone) {
  if (board.colour[stone] === EMPTY) return false; // the atari itself took it
  const liberties = board.liberties(stone, 3);
  if (liberties.length === 3) return false;
  return liberties.some((move) => {
    if (!board.isPlayable(move)) return false;
    if (liberties.length === 2) return isCaughtAfter(board, move, stone);
    const after = board.copy().play(move);
    const isSnapback = after.inAtari(move) && after.chain(move).length > 1;
    return !isSnapback || board.chain(stone).length > 1;
  });
}

/**
 * Is a living stone's chain near a living enemy? Not, say, a stone inside a dead eye.
 * @param {Board} board
 * @param {number[]} living
 * @param {number} stone
 */
function isOnABorder(board, living, stone) {
  const { neighbours, diagonals } = board.grid;
  /** @type {Test} */
  const isEnemy = (point) => living[point] === -living[stone];
  return board
    .chain(stone)
    .some((at) => living[at] && (neighbours[at].some(isEnemy) || diagonals[at].some(isEnemy)));
}

/**
 * One stone that passes a test from each chain that comes within reach of a point.
 * @param {Board} board
 * @param {Test} test
 * @param {number} near
 */
function chainsNear(board, test, near) {
  const { size } = board;
  /** @param {number} point */
  const steps = (point) =>
    Math.abs(Math.floor(point / size) - Math.floor(near / size)) +
    Math.abs((point % size) - (near % size));
  const stones = pointsWhere(board, (at) => test(at) && (near === NOWHERE || steps(at) <= REACH));
  return new Map(stones.map((stone) => [board.head[stone], stone])).values();
}
