// A game's review. The network judges every position, the moves that look worst are suspects, and
// a search before and after each decides. The library's review/reviewer.py goes further.

import { signOf } from "./grid.js";
import { range, sum } from "./lists.js";
import { replay } from "./position.js";
import { search } from "./search.js";

/** @import { Evaluate } from "./network.js" */
/** @import { Game, Position } from "./position.js" */

const SUSPECTS = 10; // fewer than the library's, since a browser searches slowly
const TURNING_POINTS = 5;
const [GRAVE_WIN_RATE, GRAVE_POINTS] = [0.3, 8]; // equally bad; the first is sharpened

/** @typedef {{ simulations: number, noise: number, lead_noise: number }} Judge */
/** @typedef {{ value: number, lead: number, ownership: number[] }} Standing For Black. */

/**
 * @typedef {object} TurningPoint
 * @property {number} move Counted from 1.
 * @property {number} before The value for the player of the move.
 * @property {number} after
 * @property {number} pointsLost
 * @property {number} preferred
 */

/** @typedef {{ standings: Standing[], turningPoints: TurningPoint[], done: number }} Review */

/**
 * Yields the review so far whenever there is more to show, with the share of the work `done`.
 * @param {Game} game
 * @param {Evaluate} evaluate
 * @param {Judge} judge
 * @returns {Generator<Review | undefined, Review>}
 */
export function* review(game, evaluate, judge) {
  const positions = replay(game).map((position) => position.asSeen());
  const sides = positions.map(({ board }) => signOf(board.toMove));
  const views = game.size > 9 ? 1 : 8; // a large board is too slow for all 8
  const searching = 2 * judge.simulations;
  const work = views * positions.length + searching * Math.min(SUSPECTS, game.moves.length);
  /** @type {Review} */
  const found = { standings: [], turningPoints: [], done: 0 };

  for (const position of positions) {
    found.standings.push(standing(position, evaluate, views));
    found.done += views / work;
    yield found.standings.length % 16 ? undefined : found;
  }

  /** @type {number[]} By position, once it has been searched. */
  const preferred = [];
  for (const move of suspects(found.standings, sides)) {
    yield found;
    for (const n of [move - 1, move].filter((n) => preferred[n] === undefined)) {
      const [best] = (yield* search(positions[n], evaluate, judge.simulations)).ranking();
      preferred[n] = best.position.lastMove;
      found.standings[n].value = sides[n] * best.q;
      found.standings[n].lead = (sides[n] * -best.totalLead) / best.visits;
    }
    const [before, after] = found.standings.slice(move - 1, move + 1);
    const point = { move, preferred: preferred[move - 1], ...loss(before, after, sides[move - 1]) };
    const isAboveNoise =
      point.before - point.after > judge.noise || point.pointsLost > judge.lead_noise;
    if (severity(point) >= 1 && isAboveNoise && point.preferred !== game.moves[move - 1]) {
      const all = [...found.turningPoints, point].sort((a, b) => severity(b) - severity(a));
      found.turningPoints = all.slice(0, TURNING_POINTS);
    }
    found.done += searching / work;
  }
  return { ...found, done: 1 };
}

/**
 * @param {Position} position
 * @param {Evaluate} evaluate
 * @param {number} views How many to average.
 * @returns {Standing}
 */
function standing(position, evaluate, views) {
  const answers = range(views).map((view) => evaluate(position, view));
  /** @param {number[]} figures */
  const forBlack = (figures) => (signOf(position.board.toMove) * sum(figures)) / views;
  return {
    value: forBlack(answers.map(({ value }) => value)),
    lead: forBlack(answers.map(({ lead }) => lead)),
    ownership: range(position.board.pass).map((point) =>
      forBlack(answers.map(({ ownership }) => ownership[point])),
    ),
  };
}

/** @param {Standing} before @param {Standing} after @param {number} side */
const loss = (before, after, side) => ({
  before: side * before.value,
  after: side * after.value,
  pointsLost: side * (before.lead - after.lead),
});

/** The value with its odds of winning cubed. @param {number} value */
function sharpened(value) {
  const [wins, losses] = [(1 + value) ** 3, (1 - value) ** 3];
  return (wins - losses) / (wins + losses);
}

/** From 1 up, a move can be a turning point. @param {ReturnType<typeof loss>} lost */
const severity = ({ before, after, pointsLost }) =>
  Math.max(
    (sharpened(before) - sharpened(after)) / (2 * GRAVE_WIN_RATE),
    pointsLost / GRAVE_POINTS,
  );

/**
 * The moves after which their player lost most, at once or with the reply.
 * @param {Standing[]} standings
 * @param {number[]} sides
 */
function suspects(standings, sides) {
  const worst = standings.slice(0, -1).map((before, n) => {
    const later = standings.slice(n + 1, n + 3);
    return Math.max(...later.map((after) => severity(loss(before, after, sides[n]))));
  });
  const order = range(worst.length).sort((a, b) => worst[b] - worst[a]);
  return order.slice(0, SUSPECTS).map((n) => n + 1);
}
