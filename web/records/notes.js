// Drops what an earlier review added to a record, but not what the reader then added to that.
// It follows the library's records/annotation.py.

import { LETTERS, NOTE_LINES, SIGNATURE } from "../library/records.annotation.js";
import { COLOURS, SET_UP } from "../library/records.sgf.js";

/** @import { Properties, SgfNode } from "./syntax.js" */

/** @param {SgfNode} root */
export function forgetNotes(root) {
  const waiting = [root];
  for (let node; (node = waiting.pop());) {
    forgetNote(node.properties);
    node.children = node.children.filter((child, n) => n === 0 || !isOnlyOurs(child));
    for (const child of node.children) waiting.push(child);
  }
}

/** @param {Properties} properties */
function forgetNote(properties) {
  const [lines] = properties[NOTE_LINES] ?? [""];
  delete properties[NOTE_LINES];
  if (!properties.C) return;
  const more = /^[1-9]\d?$/.test(lines) ? `{0,${Number(lines) - 1}}` : "*";
  const note = new RegExp(`(?:^|\n\n)${SIGNATURE}[^\n]*(?:\n[^\n]+)${more}`, "g");
  properties.C = properties.C.map((text) => text.replaceAll("\r\n", "\n").replace(note, ""))
    .filter((text) => /[^ \t-\r]/.test(text))
    .map((text) => text.replace(/^\n+/, ""));
  if (!properties.C.length) delete properties.C;
}

/** Is it a review's variation, to which the reader has added no move, word or mark? @param {SgfNode} node */
function isOnlyOurs(node) {
  for (let number = 0; node; number++, [node] = node.children) {
    const { C, ...others } = node.properties;
    const isBare = Object.keys(others).every((name) => name in COLOURS || name in SET_UP);
    const hasOurLetter = C?.length === 1 && C[0] === SIGNATURE + LETTERS.charAt(number);
    if (!isBare || !hasOurLetter || node.children.length > 1) return false;
  }
  return true;
}
