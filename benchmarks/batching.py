"""What a search's growing batches cost in the quality of its moves. See docs/search.md.

python benchmarks/batching.py [POSITIONS]
"""

import sys
from functools import partial

import numpy as np
import torch

import valuenet as vn
from timing import race
from valuenet.analysis.experiments import bench

FIXED = vn.SearchSettings(leaves_at_once=12)  # the default's first batch, throughout
REFEREE = vn.SearchSettings(simulations=1600, leaves_at_once=1, seed=1)
OPEN = 0.8  # beyond this value, most moves keep the result
AT_ONCE, TIMED = 100, 6  # positions


def open_positions(model: vn.Model, count: int) -> list[vn.Position]:
    """One from each of the first bundled games that is still in doubt there."""
    positions, _ = bench.judged_positions(4 * count, seed=0)
    values = model.evaluate(positions).value
    assert values is not None
    return [p for p, value in zip(positions, values, strict=True) if abs(value) < OPEN][:count]


def search(
    evaluator: vn.NetworkEvaluator, settings: vn.SearchSettings, positions: list[vn.Position]
) -> tuple[list[str], np.ndarray]:
    """The moves and values. Searching many at once is quicker, and changes only the rounding."""
    parts = (positions[first : first + AT_ONCE] for first in range(0, len(positions), AT_ONCE))
    results = [vn.Search(evaluator, settings).run(part) for part in parts]
    return [move for r in results for move in r.moves], np.concatenate([r.value for r in results])


def main(count: str = "300") -> None:
    torch.set_num_threads(1)
    model = vn.load_model("go9", "cpu")
    evaluator, positions = vn.NetworkEvaluator(model), open_positions(model, int(count))

    def one_by_one(settings: vn.SearchSettings) -> int:
        return sum(vn.Search(evaluator, settings).run([p]).visits.sum() for p in positions[:TIMED])

    growing = vn.SearchSettings()
    fast, slow = race(partial(one_by_one, growing), partial(one_by_one, FIXED))
    print(f"One game's visits/s: growing batches {fast:,.0f}, fixed {slow:,.0f}", flush=True)
    fewer = round(growing.simulations * slow / fast)
    rivals = {
        "equal simulations": FIXED,
        f"equal time ({fewer} simulations)": vn.SearchSettings(
            simulations=fewer, leaves_at_once=12
        ),
    }
    ours, _ = search(evaluator, growing, positions)
    theirs = {name: search(evaluator, settings, positions)[0] for name, settings in rivals.items()}

    # Where two searches choose differently, a deeper one judges the position after each move.
    differing = [(n, m) for moves in theirs.values() for n, m in enumerate(moves) if m != ours[n]]
    disputed = sorted({*differing, *((n, ours[n]) for n, _ in differing)})
    _, replies = search(evaluator, REFEREE, [positions[n].play(move) for n, move in disputed])
    win_rate = dict(zip(disputed, (1 - replies) / 2, strict=True))
    for name, moves in theirs.items():
        differ = [n for n, move in enumerate(moves) if move != ours[n]]
        lost = np.zeros(len(positions))
        lost[differ] = [win_rate[n, moves[n]] - win_rate[n, ours[n]] for n in differ]
        mean, spread = lost.mean(), 1.96 * lost.std(ddof=1) / len(lost) ** 0.5
        print(
            f"Against fixed batches at {name}: {len(differ)} of {len(lost)} moves differ, "
            f"{(lost > 0).sum()} for the worse. Win rate lost per move: {mean:+.3%} "
            f"(95% interval {mean - spread:+.3%} to {mean + spread:+.3%})"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
