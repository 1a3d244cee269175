"""How much a review's values and leads swing when nothing has gone wrong, for `judges.toml`.

python benchmarks/noise.py SIZE RECORDS [--moves N] [--no-validation-only]

In one undecided position from each of some validation games, the judge plays its own search's move.
A perfect judge would find the same value before and after it.
"""

import itertools

import numpy as np
import typer

import valuenet as vn
from valuenet.data.dataset import VALIDATION_ONE_IN, game_key
from valuenet.nets.judges import judge_for
from valuenet.review.lines import LineFinder

UNDECIDED = 0.8


def main(size: int, records: str, moves: int = 200, validation_only: bool = True) -> None:
    judge, random = judge_for(size), np.random.default_rng(0)
    model = vn.load_model(judge.name)
    lowest, highest = model.komi_range
    positions = (
        game.position(int(random.integers(len(game.moves))))
        for game in vn.read_games(records)
        if game.size == size and game.moves and lowest <= game.komi <= highest
        if game_key(game) % VALIDATION_ONE_IN == 0 or not validation_only
    )
    undecided = (p for p in positions if np.abs(model.evaluate([p]).value or 0) < UNDECIDED)
    chosen = list(itertools.islice(undecided, moves))
    finder = LineFinder(vn.NetworkEvaluator(model, precision="int8"), judge.simulations)
    before = finder.best(chosen)
    after = finder.best(
        [p.play(line.moves[0]).without_passes() for p, line in zip(chosen, before, strict=True)]
    )
    pairs = list(zip(before, after, strict=True))
    swings = {
        "value": [first.value + second.value for first, second in pairs],
        "lead": [first.lead + second.lead for first, second in pairs],
    }
    for name, swing in swings.items():
        median, noise = np.quantile(np.abs(swing), [0.5, 0.95])
        figures = f"median {median:.3f}, 95th percentile {noise:.3f}"
        print(f"{judge.name}, {name} over {len(chosen)} moves: {figures}")


if __name__ == "__main__":
    typer.run(main)
