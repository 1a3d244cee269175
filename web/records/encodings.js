// The browser's decoder for an encoding, by any name that a record or the library gives it.

import { WIDER } from "../library/records.decoding.js";

const WIDER_NAMES = new Map(Object.entries(WIDER));

// What browsers call the encodings that Python names otherwise.
const LABELS = new Map([
  ["cp874", "windows-874"],
  ["cp932", "shift_jis"],
  ["cp936", "gb18030"],
  ["cp949", "euc-kr"],
  ["cp950", "big5"],
  ["eucjp", "euc-jp"],
]);

/** For an encoding that extends ASCII, other than UTF-8, and otherwise null. @param {string} name */
export function decoderNamed(name) {
  const squeezed = name
    .toLowerCase()
    .replace(/[\W_]/g, "")
    .replace(/^ms(?=\d)/, "cp");
  const wider = WIDER_NAMES.get(squeezed) ?? squeezed;
  for (const label of [LABELS.get(wider) ?? wider, name.replace(/[ _]/g, "-")]) {
    try {
      const decoder = new TextDecoder(label);
      return decoder.encoding.startsWith("utf") ? null : decoder;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error; // which means an unknown label
    }
  }
  return null;
}
