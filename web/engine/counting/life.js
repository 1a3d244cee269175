// Life and death of walled-in groups, by trying every sequence of moves inside the wall. It reads
// the same boards, in the same order, as the library's go/counting/life.py.

import {
  BEYOND_DOUBT,
  DEEPEST,
  FEWEST_STONES,
  MOST_BOARDS,
  MOST_EMPTY_POINTS,
  MOST_EYE_POINTS,
} from "../../library/go.counting.life.js";
import { BLACK, EMPTY, WHITE, opponent, signOf } from "../grid.js";
import { sum } from "../lists.js";
import { hasTwoSureEyes } from "./benson.js";
import { pointsWhere, regions, stoneSigns } from "./regions.js";
import { withTurn } from "./threats.js";

/** @import { Board } from "../board.js" */
/** @import { Guess } from "./playouts.js" */
/** @import { Test } from "./regions.js" */

const BOARDS_PER_YIELD = 256;

/**
 * A group and its surroundings.
 * @typedef {object} Room
 * @property {number} colour
 * @property {number[]} group Its largest chain.
 * @property {number[]} inner All that the wall encloses, but for `outer`. Those on the wall are last.
 * @property {number[]} outer Empty points along the wall, which are liberties and nothing more.
 * @property {number[]} wall Enemy stones that are taken to be safe.
 */

/**
 * The guess, put right wherever a group's fate can be read.
 * @param {Board} board
 * @param {Guess} guess
 * @returns {Generator<undefined, Guess>}
 */
export function* readOut(board, guess) {
  const [known, shared, signs] = [[...guess.ownership], [...guess.shared], stoneSigns(board)];
  for (const room of [...rooms(board, BLACK), ...rooms(board, WHITE)]) {
    const sign = signOf(room.colour);
    /** @param {number} point */
    const support = (point) => sign * guess.ownership[point];
    const groupsSupport = sum(room.group.map(support)) / room.group.length;
    if (Math.abs(groupsSupport) > BEYOND_DOUBT) continue;
    const mayWallBeDead = room.wall.some((stone) => sum(board.chain(stone).map(support)) > 0);
    if (mayWallBeDead) continue;
    const [verdict, inside] = [yield* fate(board, room), [...room.inner, ...room.outer]];
    if (verdict === "dead")
      for (const point of inside) [known[point], shared[point]] = [-sign, false];
    if (verdict === "alive") for (const point of room.group) known[point] = sign;
    if (verdict === "seki") {
      for (const point of inside) known[point] = signs[point];
      const holdsEnemies = inside.some((point) => signs[point] === -sign);
      if (holdsEnemies) for (const point of room.inner) shared[point] ||= !signs[point];
    }
  }
  return { ownership: known, shared };
}

/**
 * The small parts of the board that the other side's stones wall off.
 * @param {Board} board
 * @param {number} colour
 * @returns {Generator<Room>}
 */
function* rooms(board, colour) {
  /** @type {Test} */
  const isEmpty = (point) => board.colour[point] === EMPTY;
  /** @type {Test} */
  const isEnemy = (point) => board.colour[point] === opponent(colour);
  /** @param {number} point @param {Test} test */
  const touches = (point, test) => board.grid.neighbours[point].some(test);

  for (const space of regions(board, (point) => !isEnemy(point))) {
    const own = space.filter((point) => !isEmpty(point));
    const open = space.filter((point) => isEmpty(point) && !touches(point, isEnemy));
    if (open.length > MOST_EMPTY_POINTS || own.length < FEWEST_STONES) continue;

    // An enemy group with too little room of its own is part of the fight, and not of the wall.
    const walls = regions(
      board,
      (point) => board.colour[point] !== colour && !space.includes(point),
    )
      .filter((neighbour) => neighbour.filter(isEmpty).length > MOST_EYE_POINTS)
      .flatMap((neighbour) => neighbour.filter(isEnemy));
    /** @type {Test} */
    const isWall = (point) => walls.includes(point);
    const enclosed = new Set(regions(board, (point) => !isWall(point), space)[0]);
    const inside = pointsWhere(board, (point) => enclosed.has(point));
    const [group] = [...new Set(own.map((stone) => board.head[stone]))]
      .map((head) => board.chain(head))
      .sort((a, b) => b.length - a.length || a[0] - b[0]);

    // A point on the wall is no eye, but it may help to make one, or to join two chains.
    /** @type {Test} */
    const isWallsLiberty = (point) => isEmpty(point) && touches(point, isWall);
    /** @type {Test} */
    const couldMatter = (at) => enclosed.has(at) && !group.includes(at) && !isWallsLiberty(at);
    const outer = inside.filter((point) => isWallsLiberty(point) && !touches(point, couldMatter));
    const inner = inside
      .filter((point) => !outer.includes(point))
      .sort((a, b) => Number(touches(a, isWall)) - Number(touches(b, isWall)));
    const wall = walls.filter((stone) => touches(stone, (point) => enclosed.has(point)));
    if (inner.filter(isEmpty).length <= MOST_EMPTY_POINTS) {
      yield { colour, group, inner, outer, wall };
    }
  }
}

/**
 * Null if it depends on who moves first, or takes too long to read.
 * @param {Board} board
 * @param {Room} room
 */
function* fate(board, room) {
  const [owner, attacker] = [room.colour, opponent(room.colour)];
  /** @param {number} side @param {number} first */
  const can = (side, first) => succeeds(withTurn(board, first), room, side);
  try {
    if (yield* can(attacker, attacker)) return (yield* can(attacker, owner)) ? "dead" : null;
    return (yield* can(owner, owner)) ? "alive" : "seki";
  } catch (error) {
    if (error instanceof TooHard) return null;
    throw error;
  }
}

class TooHard extends Error {}

/**
 * Can `side` force its aim? The attacker's is to capture the group, and its owner's to give it two
 * sure eyes. Going round in a circle, as in a ko, does not reach it.
 * @param {Board} start
 * @param {Room} room
 * @param {number} side
 */
function* succeeds(start, room, side) {
  const [stone, changing] = [room.group[0], [...room.inner, ...room.outer, ...room.wall]];
  const [won, tried] = [new Set(), new Set()];

  /** @param {Board} board @param {number} depth @returns {Generator<undefined, boolean>} */
  function* wins(board, depth) {
    const colours = changing.map((point) => board.colour[point]);
    const key = String.fromCharCode(board.toMove, board.ko + 1, ...colours);
    if (won.has(key) || tried.has(key)) return won.has(key);
    tried.add(key);
    if (tried.size > MOST_BOARDS || depth > DEEPEST) throw new TooHard();
    if (tried.size % BOARDS_PER_YIELD === 0) yield;

    let isWon;
    if (board.colour[stone] !== room.colour) isWon = side !== room.colour;
    else if (hasTwoSureEyes(board, stone)) isWon = side === room.colour;
    else {
      // One good move is enough for whoever is to play. A pass cannot help `side`.
      const isOwnTurn = board.toMove === side;
      isWon = !isOwnTurn;
      for (const move of [...(isOwnTurn ? [] : [board.pass]), ...movesIn(room, board)]) {
        isWon = yield* wins(board.copy().play(move), depth + 1);
        if (isWon === isOwnTurn) break;
      }
    }
    if (isWon) won.add(key);
    return isWon;
  }

  // A board counts as a failure while it is being read. It may then turn out to be a win, so the
  // reading is repeated until it finds no new one.
  for (let known = -1; known < won.size; tried.clear()) {
    known = won.size;
    if (yield* wins(start, 0)) return true;
  }
  return false;
}

/** @param {Room} room @param {Board} board */
function movesIn({ colour, inner, outer }, board) {
  const moves = inner.filter((point) => board.isPlayable(point));
  // Outside liberties are all alike, so one stands for them all.
  const outside = outer.find((point) => board.colour[point] === EMPTY);
  return board.toMove === colour || outside === undefined ? moves : [...moves, outside];
}
