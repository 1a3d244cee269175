// What the study board asks of the network, the most urgent first.

import { handicapStones, lastPosition, opening } from "../../engine/game.js";
import { signOf } from "../../engine/grid.js";
import { doubtAbout } from "../../engine/review/doubt.js";
import { gameOf } from "../../records/tree.js";
import { winRate } from "../words.js";
import { finalResult } from "./commentary.js";

/** @import { Network } from "../../engine/jobs.js" */
/** @import { Node } from "../../records/tree.js" */
/** @import { Think } from "../thinker.js" */
/** @import { Study } from "./study.js" */

const PAUSE = 300; // milliseconds before a reply, in which to see what one's own move did
const GLANCE = 200; // milliseconds: a position that is only stepped through gets no search

/** @param {number} milliseconds */
const wait = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * What is outside the network's training, if anything.
 * @param {Study} study
 * @param {Network} network
 */
export const doubtOf = (study, network) =>
  doubtAbout(gameOf(study.state.record, study.mainLine), network);

/**
 * Why the network must give no figures yet, or null.
 * @param {Study} study
 * @param {Network} network
 * @returns {{ kind: string, facts?: Record<string, number> } | null}
 */
export function obstacleOf(study, network) {
  const { record, findings, isOwn } = study.state;
  const lacksKomi = !record.hasKomi && !handicapStones(gameOf(record, study.mainLine));
  if (lacksKomi) return { kind: "no komi" };
  return isOwn || findings.mayGuess ? null : doubtOf(study, network);
}

/**
 * Is the position on the board one that a review has figures for?
 * @param {Study} study
 */
export function isReviewed({ state: { findings, at }, fork }) {
  return at <= fork && at < (findings.report?.blackRates.length ?? 0);
}

/**
 * The same, by a judge that the page does not have. Its figures are not mixed with another's.
 * @param {Study} study
 * @param {Network} network
 */
export const isAnothersVerdict = (study, network) =>
  isReviewed(study) && study.state.findings.report?.judge.weights !== network.judge.weights;

/**
 * Judge the position, answer the reader's move, count, complete the graph, and search.
 * @param {Study} study
 * @param {Think} think
 * @param {{ network: Network, strength: object, hints: boolean }} settings
 * @param {() => void} show Called whenever there is more to see.
 */
export async function work(study, think, { network, strength, hints }, show) {
  const { findings } = study.state;
  for (;;) {
    const [{ node, game }, { person }] = [study, study.state];
    const standing = findings.of(node);
    const needsMore = person ? hints : !isReviewed(study);
    if (standing.blackRate === undefined || (needsMore && !standing.isJudged)) {
      findings.addPass(node, game, await think("judge", game));
      show();
    }
    if (!study.isNetworksTurn) break;
    await wait(PAUSE);
    study.answer(await think("move", game, strength));
    show();
  }

  if (study.isCounting && !study.tally) {
    await count(study, think);
    show();
  }
  if (findings.report && findings.report.done < 1) return; // the review has the network's time
  for (const line of [study.state.line, study.mainLine]) {
    if (await completeRates(study, line, think)) show();
  }

  const { node, game } = study;
  const isExploring = !study.state.person && !study.isCounting;
  if (!isExploring || findings.of(node).variation || isAnothersVerdict(study, network)) return;
  await wait(GLANCE);
  const found = await think("line", game, network.judge.simulations);
  findings.of(node).variation = found.moves;
  if (study.state.at > study.fork) findings.addSearch(node, game, found);
  show();
}

/** @param {Study} study @param {Think} think */
async function count(study, think) {
  const { game, node } = study;
  const tally = await think("count", game, study.state.count);
  study.tally = tally;
  if (node === study.mainLine.at(-1)) {
    study.change({ countedResult: finalResult(lastPosition(game), tally) });
  }
}

/** Returns whether any were missing. @param {Study} study @param {Node[]} line @param {Think} think */
async function completeRates(study, line, think) {
  const { record, findings } = study.state;
  const first = findings.rates(line).length;
  if (first === line.length) return false;
  const last = line.findLastIndex((node) => findings.of(node).blackRate === undefined);
  const game = opening(gameOf(record, line), last);
  /** @type {number[]} */
  const values = await think("values", game, first);
  const rates = values.map((value, n) => winRate(signOf(game.turns[first + n]) * value));
  findings.addRates(line.slice(first), rates);
  return true;
}
