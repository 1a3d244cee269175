// Keeps a board's study and settings through a reload, Back and a change of language.
// docs/development.md describes the format.

import { parseRecord } from "../records/read.js";
import { mainLine } from "../records/tree.js";
import { writeRecord } from "../records/write.js";
import { Study } from "./study/study.js";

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
 * @param {Study} study
 * @param {string} weights The digest of the network that its figures are from.
 */
export function packed(study, weights) {
  const { record, findings, line, at, isOwn, person, count, countedResult } = study.state;
  const { report, wantsReview, mayGuess } = findings;
  return {
    sgf: writeRecord(record),
    branches: line.slice(1).map((node, n) => line[n].children.indexOf(node)),
    state: { at, isOwn, person, count, countedResult },
    wantsReview,
    mayGuess,
    figures: {
      weights,
      rates: findings.rates(study.mainLine),
      report: report?.done === 1 ? report : null,
    },
  };
}

/**
 * Null if it is damaged. Another network's figures are left out.
 * @param {ReturnType<typeof packed> | null | undefined} stored
 * @param {(size: number) => string} weightsFor
 */
export function unpacked(stored, weightsFor) {
  if (!stored) return null;
  try {
    const record = parseRecord(stored.sgf);
    const line = [record.root];
    for (const branch of stored.branches) line.push(line[line.length - 1].children[branch]);
    if (!line.every(Boolean) || !line[stored.state.at]) return null;

    const study = new Study(record, { ...stored.state, line });
    const [{ findings }, { weights, rates, report }] = [study.state, stored.figures];
    Object.assign(findings, { wantsReview: stored.wantsReview, mayGuess: stored.mayGuess });
    if (weights === weightsFor(record.size)) {
      const main = mainLine(record.root);
      findings.addRates(main, rates);
      if (report) findings.addReport(main.slice(0, report.blackRates.length), report);
    }
    return study;
  } catch {
    return null;
  }
}
