"""Mean squared error against cross-entropy, as the loss of the same value network."""

from collections.abc import Sequence

from valuenet.analysis.experiments import bench
from valuenet.training.settings import Settings

VARIANTS = ("mse", "cross-entropy")
SIZES = {
    "small": dict(games=2000, filters=16, layers=3, steps=300, tests=1024, seeds=[0]),
    "full": dict(games=18_000, filters=24, layers=4, steps=3000, tests=8000, seeds=[0, 1, 2]),
    "gpu": dict(games=18_000, filters=96, layers=8, steps=10_000, tests=50_000, seeds=[0, 1, 2]),
}


def run(
    games: int, filters: int, layers: int, steps: int, tests: int, seeds: Sequence[int]
) -> bench.Curves:
    """`test_mse` and `test_cross_entropy` are (variants, seeds, checks)."""
    training, test = bench.games(games)

    def one_run(loss: str, seed: int) -> bench.Curves:
        network = bench.new_value_network(seed, filters, layers)
        settings = Settings(steps=steps, batch_size=64, value_loss=loss, seed=seed)
        return bench.learning_curves(network, training, settings, {"test": test.sample(tests)})

    return bench.each_run(VARIANTS, seeds, steps, one_run, "test_mse", "test_cross_entropy")
