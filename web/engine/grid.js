// The points of a board. As in the library, a move is an index: row * size + column, with row 0 at
// the top, and size * size for a pass.

import { range } from "./lists.js";

export const EMPTY = 0;
export const BLACK = 1;
export const WHITE = 2;
export const NOWHERE = -1;
export const COLUMNS = "ABCDEFGHJKLMNOPQRST";

/** @param {number} colour */
export const opponent = (colour) => BLACK + WHITE - colour;

/**
 * Times the mover's sign, a figure for Black becomes one for the mover, and the other way round.
 * @param {number} colour
 */
export const signOf = (colour) => (colour === WHITE ? -1 : 1);

/**
 * A move's name, such as "E5" or "pass".
 * @param {number} move
 * @param {number} size
 */
export function toVertex(move, size) {
  return move === size * size ? "pass" : COLUMNS[move % size] + (size - Math.floor(move / size));
}

/** @typedef {{ neighbours: number[][], diagonals: number[][] }} Grid Each is listed by point. */

/** @type {Grid[]} */
const grids = [];

/** @param {number} size */
export function gridOf(size) {
  /** @param {number[]} downs @param {number[]} rights */
  const steps = (downs, rights) =>
    range(size * size).map((point) =>
      downs
        .map((down, n) => [Math.floor(point / size) + down, (point % size) + rights[n]])
        .filter((place) => place.every((line) => line >= 0 && line < size))
        .map(([row, column]) => row * size + column),
    );
  return (grids[size] ??= {
    neighbours: steps([-1, 0, 0, 1], [0, -1, 1, 0]),
    diagonals: steps([-1, -1, 1, 1], [-1, 1, -1, 1]),
  });
}

/** @type {number[][]} */
const views = [];

/**
 * Where each point goes in one of the board's 8 views: 0 to 3 are quarter turns, and 4 to 7 mirror
 * it first. The list is shared, so do not change it.
 * @param {number} size
 * @param {number} view
 */
export function viewOf(size, view) {
  return (views[8 * size + view] ??= range(size * size).map((point) => {
    let [row, column] = [Math.floor(point / size), point % size];
    if (view >= 4) column = size - 1 - column;
    for (let turn = 0; turn < view % 4; turn++) [row, column] = [size - 1 - column, row];
    return row * size + column;
  }));
}

/**
 * The star points in the order in which handicap stones take them: corners, sides, centre.
 * @param {number} size
 */
function starsInOrder(size) {
  const low = size >= 13 ? 3 : 2;
  const [middle, high] = [(size - 1) / 2, size - 1 - low];
  const rows = [high, low, low, high, middle, middle, high, low, middle];
  const columns = [low, high, low, high, low, high, middle, middle, middle];
  return rows.map((row, n) => row * size + columns[n]);
}

/** The dots that are drawn on a board. @param {number} size */
export function starPoints(size) {
  const stars = starsInOrder(size);
  const centre = size % 2 && size >= 5 ? stars.slice(8) : [];
  return [...(size >= 8 ? stars.slice(0, size % 2 && size >= 15 ? 8 : 4) : []), ...centre];
}

/**
 * Where the Go Text Protocol puts 2 to 9 handicap stones, on a board of odd size from 9 up.
 * @param {number} size
 * @param {number} count
 */
export function handicapPoints(size, count) {
  const stars = starsInOrder(size);
  return count > 4 && count % 2 ? [...stars.slice(0, count - 1), stars[8]] : stars.slice(0, count);
}
