"""What AlphaGo's value network would cost here, from measured rates. See docs/benchmarks.md.

python benchmarks/sizing.py [--device cuda] [--batch 1024]
"""

import itertools
import time
from collections.abc import Callable

import numpy as np
import torch
import typer

import valuenet as vn
from valuenet.data.batches import make_batch
from valuenet.go.planes import SENSIBLE
from valuenet.nets.devices import choose_device, device_name
from valuenet.search.evaluators import Leaves, judge_positions
from valuenet.training.learner import Learner
from valuenet.training.sampled_games import value_games

GAMES, TRAINED_POSITIONS, DAY = 30_000_000, 50_000_000 * 32, 86_400


def seconds(work: Callable[[], object]) -> float:
    work()  # the first call compiles, or chooses algorithms
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main(device: str = "auto", batch: int = 16) -> None:
    chosen = choose_device(device)
    games: list[vn.Game] = []
    print(f"{device_name(chosen)}, {torch.get_num_threads()} thread(s), batches of {batch}")

    def uniform(leaves: Leaves) -> vn.Evaluation:
        sensible = leaves.inputs.planes.reshape(len(leaves), -1) >> SENSIBLE & 1
        return vn.Evaluation(
            None, np.pad(sensible * 1.0, ((0, 0), (0, 1)), constant_values=1e-3), None
        )

    def play() -> None:
        start = vn.Position(19, 7.5)
        games[:] = [entry.game for entry in value_games(uniform, uniform, range(64), start)]

    rules_rate = 1 / seconds(play) * sum(len(game.moves) for game in games)
    length = np.mean([len(game.moves) for game in games])

    positions = list(itertools.islice(itertools.cycle(games[0].positions()[:300]), batch))
    policy = vn.NetworkEvaluator(vn.PolicyNetwork().to(chosen))
    policy_rate = batch / seconds(lambda: judge_positions(policy, positions))

    data = vn.Dataset.from_games(games)
    learner = Learner(vn.ValueNetwork(), vn.Settings(optimizer="sgd"), chosen)
    examples = make_batch(data, data.sample(batch).examples)
    training_rate = batch / seconds(lambda: learner.step(examples, 0)["mse"][0].item())

    print(f"A random game lasts {length:.0f} moves, so there are {GAMES * length:.2g} in all")
    for name, rate, amount in (
        ("Rules and planes, one core", rules_rate, GAMES * length),
        ("Policy passes", policy_rate, GAMES * length),
        ("Training the value network", training_rate, TRAINED_POSITIONS),
    ):
        print(f"{name}: {rate:,.0f} positions/s, {amount / rate / DAY:,.1f} days")


if __name__ == "__main__":
    typer.run(main)
