"""A model's error on the validation games of some records, as given in its card.

python benchmarks/accuracy.py MODEL RECORDS [POSITIONS.jsonl]

Each line of the last file has a `size`, `komi` and `moves`, and `katago_search`, a value.
"""

import json
import sys
from pathlib import Path

import numpy as np

import valuenet as vn
from valuenet.nets.inputs import run
from valuenet.training.batches import make_batch
from valuenet.training.dataset import VALIDATION_ONE_IN, game_key

STAGES = ((0, 10), (10, 20), (20, 40), (40, 60), (60, 10_000))  # moves already played
SAMPLE = 5000


def show(label: str, figures: dict[str, float]) -> None:
    print(
        f"{label}: " + ", ".join(f"{name} {mean:.3f}" for name, mean in figures.items()), flush=True
    )


def by_stage(model: vn.Model, data: vn.Dataset) -> None:
    played = data.examples - data.starts[data.games_of(data.examples)]
    for first, end in STAGES:
        stage = data.select((played >= first) & (played < end)).sample(SAMPLE)
        show(f"From move {first}", vn.measure(model.network, stage))


def by_komi(model: vn.Model, data: vn.Dataset) -> None:
    """Games that were played out, recounted across the model's range of komi."""
    data = data.select(data.played_out[data.games_of(data.examples)]).sample(SAMPLE)
    played_at = data.komi[data.games_of(data.examples)]
    lowest, highest = model.komi_range
    for komi in np.linspace(lowest, highest, 5):
        errors, results = [], []
        for part in np.array_split(np.arange(len(data)), 20):
            inputs, targets = make_batch(data, data.examples[part], 0, komi - played_at[part])
            before_tanh = run(model.network, inputs).value
            assert before_tanh is not None
            errors += list(before_tanh.tanh().numpy(force=True) - targets.value)
            results += list(targets.value)
        mse, constant = np.mean(np.square([errors, results]), axis=1)
        show(f"Recounted at komi {komi:g}", {"mse": mse, "constant_mse": constant})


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
    estimates = {
        "constant": 0,
        "100 rollouts": [vn.rollout_value(p, 100, seed=n) for n, p in enumerate(positions)],
        "1000 rollouts": [vn.rollout_value(p, 1000, seed=n) for n, p in enumerate(positions)],
        "one pass": model.evaluate(positions).value,
    }
    errors = {name: np.mean((results - values) ** 2) for name, values in estimates.items()}
    show(f"MSE on one position from each of {len(games):,} games", errors)


def against_labels(model: vn.Model, path: str) -> None:
    rows = [json.loads(line) for line in Path(path).read_text().splitlines()]
    positions = [vn.Game(r["size"], r["komi"], r["moves"].split()).position() for r in rows]
    labels = np.array([row["katago_search"] for row in rows])
    estimates = {
        "constant": 0,
        "one pass": model.evaluate(positions).value,
        "8 views": model.evaluate(positions, all_symmetries=True).value,
    }
    errors = {name: np.mean((labels - values) ** 2) for name, values in estimates.items()}
    show(f"MSE on {len(rows)} labelled positions", errors)


def main(name: str, records: str, labelled: str | None = None) -> None:
    model = vn.load_model(name)
    if labelled:
        against_labels(model, labelled)
    games = [
        game
        for game in vn.read_games(records)
        if game.size == model.board_size and game.moves and game_key(game) % VALIDATION_ONE_IN == 0
    ]
    data = vn.Dataset.from_games(games)
    show(f"All {data}", vn.measure(model.network, data))
    by_stage(model, data)
    by_komi(model, data)
    against_rollouts(model, games)


if __name__ == "__main__":
    main(*sys.argv[1:])
