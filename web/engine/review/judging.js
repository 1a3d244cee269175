// A network's pass over every position of a game. It follows the library's review/judging.py.

import { KOMI_SLACK, MEDIUM, SMALL, VIEWS } from "../../library/review.judging.js";
import { areaPositions, placingMoves } from "../game.js";
import { signOf } from "../grid.js";
import { range } from "../lists.js";
import { doubtAbout } from "./doubt.js";

/** @import { Game } from "../game.js" */
/** @import { Network } from "../jobs.js" */
/** @import { Position } from "../position.js" */
/** @import { Ask } from "./reviewer.js" */

const AT_ONCE = 8; // positions, for one worker

/**
 * Its lists have an entry for the start and for each move, as far as the game has been judged.
 * @typedef {object} Judgement
 * @property {Position[]} positions All of them, with the komi that the network is given.
 * @property {number[]} sides Likewise. Each turns a figure for the side to move into Black's.
 * @property {number[]} values For the side to move.
 * @property {number[]} leads Likewise, in points.
 * @property {number[][]} blackOwnership
 * @property {boolean} isGuess The game is outside the network's training.
 */

/**
 * A judgement with no figures yet.
 * @param {Game} game
 * @param {Network} network
 * @returns {Judgement}
 */
export function startJudgement(game, network) {
  const [lowest, highest] = network.komi_range;
  let positions = areaPositions(game);
  // By territory, each pass moves the komi by a point.
  const strays = positions
    .slice(placingMoves(game))
    .some(({ komi }) => komi < lowest - KOMI_SLACK || komi > highest + KOMI_SLACK);
  const isGuess = strays || doubtAbout(game, network) !== null;
  if (!isGuess) {
    // A network that was trained at one komi learned such games at that one.
    positions = positions.map((each) =>
      each.withKomi(Math.min(Math.max(each.komi, lowest), highest)),
    );
  }
  const sides = game.turns.map(signOf);
  return { positions, sides, values: [], leads: [], blackOwnership: [], isGuess };
}

/**
 * Fill in the judgement, from the first position on, with the mean over `viewsFor`.
 * @param {Game} game
 * @param {Judgement} judgement
 * @param {Ask} ask
 * @param {(evaluations: number) => void} onProgress
 */
export async function judgeGame(game, judgement, ask, onProgress) {
  const { positions, sides, values, leads, blackOwnership } = judgement;
  const [views, placed] = [viewsFor(game.size), placingMoves(game)];
  // While a handicap is placed move by move, the game stands as it will once that is done.
  const places = range(positions.length)
    .map((number) => Math.max(number, placed))
    .map((number) => ({ number, komi: positions[number].komi, moves: [] }));

  let earlier = Promise.resolve();
  for (let first = 0; first < places.length; first += AT_ONCE) {
    const asked = ask("standingsAt", { places: places.slice(first, first + AT_ONCE), views });
    earlier = Promise.all([asked, earlier]).then(([standings]) => {
      for (const { blackValue, blackLead, blackOwners } of standings) {
        values.push(sides[values.length] * blackValue);
        leads.push(sides[leads.length] * blackLead);
        blackOwnership.push(blackOwners);
      }
      onProgress(views.length * standings.length);
    });
  }
  await earlier;
}

/** Fewer on a larger board, where each costs more. @param {number} size */
export function viewsFor(size) {
  if (size <= SMALL) return VIEWS;
  return VIEWS.slice(0, size <= MEDIUM ? 4 : 2);
}
