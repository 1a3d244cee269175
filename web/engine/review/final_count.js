// A finished game's last value and lead come from its count, which a network can only guess at.
// It follows the library's review/final_count.py.

import {
  FEWEST_STONES,
  FEWEST_WITH_NO_ENDING,
  MOST_GAPS,
} from "../../library/review.final_count.js";
import { EMPTY, signOf } from "../grid.js";

/** @import { Game } from "../game.js" */
/** @import { ResultOf } from "../jobs.js" */
/** @import { Judgement } from "./judging.js" */
/** @import { Ask } from "./reviewer.js" */

const WITH_A_MARGIN = /^(0|[BW]\+\d+(\.\d+)?)$/; // of results

/** The count, if the game is finished. @param {Game} game @param {Judgement} judgement @param {Ask} ask */
export async function finalCount({ size, moves, result }, { positions }, ask) {
  const { board, isOver } = positions[moves.length];
  const wasCounted = isOver || WITH_A_MARGIN.test(result ?? "");
  const filled = board.colour.filter((colour) => colour !== EMPTY).length / size ** 2;
  const fewest = wasCounted ? FEWEST_STONES : FEWEST_WITH_NO_ENDING;
  if (filled < fewest || (result && !wasCounted)) return null;
  const count = await ask("count");
  return count.gaps.length / size ** 2 > (wasCounted ? MOST_GAPS : 0) ? null : count;
}

/**
 * Give the count to the positions from the last stone on.
 * @param {Game} game
 * @param {Judgement} judgement
 * @param {ResultOf<"count">} count
 */
export function endOnCount({ moves, setup }, judgement, { margin, dead, area }) {
  const { positions, sides, values, leads, blackOwnership } = judgement;
  const { board } = positions[moves.length];
  const owners = Array.from(board.colour, (colour, point) =>
    colour === EMPTY || dead.includes(point) ? area[point] : signOf(colour),
  );
  const lastStone = moves.map((move) => move !== board.pass).lastIndexOf(true) + 1;
  const first = Math.max(lastStone, ...setup.map((stone) => stone.afterMoves));
  for (let number = first; number <= moves.length; number++) {
    values[number] = sides[number] * Math.sign(margin);
    leads[number] = sides[number] * margin;
    blackOwnership[number] = owners;
  }
}
