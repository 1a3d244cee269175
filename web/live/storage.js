// Keeps a board's study and settings through a reload, Back and a change of language.
// docs/development.md describes the format.

import { parseRecord } from "../records/read.js";
import { mainLine } from "../records/tree.js";
import { writeRecord } from "../records/write.js";
import { Study } from "./study/study.js";

/** @import { Report } from "./study/findings.js" */
/** @import { State } from "./study/study.js" */

const [FORMAT, VERSION] = ["valuenet-board", 1];

/**
 * A tab has its own copy, so that two tabs can each keep a game. A new tab starts from the latest.
 * @type {("sessionStorage" | "localStorage")[]}
 */
const STORES = ["sessionStorage", "localStorage"];

/**
 * Returns false if the browser forbids storage, or has no room.
 * @param {string} name The board's.
 * @param {object} stored
 */
export function store(name, stored) {
  const text = JSON.stringify({ format: FORMAT, format_version: VERSION, ...stored });
  const kept = STORES.map((where) => {
    try {
      window[where].setItem(`valuenet ${name}`, text);
      return true;
    } catch {
      return false;
    }
  });
  return kept[0];
}

/** What a board last stored, or null. @param {string} name @returns {any} */
export function recall(name) {
  try {
    const texts = STORES.map((where) => window[where].getItem(`valuenet ${name}`));
    const stored = JSON.parse(texts.find(Boolean) ?? "null");
    return stored?.format === FORMAT && stored.format_version === VERSION ? stored : null;
  } catch {
    return null;
  }
}

/** Back can show a page as it was left, though the game has gone on in another. @param {() => void} refresh */
export function onReturn(refresh) {
  addEventListener("pageshow", ({ persisted }) => persisted && refresh());
}

/**
 * @param {State} state
 * @param {(size: number) => string} weightsFor The digest of the network that gave its figures.
 * @param {Report} [given] A review that the page has anyway.
 * @returns {object}
 */
export function packed({ record, findings, line, replaced, ...state }, weightsFor, given) {
  const { report, wantsReview, mayGuess } = findings;
  const figures = {
    weights: weightsFor(record.size),
    rates: findings.rates(mainLine(record.root)),
    report: report?.done === 1 ? report : null,
  };
  return {
    sgf: writeRecord(record),
    branches: line.slice(1).map((node, n) => line[n].children.indexOf(node)),
    state,
    wantsReview,
    mayGuess,
    figures: report === given ? null : figures,
    replaced: replaced && packed(replaced, weightsFor),
  };
}

/**
 * Null if it is damaged. Another network's figures are left out.
 * @param {any} stored What `packed` gave.
 * @param {(size: number) => string} weightsFor
 * @returns {Study | null}
 */
export function unpacked(stored, weightsFor) {
  if (!stored) return null;
  try {
    const record = parseRecord(stored.sgf);
    const line = [record.root];
    for (const branch of stored.branches) line.push(line[line.length - 1].children[branch]);
    if (!line.every(Boolean) || !line[stored.state.at]) return null;

    const replaced = unpacked(stored.replaced, weightsFor)?.state ?? null;
    const study = new Study(record, { ...stored.state, line, replaced });
    const { findings } = study.state;
    Object.assign(findings, { wantsReview: stored.wantsReview, mayGuess: stored.mayGuess });
    if (stored.figures?.weights === weightsFor(record.size)) {
      const [main, { rates, report }] = [study.mainLine, stored.figures];
      findings.addRates(main, rates);
      if (report) findings.addReport(main.slice(0, report.blackRates.length), report);
    }
    return study;
  } catch {
    return null;
  }
}
