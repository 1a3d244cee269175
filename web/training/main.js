// The board on which the reader trains a small value network. display/training_board.py makes its
// plan. To learn how it trains, read network.js, and then run.js.

import { t, useLanguage } from "../live/language.js";
import { add, button, enable, say } from "../view/dom.js";
import { unpack } from "./examples.js";
import { addTable, drawErrors } from "./report.js";
import { train } from "./run.js";
import { verdict } from "./verdict.js";

const SLICE = 6; // milliseconds of training, after which the page may draw and answer the reader

/** @typedef {import("./run.js").Check} Check */

/**
 * @typedef {object} Plan
 * @property {import("../live/language.js").Language} language
 * @property {string[]} pool Packed games to train on.
 * @property {string[]} unseen And others, only to test on.
 * @property {number} first_code See `unpack`.
 */

/** @param {Plan} plan */
export const gamesOf = ({ pool, unseen, first_code }) => ({
  pool: pool.map((text) => unpack(text, first_code)),
  unseen: unseen.map((text) => unpack(text, first_code)),
});

/**
 * Let the page do its own work. A timer would idle for 4 ms or more each time.
 * @param {MessageChannel} channel
 */
const giveWay = ({ port1, port2 }) =>
  new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  });

/**
 * Shows the board in `element`. Returns a function that stops its work.
 * @param {Element} element
 * @param {Plan} plan
 */
export function mount(element, plan) {
  useLanguage(plan.language);
  element.replaceChildren();
  const root = add(element, "div", {
    class: "vn-viewer vn-training",
    dir: plan.language.direction,
    lang: plan.language.code,
    "data-lm-suppress-shortcuts": "true", // or JupyterLab takes the menus' arrow keys
  });
  const top = add(root, "div", { class: "vn-start" });
  const start = button(top, t("Train"), run);
  const status = add(top, "div", { role: "status" });
  const graph = add(root, "div", { class: "vn-curves" });
  const table = addTable(root, clear);

  /** @type {ReturnType<typeof gamesOf>} */
  let games;
  /** @type {ReturnType<typeof train> | null} */
  let running = null;
  /** @type {{ settings: import("./run.js").Settings, check: Check } | null} */
  let finished = null;
  let seed = 0; // each run takes the next, and so draws other games and weights

  /** @param {Check[]} checks @param {string} message */
  function show(checks, message) {
    drawErrors(graph, checks);
    table.showCurrent(checks.at(-1));
    enable(start, !running);
    say(status, message);
  }

  /** Figures stand only above the settings that gave them. A finished run becomes the previous. */
  function clear() {
    if (finished) table.showPrevious(finished.settings, finished.check);
    running = finished = null;
    show([], t("Choose the settings, and press Train."));
  }

  async function run() {
    clear();
    games ??= gamesOf(plan);
    const settings = table.settings();
    const work = (running = train(games, settings, ++seed));
    /** @type {Check[]} */
    const checks = [];
    show(checks, t("Training…"));
    const channel = new MessageChannel();
    let sliceEnds = 0;
    for (const check of work) {
      if (check) {
        checks.push(check);
        show(checks, t("Training…"));
      }
      if (performance.now() < sliceEnds) continue;
      await giveWay(channel);
      if (running !== work) return; // a setting was changed meanwhile
      sliceEnds = performance.now() + SLICE;
    }
    [running, finished] = [null, { settings, check: checks[checks.length - 1] }];
    show(checks, verdict(finished.check));
  }

  clear();
  return clear;
}

// anywidget's entry. The kernel has nothing to do.
export const widget = {
  /** @param {{ model: { get: (name: "plan") => Plan }, el: HTMLElement }} widget */
  render: ({ model, el }) => mount(el, model.get("plan")),
};
