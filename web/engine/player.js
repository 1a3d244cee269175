// The network as an opponent: a search that knows dead ladders, and a rule for when to pass. It is
// the library's play/player.py.

import { deadLadderMoves } from "./dead_ladders.js";
import { Turn } from "./ending.js";
import { areaPosition } from "./game.js";
import { search } from "./search.js";

/** @import { Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Model } from "./jobs.js" */

/**
 * @typedef {object} Strength
 * @property {number} simulations With none, the policy chooses alone.
 * @property {number} [temperature] Then draw its move at random. Above 1 flattens the odds.
 */

/**
 * The next move under the game's rules, which may be a pass.
 * @param {Game} game
 * @param {Model} model
 * @param {Strength} strength
 */
export function* chooseMove(game, model, { simulations, temperature }) {
  const position = areaPosition(game);
  // With no simulations, it plays the network's choice as it is.
  const allowed = simulations ? deadLadderMoves(position).map((isDead) => !isDead) : undefined;
  const found = yield* search(position, model.evaluate, { simulations, allowed, steers: true });
  if (temperature) found.ranking = drawn(found.ranking, temperature, position.board);
  return yield* new Turn(game, position, found, model).move();
}

/**
 * A ranking whose first move is a draw from the policy, but for the mover's own eyes.
 * @param {number[]} priors By move, with -Infinity where it is illegal.
 * @param {number} temperature
 * @param {Board} board
 */
function drawn(priors, temperature, board) {
  return priors.map((prior, move) => {
    if (prior === -Infinity || (move < board.pass && board.isOwnEye(move))) return -Infinity;
    // Adding this noise to the logits, and taking the highest, is a draw from the policy.
    return Math.log(prior) / temperature - Math.log(-Math.log(Math.random()));
  });
}
