// What Go servers and editors write in place of standard SGF, and what they mean by it.
// It follows the library's records/dialects.py.

import {
  AFTER_SIDE,
  AMOUNT,
  DECIMAL_AND_UNIT,
  DRAW,
  ENDINGS,
  FOX_CHINESE_KOMI,
  FOX_KOMI,
  HAS_AMOUNT,
  KOMI_IN_STONES,
  SIGNS,
  SMALLEST_MARGIN,
  VERDICTS,
} from "../library/records.dialects.js";
import { RecordError } from "./error.js";
import { fullMatch, search, textPattern } from "./patterns.js";

/** @typedef {Record<string, string | undefined>} Info A game's properties, as text, by name. */

const PLAIN_SIGNS = new Map(/** @type {[number, number | null][]} */ (SIGNS));

/** Komi as a person types it: 6.5 or 6,5, in any script's digits. @param {string} text */
export function typedKomi(text) {
  const decimal = plain(text).replace(",", ".");
  const komi = /^[\d.e+-]+$/.test(decimal) ? Number(decimal) : NaN;
  if (!Number.isFinite(komi)) throw new RecordError("mistyped komi");
  return komi;
}

/** Komi in points, or null if the properties give none. @param {Info} info */
export function parseKomi(info) {
  const { KM = "", KO = "", RU = "" } = info;
  const written = KM || (/\p{Nd}/u.test(KO) ? KO.replace(/^黒/, "") : ""); // the Nihon Ki-in's
  const text = plain(written.slice(0, 200).replace(textPattern(DECIMAL_AND_UNIT), "$1"));
  if (!search(HAS_AMOUNT, text)) return null;
  const amount = fullMatch(`[+-]?${AMOUNT}`, text);
  if (!amount) throw new RecordError("unreadable komi");

  // Chinese rules state komi in stones, each worth two points. Fox also multiplies by 100.
  let komi = numberOf(amount);
  let inStones = text.includes("子") || KOMI_IN_STONES.includes(komi);
  if (komi % 25 === 0 && (komi >= 200 || (isFromFox(info) && !text.includes(".")))) {
    komi /= 100;
    inStones = komi % 0.5 === 0.25 || (komi >= 2 && komi < 4 && !plain(RU).includes("jap"));
  }
  return (text.startsWith("-") ? -komi : komi) * (inStones ? 2 : 1);
}

/** Older files name only GNU Go, and editors replace the name. The clock stays. @param {Info} info */
export function isFromFox(info) {
  const { AP = "", GN } = info;
  const hasItsMarks = AP.includes("GNU") || "RL" in info || GN === "";
  return AP.includes("foxwq") || ("TC" in info && "TT" in info && hasItsMarks);
}

/** Fox writes KM[0] for its usual komi. Its game with no komi has HA[1]. @param {Info} info */
export function foxEvenKomi(info) {
  const { KM = "", HA = "0", RU = "" } = info;
  if (!isFromFox(info) || plain(KM) !== "0" || plain(HA) !== "0") return null;
  return plain(RU).includes("chin") ? FOX_CHINESE_KOMI : FOX_KOMI;
}

/** Korean servers write HD, and Fox writes 1 for a game without komi. @param {Info} info */
export function parseHandicap({ HA, HD }) {
  const written = plain(HA || HD || "");
  return /^\d{1,3}$/.test(written) && Number(written) >= 2 ? Number(written) : 0;
}

/** A result in SGF's own form, such as "W+R" for "226수 백불계승". Empty if it names none. */
export function standardResult(written = "") {
  const [text, ...counts] = plain(written).split(">>"); // WBaduk adds each side's points
  if (search(DRAW, text)) return "0";
  for (const [verdict, winner] of VERDICTS) {
    const found = search(verdict, text);
    if (found) {
      return `${winner}+${standardEnding(text, found.index + found[0].length, counts.length > 0)}`;
    }
  }
  return "";
}

/** @param {string} text @param {number} afterSide @param {boolean} inPoints */
function standardEnding(text, afterSide, inPoints) {
  const amount = search(AFTER_SIDE, text.slice(afterSide));
  if (!amount) return Object.entries(ENDINGS).find(([, words]) => search(words, text))?.[0] ?? "";
  const margin = numberOf(amount);
  if (margin < SMALLEST_MARGIN) return ""; // Fox's B+0.02 says only who won
  const inStones = !inPoints && (amount[0].includes("子") || margin % 0.5 === 0.25);
  return String(Number((inStones ? 2 * margin : margin).toPrecision(6)));
}

/** @param {RegExpExecArray} amount A match of AMOUNT. */
function numberOf(amount) {
  const { whole = "0", above = "0", below = "1", half } = amount.groups ?? {};
  return Number(whole.replace(",", ".")) + Number(above) / Number(below) + (half ? 0.5 : 0);
}

/** In lower case, with ordinary digits and signs. @param {string} written */
export function plain(written) {
  const spaced = written.slice(0, 200).replace(/[¼½¾]/g, " $&");
  return [...spaced.normalize("NFKC")].map(plainCharacter).join("").toLowerCase().trim();
}

/** @param {string} character */
function plainCharacter(character) {
  const code = Number(character.codePointAt(0));
  const sign = PLAIN_SIGNS.get(code);
  if (sign !== undefined) return sign === null ? "" : String.fromCodePoint(sign);
  // Unicode keeps each script's digits together, from 0 to 9.
  let digits = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - digits))) digits += 1;
  return digits ? String((digits - 1) % 10) : character;
}
