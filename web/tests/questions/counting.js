import { countGame, finalGuess } from "../../engine/counting/counter.js";
import { playedOut } from "../../engine/counting/playouts.js";
import { randomStream } from "../../engine/counting/randomness.js";
import { Turn } from "../../engine/ending.js";
import { areaPosition, lastPosition, withMove } from "../../engine/game.js";
import { chooseMove } from "../../engine/player.js";

export const playouts = (game, model) => playedOut(lastPosition(game).board, model.strengths);

/** `passes` are the network's. */
export function* count({ game, dead }, model) {
  let passes = 0;
  const evaluate = (...asked) => (passes++, model.evaluate(...asked));
  const began = process.cpuUsage();
  const tally = yield* countGame(game, { ...model, evaluate }, { dead });
  const seconds = process.cpuUsage(began).user / 1e6;
  return { tally, passes, seconds, guess: yield* finalGuess(game, model) };
}

export const move = ({ game, ...strength }, model) => chooseMove(game, model, strength);

/** The rule for passing alone, after a search that would play `best`. */
export function turn({ game, value, best, ownership }, model) {
  const position = areaPosition(game);
  const ranking = Array(game.size ** 2 + 1).fill(-Infinity);
  for (const move of position.legalMoves()) ranking[move] = Number(move === best);
  return new Turn(game, position, { value, ranking, ownership }, model).move();
}

/** It plays both sides, until two passes or `most` moves. */
export function* playOn({ game, most, seed = 0, ...strength }, model) {
  Math.random = randomStream(seed, 0);
  while (!lastPosition(game).isOver && game.moves.length < most) {
    game = withMove(game, yield* chooseMove(game, model, strength));
  }
  return game;
}
