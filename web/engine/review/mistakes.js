// Finding the moves that are to blame for the falls in a game's graphs.
// It follows the library's review/mistakes.py, which gives the reasons.

import {
  CONFIRMED,
  GRAVE_IF_UNSEEN,
  LOOK_BACK,
  MOST_FALLS,
  MOST_LADDERS,
  SEEN_UNSEARCHED,
  SHARED_BLAME,
  SLIP_POINTS,
} from "../../library/review.mistakes.js";
import { deadLadderMoves } from "../dead_ladders.js";
import { placingMoves } from "../game.js";
import { range } from "../lists.js";
import { severity } from "./turning_points.js";

/** @import { Game } from "../game.js" */
/** @import { Judge } from "../jobs.js" */
/** @import { Line } from "../lines.js" */
/** @import { Judgement } from "./judging.js" */
/** @import { LineFinder } from "./lines.js" */
/** @import { TurningPoint } from "./turning_points.js" */

/** @typedef {[first: number, last: number]} Span Of moves. */

/**
 * Positions go by the number of moves played, so move n leads from position n - 1 to n.
 * The judgement's values and leads are replaced by the search's, wherever it has looked.
 */
export class Inquiry {
  /** @type {Line[]} By position. */
  lines = [];

  /** @param {Game} game @param {Judgement} judgement @param {Judge} judge @param {LineFinder} finder */
  constructor(game, { positions, sides, values, leads }, judge, finder) {
    this.game = game;
    this.judge = judge;
    this.finder = finder;
    this.positions = positions;
    this.sides = sides;
    this.values = values;
    this.leads = leads;
    // What happens across any other move is not that move's doing.
    const setUp = new Set(game.setup.map((stone) => stone.afterMoves));
    const moves = range(positions.length).slice(placingMoves(game) + 1);
    this.judged = new Set(moves.filter((move) => !setUp.has(move)));
    this.running = new Set([...this.judged].filter((move) => this.#runsDeadLadder(move)));
    this.unseen = new Set(
      [...this.judged].filter((move) => this.#fall(move, move) < SEEN_UNSEARCHED),
    );
    this.costly = [...this.judged].filter((move) => this.#pointsLost(move, move) >= SLIP_POINTS);
    this.ladders = this.#longestLadders();
    this.inLadders = new Set(this.ladders.flatMap(movesIn));
  }

  /** The mistakes among the dead ladders and the moves that look worst. @param {number} count */
  async amongSuspects(count) {
    const others = [...this.judged].filter((move) => !this.inLadders.has(move));
    const worst = [...others]
      .sort((a, b) => this.#suspicion(b) - this.#suspicion(a))
      .slice(0, count);
    const chases = this.ladders.map(([, last]) => last + 1); // the ladder may be let out
    const moves = others.filter((move) => worst.includes(move) || chases.includes(move));
    const suspects = [...this.ladders, ...moves.map((move) => [move, move])];
    await this.#search(suspects.flatMap(([first, last]) => [first - 1, last]));
    return suspects
      .map(([first, last]) => this.#point(first, this.lines[first - 1], last))
      .filter((point) => this.#isMistake(point));
  }

  /** The mistakes behind the lasting falls that none of these explains. @param {TurningPoint[]} known */
  async behindFalls(known) {
    const explained = new Set([...this.inLadders, ...known.map(({ move }) => move)]);
    const causes = [];
    for (let count = 0; count < MOST_FALLS; count++) {
      const fall = this.#worstFall(explained);
      if (!fall) break;
      for (const move of movesIn(fall)) explained.add(move);
      const cause = await this.#cause(fall);
      if (cause) causes.push(cause);
    }
    return causes;
  }

  /**
   * Searches are noisy, so a slight loss needs the network's word too.
   * A search can also overrate its own choice, so that move is played and searched.
   * @param {TurningPoint} point
   */
  async confirms(point) {
    const { move, runsLadder, seenAt, variation } = point;
    if (runsLadder) return true; // the rules have confirmed it
    if (this.unseen.has(move) && severity(point) < GRAVE_IF_UNSEEN) return false;
    const line = this.lines[move - 1];
    if (seenAt || variation[0] !== line.moves[0]) return true; // `#cause` has tried the better move
    return severity(await this.#tried(move)) >= CONFIRMED;
  }

  /** The smaller losses of points that both the network and the searches so far have seen. */
  slips() {
    return this.costly
      .filter((move) => this.lines[move - 1] && this.lines[move] && !this.running.has(move))
      .map((move) => this.#point(move, this.lines[move - 1], move))
      .filter((point) => this.#isSlip(point));
  }

  /** @param {TurningPoint} point */
  async confirmsSlip({ move }) {
    return this.#isSlip(await this.#tried(move));
  }

  /** A move's loss, once the preferred move has been played and searched. @param {number} move */
  async #tried(move) {
    return this.#point(move, await this.finder.followed(move - 1, this.lines[move - 1], 1), move);
  }

  /** @param {number} move */
  #isAnswered(move) {
    return this.sides[move] !== this.sides[move - 1];
  }

  /** @param {number} move */
  #runsDeadLadder(move) {
    const played = this.game.moves[move - 1];
    return this.#isAnswered(move) && deadLadderMoves(this.positions[move - 1])[played];
  }

  /** The runner's first and last move in each. @returns {Span[]} */
  #longestLadders() {
    /** @type {Span[]} In the order in which they end. */
    let ladders = [];
    for (const move of this.running) {
      const soFar = ladders.find(([, last]) => last === move - 2 && this.judged.has(move - 1));
      ladders = [...ladders.filter((ladder) => ladder !== soFar), [soFar?.[0] ?? move, move]];
    }
    return ladders.sort((a, b) => movesIn(b).length - movesIn(a).length).slice(0, MOST_LADDERS);
  }

  /** The severity of the player's loss, at once or with the reply. @param {number} move */
  #suspicion(move) {
    return Math.max(...this.#andReply(move).map((end) => this.#fall(move, end)));
  }

  /** @param {number} move */
  #andReply(move) {
    return this.judged.has(move + 1) ? [move, move + 1] : [move];
  }

  /** The severity of what a move's player loses from before it to the position `end`. @param {number} move @param {number} end */
  #fall(move, end) {
    const { sides, values } = this;
    const turn = sides[move - 1] * sides[end];
    const pointsLost = this.#pointsLost(move, end);
    return severity({ before: values[move - 1], after: turn * values[end], pointsLost });
  }

  /** @param {number} move @param {number} end */
  #pointsLost(move, end) {
    const { sides, leads } = this;
    return leads[move - 1] - sides[move - 1] * sides[end] * leads[end];
  }

  /**
   * A grave loss that lasts, and that no known mistake is in.
   * @param {Set<number>} explained
   * @returns {Span | null}
   */
  #worstFall(explained) {
    let [worst, fall] = [1, /** @type {Span | null} */ (null)];
    for (const first of this.judged) {
      for (let last = first; last < first + LOOK_BACK; last++) {
        if (!this.judged.has(last) || explained.has(last) || !this.#isAnswered(last)) break;
        const lasting = Math.min(...this.#andReply(last).map((end) => this.#fall(first, end)));
        if (lasting > worst) [worst, fall] = [lasting, [first, last]];
      }
    }
    return fall;
  }

  /** Go back through a player's moves, to the last one at which the loss could be avoided. @param {Span} fall */
  async #cause([first, last]) {
    for (let move = last - ((last - first) % 2); move >= first; move -= 2) {
      await this.#search([last, move - 1]);
      const played = this.game.moves[move - 1];
      /** @type {Line | null} */
      let other = this.lines[move - 1];
      const wasLiked = other.moves[0] === played;
      if (wasLiked) {
        const isGrave = this.#fall(move, last) >= 1;
        other = isGrave ? await this.finder.bestWithout(move - 1, played) : null;
      }
      if (!other) continue;
      if (this.#isMistake(this.#point(move, other, last))) {
        // The same loss may lie in wait there, so look as far ahead as the game went.
        other = await this.finder.followed(move - 1, other, last - move + 1);
      }
      const point = this.#point(move, other, last);
      // If its value rose, the move paid points for a chance.
      if (this.#isMistake(point)) return point.after <= point.before ? point : null;
      if (!wasLiked && severity(point) >= SHARED_BLAME) break;
    }
    return null;
  }

  /** All at once. @param {number[]} numbers */
  async #search(numbers) {
    const searches = numbers.map(async (number) => {
      const line = await (this.running.has(number)
        ? this.finder.chase(number)
        : this.finder.best(number));
      this.lines[number] = line;
      this.values[number] = line.value;
      this.leads[number] = line.lead;
    });
    await Promise.all(searches);
  }

  /**
   * A move's loss: the `better` line against the position `end`, which the game reached.
   * @param {number} move
   * @param {Line} better
   * @param {number} end
   * @returns {TurningPoint}
   */
  #point(move, better, end) {
    const [turn, reached] = [this.sides[move - 1] * this.sides[end], this.lines[end]];
    return {
      move,
      before: better.value,
      after: turn * reached.value,
      preferred: better.moves[0],
      pointsLost: better.lead - turn * reached.lead,
      variation: better.moves,
      seenAt: end > move ? end : null,
      runsLadder: this.running.has(move),
    };
  }

  /** @param {TurningPoint} point */
  #isMistake(point) {
    const { before, after, pointsLost } = point;
    const isAboveNoise = before - after > this.judge.noise || pointsLost > this.judge.lead_noise;
    return severity(point) >= 1 && isAboveNoise && this.#hasBetterMove(point);
  }

  /** @param {TurningPoint} point */
  #isSlip(point) {
    const isCostly = point.pointsLost >= Math.max(SLIP_POINTS, this.judge.lead_noise);
    return isCostly && this.#hasBetterMove(point);
  }

  /** @param {TurningPoint} point */
  #hasBetterMove(point) {
    return point.preferred !== this.game.moves[point.move - 1] && !this.#canWait(point);
  }

  /** Does the search only want to capture stones that a ladder holds anyway? @param {TurningPoint} point */
  #canWait({ move, preferred }) {
    return this.#isAnswered(move) && deadLadderMoves(this.positions[move])[preferred];
  }
}

/** @param {Span} span */
const movesIn = ([first, last]) => range(last - first + 1).map((n) => first + n);
