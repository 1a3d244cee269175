// Numbers as the reader writes them, like the library's display/numerals.py.

/**
 * A number without its sign, in Western digits, which every edition uses.
 * @param {number} value
 * @param {string} language
 * @param {number} [decimals] By default, as many as it has.
 */
export const magnitude = (value, language, decimals) =>
  new Intl.NumberFormat(language, {
    numberingSystem: "latn",
    useGrouping: false,
    minimumFractionDigits: decimals ?? 0,
    maximumFractionDigits: decimals ?? 6,
  }).format(Math.abs(value));
