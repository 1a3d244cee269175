"""One network pass against 1 to 15,000 rollouts: the error of each, and its cost."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from valuenet.analysis.experiments import bench
from valuenet.go.patterns import load_rollout_policy
from valuenet.go.position import Position
from valuenet.nets.loading import load_model
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.training.sampled_games import network_rollouts

GAMES = "expert"
NETWORKS = ("alphago9-value", "go9")
MODELS = (*NETWORKS, "alphago9-rollout", "alphago9-reinforced")
VARIANTS = ("uniform", "learned", "policy network")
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
    policy = NetworkEvaluator(load_model("alphago9-reinforced"))
    players: list[Callable[..., np.ndarray]] = [
        bench.fast_rollouts,
        partial(bench.fast_rollouts, policy=load_rollout_policy()),
        partial(network_rollouts, policy=policy),
    ]
    counts = np.array(COUNTS)
    mse, milliseconds = np.full((2, len(players), len(counts)), np.nan)
    noise = np.empty(len(players))
    for row in bench.progress(range(len(players))):
        play = partial(players[row], count=most[row], seed=seed)
        players[row](starts[:1], count=1, seed=seed)  # compiles
        outcomes, each = _timed(play, starts)  # (positions, most)
        for column in np.flatnonzero(counts <= most[row]):
            groups = outcomes[:, : most[row] // counts[column] * counts[column]]
            means = groups.reshape(positions, -1, counts[column]).mean(2)  # every full group counts
            mse[row, column] = np.mean((means - results[:, None]) ** 2)
            milliseconds[row, column] = each * counts[column] / most[row]
        noise[row] = outcomes.var(1, ddof=1).mean()

    models = [load_model(name) for name in NETWORKS]
    for model in models:
        model.evaluate(starts)  # the first call is slow
    passes = [_timed(model.evaluate, starts) for model in models]
    return {
        "counts": counts,
        "mse": mse,
        "milliseconds": milliseconds,
        "noise": noise,
        "network_mse": np.array([np.mean((answer.value - results) ** 2) for answer, _ in passes]),
        "network_milliseconds": np.array([each for _, each in passes]),
        "constant_mse": np.mean(results**2),
    }


def _timed(evaluate: Callable[[list[Position]], Any], starts: list[Position]) -> tuple[Any, float]:
    """The answer, and the milliseconds of CPU time that each position took, over all threads."""
    started = time.process_time()
    answer = evaluate(starts)
    return answer, 1000 * (time.process_time() - started) / len(starts)
