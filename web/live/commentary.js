// What the board shows and says during a game against the network, and at its count.

import { EMPTY } from "../engine/grid.js";
import { range } from "../engine/lists.js";
import { t } from "./language.js";
import { owners } from "./scenes.js";
import {
  capturesInWords,
  countedResult,
  komiInWords,
  leadInWords,
  lines,
  moveName,
  resultInWords,
} from "./words.js";

/** @import { count } from "../engine/counting/agreed.js" */
/** @import { Position } from "../engine/position.js" */
/** @import { Frame } from "../view/viewer.js" */

const HINTS = 3;

/**
 * @param {Position} position
 * @param {boolean} isOwnTurn
 * @param {number[] | undefined} policy To show its favourite moves.
 * @param {boolean} coaches
 * @returns {Partial<Frame>}
 */
export function gameFrame(position, isOwnTurn, policy, coaches) {
  const { board } = position;
  const facts = `${capturesInWords(position)} · ${komiInWords(position.komi)}`;
  if (!isOwnTurn) return { note: lines(facts, t("The network is thinking…")) };

  /** @type {Record<number, string>} */
  const marks = {};
  if (policy) {
    for (const move of range(board.pass)
      .sort((a, b) => policy[b] - policy[a])
      .slice(0, HINTS)) {
      if (policy[move] >= 0.005) marks[move] = `${Math.round(100 * policy[move])}`;
    }
  }
  const advice = [];
  for (const point of coaches ? range(board.pass) : []) {
    if (board.colour[point] === EMPTY || !board.inAtari(point)) continue;
    marks[point] = "!";
    if (board.head[point] !== point) continue;
    const vertex = moveName(board.liberties(point)[0], board.size);
    advice.push(
      board.colour[point] === board.toMove
        ? t("Your chain is in atari: its last liberty is {vertex}.", { vertex })
        : t("The network's chain is in atari: its last liberty is {vertex}.", { vertex }),
    );
  }
  if (position.passes) advice.push(t("The network has passed. Pass too, and the game is counted."));
  const key = policy && t("Blue circles are the policy's favourite moves, in percent.");
  return { marks, note: lines(facts, ...(advice.length ? advice : [t("Your move.")]), key) };
}

/**
 * In SGF's form. Only the count of a finished game, with its borders closed, has one.
 * @param {Position} position
 * @param {ReturnType<typeof count>} tally
 */
export const finalResult = (position, { gaps, margin }) =>
  position.isOver && !gaps.length ? countedResult(margin) : "";

/**
 * @param {Position} position
 * @param {ReturnType<typeof count>} tally
 * @returns {Partial<Frame>}
 */
export function countFrame(position, tally) {
  const { dead, owners: area, gaps, margin } = tally;
  const [black, white] = [1, -1].map((sign) => area.filter((owner) => owner === sign).length);
  const result = finalResult(position, tally);
  return {
    caption: result ? resultInWords(result) : t("Estimate: {lead}", { lead: leadInWords(margin) }),
    note: lines(
      `${t("Area: Black {black}, White {white}", { black, white })} · ${komiInWords(position.komi)}`,
      t("Faded stones are dead. Click a chain to change that."),
      gaps.length && t("A border is still open where the marks are, so this count is a guess."),
      !position.isOver && t("The game is not over. Undo goes back to it."),
    ),
    dead,
    owners: owners(area),
    marks: Object.fromEntries(gaps.map((point) => [point, "?"])),
  };
}
