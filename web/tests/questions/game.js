import * as rules from "../../engine/game.js";
import { BLACK, WHITE, handicapPoints } from "../../engine/grid.js";
import { range } from "../../engine/lists.js";

export const facts = (game) => ({
  stones: [...rules.lastPosition(game).board.colour],
  komis: rules.areaPositions(game).map(({ komi }) => komi),
  captured: [BLACK, WHITE].map((colour) => rules.capturedBy(game, colour)),
  legal: range(game.size ** 2 + 1).filter((move) => !rules.objection(game, move)),
  handicap: rules.handicapStones(game),
  placing: rules.placingMoves(game),
});

export const handicap = ({ size, stones }) => handicapPoints(size, stones);
