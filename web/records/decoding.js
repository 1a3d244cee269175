// A record's bytes, in whatever encoding it was saved, as UTF-8.
// It follows the library's records/decoding.py.

import {
  BEFORE_DECLARATION,
  DECLARATION,
  SAMPLE_BYTES,
  WORD,
} from "../library/records.decoding.js";
import { byteArray, fromUtf8, isAscii, toUtf8 } from "./bytes.js";
import { likeliestDecoder } from "./detection.js";
import { decoderNamed } from "./encodings.js";
import { bytePattern } from "./patterns.js";

const MOST_RECORDS = 1000; // that are decoded. The page reads only the first game

/** Without a byte order mark, and with U+FFFD for what cannot be decoded. @param {string} bytes */
export function asUtf8(bytes) {
  if (isAscii(bytes)) return bytes;
  // Each game of a collection may have its own CA.
  const records = bytes.split(bytePattern(BEFORE_DECLARATION), MOST_RECORDS);
  const texts = records.map((record) => decoderFor(record).decode(byteArray(record)));
  return toUtf8(texts.join(""));
}

/** @param {string} bytes */
function decoderFor(bytes) {
  if (bytes.startsWith("\xff\xfe")) return new TextDecoder("utf-16le");
  if (bytes.startsWith("\xfe\xff")) return new TextDecoder("utf-16be");
  const notUtf8 = bytesNotUtf8(bytes);
  if (!notUtf8) return new TextDecoder(); // editors save as UTF-8 and leave CA as it was
  const declared = decoderNamed(bytePattern(DECLARATION).exec(bytes)?.[1] ?? "");
  if (declared) return declared;
  // Fox breaks a byte in many of its files.
  if (notUtf8 < bytes.replace(/[^\x80-\xff]+/g, "").length / 3) return new TextDecoder();
  const words = bytes.match(bytePattern(WORD, "g")) ?? []; // the moves would swamp a short name
  return likeliestDecoder(byteArray(words.join(" ").slice(0, SAMPLE_BYTES)));
}

/** @param {string} bytes */
function bytesNotUtf8(bytes) {
  const others = bytes.replaceAll(toUtf8("\uFFFD"), "?");
  return others.length - toUtf8(fromUtf8(others).replaceAll("\uFFFD", "")).length;
}
