// The 49 input planes of AlphaGo, seen from the side to move. docs/library.md describes each.

import { BLACK, EMPTY } from "./grid.js";
import { isCaughtAfter, rescues } from "./ladders.js";

/** @import { Position } from "./position.js" */

// The first plane of each feature.
const [OWN_STONE, ENEMY_STONE, EMPTY_POINT, ONES] = [0, 1, 2, 3];
const [TURNS_SINCE, LIBERTIES, CAPTURE_SIZE] = [4, 12, 20];
const [SELF_ATARI_SIZE, LIBERTIES_AFTER] = [28, 36];
const [LADDER_CAPTURE, LADDER_ESCAPE, SENSIBLE, BLACK_TO_MOVE] = [44, 45, 46, 48];
export const PLANES = 49;
export const BINS = 8; // a count has eight planes, for 1, 2, ..., 8 or more
export const FEATURE_VERSION = 1;

/**
 * (points, 49) of 0 and 1.
 * @param {Position} position
 * @param {number[]} legalMoves
 */
export function featurePlanes(position, legalMoves = position.legalMoves()) {
  const { board } = position;
  const [planes, legal] = [new Float32Array(board.pass * PLANES), new Set(legalMoves)];
  const ages = recentMoves(position);

  /** @param {number} point @param {number} plane */
  const set = (point, plane) => (planes[point * PLANES + plane] = 1);
  /** @param {number} point @param {number} firstPlane @param {number} count */
  const setCount = (point, firstPlane, count) =>
    count && set(point, firstPlane + Math.min(count, BINS) - 1);

  /** @param {number} point */
  function describeStone(point) {
    set(point, board.colour[point] === board.toMove ? OWN_STONE : ENEMY_STONE);
    setCount(point, TURNS_SINCE, ages.indexOf(point) + 1 || BINS);
    setCount(point, LIBERTIES, board.liberties(point, BINS).length);
  }

  /** @param {number} move */
  function describeMove(move) {
    const after = board.copy().play(move);
    const liberties = after.liberties(move, BINS).length;
    setCount(move, CAPTURE_SIZE, after.captured);
    setCount(move, SELF_ATARI_SIZE, liberties === 1 ? after.chain(move).length : 0);
    setCount(move, LIBERTIES_AFTER, liberties);
    if (!board.isOwnEye(move)) set(move, SENSIBLE);
  }

  /** Mark the moves that save a chain or, if it is the enemy's, catch it. @param {number} head */
  function describeLadder(head) {
    const [hunting, liberties] = [board.colour[head] !== board.toMove, board.liberties(head, 3)];
    if (liberties.length !== (hunting ? 2 : 1)) return;
    for (const move of hunting ? liberties : rescues(board, head)) {
      if (legal.has(move) && isCaughtAfter(board, move, head) === hunting) {
        set(move, hunting ? LADDER_CAPTURE : LADDER_ESCAPE);
      }
    }
  }

  board.colour.forEach((colour, point) => {
    set(point, ONES);
    if (board.toMove === BLACK) set(point, BLACK_TO_MOVE);
    if (colour === EMPTY) set(point, EMPTY_POINT);
    else describeStone(point);
    if (legal.has(point)) describeMove(point);
    if (colour !== EMPTY && board.head[point] === point) describeLadder(point);
  });
  return planes;
}

/** The last few moves, the latest first. @param {Position} position */
function recentMoves(position) {
  const moves = [];
  for (let past = position; past.previous && moves.length < BINS; past = past.previous) {
    moves.push(past.lastMove);
  }
  return moves;
}
