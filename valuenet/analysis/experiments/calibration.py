"""A value network's error by game stage, the histogram of its outputs, and its calibration."""

import numpy as np

from valuenet.analysis.calibration import mean_by_bin, reliability
from valuenet.analysis.experiments import bench
from valuenet.nets.loading import load_model

GAMES = "expert"
MODELS = ("alphago9-value", "go9")
STAGES = (0, 10, 20, 30, 45, 60)  # each starts after this many moves
SIZES = {
    "small": dict(positions=2000, seed=0),
    "full": dict(positions=20_000, seed=0),
    "gpu": dict(positions=20_000, seed=1),  # there are few more games
}


def run(positions: int, seed: int) -> bench.Curves:
    """By model: `mse` (stages,), `histogram` (stages, bins), and `said` and `happened` (bins,)."""
    starts, results = bench.judged_positions(positions, seed, GAMES)
    moves = np.array([position.move_number for position in starts])
    stages = np.digitize(moves, STAGES) - 1

    def metrics(name: str) -> bench.Curves:
        values = load_model(name).evaluate(starts).value
        assert values is not None
        said, happened, _ = reliability(values, results)
        counts = [reliability(values[stages == n], 0).counts for n in range(len(STAGES))]
        mse = mean_by_bin((values - results) ** 2, stages, len(STAGES))
        return {"mse": mse, "histogram": np.array(counts), "said": said, "happened": happened}

    each = [metrics(name) for name in MODELS]
    return {name: np.stack([model[name] for model in each]) for name in each[0]} | {
        "stages": np.array(STAGES),
        "mean_moves": mean_by_bin(moves, stages, len(STAGES)),  # where each belongs on a graph
        "constant_mse": mean_by_bin(results**2, stages, len(STAGES)),
    }
