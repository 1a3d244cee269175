// What can stand on a board. A record is replayed as it was played, whatever its rules forbid, but
// no move can be on a stone, and no set-up can leave stones with no liberty.

import { Board } from "../engine/board.js";
import { EMPTY } from "../engine/grid.js";

/** @import { Game } from "../engine/game.js" */
/** @import { Stone } from "./properties.js" */

/** A new board, or null if the point is occupied. @param {Board} board @param {number} move @param {number} colour */
export function afterMove(board, move, colour) {
  if (move !== board.pass && board.colour[move] !== EMPTY) return null;
  const after = board.copy();
  after.toMove = colour;
  return after.play(move);
}

/** A new board. Nothing is captured. @param {Board} board @param {Stone[]} stones */
export function afterSetUp(board, stones) {
  const colours = [...board.colour];
  for (const { point, colour } of stones) colours[point] = colour;
  const after = new Board(board.size);
  colours.forEach((colour, point) => colour !== EMPTY && after.add(point, colour));
  return after;
}

/** @param {Board} board */
export const lacksLiberties = (board) =>
  board.colour.some((colour, point) => colour !== EMPTY && !board.liberties(point, 1).length);

/**
 * The number of the move at which the board is first impossible, or null if it never is.
 * @param {Pick<Game, "size" | "setup" | "moves" | "turns">} game
 */
export function impossibleMove({ size, setup, moves, turns }) {
  const stonesAfter = turns.map(() => /** @type {Stone[]} */ ([]));
  for (const stone of setup) stonesAfter[stone.afterMoves].push(stone);
  /** @type {Board | null} */
  let board = new Board(size);
  for (const [number, stones] of stonesAfter.entries()) {
    if (number) board = afterMove(board, moves[number - 1], turns[number - 1]);
    if (board && stones.length) board = afterSetUp(board, stones);
    if (!board || (stones.length && lacksLiberties(board))) return number;
  }
  return null;
}
