// What a run's last figures say, in words.

import { t } from "../live/language.js";

/** @param {import("./run.js").Check} check */
export function verdict({ training, heldBack, newGames, margin, constant }) {
  const sentences = [];
  if (training < newGames / 4) sentences.push(t("It has memorised its training data."));
  if (heldBack !== null && heldBack < newGames - 2 * margin) {
    sentences.push(t("The held-back positions flatter it."));
  }
  if (newGames + margin < constant) sentences.push(t("On new games it beats always answering 0."));
  else if (newGames - margin > constant) {
    sentences.push(t("On new games it is worse than always answering 0."));
  } else sentences.push(t("On new games it is about as good as always answering 0."));
  return sentences.join(" ");
}
