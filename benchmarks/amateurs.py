"""How well a model judges amateurs' games that a far stronger one has labelled.

python benchmarks/amateurs.py MODEL [GAMES.jsonl] [--no-review] [--against MODEL]
                              [--records FOLDER] [--half reporting]

Each line is a game: `size`, `komi`, `handicap` (vertices), `moves`, and the labels `black_values`
and `black_leads`, from before the first move. The games are for measuring, never for training.

A line may have a `source` and a `half`. The reporting half must never choose a setting or a model.
A line with no `moves` has the `key` of a record, which is looked for in the folder, and labels up
to its first pass.
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import typer

import valuenet as vn
from valuenet.analysis.intervals import paired_difference
from valuenet.data.dataset import game_key
from valuenet.go.game import SetUp
from valuenet.review.judging import black_signs, needs_guessing

GAMES = Path(__file__).with_suffix(".jsonl")  # made by scripts/amateur_set.py
SOURCES = {"gnugo": "GNU Go", "record": "Records"}
FEWEST_FOR_INTERVAL = 5  # games
WORST = 3
REAL_WIN_RATE, REAL_POINTS = 0.15, 5  # by the labels, a move that loses either is a mistake

Entry = dict[str, Any]


class Score(NamedTuple):
    """Of one game."""

    value_errors: np.ndarray  # (positions,)
    labels: np.ndarray  # (positions,): the errors of always answering 0
    lead_errors: np.ndarray  # (positions,); NaN for a model with no lead
    real: list[bool]  # for each turning point, whether the labels call it a mistake too
    names_a_worst_move: bool
    is_guess: bool


def game_of(entry: Entry) -> vn.Game:
    sides = (vn.WHITE, vn.BLACK) if entry["handicap"] else (vn.BLACK, vn.WHITE)
    turns = tuple(sides[n % 2] for n in range(len(entry["moves"]) + 1))
    setup = tuple(SetUp(0, vn.BLACK, vertex) for vertex in entry["handicap"])
    return vn.Game(entry["size"], entry["komi"], entry["moves"], turns, setup, handicap=len(setup))


def with_games(entries: list[Entry], records: Path | None) -> list[tuple[Entry, vn.Game]]:
    """Each entry with its game. One whose record is not found is left out."""
    found = {f"{game_key(game):016x}": game for game in vn.read_games(records)} if records else {}
    pairs = []
    for entry in entries:
        if "moves" in entry:
            pairs.append((entry, game_of(entry)))
        elif record := found.get(entry["key"]):
            game = record.opening([*record.moves, "pass"].index("pass"))
            if len(game.moves) + 1 == len(entry["black_values"]):  # a key ignores passes
                pairs.append((entry, game.as_stated(entry["komi"])))
    return pairs


def score(model: vn.Model, entry: Entry, game: vn.Game, review: bool) -> Score:
    game = game.as_stated(rules="Chinese")  # as it was labelled
    is_guess, signs = needs_guessing(game, model, extrapolate=True), black_signs(game)
    answers = model.evaluate(game.by_area().positions(), extrapolate=True)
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


def comparison(first: list[Score], second: list[Score]) -> str:
    """A game's errors go together, so the games are the independent samples."""
    if len(first) < FEWEST_FOR_INTERVAL:
        return f"an interval needs {FEWEST_FOR_INTERVAL} games"
    positions = [len(game.value_errors) for game in first]
    values = [[np.mean(game.value_errors**2) for game in games] for games in (first, second)]
    leads = [[np.mean(game.lead_errors**2) for game in games] for games in (first, second)]
    gap, margin = paired_difference(values[0], values[1], positions)
    parts = [f"value MSE {gap:+.3f} ({gap - margin:+.3f} to {gap + margin:+.3f})"]
    gap, margin = paired_difference(leads[0], leads[1], positions, np.sqrt)
    if not np.isnan(gap):
        parts.append(f"{gap:+.1f} points off ({gap - margin:+.1f} to {gap + margin:+.1f})")
    return ", ".join(parts)


def groups_of(pairs: list[tuple[Entry, vn.Game]]) -> dict[str, list[int]]:
    """The games' numbers by source, size and handicap; then by source alone; then all."""
    kinds, sources = defaultdict(list), defaultdict(list)
    for number, (entry, game) in enumerate(pairs):
        source = SOURCES.get(entry.get("source", ""), entry.get("source", ""))
        kind = f"{source} {game.size}x{game.size}" + " with handicap" * bool(game.handicap_stones)
        kinds[kind.strip()].append(number)
        sources[f"{source}, all"].append(number)
    groups = dict(kinds | sources if len(sources) > 1 else kinds)
    return groups | {"All": list(range(len(pairs)))} if len(groups) > 1 else groups


def main(
    model: str,
    games: Annotated[Path, typer.Argument(exists=True, dir_okay=False)] = GAMES,
    review: bool = True,
    against: str | None = None,
    records: Annotated[Path | None, typer.Option(exists=True)] = None,
    half: Literal["tuning", "reporting"] = "tuning",
) -> None:
    names = [model] if against is None else [model, against]
    judges = [vn.load_model(name) for name in names]
    entries = [
        entry
        for entry in map(json.loads, games.read_text(encoding="utf-8").splitlines())
        if entry.get("half", half) == half and all(entry["size"] in j.sizes for j in judges)
    ]
    if not entries:
        raise SystemExit(f"{games} has no game of a size known to {' and '.join(names)}")
    if not (pairs := with_games(entries, records)):
        raise SystemExit(f"{games} has only the keys of records: --records must hold their games")
    if any("half" in entry for entry in entries):
        print(f"The {half} half")
    if missing := len(entries) - len(pairs):
        why = f"not found in {records}" if records else "--records FOLDER adds them"
        print(f"{missing} records left out: {why}")

    groups, scores = groups_of(pairs), []
    for name, judge in zip(names, judges, strict=True):
        scores.append([score(judge, entry, game, review) for entry, game in pairs])
        if against:
            print(f"\n{name}")
        for group, numbers in groups.items():
            print(f"{group}: {summary([scores[-1][n] for n in numbers], review)}")
    if against:
        print(f"\n{model} minus {against}, with 95% intervals")
        for group, numbers in groups.items():
            first, second = ([each[n] for n in numbers] for each in scores)
            print(f"{group}: {comparison(first, second)}")


if __name__ == "__main__":
    typer.run(main)
