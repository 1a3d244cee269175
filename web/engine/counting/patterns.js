// The library's learned rollout policy (go/patterns.py). A move's odds are the product of three
// strengths: of the pattern around it, of that pattern as a reply, and of its tactics.

import { EDGE } from "../../library/go.board.js";
import {
  DISTANCES,
  ENEMY,
  ENEMY_IN_ATARI,
  OWN,
  OWN_IN_ATARI,
  PATTERNS,
  PATTERN_SHAPE,
  SIZES,
  TOUCHING,
} from "../../library/go.patterns.js";
import { EMPTY, NOWHERE, viewOf } from "../grid.js";
import { range } from "../lists.js";

/** @import { PlayoutBoard } from "./playout_board.js" */

const PLACES = [1, 3, 5, 7, 0, 2, 6, 8]; // in a 3×3 square: the neighbours, then the diagonals
const ALL_SIZES = SIZES ** 3;
export const FAR = DISTANCES - 1;

/** @type {ReturnType<typeof numberShapes> | undefined} */
let shapes;

export class RolloutPolicy {
  /**
   * @param {Float32Array} strengths Of each shape, of each shape as a reply, and of the tactics.
   * @param {number} size
   */
  constructor(strengths, size) {
    const points = range(size * size);
    this.strengths = strengths;
    this.shapes = shapes ??= numberShapes();
    this.around = points.map((point) => surroundings(point, size));
    // By the last move and the next. From a pass, they are all 0.
    this.distances = [...points, NOWHERE].map((last) =>
      Uint8Array.from(
        points.map((move) => (last === NOWHERE ? 0 : Math.min(distance(move, last, size), FAR))),
      ),
    );
  }

  /**
   * A move's shape, and the stones that it captures, rescues and leaves in atari, as one number.
   * @param {PlayoutBoard} board
   * @param {number} move
   */
  features(board, move) {
    const around = this.around[move];
    let pattern = 0;
    let empties = 0;
    let captured = 0;
    let rescued = 0;
    for (let n = 0; n < 4; n++) {
      const point = around[n];
      let seen = seenAt(board, point);
      if (seen === EMPTY) empties++;
      else if (seen !== EDGE && board.inAtari(point)) {
        const stones = board.stones[board.head[point]];
        if (seen === OWN) rescued = Math.max(rescued, stones);
        else captured = Math.max(captured, stones);
        seen = seen === OWN ? OWN_IN_ATARI : ENEMY_IN_ATARI;
      }
      pattern = pattern * 6 + seen;
    }
    for (let n = 4; n < 8; n++) pattern = pattern * 4 + seenAt(board, around[n]);

    const endangered = empties < 2 ? board.selfAtariSize(move) : 0;
    const sizes =
      (bin(captured, SIZES) * SIZES + bin(rescued, SIZES)) * SIZES + bin(endangered, SIZES);
    return this.shapes.shapeOf[pattern] * ALL_SIZES + sizes;
  }

  /** @param {number} features @param {number} far Its distance from the last move. */
  odds(features, far) {
    const { strengths } = this;
    const { count } = this.shapes;
    const shape = (features / ALL_SIZES) | 0;
    const reply = far && far <= TOUCHING ? shape : 0; // the empty shape stands for "no reply"
    const tactics = (features % ALL_SIZES) * DISTANCES + far;
    return strengths[shape] * strengths[count + reply] * strengths[2 * count + tactics];
  }
}

/** @param {number} count @param {number} bins */
const bin = (count, bins) => Math.min(count, bins - 1);

/** @param {PlayoutBoard} board @param {number} point @returns {number} */
function seenAt(board, point) {
  if (point === NOWHERE) return EDGE;
  const colour = board.colour[point];
  if (colour === EMPTY) return EMPTY;
  return colour === board.toMove ? OWN : ENEMY;
}

/**
 * 2 for a neighbour, 3 for a diagonal, 4 for a jump, and so on in near circles.
 * @param {number} point
 * @param {number} other
 * @param {number} size
 */
function distance(point, other, size) {
  const rows = Math.abs(Math.floor(point / size) - Math.floor(other / size));
  const columns = Math.abs((point % size) - (other % size));
  return rows + columns + Math.max(rows, columns);
}

/** The points of a pattern, with NOWHERE off the board. @param {number} point @param {number} size */
function surroundings(point, size) {
  return PLACES.map((place) => {
    const row = Math.floor(point / size) + Math.floor(place / 3) - 1;
    const column = (point % size) + (place % 3) - 1;
    return Math.min(row, column) < 0 || Math.max(row, column) >= size
      ? NOWHERE
      : row * size + column;
  });
}

/** A pattern's 8 views are one shape. Shapes are numbered in the order of their first patterns. */
function numberShapes() {
  const views = range(8).map((view) => PLACES.map((place) => viewOf(3, view)[place]));
  const [shapeOf, square] = [new Int32Array(PATTERNS).fill(-1), new Int32Array(9)];
  let count = 0;
  for (let pattern = 0; pattern < PATTERNS; pattern++) {
    if (shapeOf[pattern] >= 0) continue;
    for (let n = PLACES.length - 1, rest = pattern; n >= 0; n--) {
      square[PLACES[n]] = rest % PATTERN_SHAPE[n];
      rest = Math.floor(rest / PATTERN_SHAPE[n]);
    }
    for (const places of views) {
      shapeOf[places.reduce((turned, place, n) => turned * PATTERN_SHAPE[n] + square[place], 0)] =
        count;
    }
    count++;
  }
  return { shapeOf, count };
}
