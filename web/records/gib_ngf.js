// Tygem's GIB and WBaduk's NGF, as SGF trees. It follows the library's records/gib_ngf.py.

import {
  DATE,
  GIB_COLOURS,
  GIB_COORDINATE,
  GIB_FACT,
  GIB_FIELD,
  GIB_PLAYER,
  GIB_RESULTS,
  GIB_SIZE,
  GIB_TAG,
  GIB_TENTHS,
  GI_HEADER,
  MAX_LINES,
  NGF_HEADER,
  NGF_MOVE,
  NGF_NUMBER,
  NGF_PLAYER,
} from "../library/records.gib_ngf.js";
import { parseHandicap, plain, standardResult } from "./dialects.js";
import { RecordError } from "./error.js";
import { bytePattern, fullMatch, search, textPattern } from "./patterns.js";
import { sgfPoint } from "./properties.js";
import { escaped } from "./syntax.js";

/** @import { Info } from "./dialects.js" */
/** @import { SgfNode } from "./syntax.js" */
/** @typedef {[string, string]} Move "B" or "W", and an SGF point. */

const RESULTS = new Map(/** @type {[number, string][]} */ (GIB_RESULTS));
const COLOURS = new Map(Object.entries(GIB_COLOURS));

/** A header of lines such as `\[GAMEGONGJE=65\]`, then a line for each move. @param {string} text */
export function gibTree(text) {
  const lines = linesOf(text);
  const fields = pairsIn(lines.join("\n"), GIB_FIELD);
  const info = gibInfo(fields);
  /** @type {Move[]} */
  const moves = [];
  const coordinate = textPattern(`^(?:${GIB_COORDINATE})$`);
  for (const line of lines) {
    const [command, , , ...words] = line.split(/\s+/);
    if (command === "INI" && words.length) info.HA = words[0];
    if (command === "STO") {
      const [colour, place] = [COLOURS.get(words[0]), words.slice(1, 3)];
      if (!colour || place.filter((number) => coordinate.test(number)).length < 2) {
        throw new RecordError("damaged move", { move: moves.length + 1 });
      }
      const [column, row] = place.map(numberOf);
      moves.push([colour, sgfPoint(row * GIB_SIZE + column, GIB_SIZE)]);
    }
    if (command === "SKI") {
      // A pass names no colour.
      const whiteIsNext = moves.length ? moves.at(-1)?.[0] === "B" : parseHandicap(info);
      moves.push([whiteIsNext ? "W" : "B", ""]);
    }
  }
  if (!moves.length && !Object.keys(fields).length) throw new RecordError("not a record");
  return treeOf(info, moves);
}

/** @param {Info} fields @returns {Info} */
function gibInfo(fields) {
  const { GAMETAG = "", GAMEINFOMAIN = "" } = fields;
  const [tags, facts] = [pairsIn(GAMETAG, GIB_TAG), pairsIn(GAMEINFOMAIN, GIB_FACT)];
  const tenths = facts.GONGJE || fields.GAMEGONGJE || tags.G || "";
  const margin = numberOf(facts.ZIPSU || tags.Z || "0") / 10;
  const result = RESULTS.get(numberOf(facts.GRLT || tags.W || "-1"));
  return {
    SZ: `${GIB_SIZE}`,
    GN: fields.GAMENAME,
    ...player("B", GIB_PLAYER, fields.GAMEBLACKNAME || fields.GAMEBLACKNICK),
    ...player("W", GIB_PLAYER, fields.GAMEWHITENAME || fields.GAMEWHITENICK),
    KM: fullMatch(GIB_TENTHS, tenths) ? (numberOf(tenths) / 10).toFixed(1) : "",
    RE: result?.replace("{}", `${margin}`) ?? fields.GAMERESULT,
    DT: fields.GAMEDATE || /C(.*)/.exec(GAMETAG)?.[1],
  };
}

/** A header whose lines have fixed meanings, then moves such as `PMABBQEEQ`. @param {string} text */
export function ngfTree(text) {
  const lines = linesOf(text);
  const pattern = bytePattern(NGF_MOVE);
  const isMove = (/** @type {string} */ line) => line.search(pattern) === 0;
  const firstMove = indexOrEnd(lines, isMove);
  const info = ngfInfo(lines, firstMove);
  /** @type {Move[]} */
  const moves = [];
  for (const line of lines.slice(firstMove)) {
    if (isMove(line)) {
      // "B" is the first row or column, and "AA" a pass.
      const point = line.slice(5, 7).toLowerCase();
      const shifted = String.fromCharCode(point.charCodeAt(0) - 1, point.charCodeAt(1) - 1);
      moves.push([line[4].toUpperCase(), point === "aa" ? "" : shifted]);
    } else if (line.startsWith("PM")) {
      throw new RecordError("damaged move", { move: moves.length + 1 });
    }
  }
  return treeOf(info, moves);
}

/** @param {string[]} lines @param {number} firstMove @returns {Info} */
function ngfInfo(lines, firstMove) {
  const firstTwo = lines.filter(Boolean).slice(0, 2);
  const hasGi = firstTwo.every((line) => line.startsWith("GI"));
  // The title may be empty, so the header is found from its second line.
  const start = indexOrEnd(lines, (line) => (hasGi ? /^GI/ : /^\d{1,2}$/).test(line));
  const header = hasGi
    ? lines.slice(start, firstMove).map((line) => line.slice(2))
    : ["", ...lines.slice(0, firstMove)].slice(start);
  const names = hasGi ? GI_HEADER : NGF_HEADER;
  const info = Object.fromEntries(names.map((name, n) => [name, header[n]?.trim() ?? ""]));
  const lastComment = lines[lines.length - 1];
  if (hasGi && lastComment.startsWith("ID")) info.RE = /\](.*)/.exec(lastComment)?.[1] ?? "";
  if (![info.SZ, info.HA, info.KM].every((number) => fullMatch(NGF_NUMBER, number))) {
    throw new RecordError("damaged");
  }
  if (info.HA === "0" && /^\p{Nd}+$/u.test(info.KM)) info.KM += ".5"; // an even game's is left out
  return { ...info, ...player("B", NGF_PLAYER, info.PB), ...player("W", NGF_PLAYER, info.PW) };
}

/** @param {string} text */
function linesOf(text) {
  if (["\n", "\r"].some((end) => text.split(end).length - 1 > MAX_LINES)) {
    throw new RecordError("too long");
  }
  let end = text.length;
  while (end && "\x1a\0 \t\r\n".includes(text[end - 1])) end -= 1;
  const lines = text.slice(0, end).split(/\r\n?|\n/);
  return lines.map((line) => line.trim());
}

/** @param {string} text @param {string} source Finds a name and its value. @returns {Info} */
function pairsIn(text, source) {
  const pairs = [...text.matchAll(textPattern(source, "g"))];
  return Object.fromEntries(pairs.map(([, name, value]) => [name, value.trim()]));
}

/** @param {string[]} lines @param {(line: string) => boolean} isWanted */
function indexOrEnd(lines, isWanted) {
  const index = lines.findIndex(isWanted);
  return index < 0 ? lines.length : index;
}

/** @param {string} digits In any script. */
const numberOf = (digits) => Number(plain(digits));

/** @param {string} letter @param {string} source Finds a name and a rank. */
function player(letter, source, written = "") {
  const [, name, rank] = fullMatch(source, written.slice(0, 200)) ?? [];
  return { [`P${letter}`]: name, [`${letter}R`]: rank };
}

/** @param {Info} info @param {Move[]} moves @returns {SgfNode} */
function treeOf(info, moves) {
  const date = search(`^${DATE}`, info.DT ?? "")?.slice(1) ?? [];
  const DT = date.map((part) => part.padStart(2, "0")).join("-");
  const texts = Object.entries({ GM: "1", FF: "4", ...info, DT, RE: standardResult(info.RE) });
  const given = texts.filter(([name, text]) => name && text);
  const properties = Object.fromEntries(given.map(([name, text]) => [name, [escaped(text)]]));
  /** @type {SgfNode[]} */
  let children = [];
  for (const [colour, point] of moves.toReversed()) {
    children = [{ properties: { [colour]: [point] }, children }];
  }
  return { properties, children };
}
