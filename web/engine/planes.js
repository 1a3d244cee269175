// The 49 input planes of AlphaGo, seen from the side to move. docs/library.md describes each.

import {
  BINS,
  BLACK_TO_MOVE,
  CAPTURE_SIZE,
  EMPTY_POINT,
  ENEMY_STONE,
  LADDER_CAPTURE,
  LADDER_ESCAPE,
  LIBERTIES,
  LIBERTIES_AFTER,
  ONES,
  OWN_STONE,
  PLANES,
  SELF_ATARI_SIZE,
  SENSIBLE,
  TURNS_SINCE,
} from "../library/go.planes.js";
import { BLACK, EMPTY } from "./grid.js";
import { isCaughtAfter, rescues } from "./ladders.js";

/** @import { Position } from "./position.js" */

export { BINS, PLANES }; // a count has eight planes, for 1, 2, ..., 8 or more

/** @type {number[]} */
const NONE = [];

/**
 * (points, 49) of 0 and 1.
 * @param {Position} position
 * @param {number[]} legalMoves
 */
export function featurePlanes(position, legalMoves = position.legalMoves()) {
  const { board } = position;
  const planes = new Uint8Array(board.pass * PLANES);
  const ages = recentMoves(position);
  // Each chain's liberties, at its head: enough to fill the last bin even after one is played on.
  const libertiesOf = board.colour.map((colour, point) =>
    colour !== EMPTY && board.head[point] === point ? board.liberties(point, BINS + 1) : NONE,
  );

  /** @param {number} point @param {number} plane */
  const set = (point, plane) => (planes[point * PLANES + plane] = 1);
  /** @param {number} point @param {number} firstPlane @param {number} count */
  const setCount = (point, firstPlane, count) =>
    count && set(point, firstPlane + Math.min(count, BINS) - 1);

  /** @param {number} point */
  function describeStone(point) {
    set(point, board.colour[point] === board.toMove ? OWN_STONE : ENEMY_STONE);
    setCount(point, TURNS_SINCE, ages.indexOf(point) + 1 || BINS);
    setCount(point, LIBERTIES, libertiesOf[board.head[point]].length);
  }

  /** The liberties of the chain that a move makes, if it captures nothing. @param {number} move */
  function libertiesAfter(move) {
    const found = [move];
    for (const beside of board.grid.neighbours[move]) {
      if (board.colour[beside] === EMPTY && !found.includes(beside)) found.push(beside);
      if (board.colour[beside] !== board.toMove) continue;
      for (const liberty of libertiesOf[board.head[beside]]) {
        if (!found.includes(liberty)) found.push(liberty);
      }
    }
    return found.length - 1;
  }

  /** Only a capture or a self-atari has to be played out. @param {number} move */
  function describeMove(move) {
    let liberties = libertiesAfter(move);
    if (liberties === 1 || board.isCapture(move)) {
      const after = board.copy().play(move);
      liberties = after.liberties(move, BINS).length;
      setCount(move, CAPTURE_SIZE, after.captured);
      setCount(move, SELF_ATARI_SIZE, liberties === 1 ? after.chain(move).length : 0);
    }
    setCount(move, LIBERTIES_AFTER, liberties);
    if (!board.isOwnEye(move)) set(move, SENSIBLE);
  }

  /** Mark the moves that save a chain or, if it is the enemy's, catch it. @param {number} head */
  function describeLadder(head) {
    const [hunting, liberties] = [board.colour[head] !== board.toMove, libertiesOf[head]];
    if (liberties.length !== (hunting ? 2 : 1)) return;
    for (const move of hunting ? liberties : rescues(board, head)) {
      if (legalMoves.includes(move) && isCaughtAfter(board, move, head) === hunting) {
        set(move, hunting ? LADDER_CAPTURE : LADDER_ESCAPE);
      }
    }
  }

  board.colour.forEach((colour, point) => {
    set(point, ONES);
    if (board.toMove === BLACK) set(point, BLACK_TO_MOVE);
    if (colour === EMPTY) set(point, EMPTY_POINT);
    else describeStone(point);
    if (colour !== EMPTY && board.head[point] === point) describeLadder(point);
  });
  for (const move of legalMoves) if (move !== board.pass) describeMove(move);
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
