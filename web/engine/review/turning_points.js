// How bad a mistake is, and which of a game's mistakes a review names.
// It follows the library's review/turning_points.py.

import {
  EVEN,
  GRAVE_POINTS,
  GRAVE_WIN_RATE,
  NEAR,
  TURNING_POINTS,
} from "../../library/review.turning_points.js";

/** @import { Game } from "../game.js" */

/**
 * @typedef {object} TurningPoint
 * @property {number} move Counted from 1.
 * @property {number} before The value for the player of the move.
 * @property {number} after
 * @property {number} preferred
 * @property {number} pointsLost
 * @property {number[]} variation The preferred move, and those that the search expects next.
 * @property {number | null} seenAt If the loss shows only later, the move that `after` follows.
 * @property {boolean} runsLadder
 */

/** @typedef {Pick<TurningPoint, "before" | "after" | "pointsLost">} Loss */

/** How bad a move was; from 1 up it is a grave mistake. @param {Loss} loss */
export const severity = (loss) => Math.max(byRate(loss), loss.pointsLost / GRAVE_POINTS);

/**
 * Of those confirmed, the most important and a few more by whole loss, in order of importance.
 * A point that is missed move after move is named once.
 * @param {TurningPoint[]} mistakes
 * @param {Game} game
 * @param {(point: TurningPoint) => Promise<boolean>} isConfirmed
 */
export async function mostDecisive(mistakes, game, isConfirmed) {
  /** @type {TurningPoint[]} */
  const named = [];
  const waiting = [...mistakes].sort(mostImportantFirst);
  while (waiting.length && !named.length) {
    const [point] = waiting.splice(0, 1);
    if (await isConfirmed(point)) named.push(point);
  }
  for (const point of waiting.sort((one, other) => wholeLoss(other) - wholeLoss(one))) {
    const isNew = !named.some((other) => missOnePoint(point, other, game));
    if (named.length < TURNING_POINTS && isNew && (await isConfirmed(point))) named.push(point);
  }
  return named.sort(mostImportantFirst);
}

/** @param {Loss} loss */
const wholeLoss = (loss) => byRate(loss) + loss.pointsLost / GRAVE_POINTS;

/** Win rate is half of value. @param {Loss} loss */
const byRate = ({ before, after }) => (before - after) / (2 * GRAVE_WIN_RATE);

/** First the moves that changed who is winning, and last those that lost only points. @param {Loss} loss */
function importance(loss) {
  if (byRate(loss) < 1) return [0, 0, severity(loss)];
  return [Number(loss.before > -EVEN && loss.after < 0), byRate(loss), severity(loss)];
}

/** @param {Loss} one @param {Loss} other */
function mostImportantFirst(one, other) {
  const differences = importance(other).map((figure, n) => figure - importance(one)[n]);
  return differences.find(Boolean) ?? 0;
}

/**
 * The same move was wanted both times, or two moves in a place that nobody played between.
 * @param {TurningPoint} one
 * @param {TurningPoint} other
 * @param {Game} game
 */
function missOnePoint(one, other, { moves, size }) {
  const played = moves.slice(
    Math.min(one.move, other.move) - 1,
    Math.max(one.move, other.move) - 1,
  );
  if (one.preferred === other.preferred) return !played.includes(one.preferred);
  const isTouched = [one, other].some(({ preferred }) =>
    played.some((move) => areNear(move, preferred, size)),
  );
  return areNear(one.preferred, other.preferred, size) && !isTouched;
}

/** @param {number} one @param {number} other @param {number} size */
function areNear(one, other, size) {
  if ([one, other].includes(size * size)) return false;
  const rows = Math.floor(one / size) - Math.floor(other / size);
  return Math.max(Math.abs(rows), Math.abs((one % size) - (other % size))) <= NEAR;
}
