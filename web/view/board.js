// A Go board that answers to touch, mouse and keyboard. Its unit is the distance between two lines.

import { COLUMNS, starPoints, toVertex } from "../engine/grid.js";
import { range } from "../engine/lists.js";
import { BLUE, INK, ORANGE, add, draw, say } from "./dom.js";
import { magnitude } from "./numerals.js";

const [WOOD, LINE] = ["#e8c580", "#5c4520"];

/**
 * What stands on the board. Points are move indices.
 * @typedef {object} Drawing
 * @property {string} stones A character for each point: X, O or a full stop.
 * @property {number} [last] The point just played.
 * @property {Record<number, string>} [marks] A short text, by point.
 * @property {Record<number, number>} [heat] A percentage, by point.
 * @property {string} [owners] A digit for each point, from 0 (White's) to 8 (Black's).
 * @property {number[]} [dead] Points whose stones are faded.
 * @property {number[]} [forks] Points with a ring, for the moves that were played from here.
 * @property {number[]} [ones] Points with a blue square.
 * @property {number[]} [shades] By point, from 0 to 1: the size of a blue square.
 */

/** @typedef {Record<"board" | "keys" | "black" | "white" | "empty" | "dead" | "blacks" | "whites" | "fork", string>} BoardLabels */

/**
 * Makes `panel` a board, and returns the function that draws on it.
 * @param {HTMLElement} panel
 * @param {number} size
 * @param {BoardLabels} labels
 * @param {string} language
 * @param {(point: number) => void} onPoint Hears of each point that the reader picks.
 */
export function addBoard(panel, size, labels, language, onPoint) {
  panel.replaceChildren();
  panel.className = "vn-board-panel";
  panel.style.setProperty("--widest", `${Math.min(10 + 1.7 * size, 32)}rem`);
  const box = add(panel, "div", {
    class: "vn-board",
    role: "application",
    tabindex: 0,
    "aria-label": `${labels.board}. ${labels.keys}`,
  });
  const svg = drawGrid(box, size);
  const spoken = add(box, "span", { class: "vn-unseen", "aria-live": "polite" });

  // The squares that take a click are never drawn again, so no click is lost to a new frame.
  const points = range(size * size).map((point) => {
    const attributes = { "data-vertex": toVertex(point, size), transform: placeOf(point, size) };
    const group = draw(svg, "g", attributes);
    draw(group, "rect", { ...square(0.5), fill: "transparent" });
    group.addEventListener("click", () => pick(point));
    return { contents: draw(group, "g", { "pointer-events": "none" }), shown: "", words: "" };
  });
  const ring = draw(svg, "rect", { ...square(0.5), class: "vn-cursor", rx: 0.15 });
  let cursor = Math.floor(size / 2) * (size + 1);

  /** @param {number} point */
  function moveCursor(point) {
    ring.setAttribute("transform", placeOf((cursor = point), size));
    box.dataset.cursor = toVertex(cursor, size);
  }

  /** @param {number} point */
  function pick(point) {
    moveCursor(point);
    onPoint(point);
  }

  const announce = () => say(spoken, `${toVertex(cursor, size)}: ${points[cursor].words}`);
  box.addEventListener("focus", announce);
  box.addEventListener("keydown", (event) => {
    const next = stepOf(event.key, cursor, size);
    if (next === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation(); // the site turns the page on the arrows, and a notebook changes cell
    if (event.key === "Enter" || event.key === " ") return pick(cursor);
    moveCursor(next);
    announce();
  });
  moveCursor(cursor);

  /** @param {Drawing} drawing */
  return (drawing) =>
    points.forEach((each, point) => {
      const look = lookOf(drawing, point);
      const shown = JSON.stringify(look);
      if (shown === each.shown) return;
      each.shown = shown;
      each.contents.replaceChildren();
      drawPoint(each.contents, look);
      each.words = inWords(look, labels, language);
    });
}

/**
 * Where a key takes the cursor, or undefined if the board has no use for it.
 * @param {string} key
 * @param {number} point
 * @param {number} size
 */
function stepOf(key, point, size) {
  const column = point % size;
  return {
    ArrowLeft: column > 0 ? point - 1 : point,
    ArrowRight: column < size - 1 ? point + 1 : point,
    ArrowUp: point >= size ? point - size : point,
    ArrowDown: point + size < size * size ? point + size : point,
    Enter: point,
    " ": point,
  }[key];
}

/** @param {number} point @param {number} size */
const placeOf = (point, size) => `translate(${point % size} ${Math.floor(point / size)})`;

/** @param {number} half */
const square = (half) => ({ x: -half, y: -half, width: 2 * half, height: 2 * half });

/** @param {Element} parent @param {number} size */
function drawGrid(parent, size) {
  const [last, margin] = [size - 1, size > 13 ? 1.2 : 1];
  const viewBox = `${-margin} -0.6 ${last + margin + 0.6} ${last + margin + 0.6}`;
  const svg = draw(parent, "svg", { viewBox, "aria-hidden": "true" });
  draw(svg, "rect", {
    x: -0.6,
    y: -0.6,
    width: last + 1.2,
    height: last + 1.2,
    rx: 0.1,
    fill: WOOD,
  });
  const edge = { "font-size": Math.min(0.18 + size / 60, 0.46), fill: "currentColor" };
  for (const n of range(size)) {
    draw(svg, "path", { d: `M0 ${n}H${last}M${n} 0V${last}`, stroke: LINE, "stroke-width": 0.03 });
    draw(svg, "text", { ...edge, x: n, y: last + 0.3 + margin / 2 }, COLUMNS[n]);
    draw(svg, "text", { ...edge, x: -0.3 - margin / 2, y: n }, size - n);
  }
  for (const star of starPoints(size)) {
    draw(svg, "circle", { class: "vn-star", r: 0.1, fill: LINE, transform: placeOf(star, size) });
  }
  return svg;
}

/** @param {Drawing} drawing @param {number} point */
function lookOf(drawing, point) {
  return {
    stone: drawing.stones[point],
    isLast: drawing.last === point,
    isDead: drawing.dead?.includes(point),
    isFork: drawing.forks?.includes(point),
    mark: drawing.marks?.[point],
    heat: drawing.heat?.[point],
    owner: Number(drawing.owners?.[point] ?? 4) - 4, // -4 is White's, +4 Black's
    shade: drawing.ones?.includes(point) ? 1 : (drawing.shades?.[point] ?? 0),
  };
}

/**
 * For a screen reader.
 * @param {ReturnType<typeof lookOf>} look
 * @param {BoardLabels} labels
 * @param {string} language
 */
function inWords({ stone, isDead, isFork, mark, heat, owner, shade }, labels, language) {
  const rounded = Number(shade.toFixed(2));
  const words = [
    { X: labels.black, O: labels.white }[stone] ?? labels.empty,
    isDead && labels.dead,
    isFork && labels.fork,
    Math.abs(owner) > 1 && (owner > 0 ? labels.blacks : labels.whites),
    heat != null && `${heat}%`,
    rounded && magnitude(rounded, language),
    mark,
  ];
  return words.filter(Boolean).join(", ");
}

/** @param {Element} point @param {ReturnType<typeof lookOf>} look */
function drawPoint(point, { stone, isLast, isDead, isFork, mark, heat, owner, shade }) {
  const contrast = stone === "X" ? "white" : INK;
  if (heat != null) {
    const opacity = Math.abs(heat - 50) / 50;
    draw(point, "rect", { ...square(0.48), fill: "white" });
    draw(point, "rect", { ...square(0.48), fill: heat > 50 ? BLUE : ORANGE, opacity });
    draw(point, "text", { "font-size": 0.4, fill: opacity > 0.64 ? "white" : INK }, heat);
  }
  if (stone !== ".") {
    const paint = { fill: stone === "X" ? INK : "white", stroke: INK, "stroke-width": 0.03 };
    draw(point, "circle", { class: "vn-stone", r: 0.46, opacity: isDead ? 0.35 : 1, ...paint });
  }
  if (owner && stone !== (owner > 0 ? "X" : "O")) {
    const fill = owner > 0 ? INK : "white";
    draw(point, "rect", { ...square(0.04 + 0.05 * Math.abs(owner)), class: "vn-owner", fill });
  }
  if (shade) {
    const paint = { fill: BLUE, stroke: "white", "stroke-width": 0.04 };
    draw(point, "rect", { ...square(0.28 * Math.sqrt(shade)), class: "vn-blue", ...paint });
  }
  if (mark != null) {
    if (stone === ".") draw(point, "circle", { class: "vn-mark", r: 0.44, fill: BLUE });
    const fill = stone === "." ? "white" : contrast;
    draw(point, "text", { "font-size": mark.length > 1 ? 0.42 : 0.55, fill }, mark);
  } else if (isLast) {
    draw(point, "circle", { r: 0.22, fill: "none", stroke: contrast, "stroke-width": 0.06 });
  }
  if (isFork) {
    const paint = { fill: "none", stroke: ORANGE, "stroke-width": 0.14 };
    draw(point, "circle", { class: "vn-fork", r: 0.42, ...paint });
  }
}
