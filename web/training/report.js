// The graph of a run, and the table that sets its errors and settings beside the previous run's.

import { range } from "../engine/lists.js";
import { isolated, language, number, t } from "../live/language.js";
import { LINE_COLOURS, add } from "../view/dom.js";
import { drawGraph } from "../view/graph.js";
import { magnitude } from "../view/numerals.js";
import { CHECK_EVERY, STEPS } from "./run.js";

const GRAPH_HEIGHT = 135;
const NOTHING = "–";

/** @typedef {import("./run.js").Check} Check */
/** @typedef {import("./run.js").Settings} Settings */
/** @typedef {"training" | "heldBack" | "newGames" | "constant"} Measure */

/** @type {Settings} */
const OPENING = { games: 100, positions: null, symmetries: false, dropout: 0, split: "game" };

/** The graph's lines, in the order of their colours. @returns {[Measure, string][]} */
const measures = () => [
  ["training", t("Training error")],
  ["heldBack", t("Test: held-back positions")],
  ["newGames", t("Test: new games")],
  ["constant", t("Always 0")],
];

/**
 * Each setting's name, and its choices with their texts.
 * @returns {[keyof Settings, string, [Settings[keyof Settings], string][]][]}
 */
// prettier-ignore
const choices = () => [
  ["games", t("Games"), [[10, number(10)], [100, number(100)], [1000, number(1000)]]],
  ["positions", t("Positions per game"), [[null, t("All")], [10, number(10)], [1, number(1)]]],
  ["symmetries", t("Symmetries"), [[false, t("Off")], [true, t("On")]]],
  ["dropout", t("Dropout"), [[0, t("Off")], [0.2, number(0.2)], [0.5, number(0.5)]]],
  ["split", t("Split"), [["game", t("By game")], ["position", t("By position")]]],
];

/** @param {Element} parent @param {Check[]} checks Those made so far. */
export function drawErrors(parent, checks) {
  const lines = measures().map(([key, name]) => ({
    name,
    y: checks.flatMap((check) => check[key] ?? []),
  }));
  const highest = Math.ceil(Math.max(2, ...lines.flatMap(({ y }) => y)));
  const last = STEPS / CHECK_EVERY;
  parent.replaceChildren();
  /** @type {import("../view/graph.js").Graph} */
  const graph = {
    lines,
    count: last + 1,
    ticks: range(highest + 1).map((error) => [error, `${error}`]),
    x_ticks: range(6).map((fifth) => [(fifth * last) / 5, `${(fifth * STEPS) / 5}`]),
    x_label: t("Training steps"),
  };
  drawGraph(parent, graph, GRAPH_HEIGHT);
  add(parent, "div", { class: "vn-steps" }, graph.x_label);
}

/** @param {Check | undefined} check @param {Measure} key */
function figure(check, key) {
  if (!check || check[key] === null) return NOTHING;
  const shown = key === "newGames" ? [check.newGames, check.margin] : [check[key]];
  return isolated(shown.map((each) => magnitude(each, language.code, 2)).join(" ± "));
}

/**
 * The table. It is the graph's legend too, and this run's settings in it are menus.
 * @param {Element} parent
 * @param {() => void} onChange Hears of each change to a setting.
 */
export function addTable(parent, onChange) {
  const table = add(parent, "table");
  const head = add(add(table, "thead"), "tr");
  for (const text of [t("Mean squared error"), t("This run"), t("Previous run")]) {
    add(head, "th", { scope: "col" }, text);
  }
  /** @param {Element} body @param {string} name */
  function addRow(body, name) {
    const row = add(body, "tr");
    const heading = add(row, "th", { scope: "row" }, name);
    return { heading, now: add(row, "td"), before: add(row, "td", {}, NOTHING) };
  }

  const errorRows = add(table, "tbody", { class: "vn-errors" });
  const errors = measures().map(([key, name], line) => {
    const row = addRow(errorRows, name);
    row.heading.style.setProperty("--line", LINE_COLOURS[line]);
    return { key, ...row };
  });
  const settingRows = add(table, "tbody", { class: "vn-settings" });
  const menus = choices().map(([key, name, options]) => {
    const { now, before } = addRow(settingRows, name);
    const select = add(now, "select", { "aria-label": name });
    for (const [, text] of options) add(select, "option", {}, text);
    select.selectedIndex = options.findIndex(([value]) => value === OPENING[key]);
    select.addEventListener("change", onChange);
    return { key, options, select, before };
  });

  return {
    settings() {
      const chosen = menus.map(({ key, options, select }) => [
        key,
        options[select.selectedIndex][0],
      ]);
      return /** @type {Settings} */ (Object.fromEntries(chosen));
    },
    /** @param {Check} [check] */
    showCurrent(check) {
      for (const { key, now } of errors) now.textContent = figure(check, key);
    },
    /** @param {Settings} settings @param {Check} check */
    showPrevious(settings, check) {
      for (const { key, before } of errors) before.textContent = figure(check, key);
      for (const { key, options, before } of menus) {
        before.textContent = new Map(options).get(settings[key]) ?? NOTHING;
      }
    },
  };
}
