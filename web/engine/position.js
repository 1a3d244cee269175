// A position under area scoring and positional superko, with no suicide. It never changes:
// `play` returns a new one.

import { Board } from "./board.js";
import { BLACK, EMPTY, NOWHERE, WHITE, opponent } from "./grid.js";
import { range } from "./lists.js";

/**
 * A game as plain data, which can be sent to a worker.
 * @typedef {object} Game
 * @property {number} size
 * @property {number} komi Under area scoring, with any points for the handicap.
 * @property {number[]} handicap Black's stones from before the first move.
 * @property {number[]} moves
 * @property {number[]} [turns] Who makes each move, if the sides do not simply alternate.
 */

export class Position {
  /**
   * @param {Board} board
   * @param {number} komi
   * @param {Position | null} previous
   * @param {number} lastMove
   */
  constructor(board, komi, previous = null, lastMove = NOWHERE) {
    this.board = board;
    this.komi = komi;
    this.previous = previous;
    this.lastMove = lastMove;
    /** @type {number} */
    this.moveNumber = previous ? previous.moveNumber + 1 : 0;
    /** @type {number} In a row, just before this turn. */
    this.passes = previous && lastMove === board.pass ? previous.passes + 1 : 0;
    this.hash = board.colour.reduce((hash, colour) => (31 * hash + colour) | 0, 0);
  }

  get isOver() {
    return this.passes >= 2;
  }

  /** The position after a move. Nothing is checked. @param {number} move */
  play(move) {
    return new Position(this.board.copy().play(move), this.komi, this, move);
  }

  /**
   * Why a move is illegal, or null if it is legal.
   * @param {number} move
   * @returns {"occupied" | "suicide" | "ko" | null}
   */
  objection(move) {
    const { board } = this;
    if (move === board.pass) return null;
    if (board.colour[move] !== EMPTY) return "occupied";
    if (board.isSuicide(move)) return "suicide";
    return move === board.ko || this.play(move).repeats() ? "ko" : null;
  }

  /** With the pass last. */
  legalMoves() {
    return range(this.board.pass + 1).filter((move) => !this.objection(move));
  }

  /** Have these very stones stood on the board before? */
  repeats() {
    for (let past = this.previous; past; past = past.previous) {
      const { colour } = past.board;
      if (past.hash === this.hash && this.board.colour.every((own, n) => own === colour[n])) {
        return true;
      }
    }
    return false;
  }

  /**
   * The same stones with `colour` to move, as if nobody had just passed. That is how people's games
   * are judged, since after a pass a network expects every stone to count as alive.
   */
  asSeen(colour = this.board.toMove) {
    const board = this.board.copy();
    if (colour !== board.toMove) [board.toMove, board.ko] = [colour, NOWHERE];
    const position = new Position(board, this.komi, this.previous, this.lastMove);
    position.passes = 0;
    return position;
  }

  /** The same stones, no older for the passes that led here, and with no ko. @param {number} komi */
  beforePasses(komi) {
    let past = /** @type {Position} */ (this);
    while (past.passes && past.previous) past = past.previous;
    const board = Object.assign(this.board.copy(), { ko: NOWHERE });
    return new Position(board, komi, past.previous, past.lastMove).asSeen();
  }

  /** How many stones this colour has captured so far. @param {number} colour */
  capturesOf(colour) {
    let total = 0;
    for (let past = /** @type {Position} */ (this); past.previous; past = past.previous) {
      if (opponent(past.board.toMove) === colour) total += past.board.captured;
    }
    return total;
  }
}

/**
 * Every position of a game, from before the first move to after the last.
 * @param {Game} game
 */
export function replay({ size, komi, handicap, moves, turns }) {
  const board = new Board(size);
  for (const point of handicap) board.add(point, BLACK);
  board.toMove = handicap.length ? WHITE : BLACK;
  const positions = [new Position(board, komi)];
  moves.forEach((move, n) => {
    if (turns && turns[n] !== positions[n].board.toMove) {
      positions[n] = positions[n].asSeen(turns[n]);
    }
    positions.push(positions[n].play(move));
  });
  return positions;
}

/** @param {Game} game */
export const lastPosition = (game) => replay(game)[game.moves.length];
