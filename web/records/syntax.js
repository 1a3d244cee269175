// Between SGF and a tree of nodes. As in the library's records/sgf_syntax.py, the punctuation that
// some programs leave out is put back first. Nothing here recurses, since some servers open a
// variation at every move.

import {
  BARE_NODE,
  BLANK,
  GAME_START,
  MAX_PARTS,
  MOVE,
  NEXT_MARK,
  NODE,
  ROOT,
  RUN_ON,
  VALUE,
  WHOLE_END,
} from "../library/records.sgf_syntax.js";
import { MAX_NESTING } from "../library/records.annotation.js";
import { fromUtf8 } from "./bytes.js";
import { RecordError } from "./error.js";
import { bytePattern, matchFrom } from "./patterns.js";

/** @typedef {Record<string, string[]>} Properties By name. Values keep SGF's backslashes. */
/** @typedef {{ properties: Properties, children: SgfNode[] }} SgfNode */

const [nextMark, node, bareNode, root] = [NEXT_MARK, NODE, BARE_NODE, ROOT].map((source) =>
  bytePattern(source, "y"),
);
const gameStart = bytePattern(GAME_START, "g");
const token = bytePattern(String.raw`\s*(?:([;()])|([A-Za-z]{1,64})|(${VALUE}))`, "gsy");

/** @param {string} bytes */
export const startsWithGame = (bytes) => matchFrom(gameStart, bytes, 0)?.index === 0;

/** The root of a file's first game. @param {string} bytes In UTF-8. */
export function firstTree(bytes) {
  const start = matchFrom(gameStart, bytes, 0);
  if (!start) throw new RecordError("not a record");
  const { game, end } = oneGame(bytes, start.index + 1);
  const untilNextGame = bytes.slice(end, matchFrom(gameStart, bytes, end)?.index);
  const strayMove = untilNextGame.search(bytePattern(MOVE));
  if (strayMove >= 0) throw invalid(bytes, end + strayMove);
  return parse(game.replace(bytePattern(`(${VALUE})|${BLANK}`, "gs"), "$1"));
}

/**
 * Refuse a file whose decoding has hidden a property, which may be its size or a move. In
 * Shift_JIS, GBK and Big5 a character's second byte can be a backslash or a bracket.
 * @param {string} bytes
 */
export function checkDecoded(bytes) {
  const runOn = bytePattern(RUN_ON);
  for (const value of bytes.matchAll(bytePattern(`${VALUE}?`, "gs"))) {
    if (runOn.test(value[0])) throw invalid(bytes, value.index);
  }
}

/**
 * A game with all its parentheses, and where in the file it ends.
 * @param {string} bytes
 * @param {number} at Just after its first parenthesis.
 */
function oneGame(bytes, at) {
  const missingSemicolon = () => (matchFrom(bareNode, bytes, at) ? ";" : "");
  let game = `(${missingSemicolon()}`;
  const owed = [1]; // for each open parenthesis, how many must be written to close it
  let parts = 0;
  let innerRoot = 0; // where a variation starts that looks like another game
  while (owed.length) {
    const [piece, mark] = /** @type {RegExpExecArray} */ (matchFrom(nextMark, bytes, at));
    game += piece;
    at += piece.length;
    parts += piece.split(/[;[]/).length;
    if (parts > MAX_PARTS || owed.length > MAX_NESTING) throw new RecordError("too long");
    if (mark === "(") {
      owed.push(1);
      game += missingSemicolon();
      if (matchFrom(root, bytes, at)) innerRoot = at;
    } else if (mark === ")") {
      game += ")".repeat(Number(owed.pop()) - 1);
      if (matchFrom(node, bytes, at)) {
        // Old editors omit the parentheses round a last variation.
        if (!owed.length) throw invalid(bytes, at);
        owed[owed.length - 1] += 1;
        game += "(";
      }
    } else if (mark === "]") throw invalid(bytes, at);
    else if (innerRoot) throw invalid(bytes, innerRoot);
    else if (!mark && owed.length === 1 && bytePattern(WHOLE_END).test(bytes.slice(-200))) {
      // A download can stop anywhere, but a program that forgets the last ")" ends its line.
      game += ")".repeat(Number(owed.pop()));
    } else throw invalid(bytes, at, "cut short");
  }
  return { game, end: at };
}

/** @param {string} bytes @param {number} at */
const invalid = (bytes, at, kind = "damaged line") =>
  new RecordError(kind, { line: bytes.slice(0, at).split("\n").length });

// What may follow each kind of token.
/** @type {Record<string, string[]>} */
const GRAMMAR = {
  "(": [";"],
  ")": ["(", ")"],
  ";": [";", "(", ")", "name"],
  name: ["value"],
  value: [";", "(", ")", "name", "value"],
};

/** @param {string} game In UTF-8. @returns {SgfNode} */
function parse(game) {
  /** @type {SgfNode} */
  let last = { properties: {}, children: [] };
  const forks = []; // for each open parenthesis, the node before it
  let expected = ["("];
  let values = /** @type {string[]} */ ([]);
  for (const [, mark, name, value] of game.matchAll(token)) {
    const kind = mark ?? (name ? "name" : "value");
    if (!expected.includes(kind)) break;
    expected = GRAMMAR[kind];
    if (name)
      values = last.properties[name.replace(/[a-z]/g, "")] ??= []; // once, KM was KoMi
    else if (value) values.push(fromUtf8(value.slice(1, -1)));
    else if (mark === ";") last.children.push((last = { properties: {}, children: [] }));
    else if (mark === "(") forks.push(last);
    else {
      last = /** @type {SgfNode} */ (forks.pop());
      if (!forks.length) return last.children[0];
    }
  }
  throw new RecordError("damaged");
}

/** A game as SGF. @param {SgfNode} tree */
export function formatTree(tree) {
  let text = "(";
  /** @type {(SgfNode | string)[]} */
  const waiting = [")\n", tree];
  for (let next; (next = waiting.pop());) {
    if (typeof next === "string") {
      text += next;
      continue;
    }
    const { properties, children } = next;
    text += ";";
    for (const [name, values] of Object.entries(properties))
      text += `${name}[${values.join("][")}]`;
    if (children.length === 1) waiting.push(children[0]);
    else for (const child of children.toReversed()) waiting.push(")", child, "\n(");
  }
  return text;
}

/** The properties of each node of the main line. @param {SgfNode} node */
export function mainNodes(node) {
  const nodes = [];
  for (; node; [node] = node.children) nodes.push(node.properties);
  return nodes;
}

/** A value as it is meant, with its line breaks. @param {string} value */
export const textOf = (value) =>
  value
    .replace(/\n\r|\r\n?/g, "\n")
    .replace(/[\t\f\v]/g, " ")
    .replace(/\\\n|\\(.)/gs, "$1");

/** @param {string} text */
export const escaped = (text) => text.replace(/[\\\]]/g, "\\$&");
