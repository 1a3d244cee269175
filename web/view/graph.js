// A line graph over evenly spaced places, such as the moves of a game.

import { LINE_COLOURS, add, draw } from "./dom.js";

const [LEFT, RIGHT, TOP] = [48, 350, 10];

/** @typedef {{ name: string, y: number[], first?: number, dots?: boolean }} Line From place `first`. */

/**
 * @typedef {object} Graph
 * @property {Line[]} lines
 * @property {number} count Of places.
 * @property {[number, string][]} ticks Up the side. They also set its range.
 * @property {[number, string][]} x_ticks
 * @property {string} x_label
 * @property {number[]} [highlights] Places to mark on the first line.
 * @property {number} [cursor] The place to draw an upright line at.
 * @property {boolean} [follows_frames] Each place is a frame, which a click chooses.
 */

/**
 * @param {Element} parent
 * @param {Graph} graph
 * @param {number} bottom Its height, where the width is 366.
 * @param {number} [cursor] The place to draw an upright line at.
 */
export function drawGraph(parent, graph, bottom, cursor) {
  const [low, high] = [graph.ticks[0][0], graph.ticks[graph.ticks.length - 1][0]];
  /** @param {number} n */
  const xOf = (n) => LEFT + ((RIGHT - LEFT) * n) / Math.max(graph.count - 1, 1);
  /** @param {number} value */
  const yOf = (value) => bottom - ((bottom - TOP) * (value - low)) / (high - low);

  const names = graph.lines.map(({ name }) => name).join(", ");
  const legend = add(parent, "div", { class: "vn-legend" });
  const viewBox = `0 0 366 ${bottom + 24}`;
  const svg = draw(parent, "svg", { viewBox, role: "img", "aria-label": names });
  const writing = { fill: "currentColor", "font-size": 12 };
  for (const [value, text] of graph.ticks) {
    draw(svg, "path", {
      d: `M${LEFT} ${yOf(value)}H${RIGHT}`,
      stroke: "currentColor",
      opacity: 0.2,
    });
    draw(svg, "text", { x: 22, y: yOf(value), ...writing }, text);
  }
  for (const [n, text] of graph.x_ticks) {
    draw(svg, "text", { x: xOf(n), y: bottom + 14, ...writing }, text);
  }
  graph.lines.forEach((line, number) => {
    const stroke = LINE_COLOURS[number % LINE_COLOURS.length];
    add(legend, "span", {}, line.name).style.borderColor = stroke;
    const points = line.y.map(
      (value, n) => `${xOf((line.first ?? 0) + n).toFixed(1)} ${yOf(value).toFixed(1)}`,
    );
    const asDots = line.dots || points.length < 2;
    const d = asDots ? points.map((point) => `M${point}h0`).join("") : `M${points.join("L")}`;
    draw(svg, "path", { class: "vn-line", d, stroke, "stroke-width": asDots ? 4 : 2 });
  });
  for (const n of graph.highlights ?? []) {
    draw(svg, "circle", {
      cx: xOf(n),
      cy: yOf(graph.lines[0].y[n]),
      r: 4.5,
      fill: LINE_COLOURS[1],
    });
  }
  if (cursor !== undefined) {
    const d = `M${xOf(cursor)} ${TOP}V${bottom}`;
    draw(svg, "path", { d, stroke: "currentColor", "stroke-width": 1.5 });
  }
}

/**
 * The place that a pointer is over.
 * @param {MouseEvent} event
 * @param {Element} parent As given to `drawGraph`.
 * @param {Graph} graph
 */
export function placeUnder(event, parent, graph) {
  const { left, width } = parent.getBoundingClientRect();
  const x = (366 * (event.clientX - left)) / width;
  return Math.round(((x - LEFT) / (RIGHT - LEFT)) * (graph.count - 1));
}
