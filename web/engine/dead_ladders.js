// Moves that only run a dead ladder, which is too long for a network or a short search to read.
// It follows the library's go/dead_ladders.py.

import { FEWEST_RUNS } from "../library/go.dead_ladders.js";
import { isCaughtAfter } from "./ladders.js";

/** @import { Position } from "./position.js" */

/**
 * By move: does it extend a chain in atari along a ladder that it loses?
 * @param {Position} position
 * @returns {boolean[]}
 */
export function deadLadderMoves(position) {
  const { board } = position;
  const isDead = Array(board.pass + 1).fill(false);
  board.colour.forEach((colour, point) => {
    if (colour !== board.toMove || board.head[point] !== point || !board.inAtari(point)) return;
    if (runsAndDies(position, point, FEWEST_RUNS)) isDead[board.liberties(point, 1)[0]] = true;
  });
  return isDead;
}

/**
 * The ataris that catch in a ladder the opponent's chain on the point `prey`.
 * @param {Position} position
 * @param {number} prey
 */
export function chasingMoves(position, prey) {
  const liberties = position.board.liberties(prey, 3);
  if (liberties.length !== 2) return [];
  return liberties.filter(
    (move) => !position.objection(move) && isCaughtAfter(position.board, move, prey, true),
  );
}

/**
 * Is the mover's chain on `prey`, in atari, caught only after it extends so many times?
 * @param {Position} position
 * @param {number} prey
 * @param {number} runs
 * @returns {boolean}
 */
function runsAndDies(position, prey, runs) {
  if (!runs) return true;
  const [running] = position.board.liberties(prey, 1);
  if (position.objection(running)) return false;
  const after = position.play(running);
  const ataris = after.board.captured ? [] : chasingMoves(after, prey);
  return ataris.some((atari) => runsAndDies(after.play(atari), prey, runs - 1));
}
