// Chapter 1: the value of the reader's position, and of each position before it.

import { signOf } from "../../engine/grid.js";
import { number, t } from "../language.js";
import { rateGraph } from "../scenes.js";

/** @type {import("../explore.js").Lens} */
export function valueLens() {
  return ({ line, position, show }) => {
    const rate = line.rates[position.moveNumber];
    let note = "";
    if (rate !== undefined) {
      const value = signOf(position.board.toMove) * (2 * rate - 1);
      const written = number(value, 2, ["−", "+"]);
      note = t("Value for the side to move: {value}", { value: written });
    }
    const rates = [{ name: t("Black's win rate"), y: line.rates }];
    show([{ note }], { graph: rateGraph(rates, Math.max(position.moveNumber + 1, 21)) });
  };
}
