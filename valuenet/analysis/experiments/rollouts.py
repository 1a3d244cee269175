"""One network pass against 1 to 15,000 rollouts: the error of each, and its cost."""

from collections.abc import Sequence

import numpy as np

from valuenet.analysis.experiments import bench
from valuenet.nets.loading import load_model

GAMES = "expert"
NETWORKS = ("alphago9-value", "go9")
MODELS = (*NETWORKS, "alphago9-rollout", "alphago9-reinforced")
VARIANTS = bench.ROLLOUT_KINDS
COUNTS = (1, 3, 10, 30, 100, 300, 1000, 3000, 15_000)
SIZES = {  # `most` is the number of rollouts with each of the VARIANTS
    "small": dict(positions=150, most=[15_000, 300, 3], seed=0),
    "full": dict(positions=400, most=[15_000, 3000, 100], seed=0),
    "gpu": dict(positions=400, most=[15_000, 3000, 300], seed=0),
}


def run(positions: int, most: Sequence[int], seed: int) -> bench.Curves:
    """`mse` and `milliseconds` (per position) are (variants, counts), and NaN beyond `most`.

    `network_mse` and `network_milliseconds` are (networks,). `noise` is (variants,): the mean
    variance of one rollout's result, so that the error of n rollouts includes noise / n.
    """
    starts, results = bench.judged_positions(positions, seed, GAMES)
    counts = np.array(COUNTS)
    mse, milliseconds = np.full((2, len(VARIANTS), len(counts)), np.nan)
    noise = np.empty(len(VARIANTS))
    for row, (outcomes, each) in enumerate(bench.timed_rollouts(starts, most, seed)):
        for column in np.flatnonzero(counts <= most[row]):
            groups = outcomes[:, : most[row] // counts[column] * counts[column]]
            means = groups.reshape(positions, -1, counts[column]).mean(2)  # every full group counts
            mse[row, column] = np.mean((means - results[:, None]) ** 2)
            milliseconds[row, column] = each * counts[column]
        noise[row] = outcomes.var(1, ddof=1).mean()

    passes = [bench.timed_pass(load_model(name), starts) for name in NETWORKS]
    return {
        "counts": counts,
        "mse": mse,
        "milliseconds": milliseconds,
        "noise": noise,
        "network_mse": np.array([np.mean((values - results) ** 2) for values, _ in passes]),
        "network_milliseconds": np.array([each for _, each in passes]),
        "constant_mse": np.mean(results**2),
    }
