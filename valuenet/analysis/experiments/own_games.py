"""The games that `alphago9-value` learns from, and test positions from others like them."""

from collections.abc import Iterator

import numpy as np

from valuenet.go.position import Position
from valuenet.nets.loading import load_model
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.training.sampled_games import ValueGame, value_games

POLICIES = ("alphago9-policy", "alphago9-reinforced")
TRAINING_SEED = 1  # of the games that `alphago9-value` was trained on
TEST_SEED = 1000


def own_games(numbers: range, seed: int = TRAINING_SEED) -> Iterator[ValueGame]:
    supervised, reinforced = (NetworkEvaluator(load_model(name)) for name in POLICIES)
    return value_games(supervised, reinforced, numbers, Position(9, 7), seed)


def own_positions(count: int, seed: int) -> tuple[list[Position], np.ndarray]:
    """The position after the random move of `count` test games, and the results (count,)."""
    positions: list[Position] = []
    results, played = [], 0
    while len(positions) < count:  # a game may end before its random move
        numbers = range(played, played + count - len(positions))
        for _, game, random_move in sorted(own_games(numbers, TEST_SEED + seed)):
            if random_move < len(game.moves):
                positions.append(game.position(random_move))
                results.append(game.outcome_for(positions[-1].to_move))
        played = numbers.stop
    return positions, np.array(results)
