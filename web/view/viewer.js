// Shows a scene frame by frame: a board, graphs and a search tree. The library's display/scenes.py
// makes scenes, and says what each part means.

import { addBoard } from "./board.js";
import { add, button, say } from "./dom.js";
import { drawGraph, placeUnder } from "./graph.js";
import { drawTree } from "./tree.js";

/** @import { BoardLabels, Drawing } from "./board.js" */
/** @import { Graph, Line } from "./graph.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {Drawing & { caption?: string, note?: string, notes?: Record<number, string>,
 *   links?: Record<number, number>, back?: number, lines?: Line[], tree?: TreeNode[] }} Frame
 */

/**
 * @typedef {object} Scene
 * @property {number} size 0 if it has no board.
 * @property {Frame[]} frames
 * @property {number} milliseconds
 * @property {BoardLabels & Record<string, string>} labels
 * @property {string} language
 * @property {string} direction
 * @property {Graph} [graph]
 * @property {Graph} [lower_graph]
 * @property {number} [start]
 * @property {number} [steps]
 * @property {boolean} [stones_link]
 * @property {Record<number, string>} [notes]
 */

/** @type {Record<string, number>} */
export const FRAME_KEYS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };

/**
 * Shows `scene` in `element`, and returns its controls.
 * On a phone, the buttons come straight after the board, so that no change of words moves them.
 * @param {Element} element
 * @param {Scene} scene
 * @param {(point: number) => void} [onPoint] Hears of each point that the reader picks.
 * @param {(place: number) => void} [onPlace] Likewise, of each place in a graph.
 */
export function mount(element, scene, onPoint, onPlace) {
  element.replaceChildren();
  const { labels, direction, language } = scene;
  const root = add(element, "div", {
    class: "vn-viewer",
    dir: direction,
    lang: language,
    tabindex: -1,
  });
  const panels = add(root, "div", { class: "vn-panels" });
  const board = add(panels, "div");
  let drawBoard = scene.size ? addBoard(board, scene.size, labels, language, pick) : null;
  const desk = add(panels, "div", { class: "vn-desk" });
  const graphs = add(panels, "div", { class: "vn-graph" });
  const tree = add(panels, "div", { class: "vn-tree" });

  const controls = add(desk, "div", { class: "vn-controls", dir: "ltr" });
  const play = button(controls, labels.play, () => (timer ? pause() : start()), {
    class: "vn-play",
  });
  button(controls, "‹", () => step(-1), { class: "vn-previous", "aria-label": labels.previous });
  const slider = add(controls, "input", { type: "range", min: 0, "aria-label": labels.frame });
  button(controls, "›", () => step(1), { class: "vn-next", "aria-label": labels.next });

  const actions = add(desk, "div", { class: "vn-actions" });
  const words = add(desk, "div", { class: "vn-words" });
  const caption = add(words, "div", { class: "vn-caption", "aria-live": "polite" });
  const note = add(words, "div", { class: "vn-note", "aria-live": "polite" });
  let [current, timer] = [0, 0];
  const lastStep = () => (scene.steps ?? scene.frames.length) - 1;

  /** @param {number} number */
  function show(number) {
    current = Math.max(0, Math.min(number, scene.frames.length - 1));
    const frame = scene.frames[current];
    drawBoard?.(frame);
    showGraphs(frame);
    tree.replaceChildren();
    if (frame.tree) drawTree(tree, frame.tree, labels.tree);
    say(caption, frame.caption);
    say(note, frame.note);
    root.dataset.frame = slider.value = `${current}`;
  }

  /** @param {Frame} frame */
  function showGraphs(frame) {
    const { graph, lower_graph: lower } = scene;
    graphs.replaceChildren();
    if (!graph) return;
    const cursor = graph.follows_frames ? current : graph.cursor;
    const lines = [...graph.lines, ...(frame.lines ?? [])];
    drawGraph(graphs, { ...graph, lines }, lower ? 120 : 170, cursor);
    if (lower) drawGraph(graphs, lower, 100, cursor);
    add(graphs, "div", { class: "vn-legend" }, graph.x_label);
  }

  /** @param {number} point */
  function pick(point) {
    pause();
    if (onPoint) return onPoint(point);
    const frame = scene.frames[current];
    const link = frame.links?.[point] ?? frame.back;
    if (link != null) show(link);
    else if (scene.stones_link && frame.stones[point] !== ".") {
      show(scene.frames.findLastIndex((earlier, n) => n <= current && earlier.last === point));
    } else say(note, frame.notes?.[point] ?? scene.notes?.[point] ?? frame.note);
  }

  /** @param {number} number */
  function goTo(number) {
    pause();
    show(number);
  }

  /** @param {number} by */
  const step = (by) => goTo(Math.min(current + by, lastStep()));

  function pause() {
    clearInterval(timer);
    timer = 0;
    play.textContent = labels.play;
    for (const line of [caption, note]) line.setAttribute("aria-live", "polite");
  }

  function start() {
    if (current >= lastStep()) show(0);
    play.textContent = labels.pause;
    for (const line of [caption, note]) line.setAttribute("aria-live", "off"); // too quick to hear
    const tick = () => (current < lastStep() && root.isConnected ? show(current + 1) : pause());
    timer = window.setInterval(tick, scene.milliseconds);
  }

  /**
   * Show another scene. A board of the same size keeps the keyboard's focus and cursor.
   * @param {Scene} next
   */
  function update(next) {
    if (next.size !== scene.size) drawBoard = addBoard(board, next.size, labels, language, pick);
    scene = next;
    slider.max = `${lastStep()}`;
    controls.hidden = lastStep() < 1;
    goTo(scene.start ?? 0);
  }

  for (const panel of [board, graphs, tree]) panel.addEventListener("pointerdown", pause);
  graphs.addEventListener("click", (event) => {
    if (!scene.graph) return;
    const place = placeUnder(event, graphs, scene.graph);
    if (scene.graph.follows_frames) goTo(place);
    else onPlace?.(place);
  });
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  root.addEventListener("keydown", (event) => {
    const by = FRAME_KEYS[event.key];
    if (!by || lastStep() < 1 || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // the site turns the page on the arrows
    step(by);
  });
  update(scene);
  return { root, panels, board, actions, words, start, pause, update };
}

/**
 * The part of anywidget's model that our widgets use.
 * @typedef {object} WidgetModel
 * @property {(name: string) => any} get
 * @property {(event: string, hear: (...details: any[]) => void) => void} on
 * @property {(event: string, hear: (...details: any[]) => void) => void} off
 * @property {(message: object) => void} send
 */

// anywidget's entry.
export default {
  /** @param {{ model: WidgetModel, el: HTMLElement }} widget */
  render({ model, el }) {
    let viewer = mount(el, model.get("scene"));
    function redraw() {
      viewer.pause();
      viewer = mount(el, model.get("scene"));
    }
    model.on("change:scene", redraw);
    return () => {
      viewer.pause();
      model.off("change:scene", redraw);
    };
  },
};
