// Where a record's handicap stones go, and how many it shows, as in the library's go/handicap.py.

import { BLACK, WHITE, handicapPoints } from "../engine/grid.js";
import { RecordError } from "./error.js";
import { impossibleMove } from "./possible.js";

/** @import { Game } from "../engine/game.js" */
/** @typedef {Omit<Game, "komi" | "rules">} Line With the handicap that the record states. */

/** Does White begin, with no stone of the stated handicap on the board? @param {Line} line */
export function isUnplaced({ size, handicap, setup, moves, turns }) {
  const firstToPlay = turns.find((_, number) => moves[number] !== size * size);
  return handicap > 0 && setup[0]?.afterMoves !== 0 && [turns[0], firstToPlay].includes(WHITE);
}

/**
 * The stones of an unplaced handicap, on the star points that the moves allow.
 * @param {Line} line
 * @param {boolean} topAndBottom Prefer those sides for 6 and 7 stones, as Fox once did.
 */
export function fixedStones(line, topAndBottom) {
  const { size, handicap } = line;
  const usual = handicap <= mostFixedStones(size) ? handicapPoints(size, handicap) : [];
  const turned = usual.map((at) => size * size - 1 - ((at % size) * size + Math.floor(at / size)));
  const customs = topAndBottom && [6, 7].includes(handicap) ? [turned, usual] : [usual, turned];
  const fitting = customs
    .map((points) => points.map((point) => ({ afterMoves: 0, colour: BLACK, point })))
    .find((stones) => impossibleMove({ ...line, setup: [...stones, ...line.setup] }) === null);
  if (!fitting?.length) throw new RecordError("unplaced handicap");
  return fitting;
}

/** A board with no middle line, or no room on it, has only its corners. @param {number} size */
function mostFixedStones(size) {
  if (size < 7) return 0;
  return size % 2 && size > 7 ? 9 : 4;
}

/** The handicap that a record shows: Black's stones, set up or played, before White's first. @param {Line} line */
export function stonesBeforeWhite({ size, handicap, setup, moves, turns }) {
  const atStart = setup.filter(({ afterMoves }) => !afterMoves);
  const colours = [...new Map(atStart.map(({ point, colour }) => [point, colour])).values()];
  if (colours.includes(WHITE) || (colours.length && handicap && turns[0] === BLACK))
    return handicap;
  let stones = colours.filter((colour) => colour === BLACK).length;
  let whitePlays = false;
  for (const [number, move] of moves.entries()) {
    const isStone = move !== size * size;
    // White may pass between the stones, but only a stated handicap makes that their meaning.
    whitePlays = turns[number] === WHITE && (isStone || stones >= handicap);
    if (whitePlays) break;
    if (isStone) stones += 1;
  }
  const isDiagram = !whitePlays && !colours.length && !handicap;
  return stones >= 2 && !isDiagram ? stones : 0;
}
