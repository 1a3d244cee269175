// Counting a game as people do, by area or by territory, as in the library's go/counting/agreed.py.
// Dead stones come off first, and a gap in a wall is overlooked.

import { FEWEST_BEHIND_A_GAP, MOST_GAPS_TO_CLOSE } from "../../library/go.counting.agreed.js";
import { SURE } from "../../library/go.counting.endgame.js";
import { capturedBy, compensation, lastPosition, ruleset } from "../game.js";
import { BLACK, EMPTY, WHITE, opponent, signOf } from "../grid.js";
import { sum } from "../lists.js";
import { Closing, closed } from "./closing.js";
import { beside, pointsWhere, regions } from "./regions.js";

/** @import { Board } from "../board.js" */
/** @import { Game } from "../game.js" */
/** @import { Guess } from "./playouts.js" */

/**
 * @typedef {object} Count
 * @property {number[]} dead Stones.
 * @property {number[]} area By point: +1 for Black's, -1 for White's. By territory, no stone is one.
 * @property {number[]} gaps The points where a border is open, so that the area behind is a guess.
 * @property {number} margin Black's, after komi.
 * @property {number[]} seki The stones that live only because neither side can attack.
 * @property {[number, number]} prisoners Black's and White's, dead stones included. None by area.
 */

/**
 * A game under its rules.
 * @param {Game} game
 * @param {Guess} guess
 * @param {number[] | null} [agreed] The dead stones, in whole chains. By default, the guess's.
 * @returns {Generator<undefined, Count>}
 */
export function* count(game, guess, agreed) {
  const { board } = lastPosition(game);
  const dead = agreed ?? deadStones(board, guess.ownership);
  let ending = Closing.start(board, dead);
  let { area, gaps } = areaAndGaps(ending, guess.ownership);
  const seki = inSeki(ending, guess.shared);
  if (!ruleset(game).by_territory) {
    const margin = sum(area) - (game.komi + compensation(game));
    return { dead, area, gaps, margin, seki, prisoners: [0, 0] };
  }

  if (gaps.length <= MOST_GAPS_TO_CLOSE) {
    ending = yield* closed(board, dead);
    area = ending.area();
  }
  const territory = area.map((owner, point) => (ending.living[point] ? 0 : owner));
  const besideSeki = beside(board, inSeki(ending, guess.shared));
  const eyes = regions(board, (point) => territory[point] !== 0, besideSeki);
  for (const point of eyes.flat()) territory[point] = 0;
  const [black, white] = [BLACK, WHITE].map(
    (colour) =>
      capturedBy(game, colour) + dead.filter((at) => board.colour[at] === opponent(colour)).length,
  );
  const margin = sum(territory) + black - white - game.komi;
  return { dead, area: territory, gaps, margin, seki, prisoners: [black, white] };
}

/**
 * The stones of the chains that, on average, stand on the other side's points.
 * @param {Board} board
 * @param {number[]} forBlack The ownership, by point.
 */
export function deadStones(board, forBlack) {
  const ofChain = new Float64Array(board.pass); // by head
  const stones = pointsWhere(board, (point) => board.colour[point] !== EMPTY);
  for (const at of stones) ofChain[board.head[at]] += signOf(board.colour[at]) * forBlack[at];
  return stones.filter((stone) => ofChain[board.head[stone]] < 0);
}

/** @param {Closing} ending @param {number[]} forBlack */
function areaAndGaps(ending, forBlack) {
  const [{ board }, sure, nearest] = [ending, ending.area(), ending.nearest()];
  // A point of no man's land goes to the nearer side, unless the guess is against that.
  const area = sure.map((owner, point) => {
    const expected = Math.sign(forBlack[point]);
    const overrules = nearest[point] === -expected && Math.abs(forBlack[point]) > SURE;
    return owner || (nearest[point] === expected || overrules ? expected : 0);
  });
  /** @param {number} point */
  const isBorder = (point) =>
    !area[point] || board.grid.neighbours[point].some((at) => area[at] === -area[point]);
  const gaps = regions(board, (point) => !sure[point])
    .filter((region) => region.filter((point) => !isBorder(point)).length >= FEWEST_BEHIND_A_GAP)
    .flatMap((region) => region.filter(isBorder));
  return { area, gaps: gaps.sort((a, b) => a - b) };
}

/**
 * The living stones of each group that has a shared liberty.
 * @param {Closing} ending
 * @param {boolean[]} shared By point.
 */
function inSeki(ending, shared) {
  const [{ board, living }, owners] = [ending, ending.area()];
  const liberties = pointsWhere(board, (point) => shared[point] && !owners[point]);
  const groups = [BLACK, WHITE].flatMap((colour) =>
    regions(board, (point) => owners[point] === signOf(colour), beside(board, liberties)).flat(),
  );
  return groups.filter((point) => living[point]).sort((a, b) => a - b);
}
