// What the study board draws on a position and says about it: in play, in a variation, at a count.

import { compensation, ruleset } from "../../engine/game.js";
import { EMPTY } from "../../engine/grid.js";
import { range } from "../../engine/lists.js";
import { LETTERS } from "../../library/records.annotation.js";
import { t } from "../language.js";
import { owners } from "../scenes.js";
import {
  compensationInWords,
  countedResult,
  komiInWords,
  leadInWords,
  lines,
  moveName,
  resultInWords,
} from "../words.js";

/** @import { Count } from "../../engine/counting/agreed.js" */
/** @import { Game } from "../../engine/game.js" */
/** @import { Position } from "../../engine/position.js" */
/** @import { Frame } from "../../view/viewer.js" */

const HINTS = 3;

/**
 * The reader's turn against the network.
 * @param {Position} position
 * @param {number[] | undefined} policy To show its favourite moves.
 * @param {boolean} coaches Point out the chains in atari.
 * @returns {Partial<Frame>}
 */
export function turnFrame(position, policy, coaches) {
  const { board } = position;
  /** @type {Record<number, string>} */
  const marks = {};
  if (policy) {
    const favourites = range(board.pass).sort((a, b) => policy[b] - policy[a]);
    for (const move of favourites.slice(0, HINTS)) {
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
  return { marks, note: lines(...(advice.length ? advice : [t("Your move.")]), key) };
}

/** A point that is played twice keeps its first letter. @param {number[]} variation */
export const lettered = (variation) =>
  Object.fromEntries(variation.map((move, n) => [move, LETTERS[n]]).reverse());

/**
 * In SGF's form. Only the count of a finished game, with its borders closed, has one.
 * @param {Position} position
 * @param {Count} count
 */
export const finalResult = (position, { gaps, margin }) =>
  position.isOver && !gaps.length ? countedResult(margin) : "";

/**
 * @param {Game} game
 * @param {Position} position
 * @param {Count} count
 * @returns {Partial<Frame>}
 */
export function countFrame(game, position, count) {
  const { dead, area, gaps, margin } = count;
  const result = finalResult(position, count);
  return {
    caption: result ? resultInWords(result) : t("Estimate: {lead}", { lead: leadInWords(margin) }),
    note: lines(
      pointsOf(game, count),
      gaps.length && t("A border is still open where the marks are, so this count is a guess."),
      !position.isOver && t("The game is not over. Undo goes back to it."),
      t("Faded stones are dead. Click a chain to change that."),
    ),
    dead,
    owners: owners(area),
    marks: Object.fromEntries(gaps.map((point) => [point, "?"])),
  };
}

/** All that the margin is made of. @param {Game} game @param {Count} count */
function pointsOf(game, { area, prisoners }) {
  const [black, white] = [1, -1].map((sign) => area.filter((owner) => owner === sign).length);
  if (!ruleset(game).by_territory) {
    const points = t("Area: Black {black}, White {white}", { black, white });
    const komi = komiInWords(game.komi + compensation(game));
    return lines(`${points} · ${komi}`, compensationInWords(compensation(game)));
  }
  return [
    t("Territory: Black {black}, White {white}", { black, white }),
    t("Prisoners: Black {black}, White {white}", { black: prisoners[0], white: prisoners[1] }),
    komiInWords(game.komi),
  ].join(" · ");
}
