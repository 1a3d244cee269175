// What in a game is outside a network's training. It follows the library's `Model.check_game`.

import { areaPositions, compensation, handicapStones, isSetUp, placingMoves } from "../game.js";

/** @import { Game } from "../game.js" */
/** @import { Network } from "../jobs.js" */

/**
 * @typedef {object} Doubt
 * @property {"set-up stones" | "untrained handicap" | "untrained size" | "untrained komi"} kind
 * @property {Record<string, number>} facts
 */

/** @param {Game} game @param {Network} network @returns {Doubt | null} */
export function doubtAbout(game, { sizes, komi_range: [lowest, highest], most_handicap: most }) {
  if (most !== null) {
    if (isSetUp(game)) return { kind: "set-up stones", facts: {} };
    if (handicapStones(game) > most) return { kind: "untrained handicap", facts: { most } };
  }
  if (!sizes.includes(game.size)) return { kind: "untrained size", facts: { size: game.size } };

  // Training keeps a territory game's own komi, which is half a point from what is shown.
  const shown = areaPositions(game)[placingMoves(game)].komi;
  const komi = game.komi + compensation(game);
  const isKnown = [shown, komi].some((each) => lowest <= each && each <= highest);
  return isKnown ? null : { kind: "untrained komi", facts: { lowest, highest, komi } };
}
