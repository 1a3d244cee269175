// A worker's share of a review: it judges and searches the positions that it is told of.

import { opening, replay } from "../game.js";
import { signOf } from "../grid.js";
import { searchLine } from "../lines.js";
import { range, sum } from "../lists.js";

/** @import { Game } from "../game.js" */
/** @import { Model } from "../jobs.js" */
/** @import { Evaluation } from "../network.js" */
/** @import { Position } from "../position.js" */

/**
 * A position as plain data: the game's after `number` moves, and then these `moves`.
 * @typedef {{ number: number, komi: number, moves: number[] }} Place
 */

/**
 * The mean of the network's answers over these views, for each place.
 * @param {Game} game
 * @param {Model} model
 * @param {{ places: Place[], views: number[] }} option
 */
export function* standingsAt(game, { evaluate }, { places, views }) {
  const standings = [];
  for (const position of positionsAt(game, places)) {
    /** @type {Evaluation[]} */
    const answers = [];
    for (const view of views) {
      answers.push(evaluate(position, view));
      yield;
    }
    /** @param {(answer: Evaluation) => number} figure */
    const forBlack = (figure) =>
      (signOf(position.board.toMove) * sum(answers.map(figure))) / views.length;
    standings.push({
      blackValue: forBlack(({ value }) => value),
      blackLead: forBlack(({ lead }) => lead),
      blackOwners: range(game.size ** 2).map((point) => forBlack((each) => each.ownership[point])),
    });
  }
  return standings;
}

/**
 * @param {Game} game
 * @param {Model} model
 * @param {{ place: Place, simulations: number, without?: number }} option
 */
export const lineAt = (game, { evaluate }, { place, simulations, without }) =>
  searchLine(positionsAt(game, [place])[0], evaluate, simulations, without);

/** @param {Game} game @param {Place[]} places @returns {Position[]} */
function positionsAt(game, places) {
  const played = replay(opening(game, Math.max(...places.map(({ number }) => number))));
  return places.map(({ number, komi, moves }) =>
    moves.reduce((last, move) => last.play(move).asSeen(), played[number].withKomi(komi).asSeen()),
  );
}
