// Draws a search tree.

import { INK, LINE_COLOURS, draw } from "./dom.js";

const TEXT_WIDTH = 50; // of a node. Some languages' word for a pass is squeezed into it

/**
 * @typedef {object} TreeNode
 * @property {number} x From 0 to 1.
 * @property {number} y Likewise.
 * @property {number} parent Its number in the list. The root comes first.
 * @property {string[]} text A few short lines. With none, the node is a dot.
 * @property {boolean} black Did Black move here?
 * @property {boolean} lit Is it on the current simulation's path?
 * @property {number} [width] Of the line from its parent.
 */

/**
 * @param {Element} parent
 * @param {TreeNode[]} nodes
 * @param {string} label
 */
export function drawTree(parent, nodes, label) {
  const svg = draw(parent, "svg", { viewBox: "0 0 360 340", role: "img", "aria-label": label });
  /** @param {TreeNode} node */
  const place = (node) => [30 + 300 * node.x, 26 + 288 * node.y];
  /** @param {TreeNode} node */
  const colourOf = (node) => LINE_COLOURS[node.lit ? 1 : 3];
  for (const node of nodes.slice(1)) {
    const d = `M${place(nodes[node.parent])}L${place(node)}`;
    const width = node.width ?? (node.lit ? 4 : 1.5);
    draw(svg, "path", { d, stroke: colourOf(node), "stroke-width": width });
  }
  for (const node of [...nodes].sort((a, b) => a.text.length - b.text.length)) {
    const group = draw(svg, "g", { class: "vn-node", transform: `translate(${place(node)})` });
    const paint = { fill: node.black ? INK : "white", stroke: colourOf(node) };
    if (!node.text.length) {
      draw(group, "circle", { r: 3.5, ...paint });
      continue;
    }
    const box = { x: -27, y: -22, width: 54, height: 44, rx: 8, "stroke-width": node.lit ? 3 : 1 };
    draw(group, "rect", { ...box, ...paint });
    node.text.forEach((text, row) => {
      const y = 13 * (row - (node.text.length - 1) / 2);
      const line = draw(
        group,
        "text",
        { y, "font-size": 11, fill: node.black ? "white" : INK },
        text,
      );
      if (line.getComputedTextLength() > TEXT_WIDTH) {
        line.setAttribute("textLength", `${TEXT_WIDTH}`);
        line.setAttribute("lengthAdjust", "spacingAndGlyphs");
      }
    });
  }
}
