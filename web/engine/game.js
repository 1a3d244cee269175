// A game as plain data, which can be sent to a worker or a kernel, and what its rules make of it.
// It follows the library's go/game.py.

import { SPELLINGS } from "../library/go.rulesets.js";
import { Board } from "./board.js";
import { BLACK, EMPTY, WHITE, handicapPoints, opponent, signOf } from "./grid.js";
import { Position } from "./position.js";

/**
 * A stone that is put on the board outside play, such as a handicap stone. EMPTY removes one.
 * @typedef {{ afterMoves: number, colour: number, point: number }} SetUp
 */

/**
 * @typedef {object} Game
 * @property {number} size
 * @property {number} komi As a record states it, with nothing added for the handicap.
 * @property {string} rules The name of one of the library's rule sets.
 * @property {number} handicap The number of stones that the record states.
 * @property {SetUp[]} setup
 * @property {number[]} moves
 * @property {number[]} turns Who makes each move, and who is next.
 * @property {string} [result] In SGF's form, such as "B+R".
 */

/**
 * @typedef {object} Rules
 * @property {string} name
 * @property {boolean} by_territory
 * @property {"ko" | "positional" | "situational"} repetition What may not come back.
 * @property {boolean} allows_suicide
 * @property {number | null} unpaid_stones Of a handicap. White gets a point for each other one.
 */

const RULE_SETS = SPELLINGS.map(([rules]) => /** @type {Rules} */ (rules));

/**
 * @param {number} size
 * @param {number} komi
 * @param {string} rules
 * @param {number} handicap
 * @returns {Game}
 */
export function newGame(size, komi, rules, handicap = 0) {
  const stones = handicapPoints(size, handicap);
  const setup = stones.map((point) => ({ afterMoves: 0, colour: BLACK, point }));
  return { size, komi, rules, handicap, setup, moves: [], turns: [handicap ? WHITE : BLACK] };
}

/** Nothing is checked. @param {Game} game @param {number} move @returns {Game} */
export function withMove(game, move) {
  const turns = [...game.turns, opponent(sideToMove(game))];
  return { ...game, moves: [...game.moves, move], turns, result: "" };
}

/** The game as it stood after that many moves. @param {Game} game @param {number} moves @returns {Game} */
export function opening(game, moves) {
  if (moves >= game.moves.length) return game;
  return {
    ...game,
    setup: game.setup.filter((stone) => stone.afterMoves <= moves),
    moves: game.moves.slice(0, moves),
    turns: game.turns.slice(0, moves + 1),
    result: "",
  };
}

/** @param {Game} game */
export const sideToMove = (game) => game.turns[game.moves.length];

/** @param {{ rules: string }} game */
export const ruleset = ({ rules }) =>
  /** @type {Rules} */ (RULE_SETS.find(({ name }) => name === rules));

/** Were stones placed or removed outside play, other than Black's at the start? @param {Game} game */
export const isSetUp = (game) =>
  game.setup.some((stone) => stone.afterMoves || stone.colour !== BLACK);

/** The handicap that the record states or, if it states none, that it shows. @param {Game} game */
export function handicapStones(game) {
  const shown = isSetUp(game) ? 0 : new Set(game.setup.map(({ point }) => point)).size;
  return game.handicap || (shown >= 2 ? shown : 0);
}

/** How many of the first moves only place the handicap, with any passes between. @param {Game} game */
export function placingMoves({ size, handicap, setup, moves, turns }) {
  let stones = setup.filter((stone) => stone.afterMoves === 0).length;
  for (const [number, move] of moves.entries()) {
    const isStone = move !== size * size;
    if (stones >= handicap || (turns[number] === WHITE && isStone)) return number;
    if (isStone) stones += 1;
  }
  return moves.length;
}

/** What White gets for the handicap, beside komi, if area is counted. @param {Game} game */
export function compensation(game) {
  const unpaid = ruleset(game).unpaid_stones;
  return unpaid === null ? 0 : Math.max(handicapStones(game) - unpaid, 0);
}

/**
 * Every position, from before the first move to after the last, with the game's own komi.
 * @param {Game} game
 */
export function replay(game) {
  const positions = [];
  let position = new Position(new Board(game.size), game.komi);
  for (const [number, turn] of game.turns.entries()) {
    if (number) position = position.play(game.moves[number - 1]);
    const stones = game.setup.filter((stone) => stone.afterMoves === number);
    if (stones.length) position = withSetUp(position, stones);
    if (turn !== position.board.toMove) position = position.asSeen(turn);
    positions.push(position);
  }
  return positions;
}

/** @param {Game} game */
export const lastPosition = (game) => replay(game)[game.moves.length];

/**
 * Every position as a network must be shown it: with the komi at which a count of area gives this
 * game's result. Territory is area less the stones played, so Black owes a point for each stone
 * that it has played beyond White's, and half a point for being next, since it may also be last.
 * @param {Game} game
 */
export function areaPositions(game) {
  const positions = replay(game);
  if (!ruleset(game).by_territory) {
    const komi = game.komi + compensation(game);
    return positions.map((position) => position.withKomi(komi));
  }
  const lost = stonesLost(game, positions);
  return positions.map((position, number) => {
    const [black, white] = [BLACK, WHITE].map(
      (colour) => stonesOf(position.board, colour) + lost[number][colour],
    );
    return position.withKomi(game.komi + black - white + signOf(position.board.toMove) / 2);
  });
}

/** @param {Game} game */
export const areaPosition = (game) => areaPositions(game)[game.moves.length];

/** How many of the other side's stones have left the board in play. @param {Game} game @param {number} colour */
export const capturedBy = (game, colour) =>
  stonesLost(game, replay(game))[game.moves.length][opponent(colour)];

/**
 * Why the game's rules forbid a next move, or null if they allow it.
 * @param {Game} game
 * @param {number} move
 * @returns {"occupied" | "suicide" | "ko" | null}
 */
export function objection(game, move) {
  const [positions, rules] = [replay(game), ruleset(game)];
  const { board } = positions[game.moves.length];
  if (move === board.pass) return null;
  if (board.colour[move] !== EMPTY) return "occupied";
  if (move === board.ko) return "ko";
  if (board.isSuicide(move) && !rules.allows_suicide) return "suicide";
  if (rules.repetition === "ko") return null;
  const after = board.copy().play(move);
  const repeats = positions.some(
    ({ board: past }) =>
      (rules.repetition === "positional" || past.toMove === after.toMove) &&
      past.colour.every((colour, point) => colour === after.colour[point]),
  );
  return repeats ? "ko" : null;
}

/** @param {Position} position @param {SetUp[]} stones */
function withSetUp(position, stones) {
  const colours = [...position.board.colour];
  for (const { point, colour } of stones) colours[point] = colour;
  const board = new Board(position.board.size);
  board.toMove = position.board.toMove;
  colours.forEach((colour, point) => colour !== EMPTY && board.add(point, colour));
  return new Position(board, position.komi, position.previous, position.lastMove);
}

/** @param {Board} board @param {number} colour */
const stonesOf = (board, colour) => board.colour.filter((each) => each === colour).length;

/**
 * (moves + 1, 3), by colour: the stones that have been captured so far, or lost by suicide.
 * @param {Game} game
 * @param {Position[]} positions
 */
function stonesLost(game, positions) {
  const totals = [[0, 0, 0]];
  for (const [number, move] of game.moves.entries()) {
    const [{ board }, lost] = [positions[number], [...totals[number]]];
    const after = board.copy().play(move);
    lost[opponent(board.toMove)] += after.captured;
    if (move !== board.pass && after.colour[move] === EMPTY) {
      lost[board.toMove] += stonesOf(board, board.toMove) + 1 - stonesOf(after, board.toMove);
    }
    totals.push(lost);
  }
  return totals;
}
