// From a tree of SGF nodes to a tree of moves.

import { Board } from "../engine/board.js";
import { MAX_MOVES, SET_UP } from "../library/records.sgf.js";
import { RecordError } from "./error.js";
import { afterMove, afterSetUp, lacksLiberties } from "./possible.js";
import { letterOf, moveOf, movesIn, stonesOf } from "./properties.js";
import { newNode } from "./tree.js";

/** @import { Properties, SgfNode } from "./syntax.js" */
/** @import { Interlude, Node } from "./tree.js" */

// Each set-up lays out a new board. Past so many points, a variation's is kept but not shown.
const MOST_POINTS = 1_000_000;

/**
 * How far a line has come.
 * @typedef {object} Place
 * @property {Node} node Its last move.
 * @property {Interlude | null} interlude Its last since then.
 * @property {Board} board
 * @property {number} moves
 */

/**
 * Part any node that does several things, so that a move shares its node with no other move, no
 * set-up and no root. Names all in lower case go, since SGF cannot write them.
 * @param {SgfNode} root
 */
export function separateMoves(root) {
  const waiting = [root];
  for (let node; (node = waiting.pop());) {
    const { properties } = node;
    delete properties[""];
    const [names, moves] = [Object.keys(properties), movesIn(properties)];
    const early = names.filter((name) =>
      node === root ? ![...moves, "C", "PL"].includes(name) : name in SET_UP,
    );
    const hasPrelude = moves.length > 0 && (node === root || early.length > 0);
    if (hasPrelude || moves.length > 1) {
      node.properties = takeOut(properties, hasPrelude ? early : moves.slice(0, 1));
      node.children = [{ properties, children: node.children }];
    }
    for (const child of node.children) waiting.push(child);
  }
}

/** @param {Properties} properties @param {string[]} names */
function takeOut(properties, names) {
  const taken = Object.fromEntries(names.map((name) => [name, properties[name]]));
  for (const name of names) delete properties[name];
  return taken;
}

/**
 * The root of the tree of moves. From where a variation is damaged, it becomes an aside.
 * @param {SgfNode} tree With its moves separated, and its main line checked.
 * @param {number} size
 */
export function moveTree(tree, size) {
  const root = newNode();
  /** @type {Place} */
  const start = { node: root, interlude: null, board: new Board(size), moves: 0 };
  const waiting = [{ tree, from: start, isFirst: true, isMain: true }];
  let points = 0;
  for (let next; (next = waiting.pop());) {
    const { tree, from, isFirst, isMain } = next;
    const setsUp = Object.keys(SET_UP).some((name) => name in tree.properties);
    const isTooMuch = setsUp && !isMain && points > MOST_POINTS;
    const place = isTooMuch ? null : advance(from, tree.properties, isMain);
    if (setsUp) points += size * size + (place?.interlude?.stones.length ?? 0);
    if (!place) {
      from.node.asides.push({ before: from.interlude, tree });
      continue;
    }
    const { node, interlude } = place;
    if (!interlude) from.node.children.push(node);
    else if (isFirst && node.after === interlude.previous) node.after = interlude;
    else if (!tree.children.length) node.asides.push({ before: interlude, tree: null });
    for (const [n, child] of [...tree.children.entries()].reverse()) {
      waiting.push({ tree: child, from: place, isFirst: n === 0, isMain: isMain && n === 0 });
    }
  }
  return root;
}

/**
 * The place after one more SGF node, or null if that is damaged or impossible.
 * @param {Place} from
 * @param {Properties} properties
 * @param {boolean} isMain Stones may then lack liberties until a later node's set-up.
 * @returns {Place | null}
 */
function advance(from, properties, isMain) {
  const { size } = from.board;
  let played, stones;
  try {
    [played, stones] = [moveOf(properties, size, from.moves + 1), stonesOf(properties, size)];
  } catch (error) {
    if (error instanceof RecordError) return null;
    throw error;
  }
  if (!played) {
    const board = stones.length ? afterSetUp(from.board, stones) : from.board;
    if (stones.length && !isMain && lacksLiberties(board)) return null;
    return { ...from, board, interlude: { properties, stones, previous: from.interlude } };
  }
  const board = afterMove(from.board, played.move, played.colour);
  if (!board || from.moves === MAX_MOVES) return null;
  const node = { ...newNode(played.move, played.colour, from.interlude), properties };
  delete properties[letterOf(played.colour)];
  return { node, interlude: null, board, moves: from.moves + 1 };
}
