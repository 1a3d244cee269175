"""Positions from real games on any board, for calibrating a copy of a network and checking it."""

import itertools
from contextlib import suppress
from functools import cache

import numpy as np

from valuenet.go.board import BLACK, WHITE
from valuenet.go.coordinates import from_vertex
from valuenet.go.game import Game
from valuenet.go.position import IllegalMove, Position
from valuenet.records.files import bundled_games

KOMIS = (7.0, 0.5, 7.5, 6.5, 12.5)
MISSED_EVERY = 11  # moves. It is odd, so that either side can be the one that misses them


@cache
def sample_positions(size: int, games: range, per_game: int) -> tuple[Position, ...]:
    """From the opening to the last pass of these bundled games. They are always the same.

    Experts' games are close, so in every other one a player misses some moves and falls behind.
    """
    bundled = bundled_games("expert" if size <= 9 else "expert19")
    chosen: list[Position] = []
    for number, game in itertools.islice(enumerate(bundled), games.start, games.stop):
        loser = (None, BLACK, None, WHITE)[number % 4]
        positions = _replayed(game, Position(size, KOMIS[number % len(KOMIS)]), loser)
        stages = (np.arange(per_game) + np.random.RandomState(number).rand(per_game)) / per_game
        chosen += [positions[int(stage * len(positions))] for stage in stages]
    return tuple(chosen)


def _replayed(game: Game, start: Position, loser: int | None) -> list[Position]:
    """On a smaller board the middle lines are cut out, which keeps the corners and the edges."""
    lines = [*range((start.size + 1) // 2), *range(game.size - start.size // 2, game.size)]
    kept = [row * game.size + column for row in lines for column in lines] + [game.size**2]
    new_index = {old: new for new, old in enumerate(kept)}
    positions = [start]
    for number, (move, colour) in enumerate(zip(game.moves, game.turns, strict=False), 1):
        index = new_index.get(from_vertex(move, game.size))
        if index is None or (colour == loser and number % MISSED_EVERY == 0):
            continue
        with suppress(IllegalMove):
            positions.append(positions[-1].with_turn(colour).play(index))
    return positions
