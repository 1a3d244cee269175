// Tree search by PUCT, as in chapter 8, with the library's default settings.

import { area } from "./counting/agreed.js";
import { signOf } from "./grid.js";
import { sum } from "./lists.js";

/** @import { Evaluate } from "./network.js" */
/** @import { Position } from "./position.js" */

const C_PUCT = 2;
const FIRST_PLAY_PENALTY = 0.2; // an untried move counts as this much worse than its parent

export class Node {
  /**
   * @param {Position} position
   * @param {Evaluate} evaluate
   */
  constructor(position, evaluate) {
    const { value, lead, policy } = position.isOver ? counted(position) : evaluate(position);
    this.position = position;
    this.own = { value, lead };
    this.priors = policy;
    /** @type {Map<number, Node>} By move. */
    this.children = new Map();
    // These three are over its own evaluation and all below it, for the side to move here.
    this.visits = 1;
    this.totalValue = value;
    this.totalLead = lead;
  }

  /** The mean value for the player who moved here. */
  get q() {
    return -this.totalValue / this.visits;
  }

  /** The move with the highest Q + U. U is large for likely moves that have had few visits. */
  select() {
    const exploration = C_PUCT * Math.sqrt(this.visits);
    const untriedQ = this.totalValue / this.visits - FIRST_PLAY_PENALTY;
    const scores = this.priors.map((prior, move) => {
      const child = this.children.get(move);
      const u = (exploration * prior) / (1 + (child?.visits ?? 0));
      return prior > 0 ? (child?.q ?? untriedQ) + u : -Infinity;
    });
    return scores.indexOf(Math.max(...scores));
  }

  /** Its children, the most visited first. */
  ranking() {
    return [...this.children.values()].sort((a, b) => b.visits - a.visits || b.q - a.q);
  }
}

/**
 * Go down the tree, add one position, and carry its value back up. Returns the path taken.
 * @param {Node} root
 * @param {Evaluate} evaluate
 */
export function simulate(root, evaluate) {
  const path = [root];
  let [node, isNew] = [root, false];
  while (!isNew && !node.position.isOver) {
    const move = node.select();
    isNew = !node.children.has(move);
    const child = node.children.get(move) ?? new Node(node.position.play(move), evaluate);
    node.children.set(move, child);
    path.push((node = child));
  }

  let { value, lead } = node.own;
  if (isNew) [value, lead] = [-value, -lead]; // a new node has counted its own visit
  for (const above of path.slice(0, isNew ? -1 : undefined).reverse()) {
    above.visits += 1;
    above.totalValue += value;
    above.totalLead += lead;
    [value, lead] = [-value, -lead]; // the sign turns at every move
  }
  return path;
}

/**
 * A whole search. It yields after each simulation, so that it can be stopped, and returns its root.
 * @param {Position} position
 * @param {Evaluate} evaluate
 * @param {number} simulations
 */
export function* search(position, evaluate, simulations) {
  let passes = 0;
  /** Changing the view averages out some of the network's noise. @type {Evaluate} */
  const inEachView = (leaf) => evaluate(leaf, passes++ % 8);
  const root = new Node(position, inEachView);
  for (let done = 0; done < simulations; done++) {
    simulate(root, inEachView);
    yield;
  }
  return root;
}

/** After two passes the rules decide, with every stone alive. @param {Position} position */
function counted({ board, komi }) {
  const lead = signOf(board.toMove) * (sum(area(board)) - komi);
  return { value: Math.sign(lead), lead, policy: /** @type {number[]} */ ([]) };
}
