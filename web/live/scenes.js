// Makes scenes for the viewer, as the library's display/scenes.py does.

import { range } from "../engine/lists.js";
import { language, t } from "./language.js";

/** @import { Position } from "../engine/position.js" */
/** @import { Graph } from "../view/graph.js" */
/** @import { Frame, Scene } from "../view/viewer.js" */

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

/** @param {number[]} rates Black's, by move. @param {number} count Of places. */
export function rateGraph(rates, count = Math.max(rates.length, 21)) {
  return graph(t("Black's win rate"), rates, count, [0, 0.5, 1], (tick) => `${100 * tick}%`);
}

/** @param {number[]} leads Black's, by move. @param {number} count Of places. */
export function leadGraph(leads, count) {
  const reach = 10 * Math.ceil(Math.max(1, ...leads.map(Math.abs)) / 10);
  /** @param {number} tick */
  const signed = (tick) => `${["−", "", "+"][Math.sign(tick) + 1]}${Math.abs(tick)}`;
  return graph(t("Black's lead in points"), leads, count, [-reach, 0, reach], signed);
}

/**
 * @param {string} name
 * @param {number[]} y
 * @param {number} count
 * @param {number[]} ticks
 * @param {(tick: number) => string} written
 * @returns {Graph}
 */
function graph(name, y, count, ticks, written) {
  const named = new Set(range(5).map((n) => Math.round((n * (count - 1)) / 4)));
  return {
    lines: [{ name, y }],
    count,
    ticks: ticks.map((tick) => [tick, written(tick)]),
    x_ticks: [...named].map((n) => [n, `${n}`]),
    x_label: t("Moves played"),
  };
}
