// The encoding of a record that does not name its own: the one in which its words are least
// surprising. A surprise is minus the logarithm of a chance, so surprises add up.
// The library asks chardet, which in JavaScript is 1 MB.

import { range, sum } from "../engine/lists.js";
import { COMMON_CHARACTERS } from "./common_characters.js";
import { decoderNamed } from "./encodings.js";

// The surprise of the encoding itself, before any word is seen. Go servers use the first ones.
/** @type {Record<string, number>} */
const PRIOR = {
  ...{ cp1252: 0, gb18030: 0, cp932: 0, cp949: 0, big5: 1, euc_jp: 1 },
  ...{ cp1250: 1.5, "iso8859-2": 1.5, cp1254: 1 },
};
const OTHER_PRIOR = 7;
const SPACE = 0x20; // after a pair of bytes that is no character, it keeps the next ones in step

// A two-byte standard keeps its everyday characters together, between two first bytes. Those that
// are not also common have this surprise. Korean has few syllables, so it seldom needs them.
/** @type {Record<string, { first: number, last: number, surprise: number } | undefined>} */
const EVERYDAY = {
  gb18030: { first: 0xb0, last: 0xd7, surprise: 8.5 },
  big5: { first: 0xa4, last: 0xc6, surprise: 9 },
  cp932: { first: 0x88, last: 0x97, surprise: 9 },
  euc_jp: { first: 0xb0, last: 0xcf, surprise: 9 },
  cp949: { first: 0xb0, last: 0xc8, surprise: 11 },
};
const SURPRISE = { ascii: 3, rareByte: 8, rarePair: 13, broken: 20, oddity: 3 };

// What seldom happens inside a word.
const ODDITIES = [
  /\p{sc=Latin}(?=[^\p{sc=Latin}\P{L}])|[^\p{sc=Latin}\P{L}](?=\p{sc=Latin})/gu, // two scripts
  /[¡-ɏ](?=[¡-ɏ])/gu, // accents in a row
  /\p{Ll}(?=[\p{Lu}¡-¿])/gu, // a capital or a sign after a small letter
  /\p{Lu}{2}/gu,
];

/** @param {Uint8Array} words Those that are not all ASCII, between spaces. */
export function likeliestDecoder(words) {
  const readings = COMMON_CHARACTERS.map(([encoding, common]) => {
    const decoder = /** @type {TextDecoder} */ (decoderNamed(encoding));
    const text = decoder.decode(words);
    const listed = (tables[encoding] ??= listedSurprises(encoding, decoder, common));
    const surprise =
      (PRIOR[encoding] ?? OTHER_PRIOR) +
      sum([...text].map((character) => listed.get(character) ?? unlisted(character, encoding))) +
      sum(ODDITIES.map((oddity) => text.match(oddity)?.length ?? 0)) * SURPRISE.oddity;
    return { decoder, surprise };
  });
  return readings.reduce((best, each) => (each.surprise < best.surprise ? each : best)).decoder;
}

/** @type {Record<string, Map<string, number>>} */
const tables = {};

/**
 * For each everyday or common character. By Zipf's law, a common one's chance falls with its rank.
 * @param {string} encoding
 * @param {TextDecoder} decoder
 * @param {string} common
 */
function listedSurprises(encoding, decoder, common) {
  const surprises = everydaySurprises(encoding, decoder);
  const weights = range(common.length).map((rank) => 1 / (rank + common.length / 10));
  const total = sum(weights);
  for (const [rank, character] of [...common].entries()) {
    const surprise = Math.log(total / weights[rank]);
    surprises.set(character.toUpperCase(), surprise).set(character, surprise);
  }
  return surprises;
}

/** @param {string} encoding @param {TextDecoder} decoder @returns {Map<string, number>} */
function everydaySurprises(encoding, decoder) {
  if (!EVERYDAY[encoding]) return new Map();
  const { first, last, surprise } = EVERYDAY[encoding];
  const seconds = range(0xff).slice(["big5", "cp932"].includes(encoding) ? 0x40 : 0xa1);
  const firsts = range(last + 1).slice(first);
  const pairs = firsts.flatMap((lead) => seconds.flatMap((second) => [lead, second, SPACE]));
  const characters = decoder.decode(Uint8Array.from(pairs)).match(/[\p{sc=Han}\p{sc=Hangul}]/gu);
  return new Map(characters?.map((character) => [character, surprise]));
}

/** @param {string} character @param {string} encoding */
function unlisted(character, encoding) {
  if (character < "\x7f") return SURPRISE.ascii;
  if (/[\p{C}\uFFFD]/u.test(character)) return SURPRISE.broken;
  return EVERYDAY[encoding] ? SURPRISE.rarePair : SURPRISE.rareByte;
}
