// Shapes on a board.

import { range } from "../lists.js";

/** @import { Board } from "../board.js" */

/**
 * The connected sets of the points that pass a test.
 * @param {Board} board
 * @param {(point: number) => boolean} belongs
 */
export function regions(board, belongs) {
  const unseen = new Set(range(board.pass).filter(belongs));
  const found = [];
  for (const start of unseen) {
    const region = [start];
    unseen.delete(start);
    for (const point of region) {
      for (const beside of board.grid.neighbours[point]) {
        if (unseen.delete(beside)) region.push(beside);
      }
    }
    found.push(region);
  }
  return found;
}
