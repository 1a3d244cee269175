"""All positions of each game against one, at equal positions and at equal games.

few games  all positions of just enough games to give `games` positions
one each   one position from each of `games` games
all        all positions of those same games
"""

from collections.abc import Sequence

import numpy as np

from valuenet.analysis.experiments import bench
from valuenet.training.settings import Settings

VARIANTS = ("few games", "one each", "all")
SIZES = {
    "small": dict(games=1500, filters=16, layers=2, steps=150, tests=384, seeds=[0, 1, 2]),
    "full": dict(games=16_000, filters=16, layers=3, steps=3000, tests=4000, seeds=[0, 1, 2]),
    "gpu": dict(games=18_000, filters=96, layers=8, steps=8000, tests=20_000, seeds=[0, 1, 2]),
}


def run(
    games: int, filters: int, layers: int, steps: int, tests: int, seeds: Sequence[int]
) -> bench.Curves:
    """`train_mse` and `test_mse` are (variants, seeds, checks); `games` and `positions` count."""
    everything, test = bench.games(games)

    def one_run(variant: str, seed: int) -> bench.Curves:
        random = np.random.default_rng(seed)
        training = everything
        if variant == "few games":
            mean_length = len(everything) / games
            training = bench.some_games(everything, round(games / mean_length), random)
        elif variant == "one each":
            training = bench.one_per_game(everything, random)
        network = bench.new_value_network(seed, filters, layers)
        settings = Settings(steps=steps, batch_size=64, symmetries=False, weight_decay=0, seed=seed)
        sets = {"train": training.sample(tests // 2), "test": test.sample(tests)}
        counts = {"games": np.array(training.game_count), "positions": np.array(len(training))}
        return bench.learning_curves(network, training, settings, sets) | counts

    metrics = ("train_mse", "test_mse", "games", "positions")
    return bench.each_run(VARIANTS, seeds, steps, one_run, *metrics)
