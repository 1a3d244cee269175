// A record as a tree of moves, which keeps all else that its SGF said.
//
// SGF also has nodes with no move, which hold set-up stones or only a comment. Here such a node is
// an interlude between two moves. Variations that part after an interlude share it.

import { BLACK, EMPTY, NOWHERE, WHITE, opponent } from "../engine/grid.js";
import { letterOf, namedTurn, setUpProperties } from "./properties.js";
import { textOf } from "./syntax.js";

/** @import { Game } from "../engine/game.js" */
/** @import { Stone } from "./properties.js" */
/** @import { Properties, SgfNode } from "./syntax.js" */

/**
 * @typedef {object} GameRecord
 * @property {number} size
 * @property {number} komi 0 if it states none.
 * @property {boolean} hasKomi
 * @property {string} rules The name of one of the library's rule sets.
 * @property {boolean} assumesRules
 * @property {number} handicap
 * @property {string} black
 * @property {string} white
 * @property {string} result In SGF's form, such as "B+R".
 * @property {string} date
 * @property {Node} root The position before the first move.
 */

/**
 * @typedef {object} Node
 * @property {number} move NOWHERE at the root.
 * @property {number} colour EMPTY at the root.
 * @property {Node[]} children The first is the main line.
 * @property {Properties} properties Its SGF node's, other than the move.
 * @property {Interlude | null} before The last interlude since its parent's move.
 * @property {Interlude | null} after The last before its line's next move. The root has one.
 * @property {Aside[]} asides
 */

/** @typedef {{ properties: Properties, stones: Stone[], previous: Interlude | null }} Interlude */

/**
 * A variation that is damaged, or that ends with no move. It is kept only to be saved.
 * @typedef {{ before: Interlude | null, tree: SgfNode | null }} Aside
 */

/** @param {Interlude | null} before @returns {Node} */
export const newNode = (move = NOWHERE, colour = EMPTY, before = null) => ({
  move,
  colour,
  children: [],
  properties: {},
  before,
  after: null,
  asides: [],
});

/** A record of one game. @param {Game} game @returns {GameRecord} */
export function recordOf({ size, komi, rules, handicap, setup, moves, turns, result = "" }) {
  const root = newNode();
  let node = root;
  for (const [number, turn] of turns.entries()) {
    if (number) node = addMove(node, moves[number - 1], turns[number - 1]);
    const stones = setup.filter(({ afterMoves }) => afterMoves === number);
    const properties = setUpProperties(stones, size);
    if (turn !== usualTurn(node.colour, handicap)) properties.PL = [letterOf(turn)];
    if (!number || stones.length || properties.PL) {
      node.after = { properties, stones, previous: null };
    }
  }
  const unnamed = { black: "", white: "", date: "" };
  return {
    size,
    komi,
    hasKomi: true,
    rules,
    assumesRules: false,
    handicap,
    result,
    root,
    ...unnamed,
  };
}

/**
 * The child with that move, which is added if there is none. Nothing is checked.
 * @param {Node} node
 * @param {number} move
 * @param {number} colour
 */
export function addMove(node, move, colour) {
  const known = node.children.find((child) => child.move === move && child.colour === colour);
  if (known) return known;
  const child = newNode(move, colour, node.after);
  // In SGF it comes before any variation that parts earlier, within the interludes.
  const place = node.children.filter((sibling) => follows(sibling, node)).length;
  node.children.splice(place, 0, child);
  return child;
}

/** What the record says once this move is played, or at the root before any is. @param {Node} node */
export function commentOf(node) {
  const comments = sgfNodesOf(node).flatMap(({ C }) => C ?? []);
  return comments.map(textOf).join("\n");
}

/** That node, then first children to the end. @param {Node} node */
export function mainLine(node) {
  const nodes = [];
  for (let next = /** @type {Node | null} */ (node); next; next = nextOf(next)) nodes.push(next);
  return nodes;
}

/**
 * The game along a path. It has the record's result only if that is the whole main line.
 * @param {GameRecord} record
 * @param {Node[]} nodes From the root on.
 * @returns {Game}
 */
export function gameOf({ size, komi, rules, handicap, result, root }, nodes) {
  const [played, last] = [nodes.slice(1), nodes[nodes.length - 1]];
  const setup = [...played.map(({ before }) => before), last.after].flatMap((end, afterMoves) =>
    interludesTo(end)
      .flatMap(({ stones }) => stones)
      .map(({ colour, point }) => ({ afterMoves, colour, point })),
  );
  const next =
    nextOf(last)?.colour ?? namedTurn(sgfNodesOf(last)) ?? usualTurn(last.colour, handicap);
  return {
    size,
    komi,
    rules,
    handicap,
    setup,
    moves: played.map(({ move }) => move),
    turns: [...played.map(({ colour }) => colour), next],
    result: last === mainLine(root).at(-1) ? result : "",
  };
}

/** A move's own SGF node, and the interludes that follow it on its line. @param {Node} node */
export const sgfNodesOf = (node) => [node, ...interludesTo(node.after)].map((n) => n.properties);

/** @param {number} lastMover EMPTY before the first move. @param {number} handicap */
export function usualTurn(lastMover, handicap) {
  if (lastMover !== EMPTY) return opponent(lastMover);
  return handicap ? WHITE : BLACK;
}

/** A line may end with an interlude, and still have variations that go on. @param {Node} node */
function nextOf(node) {
  const [first] = node.children;
  return first && follows(first, node) ? first : null;
}

/** Does the child come after all the interludes of its parent's line? @param {Node} child @param {Node} parent */
const follows = (child, parent) =>
  !parent.after || interludesTo(child.before).includes(parent.after);

/** In order, from the one after a move. @param {Interlude | null} last */
function interludesTo(last) {
  const interludes = [];
  for (let each = last; each; each = each.previous) interludes.push(each);
  return interludes.reverse();
}
