// The library's regular expressions are written for Python. These make them mean the same here.

const LETTER = String.raw`[\p{L}\p{N}_]`;

// In Python's patterns for text, digits and letters are those of every script.
/** @type {Record<string, string>} */
const IN_ANY_SCRIPT = {
  "\\d": String.raw`\p{Nd}`,
  "\\w": LETTER,
  "\\b": `(?:(?<=${LETTER})(?!${LETTER})|(?<!${LETTER})(?=${LETTER}))`,
};

/**
 * A pattern for bytes, which are held as a string with one character for each.
 * JavaScript has no possessive repeats, such as `*+`, so a shared pattern must be quick without.
 * @param {string} source
 */
export function bytePattern(source, flags = "") {
  const [start, ownFlags] = /^\(\?([ims]+)\)/.exec(source) ?? ["", ""];
  const translated = source
    .slice(start.length)
    .replaceAll("(?P<", "(?<")
    .replaceAll("\\Z", "$")
    .replace(/([^\\][*+?}])\+/g, "$1");
  return new RegExp(translated, ownFlags + flags);
}

/** @param {string} source */
export function textPattern(source, flags = "") {
  const pattern = bytePattern(source, `u${flags}`);
  const widened = pattern.source.replace(/\\./g, (escape) => IN_ANY_SCRIPT[escape] ?? escape);
  return new RegExp(widened, pattern.flags);
}

/** Python's `re.search`. @param {string} source @param {string} text */
export const search = (source, text) => textPattern(source).exec(text);

/** Python's `re.fullmatch`. @param {string} source @param {string} text */
export const fullMatch = (source, text) => search(`^(?:${source})$`, text);

/**
 * A match that starts at `at`, if the pattern is sticky, or else the first from there on.
 * @param {RegExp} pattern With the flag "y" or "g".
 * @param {string} text
 * @param {number} at
 */
export function matchFrom(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
