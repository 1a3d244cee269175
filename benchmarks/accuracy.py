"""A model's error on the validation games of some records, as given in docs/models.md.

python benchmarks/accuracy.py MODEL RECORDS [--most N] [--labelled POSITIONS.jsonl]

Each line of the labelled file has a `size`, `komi` and `moves`, and `katago_search`, a value.
"""

import json
from pathlib import Path

import numpy as np
import torch
import typer

import valuenet as vn
from valuenet.analysis.calibration import reliability
from valuenet.analysis.experiments.bench import fast_rollouts
from valuenet.analysis.experiments.own_rollouts import expected_errors
from valuenet.analysis.intervals import paired_difference
from valuenet.data.batches import make_batch
from valuenet.data.dataset import VALIDATION_ONE_IN, game_key
from valuenet.go.patterns import load_rollout_policy
from valuenet.nets.inputs import run

STAGES = {9: (0, 10, 20, 40, 60), 19: (0, 50, 100, 150, 200)}  # each starts after these moves
SAMPLE = {9: 5000, 19: 1500}
ROLLOUTS = 200


def show(label: str, figures: dict[str, float]) -> None:
    print(
        f"{label}: " + ", ".join(f"{name} {mean:.3f}" for name, mean in figures.items()), flush=True
    )


def values_and_results(
    model: vn.Model, data: vn.Dataset, komi_shifts: np.ndarray | float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    shifts, values, results = np.broadcast_to(komi_shifts, len(data)), [], []
    for part in np.array_split(np.arange(len(data)), 20):
        inputs, targets = make_batch(data, data.examples[part], 0, shifts[part])
        with torch.no_grad():
            before_tanh = run(model.network, inputs).value
        assert before_tanh is not None
        values += before_tanh.tanh().tolist()
        results += list(targets.value)
    return np.array(values), np.array(results)


def errors(values: np.ndarray, results: np.ndarray) -> dict[str, float]:
    return {
        "mse": np.mean((values - results) ** 2),
        "constant_mse": np.mean(results**2),
        "sign_accuracy": np.mean((np.sign(values) == results)[results != 0]),
        "calibration_error": reliability(values, results).error,
        "best_scale": values @ results / (values @ values),  # under 1 if it is too sure
    }


def by_stage(model: vn.Model, data: vn.Dataset) -> None:
    data = data.select(~np.isnan(data.results[data.games_of(data.examples)]))
    played = data.examples - data.starts[data.games_of(data.examples)]
    stages = np.digitize(played, STAGES[data.size]) - 1
    for number, first in enumerate(STAGES[data.size]):
        stage = data.select(stages == number).sample(SAMPLE[data.size])
        show(f"From move {first}", errors(*values_and_results(model, stage)))


def by_komi(model: vn.Model, data: vn.Dataset) -> None:
    """Games that were played out, recounted across the model's range of komi."""
    data = data.select(data.played_out[data.games_of(data.examples)]).sample(SAMPLE[data.size])
    played_at = data.komi[data.games_of(data.examples)]
    lowest, highest = model.komi_range
    has_enough = len(data) >= SAMPLE[data.size]
    for komi in np.unique(np.linspace(lowest, highest, 5)) if has_enough else ():
        figures = errors(*values_and_results(model, data, komi - played_at))
        show(f"Recounted at komi {komi:g}", figures)


def against_rollouts(model: vn.Model, games: list[vn.Game]) -> None:
    """One random position from each game."""
    random = np.random.default_rng(0)
    games = [game for game in games if game.winner is not None and game.result[-1] not in "TF"]
    positions = [game.position(int(random.integers(len(game.moves)))) for game in games]
    results = np.array(
        [
            0 if game.winner == vn.EMPTY else 1 if game.winner == position.to_move else -1
            for game, position in zip(games, positions, strict=True)
        ]
    )
    ours = (model.evaluate(positions).value - results) ** 2
    mses = {"constant": np.mean(results**2), "one pass": ours.mean()}
    show(f"MSE on one position from each of {len(games):,} games", mses)
    for kind, policy in (("uniform", None), ("learned", load_rollout_policy())):
        outcomes = fast_rollouts(positions, ROLLOUTS, 0, policy)
        for count in (100, ROLLOUTS, np.inf):
            theirs = expected_errors(outcomes, results, count)
            difference, margin = paired_difference(ours, theirs)
            figures = {"mse": theirs.mean(), "one pass minus that": difference, "±": margin}
            show(f"{count:g} {kind} rollouts", figures)


def against_labels(model: vn.Model, path: str) -> None:
    rows = [json.loads(line) for line in Path(path).read_text().splitlines()]
    positions = [vn.Game(r["size"], r["komi"], r["moves"].split()).position() for r in rows]
    labels = np.array([row["katago_search"] for row in rows])
    estimates = {
        "constant": 0,
        "one pass": model.evaluate(positions).value,
        "8 views": model.evaluate(positions, all_symmetries=True).value,
    }
    mses = {name: np.mean((labels - values) ** 2) for name, values in estimates.items()}
    show(f"MSE on {len(rows)} labelled positions", mses)


def main(name: str, records: str, most: int = 1_000_000, labelled: str | None = None) -> None:
    model = vn.load_model(name)
    if labelled:
        against_labels(model, labelled)
    games = [
        game
        for game in vn.read_games(records)
        if game.size == model.board_size and game.moves and game_key(game) % VALIDATION_ONE_IN == 0
    ]
    data, kept = vn.Dataset.numbered(games)
    games = [games[number] for number in kept]
    show(f"All {data.sample(most)}", vn.measure(model.network, data.sample(most)))
    by_stage(model, data)
    by_komi(model, data)
    if model.board_size == 9:
        against_rollouts(model, games)


if __name__ == "__main__":
    typer.run(main)
