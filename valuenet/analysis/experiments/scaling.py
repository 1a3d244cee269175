"""AlphaGo's value network against its number of games, its size and the positions kept.

Every run has the same steps, and keeps the weights that validated best. So "one each" and "medium"
cost the same: they differ only in keeping one position of each game, or all after its random move.
"""

import itertools
from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from valuenet.analysis.experiments import bench
from valuenet.analysis.experiments.own_games import POLICIES, own_games, own_positions
from valuenet.analysis.intervals import paired_margins
from valuenet.data.dataset import Dataset
from valuenet.nets.alphago import ValueNetwork
from valuenet.nets.loading import load_model
from valuenet.nets.model import Model
from valuenet.training.metrics import measure
from valuenet.training.sampled_games import (
    first_of_each,
    one_position_each,
    positions_after_random_move,
)
from valuenet.training.settings import Settings

GAMES = "expert"
SHIPPED = "alphago9-value"
MODELS = (SHIPPED, *POLICIES)
VARIANTS = ("small", "medium", "large", "one each")
_SHAPES = dict(filters=[16, 32, 64], layers=[4, 6, 8])
SIZES = {  # `filters` and `layers` are those of the small, medium and large networks
    "small": dict(
        games=[50, 250], filters=[4, 8, 16], layers=[1, 2, 2], steps=60, tests=200, seed=0
    ),
    "full": dict(games=[200, 1000, 5000, 25_000], **_SHAPES, steps=2000, tests=4000, seed=0),
    "gpu": dict(games=[1000, 5000, 25_000, 125_000], **_SHAPES, steps=10_000, tests=8000, seed=0),
}


def run(
    games: Sequence[int],
    filters: Sequence[int],
    layers: Sequence[int],
    steps: int,
    tests: int,
    seed: int,
) -> bench.Curves:
    """`mse` is (2, variants, games): on the policy's own games, and then on the expert games.

    `shipped_mse` and `constant_mse` are (2,). `margins` is (2, runs + 1, runs + 1): half the paired
    95% interval between any two runs, in the order of `mse`, with the shipped network last.
    """
    everything = positions_after_random_move(own_games(range(max(games))))
    validation = one_position_each(own_games(range(max(games), max(games) + tests // 2)))
    settings = Settings(steps=steps, optimizer="muon", learning_rate=0.002, seed=seed)
    shapes = list(zip(filters, layers, strict=True))
    variants = [(shape, everything) for shape in shapes] + [(shapes[1], first_of_each(everything))]

    models = []
    for (shape, data), count in bench.progress(list(itertools.product(variants, games))):
        training = data.select(data.games_of(data.examples) < count)
        network = bench.new_value_network(seed, *shape)
        models.append(Model(_best_trained(network, training, validation, settings), 9, (7, 7)))
    models.append(load_model(SHIPPED))

    test_sets = own_positions(tests, seed), bench.judged_positions(tests, seed, GAMES)
    errors = np.array(  # (2, runs + 1, tests)
        [
            [(m.evaluate(starts).value - results) ** 2 for m in models]
            for starts, results in test_sets
        ]
    )
    return {
        "games": np.array(games),
        "mse": errors[:, :-1].mean(2).reshape(2, len(VARIANTS), len(games)),
        "shipped_mse": errors[:, -1].mean(1),
        "constant_mse": np.array([np.mean(results**2) for _, results in test_sets]),
        "margins": np.array([paired_margins(each) for each in errors]),
    }


def _best_trained(
    network: ValueNetwork, training: Dataset, validation: Dataset, settings: Settings
) -> ValueNetwork:
    checks = bench.stages(network, training, settings, bench.checked_steps(settings.steps))
    copies = [deepcopy(network) for _ in checks]
    return min(copies, key=lambda copy: measure(copy, validation)["mse"])
