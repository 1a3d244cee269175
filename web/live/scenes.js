// Makes scenes for the viewer, as the library's display/scenes.py does.

import { range } from "../engine/lists.js";
import { language, t } from "./language.js";

/** @import { Position } from "../engine/position.js" */
/** @import { Graph, Line } from "../view/graph.js" */
/** @import { Frame, Scene } from "../view/viewer.js" */

const TICK_STEPS = [5, 10, 20, 50, 100, 200, 500, 1000];
const MOST_TICKS = 6;

/**
 * @param {Frame[]} frames
 * @param {Partial<Scene>} more
 * @returns {Scene}
 */
export function scene(frames, more = {}) {
  const labels = {
    play: t("Play"),
    pause: t("Pause"),
    previous: t("Previous step"),
    next: t("Next step"),
    frame: t("Step"),
    board: t("Go board"),
    tree: t("Search tree"),
    black: t("Black stone"),
    white: t("White stone"),
    empty: t("Empty point"),
    dead: t("Dead"),
    blacks: t("Black's point"),
    whites: t("White's point"),
    fork: t("Played from here"),
    keys: t("Arrow keys choose a point, and Enter plays or picks it."),
  };
  const [size, { code, direction }] = [Math.sqrt(frames[0].stones.length), language];
  return { size, frames, labels, milliseconds: 500, language: code, direction, ...more };
}

/**
 * @param {Position} position
 * @param {Partial<Frame>} more
 * @returns {Frame}
 */
export function frame({ board, lastMove }, more = {}) {
  return { stones: board.colour.map((colour) => ".XO"[colour]).join(""), last: lastMove, ...more };
}

/** A frame's `owners`. @param {number[]} forBlack From -1 to +1. */
export const owners = (forBlack) => forBlack.map((each) => Math.round(4 * each + 4)).join("");

/** @param {Line[]} lines Of Black's win rate, by move. @param {number} count Of places. */
export const rateGraph = (lines, count) =>
  graph(lines, count, [0, 0.5, 1], (tick) => `${100 * tick}%`);

/** @param {number[]} leads Black's, by move. @param {number} count Of places. */
export function leadGraph(leads, count) {
  const reach = 10 * Math.ceil(Math.max(1, ...leads.map(Math.abs)) / 10);
  /** @param {number} tick */
  const signed = (tick) => `${["−", "", "+"][Math.sign(tick) + 1]}${Math.abs(tick)}`;
  const lines = [{ name: t("Black's lead in points"), y: leads }];
  return graph(lines, count, [-reach, 0, reach], signed);
}

/**
 * @param {Line[]} lines
 * @param {number} count
 * @param {number[]} ticks
 * @param {(tick: number) => string} written
 * @returns {Graph}
 */
function graph(lines, count, ticks, written) {
  const step = TICK_STEPS.find((each) => each * MOST_TICKS >= count) ?? count;
  return {
    lines,
    count,
    ticks: ticks.map((tick) => [tick, written(tick)]),
    x_ticks: range(Math.ceil(count / step)).map((n) => [n * step, `${n * step}`]),
    x_label: t("Moves played"),
  };
}
