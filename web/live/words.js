// Moves, standings and results in the reader's words.

import { capturedBy } from "../engine/game.js";
import { BLACK, WHITE, toVertex } from "../engine/grid.js";
import { isolated, language, number, t } from "./language.js";

/** @import { Game } from "../engine/game.js" */
/** @import { Position } from "../engine/position.js" */

/** The win rate, from 0 to 1, that a value stands for. @param {number} value */
export const winRate = (value) => (value + 1) / 2;

/** @param {number} rate */
export const percent = (rate) => isolated(`${Math.round(100 * rate)}%`);

/** @param {number} move @param {number} size */
export const moveName = (move, size) =>
  move === size * size ? t("Pass") : isolated(toVertex(move, size));

/** A pass leaves no stone to see, so it says who passed. @param {Position} position */
export function lastMove({ moveNumber, lastMove, board }) {
  const passer = board.toMove === BLACK ? t("White passes") : t("Black passes");
  const vertex = lastMove === board.pass ? passer : moveName(lastMove, board.size);
  return t("Move {n}: {vertex}", { n: moveNumber, vertex });
}

/** @param {Position} position */
export const turnName = ({ board }) =>
  board.toMove === BLACK ? t("Black to move") : t("White to move");

/**
 * The line under a board. It has no figures until they are known.
 * @param {Position} position
 * @param {{ blackRate?: number, blackLead?: number }} [standing]
 */
export function caption(position, { blackRate, blackLead } = {}) {
  const parts = [position.moveNumber ? lastMove(position) : turnName(position)];
  if (blackRate !== undefined) {
    parts.push(t("Black's win rate: {rate}", { rate: percent(blackRate) }));
  }
  if (blackLead !== undefined) parts.push(leadInWords(blackLead));
  return parts.join(" · ");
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

/** @param {Game} game */
export function capturesInWords(game) {
  const [black, white] = [BLACK, WHITE].map((colour) => capturedBy(game, colour));
  return t("Captures: Black {black}, White {white}", { black, white });
}

/** @param {{ rules: string, assumesRules: boolean }} record */
export function rulesInWords({ rules, assumesRules }) {
  const name =
    {
      Japanese: t("Japanese rules"),
      Korean: t("Korean rules"),
      Chinese: t("Chinese rules"),
      NZ: t("New Zealand rules"),
    }[rules] ?? t("{name} rules", { name: rules });
  return assumesRules ? t("{rules} (assumed: the record names none)", { rules: name }) : name;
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

/** Someone's own text, in its own direction whatever the page's. @param {string} text */
export const quoted = (text) => text && `\u2068${text.replace(/[\u2066-\u2069]/g, "")}\u2069`;
