// The reader's language. As in the library, labels are written in English and looked up.

/** @typedef {{ code: string, direction: string, labels: Record<string, string> }} Language */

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
