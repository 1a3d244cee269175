// The half of page_engine.py that runs in the browser. "engine" is given when it is bundled, so that
// the same code times each version.

import { Board } from "engine/board.js";
import { loadNetwork } from "engine/network.js";
import { Position } from "engine/position.js";

/**
 * Returns a function that plays every so many of the games' moves, evaluates the position after
 * each as a search would, and returns the values.
 */
export function prepare(weights, games, every) {
  const evaluate = loadNetwork(Uint8Array.from(atob(weights), (byte) => byte.charCodeAt(0)).buffer);
  const turns = [];
  for (const { size, komi, moves } of games) {
    let position = new Position(new Board(size), komi);
    for (const move of moves) {
      turns.push({ position, move });
      position = position.play(move);
    }
  }
  const chosen = turns.filter((_, n) => n % every === 0);
  return () => chosen.map(({ position, move }, n) => evaluate(position.play(move), n % 8).value);
}
