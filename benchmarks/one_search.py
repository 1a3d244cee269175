"""One game's search with a teacher, beside that network's bare rate. See docs/benchmarks.md.

python benchmarks/one_search.py TEACHER GAME_9X9 GAME_19X19
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch

import valuenet as vn
from timing import race, rate, report
from valuenet.gpu_check.rates import bare_inference

BATCHES = (4, 8, 16, 32, 64, 128)
BARE_POINTS = 100_000  # in a timing of the bare network: its positions × their points
STAGES = (0.1, 0.4, 0.7)  # of the game


def searches(evaluator: vn.NetworkEvaluator, game: vn.Game) -> int:
    """With the default settings, and a new tree each time. Returns the visits."""
    positions = [game.position(int(stage * len(game.moves))) for stage in STAGES]
    return sum(int(vn.Search(evaluator).run([p]).visits.sum()) for p in positions)


def main(name: str, *records: str) -> bool:
    torch.set_num_threads(1)
    teacher, met = vn.load_model(name, "cpu"), []
    evaluator = vn.NetworkEvaluator(teacher)
    for game in (next(vn.read_games(record)) for record in records):

        def bare(batch: int, size: int = game.size) -> Callable[[], int]:
            one_pass = bare_inference(replace(teacher, board_size=size), batch)
            one_pass()
            calls = max(BARE_POINTS // (batch * size**2), 2)
            return lambda: batch * len([one_pass() for _ in range(calls)])

        best = max(BATCHES, key=lambda batch: rate(bare(batch)))
        ours, theirs = race(partial(searches, evaluator, game), bare(best), 2)
        figures = f"{ours:,.0f} visits/s, bare network {theirs:,.0f} in batches of {best}"
        title = f"{game.size}x{game.size} (80%)"
        met.append(report(title, f"{figures}: {ours / theirs:.1%}", ours >= 0.8 * theirs))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
