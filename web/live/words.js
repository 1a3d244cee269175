// Moves, standings and results in the reader's words.

import { BLACK, opponent, toVertex } from "../engine/grid.js";
import { isolated, language, number, t } from "./language.js";

/** @import { Position } from "../engine/position.js" */

/** The win rate, from 0 to 1, that a value stands for. @param {number} value */
export const winRate = (value) => (value + 1) / 2;

/** @param {number} rate */
export const percent = (rate) => isolated(`${Math.round(100 * rate)}%`);

/** @param {number} move @param {number} size */
export const moveName = (move, size) =>
  move === size * size ? t("Pass") : isolated(toVertex(move, size));

/** @param {Position} position */
export function lastMove({ moveNumber, lastMove, board }) {
  return t("Move {n}: {vertex}", { n: moveNumber, vertex: moveName(lastMove, board.size) });
}

/** @param {Position} position */
export const turnName = ({ board }) =>
  board.toMove === BLACK ? t("Black to move") : t("White to move");

/** The line under a board. @param {Position} position @param {number} blackRate */
export function caption(position, blackRate) {
  const move = position.moveNumber ? lastMove(position) : turnName(position);
  return `${move} · ${t("Black's win rate: {rate}", { rate: percent(blackRate) })}`;
}

/** @param {number} blackLead */
export function leadInWords(blackLead) {
  const points = number(Math.abs(blackLead), 1);
  return blackLead < 0
    ? t("White leads by {points} points", { points })
    : t("Black leads by {points} points", { points });
}

/** A margin or a komi, such as 3.5 or 3目半. @param {number} points */
export function pointsInWords(points) {
  const forms = language.points;
  if (!forms) return number(points);
  if (points % 1 !== 0.5) return forms.whole.replace("{n}", number(points));
  return (points > 1 ? forms.and_a_half : forms.half).replace("{n}", `${Math.floor(points)}`);
}

/** @param {number} komi */
export const komiInWords = (komi) => t("Komi: {komi}", { komi: pointsInWords(komi) });

/** @param {number} points */
export const compensationInWords = (points) =>
  points ? t("That komi includes {points} for the handicap stones.", { points }) : "";

/** @param {Position} position */
export function capturesInWords(position) {
  const [black, white] = [BLACK, opponent(BLACK)].map((colour) => position.capturesOf(colour));
  return t("Captures: Black {black}, White {white}", { black, white });
}

/** A result in SGF's form. @param {number} blackMargin */
export const countedResult = (blackMargin) =>
  blackMargin ? `${blackMargin > 0 ? "B" : "W"}+${Math.abs(blackMargin)}` : "0";

/** For a result in SGF's form, such as "B+R". Empty for any other. @param {string} result */
export function resultInWords(result) {
  if (/^(0|draw|jigo)$/i.test(result)) return t("The game is drawn.");
  const [, winner, how] = /^([BW])\+(.*)/.exec(result) ?? [];
  if (!winner) return "";
  const margin = pointsInWords(Number(how));
  const [black, white] =
    {
      R: [t("Black wins by resignation."), t("White wins by resignation.")],
      T: [t("Black wins on time."), t("White wins on time.")],
      F: [t("Black wins by forfeit."), t("White wins by forfeit.")],
    }[how.charAt(0)] ??
    // Any other margin may be in stones, and not in points.
    (Number(how) && Number.isInteger(2 * Number(how))
      ? [t("Black wins by {margin}.", { margin }), t("White wins by {margin}.", { margin })]
      : [t("Black wins."), t("White wins.")]);
  return winner === "B" ? black : white;
}

/** @param {"occupied" | "suicide" | "ko"} objection */
export const objectionInWords = (objection) =>
  ({
    occupied: t("That point already has a stone."),
    suicide: t("Not allowed: the stone would have no liberty."),
    ko: t("Not allowed: it would repeat an earlier board (ko)."),
  })[objection];

export const guessWarning = () =>
  t("The judge was not trained for a game like this, so every number is a guess.");

/** Several lines of a note, without the empty ones. @param {unknown[]} parts */
export const lines = (...parts) => parts.filter(Boolean).join("\n");
