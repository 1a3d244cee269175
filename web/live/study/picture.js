// The study board's scene: the position with its marks and words, and the graphs.

import { lastPosition } from "../../engine/game.js";
import { gameOf, commentOf } from "../../records/tree.js";
import { isolated, t } from "../language.js";
import { refusalInWords } from "../refusals.js";
import { frame, leadGraph, rateGraph, scene } from "../scenes.js";
import {
  caption,
  capturesInWords,
  guessWarning,
  komiInWords,
  lines,
  percent,
  quoted,
  turnName,
} from "../words.js";
import { countFrame, lettered, turnFrame } from "./commentary.js";
import { describe, variationInWords } from "./review_words.js";
import { doubtOf, isAnothersVerdict, obstacleOf } from "./work.js";

/** @import { Network } from "../../engine/jobs.js" */
/** @import { Position } from "../../engine/position.js" */
/** @import { Frame, Scene } from "../../view/viewer.js" */
/** @import { Study } from "./study.js" */

const SHORTEST_GRAPH = 21; // places, while a game is being played

/**
 * @param {Study} study
 * @param {Network} network
 * @param {{ hints: boolean, coaches: boolean, news: string }} view `news` is said first.
 */
export function picture(study, network, { hints, coaches, news }) {
  const { game, node } = study;
  const [position, { findings, person }] = [lastPosition(game), study.state];
  const obstacle = obstacleOf(study, network);
  const standing = findings.of(node);

  /** @type {Partial<Frame>} */
  let shown;
  if (obstacle) shown = { note: obstacleInWords(obstacle) };
  else if (study.tally) shown = countFrame(game, position, study.tally);
  else if (study.isCounting) shown = { note: t("Counting…") };
  else if (study.isNetworksTurn) shown = { note: t("The network is thinking…") };
  else if (position.board.toMove !== person) shown = explored(study, position);
  else shown = turnFrame(position, hints ? standing.policy : undefined, coaches);

  const { report } = findings;
  const isGuess = isAnothersVerdict(study, network) ? report?.isGuess : doubtOf(study, network);
  const note = lines(
    news,
    report && report.done < 1 && `${t("Reviewing…")} ${percent(report.done)}`,
    isGuess && !obstacle && guessWarning(),
    shown.note,
    quoted(commentOf(node)),
    !study.tally && !obstacle && `${capturesInWords(game)} · ${komiInWords(game.komi)}`,
  );
  const whole = frame(position, { caption: caption(position, standing), ...shown, note });
  return scene([whole], obstacle ? {} : graphs(study));
}

/** @param {{ kind: string, facts?: Record<string, number> }} obstacle */
function obstacleInWords(obstacle) {
  const command = isolated("valuenet review --model katago-b7");
  const advice =
    obstacle.kind !== "no komi" && t("The command {command} can judge it.", { command });
  return lines(refusalInWords(obstacle), advice);
}

/**
 * A position in which the reader may try any move. A turning point is shown before its move.
 * @param {Study} study
 * @param {Position} position
 * @returns {Partial<Frame>}
 */
function explored(study, position) {
  const [{ node }, { record, findings, at }] = [study, study.state];
  const { owners, variation = [] } = findings.of(node);
  const point = findings.turningPointAt(node);
  const isFork = point || node.children.length > 1;
  const forks = isFork ? node.children.map(({ move }) => /** @type {number} */ (move)) : [];
  const side = at > study.fork ? `${t("Variation")} · ${turnName(position)}` : "";
  const note = lines(
    side,
    point && describe(gameOf(record, study.mainLine), point),
    !point && variation.length && variationInWords(variation, record.size),
    isFork && t("A ring marks each move that was played from here."),
  );
  const shown = { owners, forks, marks: lettered(variation), note };
  if (!point) return shown;
  const n = (findings.report?.turningPoints.indexOf(point) ?? 0) + 1;
  return { ...shown, caption: `${t("Turning point {n}", { n })} · ${turnName(position)}` };
}

/** The game's graphs, with the variation on the board as a second line. @param {Study} study */
function graphs(study) {
  const [{ mainLine, fork }, { findings, line, at, isOwn }] = [study, study.state];
  const count = Math.max(mainLine.length, line.length, isOwn ? SHORTEST_GRAPH : 2);
  /** @type {import("../../view/graph.js").Line[]} */
  const rates = [{ name: t("Black's win rate"), y: findings.rates(mainLine) }];
  if (fork < line.length) {
    rates.push({ name: t("Variation"), y: findings.rates(line.slice(fork)), first: fork });
  }
  const { report } = findings;
  const highlights = report?.turningPoints.map(({ move }) => move - 1);
  /** @type {Partial<Scene>} */
  const drawn = { graph: { ...rateGraph(rates, count), cursor: at, highlights } };
  if (report && (report.done < 1 || report.blackLeads.length)) {
    drawn.lower_graph = { ...leadGraph(report.blackLeads, count), highlights };
  }
  return drawn;
}
