// Starts the boards that run a network in the browser: on a page of the site, or in a notebook.
// The library's display/live.py writes what each board is to be.

import { add } from "../view/dom.js";
import { explore } from "./explore.js";
import { askKernel } from "./kernel.js";
import { language, useLanguage } from "./language.js";
import { layersLens } from "./lenses/layers.js";
import { movesLens } from "./lenses/moves.js";
import { planesLens } from "./lenses/planes.js";
import { treeLens } from "./lenses/tree.js";
import { valueLens } from "./lenses/value.js";
import { play } from "./play.js";
import { reviewer } from "./review.js";
import { Thinker } from "./thinker.js";

/** @import { WidgetModel } from "../view/viewer.js" */

const LENSES = {
  value: valueLens,
  planes: planesLens,
  layers: layersLens,
  tree: treeLens,
  moves: movesLens,
};

/**
 * @typedef {object} Plan
 * @property {"play" | "review" | keyof typeof LENSES} kind
 * @property {import("./language.js").Language[]} languages Of several, the reader's or else the last.
 * @property {import("./thinker.js").Network[]} networks
 * @property {import("./play.js").PlayOptions} options For "play".
 * @property {import("./line.js").Line} line For a lens.
 */

/**
 * @param {Element} parent
 * @param {Plan} plan
 * @param {Thinker} thinker
 */
function start(parent, { kind, languages, options, line }, thinker) {
  const known = navigator.languages.map((tag) =>
    languages.find(({ code }) => code === tag.split("-")[0]),
  );
  useLanguage(known.find(Boolean) ?? languages[languages.length - 1]);
  parent.replaceChildren();
  const element = add(parent, "div", {
    class: "vn-viewer vn-live",
    "data-kind": kind,
    lang: language.code,
    dir: language.direction,
  });
  element.addEventListener(
    "keydown",
    (event) => event.key.startsWith("Arrow") && event.stopPropagation(),
  );
  if (kind === "play") play(element, thinker, options);
  else if (kind === "review") reviewer(element, thinker);
  else explore(element, thinker, line, LENSES[kind]);
  return element;
}

/**
 * Start every board of a page.
 * @param {string} folder The address of the networks' scripts.
 */
export function startAll(folder) {
  let thinker;
  for (const element of document.querySelectorAll("[data-live]")) {
    /** @type {Plan} */
    const plan = JSON.parse(element.getAttribute("data-live") ?? "");
    thinker ??= new Thinker(plan.networks, (name) => weightsFrom(new URL(`${name}.js`, folder)));
    start(element, plan, thinker);
  }
}

/**
 * A page on disk may not fetch a file, but it may run a script, which hands over the file in base64.
 * @param {URL} address
 * @returns {Promise<ArrayBuffer>}
 */
function weightsFrom(address) {
  return new Promise((resolve, reject) => {
    const script = add(document.head, "script", { src: address.href });
    script.addEventListener("error", reject);
    script.addEventListener("weights", (event) => {
      const text = atob(/** @type {CustomEvent<string>} */ (event).detail);
      const bytes = new Uint8Array(text.length);
      for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
      resolve(bytes.buffer);
    });
  });
}

// anywidget's entry. The kernel sends the weights, and does nothing else.
export const widget = {
  /** @param {{ model: WidgetModel, el: HTMLElement }} widget */
  render({ model, el }) {
    const plan = model.get("plan");
    /** @type {Thinker} */
    const thinker = new Thinker(plan.networks, (name) => askKernel(model, name, el, notice));
    const notice = add(start(el, plan, thinker), "p", { class: "vn-notice", role: "status" });
  },
};
