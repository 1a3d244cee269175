// The study board's menus: the next game, the rules and komi, the opponent, and hints.

import { newGame, ruleset } from "../../engine/game.js";
import { BLACK, WHITE } from "../../engine/grid.js";
import { GENTLE } from "../../library/display.plans.js";
import { CHINESE, JAPANESE, KOREAN } from "../../library/go.rulesets.js";
import { recordOf } from "../../records/tree.js";
import { add, checkbox, menu } from "../../view/dom.js";
import { isolated, language, t } from "../language.js";

/** @import { Network } from "../../engine/jobs.js" */
/** @import { Thinker } from "../thinker.js" */
/** @import { Options } from "./board.js" */
/** @import { State } from "./study.js" */

const HANDICAPS = [0, 2, 3, 4, 5, 6, 7, 8, 9];
const HANDICAP_KOMI = 0.5;
const SIMULATIONS = [GENTLE, 0, 25, 100, 400];
const COUNT_TERRITORY = ["ja", "ko"]; // the editions whose readers do

/**
 * @typedef {object} Choices
 * @property {number} size
 * @property {number} colour
 * @property {number} handicap
 * @property {boolean} byTerritory
 * @property {number} simulations
 * @property {boolean} hints
 */

/** @param {boolean} byTerritory */
export function rulesName(byTerritory) {
  if (!byTerritory) return CHINESE.name;
  return language.code === "ko" ? KOREAN.name : JAPANESE.name;
}

/**
 * By territory, fair komi is half a point less. People play with 6.5, which allows no draw.
 * @param {Network} network
 * @param {boolean} byTerritory
 */
export function evenKomi({ usual_komi: usual, komi_range: [lowest] }, byTerritory) {
  return byTerritory ? Math.max(Math.floor(usual), lowest) - 0.5 : usual;
}

/**
 * @param {Element} parent
 * @param {Thinker} thinker
 * @param {"play" | "review"} kind
 * @param {Options} options
 * @param {{ newGame: () => void, rules: () => void, komi: (typed: string) => void,
 *   other: () => void }} on Each hears of a change.
 */
export function addSettings(parent, thinker, kind, options, on) {
  const territoryFirst = COUNT_TERRITORY.includes(language.code);
  const { size, colour, hints = false, isSimple = false } = options;
  const simulations = Math.max(options.simulations, GENTLE);
  /** @type {Choices} */
  const choices = { size, colour, handicap: 0, byTerritory: territoryFirst, simulations, hints };
  /** @type {(() => void)[]} */
  const updates = [];

  /**
   * @template {keyof Choices} Name
   * @param {Name} name
   * @param {string} label
   * @param {Choices[Name][]} values
   * @param {(value: Choices[Name]) => string} inWords
   * @param {() => void} onChange
   */
  function choice(name, label, values, inWords, onChange) {
    const select = menu(parent, label, values.map(inWords), () => {
      choices[name] = values[select.selectedIndex];
      onChange();
    });
    updates.push(() => (select.selectedIndex = values.indexOf(choices[name])));
    return select;
  }

  if (kind === "play" && !isSimple) {
    choice("size", t("Go board"), options.sizes, (n) => isolated(`${n}×${n}`), on.newGame);
    choice("colour", t("Colour"), [BLACK, WHITE], colourInWords, on.newGame);
    const handicap = choice("handicap", t("Handicap"), HANDICAPS, String, on.newGame);
    updates.push(() => (handicap.disabled = !hasStarPoints(choices.size)));
  }
  choice("byTerritory", t("Rules"), [territoryFirst, !territoryFirst], scoringInWords, on.rules);
  const komiLabel = add(parent, "label", {}, t("Komi"));
  const komi = add(komiLabel, "input", { type: "text", size: 4, dir: "ltr" });
  komi.addEventListener("change", () => on.komi(komi.value));
  // JupyterLab cancels what Enter does in a text box, but leaving the box reports a change too.
  komi.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    komi.blur();
    komi.focus({ preventScroll: true });
  });
  komiLabel.hidden = isSimple;
  const strengths = [...new Set([...SIMULATIONS, simulations])].sort((a, b) => a - b);
  choice("simulations", t("Opponent"), strengths, strengthInWords, on.other);
  const hintsBox = checkbox(parent, t("Show hints"), () => {
    choices.hints = hintsBox.checked;
    on.other();
  });

  /** @type {State["record"] | undefined} */
  let shown;
  return {
    choices,

    /** The option of a "move" job. */
    strength: () =>
      choices.simulations === GENTLE
        ? { simulations: 0, temperature: 2 }
        : { simulations: choices.simulations },

    /** An empty board, as the menus say. */
    newRecord() {
      const { size, colour, byTerritory } = choices;
      const [network, stones] = [
        thinker.networkFor(size),
        hasStarPoints(size) ? choices.handicap : 0,
      ];
      const points = stones ? HANDICAP_KOMI : evenKomi(network, byTerritory);
      const record = recordOf(newGame(size, points, rulesName(byTerritory), stones));
      return { ...record, [colour === BLACK ? "white" : "black"]: network.name };
    },

    /** The menus follow the game on the board, which Undo or a file can change. @param {State} state */
    show({ record, isOwn }) {
      if (record !== shown) {
        shown = record;
        komi.value = record.hasKomi ? `${record.komi}` : "";
        choices.byTerritory = ruleset(record).by_territory;
        if (isOwn) {
          const colour = record.white ? BLACK : WHITE; // only the network has a name
          Object.assign(choices, { size: record.size, handicap: record.handicap, colour });
        }
      }
      for (const update of updates) update();
      hintsBox.checked = choices.hints;
    },
  };
}

/** @param {number} size */
const hasStarPoints = (size) => size >= 9 && size % 2 === 1;

/** @param {number} colour */
const colourInWords = (colour) => (colour === BLACK ? t("I play Black") : t("I play White"));

/** @param {boolean} byTerritory */
const scoringInWords = (byTerritory) => (byTerritory ? t("Territory scoring") : t("Area scoring"));

/** @param {number} count */
function strengthInWords(count) {
  if (count === GENTLE) return t("Gentle");
  return count ? t("{count} simulations", { count }) : t("Policy alone");
}
