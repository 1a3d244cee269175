"""How well a model judges amateurs' games that a far stronger one has labelled.

python benchmarks/amateurs.py MODEL GAMES.jsonl [--no-review]

Each line is a game: `size`, `komi`, `handicap` (vertices), `moves`, and the labels `black_values`
and `black_leads`, from before the first move. The games are for measuring, never for training.
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import typer

import valuenet as vn
from valuenet.analysis.judging import as_judged, black_signs
from valuenet.go.game import SetUp

WORST = 3
REAL_WIN_RATE, REAL_POINTS = 0.15, 5  # by the labels, a move that loses either is a mistake


class Score(NamedTuple):
    """Of one game."""

    value_errors: np.ndarray  # (positions,)
    labels: np.ndarray  # (positions,): the errors of always answering 0
    lead_errors: np.ndarray  # (positions,); NaN for a model with no lead
    real: list[bool]  # for each turning point, whether the labels call it a mistake too
    names_a_worst_move: bool
    is_guess: bool


def game_of(entry: dict[str, Any]) -> vn.Game:
    sides = (vn.WHITE, vn.BLACK) if entry["handicap"] else (vn.BLACK, vn.WHITE)
    turns = tuple(sides[n % 2] for n in range(len(entry["moves"]) + 1))
    setup = tuple(SetUp(0, vn.BLACK, vertex) for vertex in entry["handicap"])
    return vn.Game(entry["size"], entry["komi"], entry["moves"], turns, setup, handicap=len(setup))


def score(model: vn.Model, entry: dict[str, Any], review: bool) -> Score:
    game = game_of(entry)
    (judged, is_guess), signs = as_judged(game, model, extrapolate=True), black_signs(game)
    answers = model.evaluate(judged.positions(), extrapolate=True)
    values, leads = np.array(entry["black_values"]), np.array(entry["black_leads"])
    lead_errors = signs * (np.nan if answers.lead is None else answers.lead) - leads

    value_lost, points_lost = -signs[:-1] * np.diff(values), -signs[:-1] * np.diff(leads)
    lost = np.stack([value_lost / 2 / REAL_WIN_RATE, points_lost / REAL_POINTS])
    points = vn.review_game(game, extrapolate=True, model=model).turning_points if review else []
    named = [point.move - 1 for point in points]
    worst = np.argsort(-lost.mean(0))[:WORST]
    real, names_one = (lost.max(0) >= 1)[named].tolist(), bool(np.isin(worst, named).any())
    return Score(signs * answers.value - values, values, lead_errors, real, names_one, is_guess)


def summary(scores: list[Score], review: bool) -> str:
    *errors, real, names, guesses = zip(*scores, strict=True)
    value, constant, lead = (np.mean(np.concatenate(each) ** 2) for each in errors)
    parts = [f"{len(scores)} games", f"value MSE {value:.3f} (constant {constant:.3f})"]
    if not np.isnan(lead):
        parts.append(f"{lead**0.5:.1f} points off")
    if review:
        each = np.concatenate(real)
        share = f" ({each.mean():.0%})" if len(each) else ""
        parts.append(f"{each.sum():.0f} of {len(each)} turning points real{share}")
        parts.append(f"one of the {WORST} worst moves named in {sum(names)}")
    if any(guesses):
        parts.append(f"{sum(guesses)} outside its training")
    return ", ".join(parts)


def main(model: str, games: Path, review: bool = True) -> None:
    judge, groups = vn.load_model(model), defaultdict(list)
    for entry in map(json.loads, games.read_text(encoding="utf-8").splitlines()):
        if entry["size"] in judge.sizes:
            result, size = score(judge, entry, review), entry["size"]
            groups[f"{size}x{size}" + " with handicap" * bool(entry["handicap"])].append(result)
    if not groups:
        raise SystemExit(f"{games} has no game of a size that {model} knows")
    if len(groups) > 1:
        groups["All"] = [result for scores in groups.values() for result in scores]
    for name, scores in groups.items():
        print(f"{name}: {summary(scores, review)}")


if __name__ == "__main__":
    typer.run(main)
