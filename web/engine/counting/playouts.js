// Who owns each point of a game that its players have ended, found by playing it out many times.
// These are the playouts of the library's go/counting/playouts.py, move for move. They give up
// stones only where that can kill, and learn from each other as they go.

import {
  LARGEST_SACRIFICE,
  LEARNING_SHARE,
  PLAYOUTS,
  REPLY_REACH,
  SACRIFICE_CREDIT,
  SACRIFICE_REWARD,
} from "../../library/go.counting.playouts.js";
import { MOVES_PER_POINT } from "../../library/go.rollouts.js";
import { BLACK, EMPTY, NOWHERE, WHITE, signOf } from "../grid.js";
import { range } from "../lists.js";
import { FAR, RolloutPolicy } from "./patterns.js";
import { PlayoutBoard, UNKNOWN } from "./playout_board.js";
import { randomStream } from "./randomness.js";
import { area } from "./regions.js";

/** @import { Board } from "../board.js" */

/**
 * Each is by point.
 * @typedef {object} Guess
 * @property {number[]} ownership The mean owner: +1 for Black, -1 for White.
 * @property {boolean[]} shared The liberties of a seki, which most playouts leave to nobody.
 */

const SENSELESS = -2; // in place of a move's features

/** @typedef {{ mover: number, move: number, isSacrifice: boolean }} Turn */

/**
 * Each side starts half of them. The answer depends on the stones alone.
 * @param {Board} start
 * @param {Float32Array} strengths The rollout policy's.
 * @returns {Generator<undefined, Guess>}
 */
export function* playedOut(start, strengths, playouts = PLAYOUTS) {
  const learning = Math.floor(playouts / LEARNING_SHARE); // these only teach the others
  const [stones, learner] = [PlayoutBoard.withStonesOf(start), new Learner(start, strengths)];
  const [total, neutral] = [new Int32Array(start.pass), new Int32Array(start.pass)];
  for (let number = 0; number < playouts; number++) {
    const board = stones.copy();
    board.toMove = number % 2 ? WHITE : BLACK;
    const random = randomStream(0, number);
    /** @type {Turn[]} */
    const turns = [];
    for (let passes = 0; passes < 2 && turns.length < MOVES_PER_POINT * board.pass;) {
      const move = learner.nextMove(board, random);
      const isSacrifice = move !== board.pass && board.selfAtariSize(move) > 1;
      turns.push({ mover: board.toMove, move, isSacrifice });
      passes = move === board.pass ? passes + 1 : 0;
      board.play(move);
    }
    const owners = area(board);
    learner.learn(turns, owners);
    if (number >= learning) {
      owners.forEach((owner, point) => (total[point] += owner));
      owners.forEach((owner, point) => (neutral[point] += Number(!owner)));
    }
    yield;
  }
  const counted = playouts - learning;
  return {
    ownership: Array.from(total, (each) => each / counted),
    shared: Array.from(neutral, (each) => each > counted / 2),
  };
}

/** Chooses both sides' moves, and remembers what came of them. */
class Learner {
  /** @param {Board} board @param {Float32Array} strengths */
  constructor({ size, pass }, strengths) {
    this.size = size;
    this.policy = new RolloutPolicy(strengths, size);
    this.sums = new Float64Array(pass);
    // By the mover's colour and a move: its odds when it is far from the last one, as most are,
    this.farOdds = range(3).map(() => new Float64Array(pass));
    // the last reply to it that won both points,
    this.reply = range(3).map(() => new Int32Array(pass + 1).fill(NOWHERE));
    // and whether a sacrifice there is still worth trying.
    this.credit = range(3).map(() => new Int32Array(pass).fill(SACRIFICE_CREDIT));
  }

  /**
   * The last good reply, or else a draw from the policy.
   * @param {PlayoutBoard} board
   * @param {() => number} random
   */
  nextMove(board, random) {
    const reply = this.reply[board.toMove][board.lastMove];
    if (reply !== NOWHERE && board.colour[reply] === EMPTY && this.isSensible(board, reply)) {
      return reply;
    }
    const { policy, sums } = this;
    const { empties, ko } = board;
    const [features, farOdds] = [board.features[board.toMove], this.farOdds[board.toMove]];
    const distances = policy.distances[board.lastMove];
    let total = 0;
    for (let slot = 0; slot < empties.length; slot++) {
      const move = empties[slot];
      if (move !== ko && features[move] === UNKNOWN) {
        features[move] = this.isSensible(board, move) ? policy.features(board, move) : SENSELESS;
        if (features[move] !== SENSELESS) farOdds[move] = policy.odds(features[move], FAR);
      }
      if (move !== ko && features[move] !== SENSELESS) {
        total +=
          distances[move] === FAR ? farOdds[move] : policy.odds(features[move], distances[move]);
      }
      sums[slot] = total;
    }
    const drawn = random() * total;
    for (let slot = 0; slot < empties.length; slot++) if (sums[slot] > drawn) return empties[slot];
    return board.pass;
  }

  /** @param {PlayoutBoard} board @param {number} move */
  isSensible(board, move) {
    if (board.isOwnEye(move) || !board.isPlayable(move)) return false;
    const stones = board.selfAtariSize(move);
    if (stones <= 1) return true;
    const hasCredit = this.credit[board.toMove][move] > 0;
    return hasCredit && stones <= LARGEST_SACRIFICE && leavesOneEye(board, move);
  }

  /**
   * Judge each move of a playout by who owns its point at the end.
   * @param {Turn[]} turns
   * @param {number[]} owners A pass is nobody's.
   */
  learn(turns, owners) {
    const { size } = this;
    let previous = size * size;
    for (const { mover, move, isSacrifice } of turns) {
      const [hasWon, reply] = [owners[move] === signOf(mover), this.reply[mover]];
      if (isSacrifice) this.credit[mover][move] += hasWon ? SACRIFICE_REWARD : -1;
      const rows = Math.abs(Math.floor(move / size) - Math.floor(previous / size));
      const columns = Math.abs((move % size) - (previous % size));
      const isNear = Math.max(rows, columns) <= REPLY_REACH;
      if (hasWon && owners[previous] === signOf(mover) && isNear) reply[previous] = move;
      else if (reply[previous] === move) reply[previous] = NOWHERE;
      previous = move;
    }
  }
}

/**
 * Would the mover's chain through `move`, once captured, leave room for only one eye? So it is with
 * up to three stones, and with any shape that has one point at its heart.
 * @param {Board} board
 * @param {number} move
 */
function leavesOneEye(board, move) {
  const { size, grid } = board;
  const friends = grid.neighbours[move].filter((at) => board.colour[at] === board.toMove);
  const stones = [...new Set([move, ...friends.flatMap((at) => board.chain(at))])];
  /** @param {number} point */
  const isIn = (point) => stones.includes(point);
  const mostNeighbours = Math.max(...stones.map((at) => grid.neighbours[at].filter(isIn).length));
  const hasSquare = stones.some(
    (at) => at % size < size - 1 && [at + 1, at + size, at + size + 1].every(isIn),
  );
  return mostNeighbours + Number(hasSquare) >= stones.length - 1;
}
