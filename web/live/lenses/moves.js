// Chapter 9: who will own each point of the reader's position, and the value after each legal move.

import { signOf } from "../../engine/grid.js";
import { menu } from "../../view/dom.js";
import { t } from "../language.js";
import { owners } from "../scenes.js";
import { leadInWords, winRate } from "../words.js";

/** @type {import("../explore.js").Lens} */
export function movesLens({ tools, refresh }) {
  const view = menu(tools, t("Show"), [t("Value after each move"), t("Ownership")], refresh);
  return async ({ line, position, answers, think, show }) => {
    if (!answers) return show([{}]);
    if (view.selectedIndex === 1) {
      const sign = signOf(position.board.toMove);
      const forBlack = answers.ownership.map((each) => sign * each);
      return show([{ owners: owners(forBlack), note: leadInWords(sign * answers.lead) }]);
    }
    /** @param {Record<number, number>} values */
    function showHeat(values) {
      const rates = Object.entries(values).map(([at, value]) => [
        at,
        Math.round(100 * winRate(value)),
      ]);
      show([{ heat: Object.fromEntries(rates), note: t("Win rate of the side to move") }]);
    }
    showHeat(await think("valuesAfter", line.game, null, showHeat));
  };
}
