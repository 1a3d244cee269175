// A game's review: the value and lead of every position, and the moves that decided the game.
// It follows the library's review/reviewer.py, but only asks for the network's work, so that
// several workers can share it. The order in which they answer changes nothing.

import {
  FEWEST_SUSPECTS,
  MAX_MOVES,
  MOST_SUSPECTS,
  MOVES_PER_SUSPECT,
} from "../../library/review.reviewer.js";
import { doubtAbout } from "./doubt.js";
import { endOnCount, finalCount } from "./final_count.js";
import { judgeGame, startJudgement, viewsFor } from "./judging.js";
import { LineFinder } from "./lines.js";
import { Inquiry } from "./mistakes.js";
import { mostDecisive } from "./turning_points.js";

/** @import { Game } from "../game.js" */
/** @import { JOBS, Network, ResultOf } from "../jobs.js" */
/** @import { TurningPoint } from "./turning_points.js" */

const NEARLY_DONE = 0.99; // how many searches it takes is a guess

/**
 * Runs a job on the game.
 * @typedef {<Job extends keyof typeof JOBS>(job: Job, option?: unknown) => Promise<ResultOf<Job>>} Ask
 */

/**
 * Its lists have an entry for the start and for each move, as far as the game has been judged.
 * @typedef {object} Review
 * @property {number} done The share of the work, from 0 to 1.
 * @property {number[]} values For the side to move; the search's, around each suspect.
 * @property {number[]} blackLeads In points; likewise.
 * @property {number[][]} blackOwnership
 * @property {TurningPoint[]} turningPoints The most decisive first. None until it is done.
 * @property {boolean} isGuess The game is outside the network's training.
 * @property {ResultOf<"count"> | null} count Of a finished game; the graphs end on it.
 */

/**
 * For a game that cannot be judged, it throws an error with the library's `kind` and `facts`.
 * @param {Game} game
 * @param {Network} network
 * @param {Ask} ask
 * @param {object} options
 * @param {boolean} [options.extrapolate] Guess at a game that is outside the network's training.
 * @param {(soFar: Review) => void} [options.onMore]
 * @returns {Promise<Review>}
 */
export async function review(game, network, ask, { extrapolate = false, onMore }) {
  const refusal = wrongLength(game) ?? (extrapolate ? null : doubtAbout(game, network));
  if (refusal) throw Object.assign(new Error(refusal.kind), refusal);

  const [{ judge }, suspects] = [network, suspectCount(game.moves.length)];
  const judgement = startJudgement(game, network);
  const { positions, sides, values, leads, blackOwnership, isGuess } = judgement;
  const work = viewsFor(game.size).length * positions.length + 2 * suspects * judge.simulations;
  let done = 0;
  const soFar = () => ({
    done: Math.min(done, NEARLY_DONE),
    values: [...values],
    blackLeads: leads.map((lead, number) => sides[number] * lead),
    blackOwnership: [...blackOwnership],
    turningPoints: [],
    isGuess,
    count: null,
  });
  /** @param {number} evaluations */
  function advance(evaluations) {
    done += evaluations / work;
    onMore?.(soFar());
  }

  await judgeGame(game, judgement, ask, advance);
  const finder = new LineFinder(game, positions, ask, judge.simulations, advance);
  const inquiry = new Inquiry(game, judgement, judge, finder);
  /** @param {TurningPoint[]} mistakes */
  const toName = (mistakes) => mostDecisive(mistakes, game, (point) => inquiry.confirms(point));
  const found = await inquiry.amongSuspects(suspects);
  // A fall is followed back one search at a time. Meanwhile the other workers count the game, and
  // confirm what has been found so far, which the finder will remember.
  const [causes, count] = await Promise.all([
    inquiry.behindFalls(found),
    finalCount(game, judgement, ask),
    toName(found),
  ]);
  let turningPoints = await toName([...found, ...causes]);
  if (!turningPoints.length) {
    turningPoints = await mostDecisive(inquiry.slips(), game, (slip) => inquiry.confirmsSlip(slip));
  }
  if (count) endOnCount(game, judgement, count);
  return { ...soFar(), done: 1, turningPoints, count };
}

/** @param {Game} game */
function wrongLength({ moves }) {
  if (moves.length > MAX_MOVES) return { kind: "too long", facts: {} };
  return moves.length ? null : { kind: "no moves", facts: {} };
}

/** A longer game has more fights, whose zigzags would crowd its real mistakes out. @param {number} moves */
function suspectCount(moves) {
  const wanted = Math.max(Math.floor(moves / MOVES_PER_SUSPECT), FEWEST_SUSPECTS);
  return Math.min(wanted, MOST_SUSPECTS, moves);
}
