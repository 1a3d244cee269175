"""Temporal difference against final results: learn from one's own value some moves later."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from valuenet.analysis.experiments import bench
from valuenet.data.batches import Batch, make_batch
from valuenet.data.dataset import Dataset
from valuenet.nets.inputs import run as run_network
from valuenet.nets.network import Network
from valuenet.training.batches import random_batch
from valuenet.training.settings import Settings

MOVES_AHEAD = {"1 move": 1, "8 moves": 8, "result": 1000}
VARIANTS = tuple(MOVES_AHEAD)
SIZES = {
    "small": dict(games=100, filters=16, layers=2, steps=350, tests=512, seeds=[0]),
    "full": dict(games=500, filters=16, layers=3, steps=3000, tests=4000, seeds=[0, 1, 2]),
    "gpu": dict(games=2000, filters=96, layers=8, steps=10_000, tests=20_000, seeds=[0, 1, 2]),
}


def run(
    games: int, filters: int, layers: int, steps: int, tests: int, seeds: Sequence[int]
) -> bench.Curves:
    """`test_mse` is (variants, seeds, checks), and is always against the results."""
    everything, test = bench.games(max(2000, games))

    def one_run(variant: str, seed: int) -> bench.Curves:
        training = bench.some_games(everything, games, np.random.default_rng(seed))
        network = bench.new_value_network(seed, filters, layers)
        settings = Settings(steps=steps, batch_size=64, seed=seed)
        batches = _batches(network, training, MOVES_AHEAD[variant], settings)
        sets = {"test": test.sample(tests)}
        return bench.learning_curves(network, training, settings, sets, batches=batches)

    return bench.each_run(VARIANTS, seeds, steps, one_run, "test_mse")


def _batches(network: Network, data: Dataset, ahead: int, settings: Settings) -> Iterator[Batch]:
    random = np.random.default_rng(settings.seed)
    while True:
        examples = random.choice(data.examples, settings.batch_size)
        batch = random_batch(data, examples, settings, random)
        continues = examples + ahead < data.starts[data.games_of(examples) + 1]
        if continues.any():  # the other examples keep the result as their label
            with torch.no_grad():
                later = run_network(network, make_batch(data, examples[continues] + ahead).inputs)
            assert later.value is not None
            batch.targets.value_target[continues] = (-1) ** ahead * later.value.tanh().cpu().numpy()
        yield batch
