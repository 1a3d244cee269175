// The one rule for passing. The search proposes a move, and the count may veto it. It is the
// library's play/ending.py, for a player that never resigns and has no referee.

import { SURE } from "../library/go.counting.endgame.js";
import {
  DEFICIT_PER_STONE,
  HOPELESS_DEFICIT,
  HOPELESS_VALUE,
  QUICK_PLAYOUTS,
  TOO_EARLY,
  TOO_EARLY_WITH_HANDICAP,
  WALLED_OFF,
} from "../library/play.ending.js";
import { count, deadStones } from "./counting/agreed.js";
import { nextMove } from "./counting/closing.js";
import { blended, countGame, overViews } from "./counting/counter.js";
import { playedOut } from "./counting/playouts.js";
import { area, beside, pointsWhere } from "./counting/regions.js";
import { handicapStones, lastPosition, ruleset, withMove } from "./game.js";
import { EMPTY, WHITE, signOf } from "./grid.js";
import { range, sum } from "./lists.js";

/** @import { Count } from "./counting/agreed.js" */
/** @import { Game } from "./game.js" */
/** @import { Model } from "./jobs.js" */
/** @import { Position } from "./position.js" */

/** @typedef {(game: Game) => Generator<undefined, Count>} Counter */

/** A position that has been searched. Values and margins are for the side to move. */
export class Turn {
  /**
   * @param {Game} game
   * @param {Position} position As the search saw it.
   * @param {{ value: number, ranking: number[], ownership: ArrayLike<number> }} found
   * @param {Model} model
   */
  constructor(game, position, { value, ranking, ownership }, model) {
    this.game = game;
    this.position = position;
    this.ranking = ranking;
    this.model = model;
    this.sign = signOf(position.board.toMove);
    this.forBlack = Array.from(ownership, (owner) => this.sign * owner);
    this.best = this.highest(range(ranking.length));
    this.wouldPass = this.best === position.board.pass;
    this.isBeaten = value < HOPELESS_VALUE;
    this.byTerritory = ruleset(game).by_territory;
  }

  *move() {
    const { best, wouldPass } = this;
    if (!(wouldPass || this.position.passes || this.isHopeless() || this.isLate())) {
      return best; // and no time goes on a count
    }
    // By area a needless stone costs little, so a hasty count is enough for playing on.
    const mayHurry = !wouldPass && !this.byTerritory;
    if (mayHurry && (yield* this.checked((game) => this.hastyCount(game))) === best) return best;
    return yield* this.checked((game) => countGame(game, this.model));
  }

  /** @param {Counter} counter */
  *checked(counter) {
    const { best, wouldPass, byTerritory, position } = this;
    const { pass } = position.board;
    const tally = yield* counter(this.game);
    const margin = this.sign * tally.margin;
    const due = byTerritory || !tally.gaps.length ? this.due(tally) : null;
    const isClosed = !tally.gaps.length && due === null;

    if (isClosed && margin > 0 && position.passes) return pass;
    const givesUp = wouldPass || position.passes || byTerritory || this.isBeaten;
    const mayEnd = margin > 0 || (margin < 0 && givesUp);
    if (isClosed && mayEnd && (yield* this.isSettled(tally))) return pass;

    if (!wouldPass && !(yield* this.throwsTheGameAway(tally, counter))) return best;
    if (isClosed && (byTerritory || margin >= 0)) return pass;
    // A pass would let the opponent end the game with work left to do.
    return due ?? this.highest(harmlessMoves(position)) ?? pass;
  }

  /** A neutral point to fill or a connection to make, if there is one. @param {Count} tally */
  due(tally) {
    const move = nextMove(this.position, tally.dead);
    return move !== null && this.ranking[move] > -Infinity ? move : null;
  }

  /** Is most of the board walled off, and the search's stone worth a neutral point at most? */
  isLate() {
    const { board } = this.position;
    const owners = area(board, deadStones(board, this.forBlack));
    const owned = pointsWhere(board, (point) => owners[point] !== 0);
    const isSure = owned.every((point) => owners[point] * this.forBlack[point] > SURE);
    return owned.length / board.pass > WALLED_OFF && (owners[this.best] !== 0 || isSure);
  }

  /** Is the network sure of the count, even if the opponent plays next? @param {Count} tally */
  *isSettled({ dead, seki }) {
    const { board, passes } = this.position;
    const [owners, inSeki] = [area(board, dead), new Set([...seki, ...beside(board, seki)])];
    if (!owners.some(Boolean)) return false; // a first stone that looks dead leaves an empty board
    const checked = pointsWhere(board, (point) => owners[point] !== 0 && !inSeki.has(point));
    /** @param {number[]} forBlack */
    const agrees = (forBlack) => checked.every((point) => owners[point] * forBlack[point] > SURE);
    if (!agrees(this.forBlack)) return false;
    if (passes) return true;
    // Its own ownership assumes that its mover will mend a cut.
    return agrees(yield* overViews(this.position.play(board.pass).asSeen(), this.model.evaluate));
  }

  /** Is it far behind, and too late for the opponent to go wrong? */
  isHopeless() {
    const { board, komi } = this.position;
    const stones = board.toMove === WHITE ? handicapStones(this.game) : 0;
    const filled = pointsWhere(board, (point) => board.colour[point] !== EMPTY).length / board.pass;
    if (filled < (stones ? TOO_EARLY_WITH_HANDICAP : TOO_EARLY)) return false;
    const deficit = (HOPELESS_DEFICIT + DEFICIT_PER_STONE * stones) * board.pass;
    return this.isBeaten && this.sign * (sum(this.forBlack) - komi) < -deficit;
  }

  /**
   * A stone inside a territory can cost the last half point, and one in a seki the group.
   * @param {Count} tally
   * @param {Counter} counter
   */
  *throwsTheGameAway(tally, counter) {
    const margin = this.sign * tally.margin;
    if (margin < 0 || tally.gaps.length) return false;
    if (!this.byTerritory && !(yield* this.isSettled(tally))) return false;
    const after = yield* counter(withMove(this.game, this.best));
    return Math.sign(this.sign * after.margin) < Math.sign(margin);
  }

  /** With a few playouts, and no reading. @param {Game} game */
  *hastyCount(game) {
    const guess = yield* playedOut(lastPosition(game).board, this.model.strengths, QUICK_PLAYOUTS);
    return yield* count(game, blended(guess, this.forBlack));
  }

  /** The first of the best ranked moves. @param {number[]} moves */
  highest(moves) {
    const rank = Math.max(...moves.map((move) => this.ranking[move]));
    return moves.filter((move) => this.ranking[move] === rank)[0];
  }
}

/** The moves that neither fill an eye nor are a self-atari. @param {Position} position */
function harmlessMoves(position) {
  const { board } = position;
  return pointsWhere(
    board,
    (move) =>
      !position.objection(move) && !board.isOwnEye(move) && !board.copy().play(move).inAtari(move),
  );
}
