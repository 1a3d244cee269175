// A review as a scene and in words, and the reasons why a record gets none.

import { BLACK } from "../engine/grid.js";
import { replay } from "../engine/position.js";
import { isolated, number, t } from "./language.js";
import { frame, leadGraph, owners, rateGraph, scene } from "./scenes.js";
import {
  caption,
  compensationInWords,
  lastMove,
  leadInWords,
  moveName,
  percent,
  pointsInWords,
  winRate,
} from "./words.js";

/** @import { Game, Position } from "../engine/position.js" */
/** @import { Review, TurningPoint } from "../engine/review.js" */
/** @import { GameRecord, RecordError } from "../records/sgf.js" */
/** @import { Network } from "./thinker.js" */

/** @param {GameRecord} record @param {Review} review It may be unfinished. */
export function reviewScene({ game, comments }, { standings, turningPoints }) {
  const positions = replay(game);
  const frames = standings.map(({ value, lead, ownership }, n) =>
    frame(positions[n], {
      caption: `${caption(positions[n], winRate(value))} · ${leadInWords(lead)}`,
      owners: owners(ownership),
      note: comments[n],
    }),
  );
  const shortcuts = turningPoints.map((point) => {
    const text = describe(point, positions);
    Object.assign(frames[point.move], { caption: text, marks: { [point.preferred]: "A" } });
    return { text, frame: point.move };
  });
  const marked = { follows_frames: true, highlights: turningPoints.map(({ move }) => move) };
  const [rates, leads] = [
    standings.map(({ value }) => winRate(value)),
    standings.map(({ lead }) => lead),
  ];
  return scene(frames, {
    graph: { ...rateGraph(rates, positions.length), ...marked },
    lower_graph: { ...leadGraph(leads, positions.length), ...marked },
    shortcuts,
    stones_link: true,
  });
}

/** @param {TurningPoint} point @param {Position[]} positions */
function describe({ move, before, after, pointsLost, preferred }, positions) {
  const { toMove, size } = positions[move - 1].board;
  const rates = { before: percent(winRate(before)), after: percent(winRate(after)) };
  return [
    `${lastMove(positions[move])} ·`,
    toMove === BLACK
      ? t("Black's win rate goes from {before} to {after}.", rates)
      : t("White's win rate goes from {before} to {after}.", rates),
    t("Points lost: {points}.", { points: number(Math.max(pointsLost, 0), 1) }),
    t("The search prefers {vertex} (A).", { vertex: moveName(preferred, size) }),
  ].join(" ");
}

/**
 * How far a review can be trusted.
 * @param {Game} game
 * @param {number} compensation The part of its komi that is for the handicap.
 * @param {Network} network
 */
export function aboutTheJudge(game, compensation, { name, judge }) {
  const { simulations, games } = judge;
  return [
    t("Small squares show who is expected to own each point. Click the graph or a stone."),
    t(
      "The judge is {model}, a small network. With {simulations} simulations a move, it scored {rate} in {games} games against GNU Go, a program of about 5 kyu. It can be wrong, above all about long fights and life and death.",
      { model: isolated(name), simulations, rate: percent(judge.against_gnu_go), games },
    ),
    t(
      "It assumes players like those it learned from, and area scoring with komi {komi}. Counting by territory can differ by a point.",
      { komi: pointsInWords(game.komi) },
    ),
    compensationInWords(compensation),
  ].filter(Boolean);
}

/** @param {RecordError} error */
export const faultInWords = ({ fault, move }) =>
  ({
    unreadable: t("This page reads only standard SGF."),
    "cut short": t("The file is cut short. Download or save it again."),
    "not go": t("It is not a game of Go."),
    size: t("Its board must be square, with {lowest} to {highest} lines.", {
      lowest: 2,
      highest: 19,
    }),
    "too long": t("It has too many moves, stones or variations."),
    "no moves": t("It has no moves."),
    "bad move": t("Move {move} is damaged, or is not on the board.", { move }),
    impossible: t("The board is impossible at move {move}.", { move }),
    "set up": t("It has stones that were set up, and the judge knows only real games."),
    handicap: t("Its handicap stones are not placed in the usual way."),
  })[fault];

/** @param {"size" | "handicap" | "komi"} doubt @param {Game} game @param {Network} network */
export function doubtInWords(doubt, { size, komi }, { komi_range: ends, most_handicap: most }) {
  const [lowest, highest] = ends.map((end) => number(end));
  return {
    size: t("The judge was not trained on boards of {size} lines.", { size }),
    handicap: t("It has too many handicap stones. The judge's limit is {most}.", { most }),
    komi: t("The judge knows komi from {lowest} to {highest}, but not {komi}.", {
      lowest,
      highest,
      komi: number(komi),
    }),
  }[doubt];
}
