// The encoding of a record that does not name its own.

/** @param {Uint8Array} words */
export function likeliestEncoding(words) {
  const fits = (/** @type {string} */ label) =>
    !new TextDecoder(label).decode(words).includes("\uFFFD");
  return ["euc-kr", "gb18030", "shift_jis"].find(fits) ?? "windows-1252";
}
