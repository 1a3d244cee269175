// A game together with Black's win rate after each move, which arrives a little after the move.

import { signOf } from "../engine/grid.js";
import { lastPosition } from "../engine/position.js";
import { t } from "./language.js";
import { winRate } from "./words.js";

/** @import { Game } from "../engine/position.js" */
/** @import { Think } from "./thinker.js" */

/** @typedef {{ game: Game, rates: number[] }} Line */

/** @param {Line} line @param {number} move @returns {Line} */
export const withMove = ({ game, rates }, move) => ({
  game: { ...game, moves: [...game.moves, move] },
  rates: [...rates],
});

/** @param {Line} line @param {number} moves @returns {Line} */
export const cutTo = ({ game, rates }, moves) => ({
  game: { ...game, moves: game.moves.slice(0, moves) },
  rates: rates.slice(0, moves + 1),
});

/**
 * Fill in the rates that a line lacks. Returns the network's answers for its last position.
 * @param {Line} line
 * @param {Think} think
 */
export async function judge(line, think) {
  const last = line.game.moves.length;
  for (let moves = Math.min(line.rates.length, last); ; moves++) {
    const { game } = cutTo(line, moves);
    const answers = await think("judge", game);
    line.rates[moves] = winRate(signOf(lastPosition(game).board.toMove) * answers.value);
    if (moves === last) return answers;
  }
}

/** What a board says when a task has failed. @param {unknown} error */
export function failure(error) {
  console.error(error);
  return t("The network could not be run. Reload the page to try again.");
}
