// The moves that a record leaves out: the neutral points, and the connections that they force.
//
// A neutral point is worth nothing in a territory count. But it takes a liberty, and a stone that
// must then be added inside a territory costs a point. So both sides play on, the largest move
// first, as in the library's go/counting/closing.py.

import { LUCK } from "../../library/display.closing_luck.js";
import { CLOSINGS, ENOUGH_LIBERTIES } from "../../library/go.counting.closing.js";
import { BLACK, EMPTY, NOWHERE, opponent, signOf } from "../grid.js";
import { sum } from "../lists.js";
import { area, beside, pointsWhere, stoneSigns } from "./regions.js";
import { findThreats, withTurn } from "./threats.js";

/** @import { Board } from "../board.js" */
/** @import { Position } from "../position.js" */

/** A game's ending so far. Dead stones stay on the board, where they still take liberties. */
export class Closing {
  /** @type {number[] | undefined} */
  #nearest;

  /**
   * @param {Board} board
   * @param {number[]} living By point: +1 for Black's living stones, and -1 for White's.
   * @param {number[][]} luck By row and column. It chooses between moves of the same size.
   * @param {{ side: number, move: number }[]} moves
   */
  constructor(board, living, luck, moves = []) {
    this.board = board;
    this.living = living;
    this.luck = luck;
    this.moves = moves;
  }

  /** @param {Board} board @param {number[]} dead */
  static start(board, dead, seed = 0) {
    return new Closing(board, stoneSigns(board, dead), LUCK[seed]);
  }

  /** By point: +1 where only Black's living stones reach, and -1 where only White's do. */
  area() {
    const free = pointsWhere(this.board, (point) => !this.living[point]);
    return area(this.board, free);
  }

  /** By point: +1 where Black's living stones are nearer than White's, and so on. */
  nearest() {
    return (this.#nearest ??= nearestStones(this.board, this.living));
  }

  /** The territory that `side` is ahead by, give or take a constant. @param {number} side */
  lead(side) {
    const stonesAdded = sum(this.moves.map((each) => signOf(each.side)));
    return signOf(side) * (sum(this.nearest()) - stonesAdded);
  }

  /** @param {number} side @param {number} near */
  threats(side, near) {
    return findThreats(this.board, this.living, side, near);
  }

  /**
   * Null if the move is illegal, or captures a living stone.
   * @param {number} side
   * @param {number} move
   */
  after(side, move) {
    const [board, living] = [withTurn(this.board, side), this.living.slice()];
    if (!board.isPlayable(move)) return null;
    board.play(move);
    if (board.captured && living.some((sign, at) => sign && board.colour[at] === EMPTY))
      return null;
    living[move] = signOf(side);
    return new Closing(board, living, this.luck, [...this.moves, { side, move }]);
  }
}

/**
 * The game once neither side has a neutral point to fill. The order of the moves can shift a point,
 * so this is the middle one of several closings.
 * @param {Board} board
 * @param {number[]} dead
 */
export function* closed(board, dead) {
  const games = [];
  for (let seed = 0; seed < CLOSINGS; seed++) {
    const first = seed % 2 ? opponent(board.toMove) : board.toMove;
    games.push(yield* played(Closing.start(board, dead, seed), first));
  }
  return games.sort((a, b) => a.lead(BLACK) - b.lead(BLACK))[Math.floor(CLOSINGS / 2)];
}

/** @param {Closing} start @param {number} first */
function* played(start, first) {
  // A chain that is already under threat is alive by agreement, so its owner gets to mend it.
  const ours = mended(start, first, NOWHERE);
  let game = mended(ours, opponent(first), NOWHERE);
  let side = ours.moves.length ? opponent(first) : first;
  for (let passes = 0; passes < 2;) {
    const after = afterLargestMove(game, side);
    const keepsTurn = after && after.moves[after.moves.length - 1].side !== side;
    [game, passes] = after ? [after, 0] : [game, passes + 1];
    if (!keepsTurn) side = opponent(side);
    yield;
  }
  return game;
}

/**
 * The mover's first move in the closing. Null if it has nothing to do.
 * @param {Position} position
 * @param {number[]} dead
 */
export function nextMove(position, dead) {
  const [game, side] = [Closing.start(position.board, dead), position.board.toMove];
  const [mending] = mended(game, side, NOWHERE).moves;
  if (mending) return mending.move;
  const attacks = game.threats(opponent(side), NOWHERE).filter((at) => !position.objection(at));
  if (attacks.length) return Math.min(...attacks);
  return afterLargestMove(game, side)?.moves[0].move ?? null;
}

/**
 * A move's size is the difference between playing it, and leaving it to the opponent.
 * @param {Closing} game
 * @param {number} side
 */
function afterLargestMove(game, side) {
  const options = [];
  for (const move of openBorder(game)) {
    const ours = filled(game, side, move);
    if (!ours) continue;
    const theirs = filled(game, opponent(side), move) ?? game;
    const size = ours.lead(side) - theirs.lead(side);
    const luck = game.luck[Math.floor(move / game.board.size)][move % game.board.size];
    if (size >= 0) options.push({ rank: [size, ours.lead(side), luck], after: ours });
  }
  return highest(options);
}

/** The empty points where the two sides' spheres meet. @param {Closing} game */
function openBorder(game) {
  const [{ board }, owners, nearest] = [game, game.area(), game.nearest()];
  return pointsWhere(board, (point) => {
    if (board.colour[point] !== EMPTY || owners[point]) return false;
    return (
      !nearest[point] || board.grid.neighbours[point].some((at) => nearest[at] !== nearest[point])
    );
  });
}

/**
 * After a move beside its own stones, and any forced answers. Null if the move is unsafe.
 * @param {Closing} game
 * @param {number} side
 * @param {number} move
 */
function filled(game, side, move) {
  if (!game.board.grid.neighbours[move].some((at) => game.living[at] === signOf(side))) return null;
  const after = game.after(side, move);
  if (!after || after.board.inAtari(move)) return null;
  return newThreats(game, after, side, move).length ? null : mended(after, opponent(side), move);
}

/**
 * After `side` has met what threats it can around the point `near`, as cheaply as it can.
 * @param {Closing} game
 * @param {number} side
 * @param {number} near
 * @returns {Closing}
 */
function mended(game, side, near) {
  const threats = game.threats(side, near);
  if (!threats.length) return game;
  const options = [];
  for (const move of defences(game, side, threats)) {
    const after = game.after(side, move);
    if (!after) continue;
    const left = new Set([...after.threats(side, near), ...newThreats(game, after, side, move)]);
    if (left.size >= threats.length) continue;
    const liberties = after.board.liberties(move, ENOUGH_LIBERTIES).length;
    options.push({ rank: [-left.size, after.lead(side), liberties, -move], after });
  }
  const best = highest(options);
  return best ? mended(best, side, near) : game;
}

/** @param {Closing} before @param {Closing} after @param {number} side @param {number} near */
function newThreats(before, after, side, near) {
  const threats = after.threats(side, near);
  const old = threats.length ? before.threats(side, near) : [];
  return threats.filter((point) => !old.includes(point));
}

/**
 * The points near a threat, and the liberties of its target and of dead chains beside that.
 * @param {Closing} game
 * @param {number} side
 * @param {number[]} threats
 */
function defences(game, side, threats) {
  const { board, living } = game;
  const targets = beside(board, threats)
    .filter((point) => board.colour[point] === side)
    .flatMap((stone) => board.chain(stone));
  const prey = beside(board, targets)
    .filter((point) => board.colour[point] === opponent(side) && !living[point])
    .flatMap((stone) => board.chain(stone));
  const around = [...threats, ...beside(board, threats)];
  const points = new Set([...around, ...beside(board, [...around, ...targets, ...prey])]);
  return [...points].filter(
    (point) => board.colour[point] === EMPTY && game.nearest()[point] !== -signOf(side),
  );
}

/**
 * The option of the highest rank. Each figure of a rank settles the ties of those before it.
 * @param {{ rank: number[], after: Closing }[]} options
 */
function highest(options) {
  options.sort((a, b) => b.rank.map((figure, n) => figure - a.rank[n]).find(Boolean) ?? 0);
  return options.length ? options[0].after : null;
}

/**
 * Spread both colours a step at a time. A point that both reach at once stops them.
 * @param {Board} board
 * @param {number[]} living
 */
function nearestStones(board, living) {
  const [owners, steps] = [living.slice(), new Uint16Array(board.pass)];
  const queue = pointsWhere(board, (point) => living[point] !== 0);
  for (const point of queue) {
    if (!owners[point]) continue;
    for (const next of board.grid.neighbours[point]) {
      if (!living[next] && !steps[next]) {
        steps[next] = steps[point] + 1;
        owners[next] = owners[point];
        queue.push(next);
      } else if (steps[next] === steps[point] + 1 && owners[next] !== owners[point]) {
        owners[next] = 0;
      }
    }
  }
  return owners;
}
