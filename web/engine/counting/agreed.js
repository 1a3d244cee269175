// Counting a game by area as people do: dead stones come off, and a gap in a wall is overlooked.
// Areas and ownership are lists by point, with +1 for Black and -1 for White.

import { EMPTY, signOf } from "../grid.js";
import { range, sum } from "../lists.js";
import { regions } from "./regions.js";

/** @import { Board } from "../board.js" */
/** @import { Position } from "../position.js" */

export const SURE = 0.6; // ownership beyond this, 80%, is not in doubt
const FEWEST_BEHIND_A_GAP = 3; // points; fewer are just a pocket among the neutral ones

/**
 * Each side's stones, and the empty regions that touch only its stones.
 * @param {Board} board
 */
export function area(board) {
  const owners = stoneSigns(board);
  for (const region of regions(board, (point) => board.colour[point] === EMPTY)) {
    const beside = region.flatMap((point) => board.grid.neighbours[point]);
    const signs = new Set(
      beside.filter((at) => board.colour[at] !== EMPTY).map((at) => owners[at]),
    );
    if (signs.size === 1) for (const point of region) [owners[point]] = signs;
  }
  return owners;
}

/**
 * The stones of the chains that, on average, stand on the other side's points.
 * @param {Board} board
 * @param {number[]} ownership
 */
export function deadStones(board, ownership) {
  return range(board.pass).filter((point) => {
    if (board.colour[point] === EMPTY) return false;
    return signOf(board.colour[point]) * sum(board.chain(point).map((at) => ownership[at])) < 0;
  });
}

/**
 * @param {Board} board
 * @param {number[]} dead Whole chains.
 */
export function without(board, dead) {
  const cleared = board.copy();
  for (const point of dead) cleared.colour[point] = EMPTY;
  return cleared;
}

/**
 * `gaps` are where a border is open, so that the area behind it is a guess.
 * @param {Position} position
 * @param {number[]} ownership
 * @param {number[]} dead
 */
export function count({ board, komi }, ownership, dead = deadStones(board, ownership)) {
  const cleared = without(board, dead);
  const [sure, nearest] = [area(cleared), nearestStones(cleared)];
  // A point of no man's land goes to the nearer side, unless the ownership is against that.
  const owners = sure.map((owner, point) => {
    const expected = Math.sign(ownership[point]);
    const overrules = nearest[point] === -expected && Math.abs(ownership[point]) > SURE;
    return owner || (nearest[point] === expected || overrules ? expected : 0);
  });
  /** @param {number} point */
  const isBorder = (point) =>
    !owners[point] || board.grid.neighbours[point].some((at) => owners[at] === -owners[point]);
  const gaps = regions(board, (point) => !sure[point])
    .filter((region) => region.filter((point) => !isBorder(point)).length >= FEWEST_BEHIND_A_GAP)
    .flatMap((region) => region.filter(isBorder));
  return { dead, owners, gaps, margin: sum(owners) - komi };
}

/** @param {Board} board @returns {number[]} */
export const stoneSigns = (board) =>
  board.colour.map((colour) => (colour === EMPTY ? 0 : signOf(colour)));

/**
 * Spread both colours over the empty points. One that both reach at once stops them.
 * @param {Board} board
 */
function nearestStones(board) {
  const owners = stoneSigns(board);
  let free = range(board.pass).filter((point) => !owners[point]);
  for (;;) {
    const reached = free.map(
      (point) => new Set(board.grid.neighbours[point].map((at) => owners[at])),
    );
    free.forEach((point, n) => (owners[point] = sum([...reached[n]])));
    const left = free.filter((_, n) => !reached[n].has(1) && !reached[n].has(-1));
    if (left.length === free.length) return owners;
    free = left;
  }
}
