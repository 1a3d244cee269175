// Ladder reading: can a chain be chased by one atari after another until it is captured?
//
// The hunter tries both liberties of a prey that has two. The prey, in atari, tries to extend and to
// capture each neighbour that is itself in atari. With three liberties it has escaped. Kos can make
// the chase go round in circles, so reading has a budget, and a prey that outlasts it has escaped.

import { MAX_DEPTH, MAX_OPTIONS, MAX_STEPS } from "../library/go.ladders.js";
import { NOWHERE, opponent } from "./grid.js";

/** @import { Board } from "./board.js" */

/**
 * After the mover plays `move`, is the chain on `prey` lost in a ladder?
 * @param {Board} start
 * @param {number} move
 * @param {number} prey
 * @param {boolean} kosFail The prey escapes as soon as the hunter takes a ko.
 */
export function isCaughtAfter(start, move, prey, kosFail = false) {
  let steps = 0; // each move that is tried or taken back is one

  /**
   * Does the side to move get its way? Null once the budget is spent.
   * @param {Board} board
   * @param {number} depth
   * @returns {boolean | null}
   */
  function moverWins(board, depth) {
    const options = ladderMoves(board, prey, kosFail);
    let wins = options === "won";
    for (const option of options === "won" ? [] : options.reverse()) {
      if (++steps > MAX_STEPS || depth + 1 === MAX_DEPTH) return null;
      const reply = moverWins(board.copy().play(option), depth + 1);
      if (reply === null) return null;
      if ((wins = !reply)) break;
    }
    return ++steps > MAX_STEPS ? null : wins;
  }

  const hunterReplies = start.colour[prey] === start.toMove;
  return moverWins(start.copy().play(move), 0) === hunterReplies;
}

/**
 * The playable moves that may lift the atari on the mover's chain.
 * @param {Board} board
 * @param {number} prey
 */
export function rescues(board, prey) {
  const [moves, hunter] = [board.liberties(prey, 1), opponent(board.toMove)];
  for (const stone of board.chain(prey)) {
    for (const beside of board.grid.neighbours[stone]) {
      if (board.colour[beside] !== hunter) continue;
      const liberties = board.liberties(beside, 2);
      if (liberties.length === 1 && !moves.includes(liberties[0])) moves.push(liberties[0]);
    }
  }
  return moves.filter((move) => board.isPlayable(move)).slice(0, MAX_OPTIONS);
}

/**
 * The moves that are worth trying, or "won" if the side to move needs none.
 * @param {Board} board
 * @param {number} prey
 * @param {boolean} kosFail
 */
function ladderMoves(board, prey, kosFail) {
  const liberties = board.liberties(prey, 3);
  if (board.toMove === board.colour[prey]) {
    const isFree = liberties.length > 1 || (kosFail && board.ko !== NOWHERE);
    return isFree ? "won" : rescues(board, prey);
  }
  if (liberties.length === 1) return kosFail || liberties[0] !== board.ko ? "won" : [];
  return liberties.length === 2 ? liberties.filter((move) => board.isPlayable(move)) : [];
}
