// A file's first game, read as the library's `Record.parse` reads it, or refused for the same cause.

import { EMPTY } from "../engine/grid.js";
import { MAX_SIZE, MIN_SIZE } from "../library/go.board.js";
import { MAX_BYTES } from "../library/records.annotation.js";
import { EARLY_FOX, MAX_MOVES, MAX_SET_UP_STONES, SQUARE_SIZE } from "../library/records.sgf.js";
import { byteString, fromUtf8 } from "./bytes.js";
import { asUtf8 } from "./decoding.js";
import * as dialects from "./dialects.js";
import { RecordError } from "./error.js";
import { gibTree, ngfTree } from "./gib_ngf.js";
import { fixedStones, isUnplaced, stonesBeforeWhite } from "./handicap.js";
import { forgetNotes } from "./notes.js";
import { fullMatch } from "./patterns.js";
import { impossibleMove } from "./possible.js";
import {
  gameInfo,
  letterOf,
  moveOf,
  movesIn,
  namedTurn,
  setUpProperties,
  stonesOf,
} from "./properties.js";
import { assumedRules, rulesNamed } from "./rules.js";
import { checkDecoded, firstTree, mainNodes, startsWithGame } from "./syntax.js";
import { usualTurn } from "./tree.js";
import { moveTree, separateMoves } from "./variations.js";

/** @import { Info } from "./dialects.js" */
/** @import { Line } from "./handicap.js" */
/** @import { Properties } from "./syntax.js" */
/** @import { GameRecord } from "./tree.js" */

export { MAX_BYTES, RecordError };

/**
 * Throws a `RecordError`. A record need not have moves, or komi.
 * @param {Uint8Array} bytes An SGF, GIB or NGF file.
 * @param {string} fileName
 * @returns {GameRecord}
 */
export function readRecord(bytes, fileName) {
  if (bytes.length > MAX_BYTES) throw new RecordError("large file", { mebibytes: MAX_BYTES >> 20 });
  return recordIn(bytes, fileName);
}

/** One that we wrote. With its variations and notes, it may be over the limit. @param {string} sgf */
export const parseRecord = (sgf) => recordIn(new TextEncoder().encode(sgf), "game.sgf");

/** @param {Uint8Array} bytes @param {string} fileName @returns {GameRecord} */
function recordIn(bytes, fileName) {
  const tree = sgfTree(byteString(bytes), fileName.slice(-4).toLowerCase());
  const hasLowerCaseNames = mainNodes(tree).some((properties) => "" in properties);
  forgetNotes(tree);
  separateMoves(tree);

  const nodes = mainNodes(tree);
  const info = gameInfo(nodes);
  if (info.GM && info.GM !== "1") throw new RecordError("not Go");
  const size = readSize(info.SZ || "19");
  const statedKomi = dialects.parseKomi(info);
  const line = readLine(nodes, size, dialects.parseHandicap(info));
  if (!line.moves.length && hasLowerCaseNames) throw new RecordError("damaged");
  const handicap = settleHandicap(line, info, nodes);
  const move = impossibleMove(line);
  if (move !== null) throw new RecordError("impossible move", { move });

  const isEven = !handicap && !line.handicap && line.setup[0]?.afterMoves !== 0;
  const komi = (isEven && dialects.foxEvenKomi(info)) || statedKomi || 0;
  const rules = rulesNamed(info.RU);
  return {
    size,
    komi,
    hasKomi: statedKomi !== null,
    rules: rules ?? assumedRules(info, komi),
    assumesRules: !rules,
    handicap,
    black: info.PB ?? "",
    white: info.PW ?? "",
    result: dialects.standardResult(info.RE),
    date: info.DT ?? "",
    root: moveTree(tree, size),
  };
}

/** @param {string} bytes @param {string} ending */
function sgfTree(bytes, ending) {
  const utf8 = asUtf8(bytes);
  const head = utf8.slice(0, 1000).trimStart();
  if (head.startsWith("[Header]")) throw new RecordError("UGF");
  if (startsWithGame(head) || !([".gib", ".ngf"].includes(ending) || head.startsWith("\\HS"))) {
    if (utf8 !== bytes) checkDecoded(utf8);
    return firstTree(utf8);
  }
  return (ending === ".ngf" ? ngfTree : gibTree)(fromUtf8(utf8));
}

/** @param {string} written */
function readSize(written) {
  const size = Number(dialects.plain(fullMatch(SQUARE_SIZE, written)?.[1] ?? "0"));
  if (size >= MIN_SIZE && size <= MAX_SIZE) return size;
  throw new RecordError("impossible size", { lowest: MIN_SIZE, highest: MAX_SIZE });
}

/** @param {Properties[]} nodes @param {number} size @param {number} handicap @returns {Line} */
function readLine(nodes, size, handicap) {
  /** @type {Line} */
  const line = { size, handicap, setup: [], moves: [], turns: [] };
  const { setup, moves, turns } = line;
  for (const node of nodes) {
    setup.push(...stonesOf(node, size).map((stone) => ({ afterMoves: moves.length, ...stone })));
    const played = moveOf(node, size, moves.length + 1);
    if (played) {
      moves.push(played.move);
      turns.push(played.colour);
    }
    if (moves.length > MAX_MOVES || setup.length > MAX_SET_UP_STONES) {
      throw new RecordError("too long");
    }
  }
  const lastMove = nodes.findLastIndex((node) => movesIn(node).length);
  const named = namedTurn(nodes.slice(Math.max(lastMove, 0)));
  turns.push(named ?? usualTurn(turns.at(-1) ?? EMPTY, handicap));
  return line;
}

/**
 * The record's true handicap. What it only implies is put in its nodes, to be saved with them.
 * @param {Line} line
 * @param {Info} info
 * @param {Properties[]} nodes
 */
function settleHandicap(line, info, nodes) {
  if (isUnplaced(line)) {
    const date = info.DT ?? "";
    const isEarlyFox = dialects.isFromFox(info) && EARLY_FOX[0] < date && date < EARLY_FOX[1];
    const stones = fixedStones(line, isEarlyFox);
    line.setup.unshift(...stones);
    Object.assign(nodes[0], setUpProperties(stones, line.size));
    return line.handicap;
  }
  const handicap = stonesBeforeWhite(line);
  if (!line.moves.length && handicap !== line.handicap) {
    nodes[nodes.length - 1].PL = [letterOf(line.turns[0])];
  }
  return handicap;
}
