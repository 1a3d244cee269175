// Shapes on a board. A shape is a list of points, and an area has a number for every point.

import { EMPTY, signOf } from "../grid.js";

/** @import { Board } from "../board.js" */

/** @typedef {(point: number) => boolean} Test */

/**
 * The points that pass a test, in order.
 * @param {Board} board
 * @param {Test} test
 */
export function pointsWhere(board, test) {
  const found = [];
  for (let point = 0; point < board.pass; point++) if (test(point)) found.push(point);
  return found;
}

/**
 * The points that have one of these for a neighbour.
 * @param {Board} board
 * @param {number[]} points
 */
export const beside = (board, points) => [
  ...new Set(points.flatMap((point) => board.grid.neighbours[point])),
];

/**
 * Each connected part of the points that pass a test, or only those with a point of `touching`.
 * @param {Board} board
 * @param {Test} belongs
 */
export function regions(board, belongs, touching = pointsWhere(board, belongs)) {
  const isSeen = new Uint8Array(board.pass);
  const found = [];
  for (const start of touching) {
    if (isSeen[start] || !belongs(start)) continue;
    const region = [start];
    isSeen[start] = 1;
    for (const point of region) {
      for (const next of board.grid.neighbours[point]) {
        if (!isSeen[next] && belongs(next)) region.push(next);
        isSeen[next] = 1;
      }
    }
    found.push(region);
  }
  return found;
}

/**
 * +1 for Black's stones, -1 for White's, and 0 where there is none or it is `dead`.
 * @param {Board} board
 * @param {number[]} dead
 */
export function stoneSigns(board, dead = []) {
  const signs = [];
  for (const colour of board.colour) signs.push(colour === EMPTY ? 0 : signOf(colour));
  for (const point of dead) signs[point] = 0;
  return signs;
}

/**
 * Each side's stones, and the empty regions that touch only its stones, with the `dead` lifted off.
 * @param {Board} board
 * @param {number[]} dead
 */
export function area(board, dead = []) {
  const stones = stoneSigns(board, dead);
  const owners = [...stones];
  for (const region of regions(board, (point) => !stones[point])) {
    /** @param {number} sign */
    const touches = (sign) =>
      region.some((point) => board.grid.neighbours[point].some((at) => stones[at] === sign));
    const owner = Number(touches(1)) - Number(touches(-1));
    for (const point of region) owners[point] = owner;
  }
  return owners;
}
