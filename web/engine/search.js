// Tree search by PUCT, as in chapter 8. It follows the library's search/, with its default settings.

import { SYMMETRIES } from "../library/go.symmetry.js";
import { DEFAULTS, FEWEST_BATCHES, LARGEST_BATCH } from "../library/search.settings.js";
import { LEAD_WEIGHT, SATURATED, SATURATING } from "../library/search.steering.js";
import { area } from "./counting/regions.js";
import { randomStream } from "./counting/randomness.js";
import { signOf } from "./grid.js";
import { sum } from "./lists.js";
import { streamNumber } from "./stream_number.js";

/** @import { Evaluate } from "./network.js" */
/** @import { Position } from "./position.js" */

export class Node {
  /**
   * @param {Position} position
   * @param {Evaluate} evaluate
   * @param {boolean} isFinished Then the rules judge it. A root is searched even after two passes.
   */
  constructor(position, evaluate, isFinished = false) {
    const { value, lead, policy, ownership } = (isFinished ? counted : evaluate)(position);
    this.position = position;
    this.isFinished = isFinished;
    this.own = { value, lead, ownership };
    this.priors = policy;
    /** @type {Map<number, Node>} By move. */
    this.children = new Map();
    // Over the simulations that came this way, for the player who moved here.
    this.visits = 0;
    this.totalValue = 0;
    this.totalLead = 0;
    this.virtualLoss = 0; // those that have not been backed up yet
  }

  /** The mean value for the player who moved here. */
  get q() {
    return this.totalValue / this.visits;
  }

  /** Likewise, in points. */
  get lead() {
    return this.totalLead / this.visits;
  }

  /** The value and the lead for the side to move: the means of its own and all below it. */
  means() {
    let [visits, virtualLoss, { value, lead }] = [1, 0, this.own];
    for (const child of this.children.values()) {
      visits += child.visits;
      virtualLoss += child.virtualLoss;
      value += child.totalValue;
      lead += child.totalLead;
    }
    return { tries: visits + virtualLoss, value: value / visits, lead: lead / visits };
  }

  /**
   * The move with the highest Q + U. U is large for likely moves that have had few tries.
   * @param {number} leadWeight The most that a larger lead can add to a move's Q.
   */
  select(leadWeight) {
    const [mean, { size }] = [this.means(), this.position.board];
    const exploration = DEFAULTS.c_puct * Math.sqrt(mean.tries);
    let [best, highest] = [0, -Infinity];
    for (let move = 0; move < this.priors.length; move++) {
      if (!this.priors[move]) continue;
      const child = this.children.get(move);
      const tries = child ? child.visits + child.virtualLoss : 0;
      let q = mean.value - DEFAULTS.first_play_penalty;
      if (child) q = (child.totalValue - child.virtualLoss) / tries;
      if (child?.visits) q += leadWeight * Math.tanh((child.lead - mean.lead) / size);
      const score = q + (exploration * this.priors[move]) / (1 + tries);
      if (score > highest) [best, highest] = [move, score];
    }
    return best;
  }
}

/**
 * Go down the tree, add one position, and carry its value back up. Returns the path taken.
 * @param {Node} root
 * @param {Evaluate} evaluate
 */
export function simulate(root, evaluate) {
  const path = descend(root, evaluate, 0);
  backUp(path);
  return path;
}

/**
 * A whole search, for the side to move. It yields after each simulation, so that it can be stopped.
 * @param {Position} position
 * @param {Evaluate} evaluate
 * @param {object} options
 * @param {number} options.simulations With none, the moves are ranked by their priors.
 * @param {boolean[]} [options.allowed] By move: the first moves to try. With none left, it passes.
 * @param {boolean} [options.steers] Once the value is saturated, also prefer a larger lead.
 */
export function* search(position, evaluate, { simulations, allowed, steers = false }) {
  const random = randomStream(DEFAULTS.seed, /** @type {any} */ (streamNumber(position)));
  /** Changing the view averages out some of the network's noise. @type {Evaluate} */
  const inAnyView = (leaf) => evaluate(leaf, Math.floor(random() * SYMMETRIES));
  const root = new Node(position, inAnyView);
  root.priors.forEach(() => random()); // here the library draws noise, which only Gumbel uses
  if (allowed) root.priors = only(allowed, root.priors);

  const saturation = (Math.abs(root.own.value) - SATURATING) / (SATURATED - SATURATING);
  const leadWeight = steers ? LEAD_WEIGHT * clamp(saturation, 0, 1) : 0;
  const batchSize = clamp(Math.floor(simulations / FEWEST_BATCHES), 1, LARGEST_BATCH);
  while (root.visits < simulations) {
    // The library evaluates leaves in batches. Until its batch is done, a simulation counts as a
    // lost game, which sends the next one down another path.
    const batch = [];
    while (batch.length < batchSize && root.visits + batch.length < simulations) {
      const path = descend(root, inAnyView, leadWeight);
      const leaf = path[path.length - 1];
      if (leaf.virtualLoss) break;
      if (leaf.isFinished) backUp(path);
      else batch.push(withVirtualLoss(path, +1));
      yield;
    }
    for (const path of batch) backUp(withVirtualLoss(path, -1));
  }

  const tried = [...root.children.values()];
  /** @param {"totalValue" | "totalLead"} total */
  const mean = (total) => sum(tried.map((child) => child[total])) / simulations;
  return {
    value: simulations ? mean("totalValue") : root.own.value,
    lead: simulations ? mean("totalLead") : root.own.lead,
    ranking: Array.from(root.priors, (prior, move) =>
      prior ? prior + (root.children.get(move)?.visits ?? 0) : -Infinity,
    ),
    ownership: root.own.ownership,
    root,
  };
}

/**
 * The path from the root to a finished game, or to a position that has had no visit.
 * @param {Node} root
 * @param {Evaluate} evaluate
 * @param {number} leadWeight
 */
function descend(root, evaluate, leadWeight) {
  const path = [root];
  let node = root;
  do {
    const move = node.select(leadWeight);
    let child = node.children.get(move);
    if (!child) {
      const after = node.position.play(move);
      node.children.set(move, (child = new Node(after, evaluate, after.isOver)));
    }
    path.push((node = child));
  } while (node.visits && !node.isFinished);
  return path;
}

/** @param {Node[]} path */
function backUp(path) {
  let { value, lead } = path[path.length - 1].own;
  for (const node of [...path].reverse()) {
    [value, lead] = [-value, -lead]; // the sign turns at every move
    node.visits += 1;
    node.totalValue += value;
    node.totalLead += lead;
  }
}

/** @param {Node[]} path @param {number} change */
function withVirtualLoss(path, change) {
  for (const node of path) node.virtualLoss += change;
  return path;
}

/** The allowed moves share the others' priors. @param {boolean[]} allowed @param {number[]} priors */
function only(allowed, priors) {
  const kept = priors.map((prior, move) => (allowed[move] ? prior : 0));
  if (!sum(kept)) kept[kept.length - 1] = 1;
  const total = sum(kept);
  return kept.map((prior) => prior / total);
}

/** @param {number} number @param {number} lowest @param {number} highest */
const clamp = (number, lowest, highest) => Math.min(Math.max(number, lowest), highest);

/** After two passes the rules decide, with every stone alive. @param {Position} position */
function counted({ board, komi }) {
  const ownership = area(board).map((owner) => signOf(board.toMove) * owner);
  const lead = sum(ownership) - signOf(board.toMove) * komi;
  return { value: Math.sign(lead), lead, ownership, policy: /** @type {number[]} */ ([]) };
}
