"""How the benchmarks compare two rates, and report a target."""

import resource
import sys
import time
from collections.abc import Callable

import numpy as np

ROUNDS = 3  # the two sides take turns, and each keeps its best round


def rate(work: Callable[[], int]) -> float:
    """The function does some work and says how much. Returns that per CPU second."""
    started = time.process_time()
    return work() / (time.process_time() - started)


def race(
    ours: Callable[[], int], theirs: Callable[[], int], rounds: int = ROUNDS
) -> tuple[float, float]:
    """The best rate of each."""
    best = np.max([(rate(ours), rate(theirs)) for _ in range(rounds)], axis=0)
    return best[0], best[1]


def peak_memory() -> float:
    """The most that this process has held, in GB."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def report(name: str, figures: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {name}: {figures}", flush=True)
    return met
