// Between SGF text and a game. The page reads standard records. What servers and editors write
// instead is left to the library, which knows their dialects: such a record is refused, not guessed.

import sgf from "@sabaki/sgf";

import { BLACK, EMPTY, WHITE, opponent } from "../engine/grid.js";
import { replay } from "../engine/position.js";

/** @import { Game } from "../engine/position.js" */

export const MAX_BYTES = 2 * 2 ** 20;
const MAX_MOVES = 1000;
const MAX_TOKENS = 100_000; // names, values and signs, so that reading never holds up the page
const GARBLED = "\uFFFD"; // stands for bytes that were not Unicode

/** @typedef {Record<string, string[] | undefined>} Properties */

/**
 * @typedef {object} GameRecord
 * @property {Game} game With no komi but the points for its handicap.
 * @property {number | null} komi Null if the record states none, or in doubtful units.
 * @property {string[]} comments For the start and for each move.
 * @property {string} black
 * @property {string} white
 * @property {string} result
 */

/** @typedef {"unreadable" | "cut short" | "not go" | "size" | "too long" | "no moves" | "bad move"
 *   | "impossible" | "set up" | "handicap"} Fault */

export class RecordError extends Error {
  /** @param {Fault} fault @param {number} move Where, counted from 1. */
  constructor(fault, move = 0) {
    super(fault);
    this.fault = fault;
    this.move = move;
  }
}

/**
 * The main line of a file's first game.
 * @param {string} text
 * @returns {GameRecord}
 */
export function readRecord(text) {
  const nodes = mainLine(text);
  /** Game information may be in any node. @param {string} name */
  const info = (name) => nodes.find((node) => node[name])?.[name]?.[0]?.trim() ?? "";
  if (!["", "1"].includes(info("GM"))) throw new RecordError("not go");
  const size = Number(/^(\d+)(?::\1)?$/.exec(info("SZ") || "19")?.[1]);
  if (!(size >= 2 && size <= 19)) throw new RecordError("size");

  const { handicap, moves, turns, comments } = readLine(nodes, size);
  const stated = Number(info("HA") || info("HD"));
  const isPlacedByMoves = turns[0] === BLACK && (turns[1] === BLACK || handicap.length > 0);
  if (isPlacedByMoves || handicap.length === 1 || (stated > 1 && stated !== handicap.length)) {
    throw new RecordError("handicap");
  }
  const game = { size, komi: compensation(info("RU"), handicap.length), handicap, moves, turns };
  const taken = replay(game).findIndex(
    ({ board }, n) => (board.colour[moves[n]] ?? EMPTY) !== EMPTY,
  );
  if (taken >= 0) throw new RecordError("impossible", taken + 1);

  // Fox writes 0 for its usual komi.
  const isFox = nodes[0].AP?.join().includes("foxwq") || (info("TC") && info("TT"));
  const written = info("KM") || info("KO") || (handicap.length ? "0" : "");
  const komi = isFox && written === "0" && !handicap.length ? null : plainKomi(written);
  const [black, white, result] = ["PB", "PW", "RE"].map((name) => legible(info(name)));
  return { game, komi, comments, black, white, result };
}

/**
 * The encoding that a record declares, if it could not be read as Unicode.
 * @param {string} text
 */
export const otherEncoding = (text) =>
  text.includes(GARBLED) ? /CA\[([\w-]+)\]/.exec(text)?.[1] : undefined;

/** @param {string} text */
const legible = (text) => (text.includes(GARBLED) ? "" : text);

/**
 * Chinese records may count komi in stones (3.75), and Fox in hundredths of them (375).
 * @param {string} written
 */
function plainKomi(written) {
  const komi = /^[+-]?\d+([.,]\d+)?$/.test(written) ? Number(written.replace(",", ".")) : NaN;
  return Number.isInteger(2 * komi) && Math.abs(komi) < 25 ? komi : null;
}

/**
 * What White gets for the handicap if the board is counted by area, as in the library's `Game`.
 * @param {string} rules
 * @param {number} stones
 */
function compensation(rules, stones) {
  if (/\b(aga|bga)\b|american|british|french|whbn-1/i.test(rules)) return Math.max(stones - 1, 0);
  return /tromp|zealand|^nz$|scorearea(?!.*whbn)/i.test(rules) ? 0 : stones;
}

/** @param {string} text @returns {Properties[]} */
function mainLine(text) {
  const start = text.search(/\(\s*(;|[A-Z]+\[)/);
  // In Shift JIS a backslash can be half of a character, and it would then hide a bracket.
  if (start < 0 || text.includes(`${GARBLED}\\]`)) throw new RecordError("unreadable");
  const tokens = firstGame(text.slice(start));
  // The main line is all that comes before the first closing parenthesis.
  const line = tokens.slice(
    0,
    tokens.findIndex(({ value }) => value === ")"),
  );
  const nodes = [];
  let [node] = sgf.parseTokens(line.filter(({ type }) => type !== "parenthesis"));
  for (; node; [node] = node.children) nodes.push(node.data);
  return nodes;
}

/**
 * Its tokens. The parser overlooks damage, such as a stray bracket that ends the game early.
 * @param {string} text
 */
function firstGame(text) {
  const tokens = [];
  let depth = 0;
  for (const token of sgf.tokenizeIter(text)) {
    const { type, value, pos } = token;
    if (type === "invalid") throw new RecordError(value === "[" ? "cut short" : "unreadable");
    if (tokens.at(-1)?.type === "prop_ident" && type !== "c_value_type") {
      throw new RecordError("unreadable");
    }
    if (tokens.push(token) > MAX_TOKENS) throw new RecordError("too long");
    if (type === "parenthesis" && !(depth += value === "(" ? 1 : -1)) {
      const [untilNextGame] = text.slice(pos).split("(", 1);
      if (/;\s*[BW]\[/.test(untilNextGame)) throw new RecordError("unreadable");
      return tokens;
    }
  }
  throw new RecordError("cut short");
}

/** @param {Properties[]} nodes @param {number} size */
function readLine(nodes, size) {
  const [handicap, moves, turns] = /** @type {number[][]} */ ([[], [], []]);
  const comments = [""];
  /** @param {number[]} place */
  const pointOf = ([x, y]) => {
    if (x < 0 || x >= size || y >= size) throw new RecordError("bad move", moves.length + 1);
    return y * size + x;
  };
  for (const node of nodes) {
    const [black, others] = [node.AB ?? [], [...(node.AW ?? []), ...(node.AE ?? [])]];
    if (others.some(Boolean) || (moves.length && black.length)) throw new RecordError("set up");
    for (const points of black.filter(Boolean)) {
      handicap.push(...sgf.parseCompressedVertices(points).map(pointOf));
      if (handicap.length > size * size) throw new RecordError("set up");
    }
    for (const [name, values = []] of Object.entries(node)) {
      if (name !== "B" && name !== "W") continue;
      if (values.length !== 1) throw new RecordError("bad move", moves.length + 1);
      const isPass = ["", "tt", "pass"].includes(values[0].trim());
      moves.push(isPass ? size * size : pointOf(sgf.parseVertex(values[0].trim())));
      turns.push(name === "B" ? BLACK : WHITE);
      comments.push("");
    }
    comments[moves.length] += legible(node.C?.[0] ?? "");
    if (moves.length > MAX_MOVES) throw new RecordError("too long");
  }
  if (!moves.length) throw new RecordError("no moves");
  return { handicap: [...new Set(handicap)], moves, turns, comments };
}

/**
 * A game under Chinese rules, whose sides alternate.
 * @param {Game} game
 * @param {Record<string, string>} info More properties, such as the players' names.
 */
export function writeRecord({ size, komi, handicap, moves }, info) {
  /** @param {number} move */
  const letters = (move) =>
    move === size * size ? "" : sgf.stringifyVertex([move % size, Math.floor(move / size)]);
  const stones = handicap.length;
  const facts = { FF: 4, GM: 1, CA: "UTF-8", SZ: size, RU: "Chinese", KM: komi - stones, ...info };
  const data = Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, [`${fact}`]]));
  if (stones) Object.assign(data, { HA: [`${stones}`], AB: handicap.map(letters) });

  const root = { data, children: /** @type {object[]} */ ([]) };
  let [node, mover] = [root, stones ? WHITE : BLACK];
  for (const move of moves) {
    node.children.push(
      (node = { data: { [mover === BLACK ? "B" : "W"]: [letters(move)] }, children: [] }),
    );
    mover = opponent(mover);
  }
  return sgf.stringify([root], { linebreak: "" });
}
