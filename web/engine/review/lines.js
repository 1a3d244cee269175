// The lines that a review needs, each searched once. It follows the library's review/lines.py.

import { LONGEST_LINE } from "../../library/review.lines.js";
import { chasingMoves, deadLadderMoves } from "../dead_ladders.js";

/** @import { Game } from "../game.js" */
/** @import { Line } from "../lines.js" */
/** @import { Position } from "../position.js" */
/** @import { Ask } from "./reviewer.js" */

/** Positions go by the number of the game's moves that have been played. */
export class LineFinder {
  /** @type {Record<string, Promise<Line>>} By what was asked. */
  #found = {};

  /**
   * @param {Game} game
   * @param {Position[]} positions The game's, with the komi that the network is to be given.
   * @param {Ask} ask
   * @param {number} simulations
   * @param {(evaluations: number) => void} onProgress
   */
  constructor(game, positions, ask, simulations, onProgress) {
    this.game = game;
    this.positions = positions;
    this.ask = ask;
    this.simulations = simulations;
    this.onProgress = onProgress;
  }

  /** @param {number} number @param {number[]} moves Played from there first. @returns {Promise<Line>} */
  best(number, moves = []) {
    const followsGame = moves.length && this.#leadsOn(number, moves[0]);
    return followsGame ? this.best(number + 1, moves.slice(1)) : this.#search(number, moves);
  }

  /** The best line that starts with another move, if there is one. @param {number} number @param {number} move */
  async bestWithout(number, move) {
    const position = this.positions[number];
    const isDead = deadLadderMoves(position);
    const hasOther = position.legalMoves().some((other) => other !== move && !isDead[other]);
    return hasOther ? this.#search(number, [], move) : null;
  }

  /**
   * The line with its value and lead after that many moves of it, if they are worse.
   * @param {number} number
   * @param {Line} line
   * @param {number} count
   * @returns {Promise<Line>}
   */
  async followed(number, line, count) {
    let [ahead, played] = [line, /** @type {number[]} */ ([])];
    while (played.length < count) {
      played = [...played, ...ahead.moves].slice(0, count);
      ahead = await this.best(number, played);
    }
    const turn = (-1) ** count;
    const value = Math.min(line.value, turn * ahead.value);
    return { value, lead: Math.min(line.lead, turn * ahead.lead), moves: line.moves };
  }

  /**
   * The last move has just run a dead ladder. One more atari, and it gives up.
   * @param {number} number
   * @returns {Promise<Line>}
   */
  async chase(number) {
    const position = this.positions[number];
    const ataris = chasingMoves(position, this.game.moves[number - 1]);
    const replies = await Promise.all(ataris.map((atari) => this.best(number, [atari])));
    const reply = replies.reduce((worst, each) => (each.value < worst.value ? each : worst));
    const moves = worthShowing(position, [ataris[replies.indexOf(reply)], ...reply.moves]);
    return { value: -reply.value, lead: -reply.lead, moves };
  }

  /** Does this move give just the game's next position? @param {number} number @param {number} move */
  #leadsOn(number, move) {
    const { moves, turns, setup } = this.game;
    return (
      move === moves[number] &&
      turns[number + 1] !== turns[number] &&
      this.positions[number + 1].komi === this.positions[number].komi &&
      !setup.some((stone) => stone.afterMoves === number + 1)
    );
  }

  /** @param {number} number @param {number[]} moves @param {number} [without] */
  #search(number, moves, without) {
    const place = { number, komi: this.positions[number].komi, moves };
    const option = { place, simulations: this.simulations, without };
    return (this.#found[JSON.stringify(option)] ??= this.ask("lineAt", option).then((line) => {
      this.onProgress(this.simulations);
      return line;
    }));
  }
}

/**
 * A line's first move, and the next few, as far as a pass or a dead ladder.
 * @param {Position} position
 * @param {number[]} moves
 */
export function worthShowing(position, moves) {
  for (const [count, move] of moves.slice(0, LONGEST_LINE).entries()) {
    if (move === position.board.pass || deadLadderMoves(position)[move]) {
      return moves.slice(0, Math.max(count, 1));
    }
    position = position.play(move);
  }
  return moves.slice(0, LONGEST_LINE);
}
