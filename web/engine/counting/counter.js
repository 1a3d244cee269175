// The one count: playouts, the network and reading say what is dead, and the rules do the rest. It
// follows the library's play/counter.py.

import { SYMMETRIES } from "../../library/go.symmetry.js";
import { NETWORKS_SAY } from "../../library/play.counter.js";
import { lastPosition } from "../game.js";
import { BLACK, EMPTY, WHITE, opponent, signOf } from "../grid.js";
import { count } from "./agreed.js";
import { readOut } from "./life.js";
import { playedOut } from "./playouts.js";

/** @import { Game } from "../game.js" */
/** @import { Model } from "../jobs.js" */
/** @import { Evaluate } from "../network.js" */
/** @import { Position } from "../position.js" */
/** @import { Guess } from "./playouts.js" */

/** @typedef {import("./agreed.js").Count} Count */

/**
 * A reader who marks stones dead asks again about the same game, as does each pass that ends it.
 * @type {{ key: string, guess: Guess } | undefined}
 */
let last;

/**
 * A game under its rules.
 * @param {Game} game
 * @param {Model} model
 * @param {{ dead?: number[] | null } | null} [option] The dead stones, if the players have agreed.
 */
export function* countGame(game, model, option) {
  return yield* count(game, yield* finalGuess(game, model), option?.dead);
}

/**
 * Who owns each point of a game that its players have ended. No pass or komi changes it.
 * @param {Game} game
 * @param {Model} model
 */
export function* finalGuess(game, { evaluate, network, strengths }) {
  const position = lastPosition(game);
  const { board, passes } = position;
  const side = passes % 2 ? opponent(board.toMove) : board.toMove;
  const moves = game.moves.slice(0, game.moves.length - passes);
  const key = JSON.stringify([network.name, side, board.colour, game.setup, moves]);
  if (last?.key === key) return last.guess;

  // After a pass, a network expects the game to be counted with every stone alive.
  const stones = position.beforePasses(network.usual_komi);
  const black = yield* overViews(stones.asSeen(BLACK), evaluate);
  const white = yield* overViews(stones.asSeen(WHITE), evaluate);
  // Stones in an open fight go the way of the side that was to answer the last move.
  const forBlack = (side === BLACK ? black : white).map((owner, point) =>
    board.colour[point] === EMPTY ? (black[point] + white[point]) / 2 : owner,
  );
  const guess = yield* readOut(board, blended(yield* playedOut(board, strengths), forBlack));
  last = { key, guess };
  return guess;
}

/**
 * The playouts' guess, with a network's ownership given its say.
 * @param {Guess} guess
 * @param {number[]} forBlack
 * @returns {Guess}
 */
export const blended = ({ ownership, shared }, forBlack) => ({
  ownership: ownership.map(
    (own, point) => (1 - NETWORKS_SAY) * own + NETWORKS_SAY * forBlack[point],
  ),
  shared,
});

/**
 * For Black, by point: the network's ownership, averaged over all views.
 * @param {Position} position
 * @param {Evaluate} evaluate
 */
export function* overViews(position, evaluate) {
  /** @type {number[]} */
  const mean = Array(position.board.pass).fill(0);
  const sign = signOf(position.board.toMove);
  for (let view = 0; view < SYMMETRIES; view++) {
    const { ownership } = evaluate(position, view);
    ownership.forEach((owner, point) => (mean[point] += (sign * owner) / SYMMETRIES));
    yield;
  }
  return mean;
}
