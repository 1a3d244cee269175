"""How near the count of each record's last position is to its result, beside GNU Go's count.

python benchmarks/counting.py MODEL RECORDS [--most 200] [--by-area] [--no-gnu-go]

RECORDS may be `expert`, for the bundled games. Only validation games are used, each under its own
rules, and with its result hidden. A game stops at its first pass, before any clean-up.
"""

import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

import valuenet as vn
from valuenet.analysis.intervals import win_rate_interval
from valuenet.data.dataset import VALIDATION_ONE_IN, game_key

LONGEST_WAIT = 600  # seconds


def is_counted(game: vn.Game, size: int) -> bool:
    is_whole = len(game.moves) > 0.4 * size**2 and not game.is_set_up
    return game.size == size and game.margin is not None and is_whole and not game.lacks_komi


def as_people_end_it(game: vn.Game) -> vn.Game:
    return replace(game.opening([*game.moves, "pass"].index("pass")), result="")


def gnu_gos_margin(game: vn.Game) -> float:
    with (
        tempfile.TemporaryDirectory() as folder,
        vn.GtpPlayer("gnugo", LONGEST_WAIT, game.ruleset.name) as gnu_go,
    ):
        vn.write_games([game], path := Path(folder, "game.sgf"))
        gnu_go.ask(f"loadsgf {path}")
        margin = replace(game, result=gnu_go.ask("final_score")).margin
    assert margin is not None
    return margin


def measured(name: str, margin_of: Callable[[vn.Game], float], games: list[vn.Game]) -> np.ndarray:
    """(2, games) of bool: is the winner right, and is the margin within a point?"""
    started = time.perf_counter()
    counted = np.array([margin_of(as_people_end_it(game)) for game in games])
    seconds = (time.perf_counter() - started) / len(games)
    recorded = np.array([game.margin for game in games])
    off = np.abs(counted - recorded)
    right = np.array([np.sign(counted) == np.sign(recorded), off <= 1])
    winner, near = (share(each) for each in right)
    print(
        f"{name}: winner {winner}, within a point {near}, exact {np.mean(off == 0):.1%}, ", end=""
    )
    print(f"over 10 off {np.mean(off > 10):.1%}, {seconds:.2f} s a game", flush=True)
    return right


def share(right: np.ndarray) -> str:
    low, high = win_rate_interval(right.sum(), len(right))
    return f"{right.mean():.1%} ({low:.1%} to {high:.1%})"


def main(
    name: str, records: str, most: int = 200, by_area: bool = False, gnu_go: bool = True
) -> None:
    model = vn.load_model(name)
    read = vn.bundled_games(records) if records == "expert" else vn.read_games(records)
    by_key = {
        game_key(game): game
        for game in read
        if is_counted(game, model.board_size) and game.ruleset.by_territory != by_area
    }
    games = [by_key[key] for key in sorted(by_key) if key % VALIDATION_ONE_IN == 0][:most]
    print(f"{len(games):,} counted games, with 95% intervals")

    player = vn.Player(model.unchecked())
    player.count(games[0])  # compiles
    ours = measured(name, lambda game: player.count(game).margin, games)
    if gnu_go:
        gains = ours.astype(int) - measured("GNU Go", gnu_gos_margin, games)
        for figure, gain in zip(("winner", "within a point"), gains, strict=True):
            margin = 1.96 * gain.std(ddof=1) / len(gain) ** 0.5
            print(f"{name} less GNU Go, {figure}: {gain.mean():+.1%} ± {margin:.1%}")


if __name__ == "__main__":
    typer.run(main)
