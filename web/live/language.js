// The reader's language. As in the library, labels are written in English and looked up.

import { magnitude } from "../view/numerals.js";

/**
 * @typedef {object} Language
 * @property {string} code
 * @property {string} direction
 * @property {Record<string, string>} labels
 * @property {Record<"whole" | "and_a_half" | "half", string> | null} [points] How players say them.
 */

/** @type {Language} */
export let language = { code: "en", direction: "ltr", labels: {} };

/** @param {Language} chosen */
export function useLanguage(chosen) {
  language = chosen;
}

/**
 * A label in the reader's language, with its {fields} filled.
 * @param {string} english
 * @param {Record<string, string | number>} fields
 */
export function t(english, fields = {}) {
  return (language.labels[english] ?? english).replace(
    /\{(\w+)\}/g,
    (_, name) => `${fields[name]}`,
  );
}

/** Numbers and vertices, kept left to right inside an Arabic sentence. @param {string | number} text */
export const isolated = (text) =>
  language.direction === "rtl" ? `\u2066${text}\u2069` : `${text}`;

/**
 * A number for a sentence.
 * @param {number} value
 * @param {number} [decimals] By default, as many as it has.
 * @param {string[]} signs For a number below 0, and for one above. Zero has none.
 */
export function number(value, decimals, [minus, plus] = ["-", ""]) {
  const digits = magnitude(value, language.code, decimals);
  const sign = value < 0 ? minus : plus;
  return isolated(/[1-9]/.test(digits) ? sign + digits : digits);
}
