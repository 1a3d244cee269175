// What a network has made of one record: each position's standing, and the game's review.

import { sideToMove } from "../../engine/game.js";
import { signOf } from "../../engine/grid.js";
import { owners } from "../scenes.js";
import { winRate } from "../words.js";

/** @import { Game } from "../../engine/game.js" */
/** @import { Judge } from "../../engine/jobs.js" */
/** @import { Node } from "../../records/tree.js" */

/**
 * Each part is there once it is known. A model may give no lead, ownership or policy.
 * @typedef {object} Standing
 * @property {number} [blackRate]
 * @property {number} [blackLead]
 * @property {string} [owners] As in a frame.
 * @property {number[]} [policy]
 * @property {boolean} [isJudged] The network has been asked for all of those.
 * @property {number[]} [variation] The search's.
 */

/**
 * @typedef {object} TurningPoint
 * @property {number} move Counted from 1.
 * @property {number} before The value for the player of the move.
 * @property {number} after
 * @property {number} preferred
 * @property {number | null} pointsLost
 * @property {number[]} variation
 * @property {number | null} seenAt
 * @property {boolean} runsLadder
 */

/**
 * A review as it is shown and stored. The library's display/game_data.py writes the same.
 * @typedef {object} Report
 * @property {number} done From 0 to 1.
 * @property {number[]} blackRates By position.
 * @property {number[]} blackLeads Likewise, or empty.
 * @property {string[]} owners Likewise, or empty.
 * @property {TurningPoint[]} turningPoints The most decisive first.
 * @property {boolean} isGuess
 * @property {number | null} margin Black's, if the graphs end on a count.
 * @property {Judge} judge
 */

export class Findings {
  /** @type {Map<Node, Standing>} */
  #standings = new Map();
  /** @type {Node[]} */
  #reviewed = [];
  /** @type {Report | null} */
  report = null;
  wantsReview = false;
  /** The game is outside the network's training, and the reader has asked for a guess. */
  mayGuess = false;

  /** @param {Node} node */
  of(node) {
    if (!this.#standings.has(node)) this.#standings.set(node, {});
    return /** @type {Standing} */ (this.#standings.get(node));
  }

  /** Black's win rates along a line, as far as they are known. @param {Node[]} line */
  rates(line) {
    const rates = line.map((node) => this.of(node).blackRate);
    const known = rates.indexOf(undefined);
    return /** @type {number[]} */ (known < 0 ? rates : rates.slice(0, known));
  }

  /** @param {Node[]} line @param {number[]} rates */
  addRates(line, rates) {
    line.slice(0, rates.length).forEach((node, n) => (this.of(node).blackRate ??= rates[n]));
  }

  /**
   * One pass's answers. They do not replace a review's.
   * @param {Node} node
   * @param {Game} game
   * @param {{ value: number, lead: number | null, policy: number[] | null,
   *   ownership: number[] | null }} answers
   */
  addPass(node, game, { value, lead, policy, ownership }) {
    const [standing, sign] = [this.of(node), signOf(sideToMove(game))];
    standing.blackRate ??= winRate(sign * value);
    if (lead !== null) standing.blackLead ??= sign * lead;
    if (ownership) standing.owners ??= owners(ownership.map((each) => sign * each));
    if (policy) standing.policy = policy;
    standing.isJudged = true;
  }

  /** A search's value and lead. @param {Node} node @param {Game} game @param {{ value: number, lead: number | null }} line */
  addSearch(node, game, { value, lead }) {
    const [standing, sign] = [this.of(node), signOf(sideToMove(game))];
    standing.blackRate = winRate(sign * value);
    if (lead !== null) standing.blackLead = sign * lead;
  }

  /** It may be unfinished. @param {Node[]} line @param {Report} report */
  addReport(line, report) {
    this.report = report;
    this.#reviewed = line;
    report.blackRates.forEach((blackRate, n) => {
      const [blackLead, owners] = [report.blackLeads[n], report.owners[n]];
      Object.assign(this.of(line[n]), { blackRate, blackLead, owners });
    });
    for (const { move, variation } of report.turningPoints) {
      this.of(line[move - 1]).variation = variation;
    }
  }

  /** The one whose move was played from this position. @param {Node} node */
  turningPointAt(node) {
    return this.report?.turningPoints.find(({ move }) => this.#reviewed[move - 1] === node);
  }

  /** Forget a review of moves that have been taken back. @param {Node[]} mainLine */
  keepTo(mainLine) {
    if (this.#reviewed.every((node, n) => node === mainLine[n])) return;
    [this.report, this.#reviewed, this.wantsReview] = [null, [], false];
  }
}
