// The library's `stream_number`, which fixes the views that a search draws. With the same views,
// the page's search is the library's, and so is its review.

import { CELLS, ROW } from "../library/go.board.js";
import { HASH_GENERATOR } from "../library/search.search.js";
import { EMPTY } from "./grid.js";

/** @import { Position } from "./position.js" */

const PCG64_MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** (3 * CELLS,), by colour and cell: the library's Zobrist numbers, drawn as NumPy draws them. */
function drawStoneHashes() {
  let state = BigInt(HASH_GENERATOR.state);
  return new BigUint64Array(3 * CELLS).map(() => {
    state = BigInt.asUintN(128, state * PCG64_MULTIPLIER + BigInt(HASH_GENERATOR.inc));
    const [bits, rotation] = [BigInt.asUintN(64, (state >> 64n) ^ state), state >> 122n];
    return (bits >> rotation) | (bits << (64n - rotation));
  });
}

const STONE_HASH = drawStoneHashes();

/** @param {Position} position */
export function streamNumber({ board, moveNumber }) {
  let hash = 0n;
  for (const [point, colour] of board.colour.entries()) {
    const cell = (Math.floor(point / board.size) + 1) * ROW + (point % board.size) + 1;
    if (colour !== EMPTY) hash ^= STONE_HASH[colour * CELLS + cell];
  }
  return (hash >> 2n) + BigInt(moveNumber);
}
