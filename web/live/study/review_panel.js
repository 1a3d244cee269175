// Runs the study board's review, and lists its turning points and what is known of its judge.

import { gameOf } from "../../records/tree.js";
import { add, button } from "../../view/dom.js";
import { isolated, t } from "../language.js";
import { aboutTheJudge, describe } from "./review_words.js";

/** @import { Thinker } from "../thinker.js" */
/** @import { Findings, Report } from "./findings.js" */
/** @import { Study } from "./study.js" */

/**
 * @param {{ turningPoints: Element, about: Element }} places
 * @param {Thinker} thinker
 * @param {{ more: () => void, failure: (error: unknown) => void, choice: (at: number) => void,
 *   done: (at: number | null) => void }} on `done` is told which position to show, if any.
 */
export function addReviewPanel({ turningPoints, about }, thinker, on) {
  /** @type {Findings | null} */
  let running = null;
  /** @type {Report | null} */
  let listed = null;
  const run = thinker.oneTaskAtATime((error) => {
    if (running) Object.assign(running, { wantsReview: false, report: null });
    running = null;
    on.failure(error);
  });

  /** Start the review that a study is waiting for, and stop any other. @param {Study | null} study */
  function follow(study) {
    const findings = study?.state.findings;
    const isDue = findings?.wantsReview && findings.report?.done !== 1;
    const wanted = isDue && study?.state.record.root.children.length ? findings : null;
    if (wanted === running) return;
    running = wanted;
    run(async (think) => {
      if (!study || !wanted) return;
      const { record, mainLine, node } = study;
      const { judge } = thinker.networkFor(record.size);
      const blank = { done: 0, blackRates: [], blackLeads: [], owners: [], turningPoints: [] };
      /** @param {Partial<Report>} soFar */
      const note = (soFar) =>
        wanted.addReport(mainLine, { ...blank, isGuess: false, margin: null, judge, ...soFar });

      note({});
      const option = { extrapolate: true }; // the board has already asked about any doubt
      /** @type {Report} */
      const report = await think("review", gameOf(record, mainLine), option, (soFar) => {
        note({ ...soFar, done: Math.min(soFar.done, 0.99), turningPoints: [] });
        on.more();
      });
      note(report);
      running = null;
      // It opens on the worst move, unless the reader has gone elsewhere meanwhile.
      const [worst] = report.turningPoints;
      on.done(worst && study.node === node && !study.state.person ? worst.move - 1 : null);
    });
  }

  /** @param {Study} study */
  function show(study) {
    const { record, findings } = study.state;
    const report = findings.report?.done === 1 ? findings.report : null;
    if (report === listed) return; // or a button could lose the focus
    listed = report;
    turningPoints.replaceChildren();
    about.replaceChildren();
    if (!report) return;

    const game = gameOf(record, study.mainLine);
    const verdict = report.turningPoints.length
      ? t("Turning points, the most decisive first")
      : t("No move lost enough to be called a turning point.");
    add(turningPoints, "p", {}, verdict);
    for (const point of report.turningPoints) {
      button(turningPoints, describe(game, point), () => on.choice(point.move - 1));
    }

    const { name, judge } = thinker.networkFor(record.size);
    const isAnother = report.judge.weights !== judge.weights;
    const sentences = [
      report.owners.length
        ? t("Small squares show who is expected to own each point. Click the graph or a stone.")
        : t("Click the graph or a stone."),
      ...aboutTheJudge(game, report),
      isAnother &&
        t("The moves that you try here are judged by {model}.", { model: isolated(name) }),
    ];
    for (const sentence of sentences) if (sentence) add(about, "p", {}, sentence);
  }

  return { follow, show, isRunning: () => running !== null };
}
