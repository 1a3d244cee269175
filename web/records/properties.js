// The meaning of one SGF node's properties: its move, its set-up stones, and who is next.

import { BLACK, WHITE } from "../engine/grid.js";
import { range } from "../engine/lists.js";
import { COLOURS, GAME_INFO, MAX_SET_UP_STONES, SET_UP } from "../library/records.sgf.js";
import { RecordError } from "./error.js";
import { textOf } from "./syntax.js";

/** @import { Info } from "./dialects.js" */
/** @import { Properties } from "./syntax.js" */
/** @typedef {{ colour: number, point: number }} Stone EMPTY removes one. */

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const COLOUR_OF = new Map(Object.entries(COLOURS));

/** @param {number} colour */
export const letterOf = (colour) => (colour === BLACK ? "B" : "W");

/** @param {number} move @param {number} size */
export const sgfPoint = (move, size) =>
  move === size * size ? "" : LETTERS[move % size] + LETTERS[Math.floor(move / size)];

/** Null if it is not on the board. @param {string} value @param {number} size */
function pointOf(value, size) {
  const letters = value.trim();
  if (letters === "" || letters === "tt") return size * size;
  if (letters.length !== 2) return null;
  const place = [LETTERS.indexOf(letters[1]), LETTERS.indexOf(letters[0])];
  return place.every((line) => line >= 0 && line < size) ? place[0] * size + place[1] : null;
}

/** The names of a node's moves, in order. @param {Properties} properties */
export const movesIn = (properties) => Object.keys(properties).filter((name) => name in COLOURS);

/**
 * A node's move, if it has one.
 * @param {Properties} properties
 * @param {number} size
 * @param {number} number The move's, for the error.
 */
export function moveOf(properties, size, number) {
  const [name] = movesIn(properties);
  if (!name) return null;
  const move = properties[name].length === 1 ? pointOf(properties[name][0], size) : null;
  if (move === null) throw new RecordError("damaged move", { move: number });
  return { move, colour: name === "B" ? BLACK : WHITE };
}

/** @param {Properties} properties @param {number} size */
export function stonesOf(properties, size) {
  /** @type {Stone[]} */
  const stones = [];
  for (const [name, colour] of Object.entries(SET_UP)) {
    for (const value of properties[name] ?? []) {
      stones.push(...rectangle(value, size).map((point) => ({ colour, point })));
      if (stones.length > MAX_SET_UP_STONES) throw new RecordError("too long");
    }
  }
  return stones;
}

/** A point ("aa"), or the points between two corners ("aa:cc"). @param {string} value @param {number} size */
function rectangle(value, size) {
  const corners = value.split(":").map((corner) => pointOf(corner, size));
  if (!corners.every((corner) => corner !== null)) throw new RecordError("damaged");
  if (corners.includes(size * size)) return [];
  /** @param {number[]} lines */
  const spanned = (lines) => {
    const [first, last] = [Math.min(...new Set(lines)), Math.max(...new Set(lines))];
    return range(last + 1).slice(first);
  };
  const columns = spanned(corners.map((corner) => corner % size));
  const rows = spanned(corners.map((corner) => Math.floor(corner / size)));
  return rows.flatMap((row) => columns.map((column) => row * size + column));
}

/**
 * The properties that set up these stones. They have no order, so only each point's last counts.
 * @param {Stone[]} stones
 * @param {number} size
 */
export function setUpProperties(stones, size) {
  const last = [...new Map(stones.map(({ point, colour }) => [point, colour]))];
  /** @type {Properties} */
  const properties = {};
  for (const [name, wanted] of Object.entries(SET_UP)) {
    const points = last.filter(([, colour]) => colour === wanted);
    if (points.length) properties[name] = points.map(([point]) => sgfPoint(point, size));
  }
  return properties;
}

/**
 * Who is next, if any of these nodes says. They are a move's and those that follow it.
 * @param {Properties[]} nodes
 */
export function namedTurn(nodes) {
  const named = nodes.findLast(({ PL }) => PL)?.PL[0] ?? "";
  return COLOUR_OF.get(lineOf(named).toUpperCase()[0]);
}

/**
 * Game information is usually in the first node, but may be in any: the earliest counts.
 * @param {Properties[]} nodes
 */
export function gameInfo(nodes) {
  /** @type {Info} */
  const info = {};
  for (const name of GAME_INFO) {
    const values = nodes.find((node) => node[name])?.[name];
    if (values) info[name] = lineOf(name === "AP" ? values.join(" ") : values[0]);
  }
  return info;
}

/** @param {string} value */
const lineOf = (value) => textOf(value).replaceAll("\n", " ").trim();
