// A review in words. The library's review/words.py says the same in a terminal and in a record.

import { areaPosition, compensation, handicapStones, ruleset } from "../../engine/game.js";
import { BLACK, toVertex } from "../../engine/grid.js";
import { LETTERS } from "../../library/records.annotation.js";
import { isolated, number, t } from "../language.js";
import {
  compensationInWords,
  countedResult,
  guessWarning,
  komiInWords,
  moveName,
  percent,
  pointsInWords,
  quoted,
  resultInWords,
  rulesInWords,
  winRate,
} from "../words.js";

/** @import { Game } from "../../engine/game.js" */
/** @import { Judge } from "../../engine/jobs.js" */
/** @import { GameRecord } from "../../records/tree.js" */
/** @import { Report, TurningPoint } from "./findings.js" */

/** Who played, and on what terms. @param {GameRecord} record @param {Game} game */
export function factsInWords(record, game) {
  const facts = [
    record.black && `${t("Black")}: ${quoted(record.black)}`,
    record.white && `${t("White")}: ${quoted(record.white)}`,
    quoted(record.date),
    rulesInWords(record),
    record.hasKomi && komiInWords(record.komi),
    handicapStones(game) && `${t("Handicap")}: ${handicapStones(game)}`,
    resultInWords(record.result),
  ];
  return facts.filter(Boolean).join(" · ");
}

/** @param {Game} game @param {TurningPoint} point */
export function describe(game, { move, before, after, pointsLost, variation, seenAt, runsLadder }) {
  const rates = { before: percent(winRate(before)), after: percent(winRate(after)) };
  const sentences = [
    runsLadder && t("It runs a ladder that cannot be escaped."),
    seenAt && t("The loss is counted up to move {n}.", { n: seenAt }),
    game.turns[move - 1] === BLACK
      ? t("Black's win rate goes from {before} to {after}.", rates)
      : t("White's win rate goes from {before} to {after}.", rates),
    pointsLost !== null &&
      t("Points lost: {points}.", { points: number(Math.max(pointsLost, 0), 1) }),
    variationInWords(variation, game.size),
  ];
  const vertex = moveName(game.moves[move - 1], game.size);
  return `${t("Move {n}: {vertex}", { n: move, vertex })} · ${sentences.filter(Boolean).join(" ")}`;
}

/** @param {number[]} variation @param {number} size */
export function variationInWords([first, ...rest], size) {
  const preferred = t("The search prefers {vertex} (A).", { vertex: moveName(first, size) });
  if (!rest.length) return preferred;
  const moves = rest.map((move, n) => isolated(`${toVertex(move, size)}\u00a0(${LETTERS[n + 1]})`));
  return `${preferred} ${t("It expects this to follow: {moves}.", { moves: moves.join(" ") })}`;
}

/** How far a review can be trusted. @param {Game} game @param {Report} report */
export function aboutTheJudge(game, { judge, margin, isGuess }) {
  const result = margin !== null && resultInWords(countedResult(margin));
  const sentences = [
    isGuess && guessWarning(),
    ...reliability(judge),
    ...assumptions(game),
    result && t("The graphs end on a count of the last position: {result}", { result }),
  ];
  return /** @type {string[]} */ (sentences.filter(Boolean));
}

/** @param {Judge} judge */
function reliability({ name, weights, simulations, games, against_gnu_go, noise, lead_noise }) {
  const model = isolated(name);
  if (!weights) {
    return [
      t(
        "The judge is {model}. Its strength and its noise have not been measured here. It can be wrong, above all about long fights and life and death.",
        { model },
      ),
    ];
  }
  return [
    t(
      "The judge is {model}, a small network. With {simulations} simulations a move, it scored {rate} in {games} games against GNU Go, a program of about 5 kyu. It can be wrong, above all about long fights and life and death.",
      { model, simulations, rate: percent(against_gnu_go), games },
    ),
    t(
      "Even on its own favourite moves, its win rate can swing by about {noise} percentage points, and its lead by about {points} points. A smaller swing is not called a mistake.",
      { noise: Math.round(50 * noise), points: number(lead_noise, 1) },
    ),
  ];
}

/** @param {Game} game */
function assumptions(game) {
  if (ruleset(game).by_territory) {
    return [
      t(
        "It assumes players like those it learned from. It counts area, and its figures are converted to territory, to within about a point.",
      ),
    ];
  }
  return [
    t(
      "It assumes players like those it learned from, and area scoring with komi {komi}. Counting by territory can differ by a point.",
      { komi: pointsInWords(areaPosition(game).komi) },
    ),
    compensationInWords(compensation(game)),
  ];
}
