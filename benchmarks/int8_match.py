"""Is a search weaker with its network in 8 bits? A match against torch, at equal simulations.

python benchmarks/int8_match.py [--size 9] [--games 100] [--simulations 32] [--against exact]

Each opening is played twice, with the colours swapped, and the interval is over those pairs.
"""

import numpy as np
import typer

import valuenet as vn
from valuenet.analysis.intervals import elo_difference, students_t
from valuenet.nets.judges import judge_for
from valuenet.nets.quantised import QuantisedNetwork


def main(
    size: int = 9, games: int = 100, simulations: int = 32, against: str = "mixed", seed: int = 0
) -> None:
    """against: the other side's precision. "mixed" is what a search in torch uses."""
    if games < 4 or games % 2:
        raise SystemExit("--games must be even, and at least 4")
    model = vn.load_model(judge_for(size).name, "cpu")
    evaluators = [vn.NetworkEvaluator(model, precision=each) for each in ("int8", against)]
    if not isinstance(evaluators[0].modules_for(size)[0].network, QuantisedNetwork):
        raise SystemExit(f"{model.name} failed its check in 8 bits, so both sides would be torch")
    settings = vn.SearchSettings(simulations=simulations, seed=seed)
    first, second = (vn.Player(each, settings, name=each.precision) for each in evaluators)

    points = np.zeros(games)
    for game in vn.play_match(first, second, games, size=size, komi=model.usual_komi, seed=seed):
        points[game.number] = game.points
    pairs = points.reshape(-1, 2).mean(1)
    margin = students_t(len(pairs) - 1) * pairs.std(ddof=1) / len(pairs) ** 0.5
    scores = np.clip(pairs.mean() + np.array([0, -margin, margin]), 0, 1)
    print(f"{model.name} on {size}x{size}, {simulations} simulations, int8 against {against}")
    print(f"{points.sum():g} of {games} games")
    print("Score {:.1%} (95% interval {:.1%} to {:.1%})".format(*scores))
    print("Elo {:+.0f} ({:+.0f} to {:+.0f})".format(*map(elo_difference, scores)))


if __name__ == "__main__":
    typer.run(main)
