// Which rules a record was played under, as in the library's go/rulesets.py and records/origins.py.

import { AREA_KOMI, CHINESE, JAPANESE, SPELLINGS } from "../library/go.rulesets.js";
import { FOX_STONES, IN_STONES, SOURCES } from "../library/records.origins.js";
import { ASSUMED_RULES } from "../library/records.sgf.js";
import { search } from "./patterns.js";

/** @import { Info } from "./dialects.js" */

/** The name of the rule set that a record spells so, if there is one. */
export const rulesNamed = (written = "") =>
  firstMatching(SPELLINGS, written.slice(0, 200).trim().toLowerCase());

/**
 * For a record that names none: its source's rules, or else those that suit its komi.
 * @param {Info} info
 * @param {number} komi
 */
export function assumedRules(info, komi) {
  const byKomi = AREA_KOMI.includes(komi) ? CHINESE : JAPANESE;
  return rulesNamed(info[ASSUMED_RULES] || rulesOfSource(info)) ?? byKomi.name;
}

/** @param {Info} info */
function rulesOfSource({ KM = "", RE = "", PC = "", AP = "" }) {
  if (search(IN_STONES, `${KM} ${RE}`) || search(FOX_STONES, KM)) return CHINESE.name;
  return firstMatching(SOURCES, `${PC.slice(0, 200)} ${AP.slice(0, 200)}`.toLowerCase());
}

/** @param {unknown[][]} table Rule sets, each with a pattern. @param {string} text */
function firstMatching(table, text) {
  const rows = /** @type {[{ name: string }, string][]} */ (table);
  return rows.find(([, signs]) => search(signs, text))?.[0].name;
}
