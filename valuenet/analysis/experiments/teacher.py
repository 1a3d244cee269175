"""A teacher's labels against the records' own moves and results, in the same processor time."""

import time
from collections.abc import Sequence

import numpy as np
import torch

from valuenet.analysis.experiments import bench
from valuenet.data.dataset import Dataset
from valuenet.nets.dual_head import DualHeadNetwork
from valuenet.nets.loading import load_model
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.training.record_labels import labelled_records
from valuenet.training.settings import Settings

GAMES = "expert"
MODELS = ("go9",)
VARIANTS = ("teacher", "records", "more records")
MORE = 20  # times as many games
SIZES = {
    "small": dict(games=60, filters=16, blocks=1, steps=300, tests=512, seeds=[0]),
    "full": dict(games=400, filters=24, blocks=2, steps=1500, tests=3000, seeds=[0, 1]),
    "gpu": dict(games=900, filters=64, blocks=4, steps=5000, tests=20_000, seeds=[0, 1, 2]),
}


def run(
    games: int, filters: int, blocks: int, steps: int, tests: int, seeds: Sequence[int]
) -> bench.Curves:
    """`seconds`, `test_mse` and `test_move_accuracy` are (variants, seeds, checks).

    The teacher's student takes `steps` steps, and its seconds include the labelling. The others
    take as many as fit in the same time, so the run does not repeat exactly.
    """
    many, test = bench.games(MORE * games, GAMES)
    few = bench.some_games(many, games, np.random.default_rng(0))
    sets = {"test": test.sample(tests)}

    def train(data: Dataset, steps: int, seed: int) -> bench.Curves:
        torch.manual_seed(seed)
        network = DualHeadNetwork(num_filters=filters, num_blocks=blocks)
        settings = Settings(steps=steps, batch_size=64, learning_rate=0.005, seed=seed)
        return bench.learning_curves(network, data, settings, sets)

    teacher = NetworkEvaluator(load_model(MODELS[0]))
    random = np.random.default_rng(0)
    # The first calls load and compile code, so they are made off the clock.
    train(labelled_records(teacher, few.sample(64), random), bench.CHECKS, seed=0)
    started = time.process_time()
    labelled = labelled_records(teacher, few, random)
    labelling = time.process_time() - started

    def each_variant(seed: int) -> list[bench.Curves]:
        student = train(labelled, steps, seed)
        more_steps = round(steps * (1 + labelling / student["seconds"][-1]))
        student["seconds"] += labelling
        return [student, train(few, more_steps, seed), train(many, more_steps, seed)]

    runs = [each_variant(seed) for seed in bench.progress(seeds)]
    names = ("seconds", "test_mse", "test_move_accuracy", "test_constant_mse")
    return {name: np.stack([[v[name] for v in run] for run in runs], axis=1) for name in names}
