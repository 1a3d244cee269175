// Chapter 8: a search tree that grows from the reader's position, one simulation a frame.

import { BLACK } from "../../engine/grid.js";
import { sum } from "../../engine/lists.js";
import { isolated, number, t } from "../language.js";
import { moveName } from "../words.js";

/** @import { Position } from "../../engine/position.js" */
/** @import { TreeNode } from "../../view/tree.js" */

const SIMULATIONS = 60;
const ROOM_FOR_A_LABEL = 0.19; // of the tree's width

/**
 * @typedef {object} Branch
 * @property {number[]} moves From the root.
 * @property {number} parent
 * @property {Branch[]} children
 * @property {number[]} values Those backed up so far, for the player of its last move.
 * @property {number} x
 */

/** @type {import("../explore.js").Lens} */
export function treeLens({ viewer }) {
  return async ({ line, position, answers, think, isUsed, show }) => {
    const black = position.board.toMove !== BLACK;
    const root = { tree: [{ x: 0.5, y: 0, parent: 0, text: [], black, lit: false }] };
    show([root, root]); // two frames keep the room for the controls
    if (!answers || position.isOver) return;
    const frames = growth(position, await think("simulations", line.game, SIMULATIONS));
    const isStill = !isUsed || matchMedia("(prefers-reduced-motion: reduce)").matches;
    show(frames, { milliseconds: 200, start: isStill ? SIMULATIONS - 1 : 0 });
    if (!isStill) viewer.start();
  };
}

/**
 * @param {Position} root
 * @param {{ moves: number[], value: number }[]} simulations
 */
function growth({ board }, simulations) {
  const branches = finishedTree(simulations.map(({ moves }) => moves));
  const deepest = Math.max(2, ...branches.map(({ moves }) => moves.length));
  const labelled = withRoom(branches[0].children);

  return simulations.map(({ moves, value }, done) => {
    const path = branches.filter((branch) => branch.moves.every((move, n) => move === moves[n]));
    // The leaf's value is for the side to move there, and the sign turns at every move.
    for (const branch of path)
      branch.values.push(value * (-1) ** (moves.length - branch.moves.length + 1));

    const grown = branches.filter(({ values }) => values.length);
    /** @type {TreeNode[]} */
    const tree = grown.map((branch) => {
      const [depth, visits] = [branch.moves.length, branch.values.length];
      const q = sum(branch.values) / visits;
      const text = labelled.includes(branch)
        ? [moveName(branch.moves[0], board.size), `N ${visits}`, `Q ${number(q, 2, ["-", "+"])}`]
        : [];
      return {
        x: branch.x,
        y: depth && 0.15 + (depth > 1 ? 0.05 + (0.8 * (depth - 1)) / (deepest - 1) : 0),
        parent: branch.parent,
        text,
        black: (board.toMove === BLACK) === (depth % 2 === 1),
        lit: path.includes(branch),
        width: Math.sqrt(visits),
      };
    });
    const tried = branches[0].children.filter(({ values }) => values.length);
    const marks = Object.fromEntries(tried.map((each) => [each.moves[0], `${each.values.length}`]));
    const variation = isolated(moves.map((move) => moveName(move, board.size)).join(" "));
    return { tree, marks, note: `${t("Simulation {n}", { n: done + 1 })}: ${variation}` };
  });
}

/**
 * In the order of their growth. The tips stand side by side, and each other branch above its own.
 * @param {number[][]} paths
 */
function finishedTree(paths) {
  /** @type {Branch[]} */
  const branches = [{ moves: [], parent: 0, children: [], values: [], x: 0 }];
  /** @param {number[]} moves */
  const numberOf = (moves) => branches.findIndex((branch) => `${branch.moves}` === `${moves}`);
  for (const moves of paths) {
    if (numberOf(moves) >= 0) continue; // the game ended there
    const branch = { moves, parent: numberOf(moves.slice(0, -1)), children: [], values: [], x: 0 };
    branches[branch.parent].children.push(branch);
    branches.push(branch);
  }
  const tips = branches.filter(({ children }) => !children.length).length;
  let placed = 0;
  /** @param {Branch} branch @returns {number} */
  function place(branch) {
    const below = branch.children.map(place);
    return (branch.x = below.length
      ? (below[0] + below[below.length - 1]) / 2
      : (placed++ + 0.5) / tips);
  }
  place(branches[0]);
  return branches;
}

/** Those that can carry a label without covering another's, the largest first. @param {Branch[]} branches */
function withRoom(branches) {
  /** @param {Branch} branch @returns {number} */
  const sizeOf = (branch) => 1 + sum(branch.children.map(sizeOf));
  /** @type {Branch[]} */
  const chosen = [];
  for (const branch of [...branches].sort((a, b) => sizeOf(b) - sizeOf(a))) {
    if (chosen.every(({ x }) => Math.abs(x - branch.x) > ROOM_FOR_A_LABEL)) chosen.push(branch);
  }
  return chosen;
}
