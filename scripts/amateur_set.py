"""Make the set that benchmarks/amateurs.py reads: play GNU Go's games, and label them and records.

python scripts/amateur_set.py LABELLER [RECORD ...] [--size 13] [--half tuning] [--out FILE]

The same command resumes it. Games that are in the set already stay as they are.
Of a record only the labels and the key are written, never the moves.
"""

import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer
from tqdm.auto import tqdm

import valuenet as vn
from valuenet.data.dataset import game_key
from valuenet.go.game import SetUp
from valuenet.go.handicap import fixed_handicap, handicap_position
from valuenet.play.match import random_openings
from valuenet.review.judging import black_signs
from valuenet.storage import write_atomically

ROOT = Path(__file__).parents[1]
HALVES = ("tuning", "reporting")
AT_ONCE = 8  # positions


class Pairing(NamedTuple):
    size: int
    stones: int
    komi: float
    black: int  # GNU Go's level
    white: int
    random_moves: int = 0  # without them, other seeds often give the same opening


# Dealt to the halves in turn. A game's seed is its place here, from 1, so add only at the end.
PAIRINGS = [
    Pairing(13, 0, 6.5, 10, 10),
    Pairing(13, 0, 6.5, 8, 10),
    Pairing(13, 0, 7.5, 1, 1, 2),
    Pairing(13, 0, 7.5, 2, 1),
    Pairing(13, 0, 0.5, 1, 8),
    Pairing(13, 0, 0.5, 2, 7),
    Pairing(13, 0, 5.5, 5, 3, 2),
    Pairing(13, 0, 5.5, 4, 6, 2),
    Pairing(13, 0, 7, 3, 4, 2),
    Pairing(13, 0, 7, 5, 5, 2),
    Pairing(13, 0, 7.5, 6, 7, 4),
    Pairing(13, 0, 6.5, 3, 2, 4),
    Pairing(13, 0, 9.5, 7, 2, 4),
    Pairing(13, 0, 3.5, 1, 4, 4),
    Pairing(13, 2, 0.5, 1, 10, 2),
    Pairing(13, 2, 0.5, 0, 9, 2),
    Pairing(13, 2, 10.5, 2, 6, 2),
    Pairing(13, 2, 12.5, 3, 7, 2),
    Pairing(13, 3, 11.5, 0, 8, 2),
    Pairing(13, 3, 9.5, 1, 10, 2),
    Pairing(19, 0, 6.5, 9, 9),
    Pairing(19, 0, 6.5, 8, 10),
    Pairing(19, 0, 0.5, 1, 4),
    Pairing(19, 0, 0.5, 2, 3),
    Pairing(19, 0, 7.5, 2, 1, 2),
    Pairing(19, 0, 7.5, 1, 1, 2),
    Pairing(19, 0, 5.5, 5, 5, 4),
    Pairing(19, 0, 7, 6, 4, 4),
    Pairing(19, 2, 0.5, 1, 10, 2),
    Pairing(19, 2, 6.5, 1, 7, 2),
    Pairing(19, 3, 7.5, 0, 6, 2),
    Pairing(19, 3, 0.5, 0, 8, 2),
]


class GnuGo(vn.GtpPlayer):
    """It follows an opening, and then plays for itself."""

    def __init__(self, level: int, seed: int, opening: list[str]) -> None:
        super().__init__(f"gnugo --level {level} --seed {seed} --positional-superko")
        self.opening = opening

    def moves(self, games: Mapping[int, vn.Game]) -> list[str]:
        [game] = games.values()
        return self.opening[len(game.moves) :][:1] or super().moves(games)


def play(pairing: Pairing, seed: int) -> vn.Game:
    size, stones, komi, black, white, random_moves = pairing
    vertices = fixed_handicap(size, stones) if stones else []
    start = handicap_position(size, komi, vertices) if stones else vn.Position(size, komi)
    # A match has no handicap, so Black plays the stones as moves while White passes.
    placing = [move for vertex in vertices for move in (vertex, "pass")][:-1]
    opening = [*placing, *next(random_openings(start, random_moves, seed))]
    with GnuGo(black, seed, opening) as first, GnuGo(white, seed, opening) as second:
        [(_, game)] = vn.play_match(
            first, second, 1, size=size, komi=komi + stones, opening_moves=0
        )
    if game.result.endswith("+F"):
        raise SystemExit(f"game {seed} ended with an illegal move")
    moves, turns = game.moves[len(placing) :], game.turns[len(placing) :]
    setup = tuple(SetUp(0, vn.BLACK, vertex) for vertex in vertices)
    return replace(game, komi=komi, moves=moves, turns=turns, setup=setup, handicap=stones)


def without_last_passes(game: vn.Game) -> vn.Game:
    return game.opening(max(n for n, move in enumerate(game.moves, 1) if move != "pass"))


def labels(model: vn.Model, game: vn.Game) -> dict[str, list[float]]:
    """From one pass, with a point added to komi for each handicap stone, whatever the rules."""
    positions, signs = replace(game, rules="").by_area().positions(), black_signs(game)
    parts = [
        model.evaluate(positions[first : first + AT_ONCE], extrapolate=True)
        for first in range(0, len(positions), AT_ONCE)
    ]
    values = signs * np.concatenate([np.asarray(part.value, float) for part in parts])
    leads = signs * np.concatenate([np.asarray(part.lead, float) for part in parts])
    return {"black_values": values.round(2).tolist(), "black_leads": leads.round(1).tolist()}


def described(game: vn.Game, source: str, half: str) -> dict[str, Any]:
    entry = {"source": source, "half": half, "key": f"{game_key(game):016x}", "size": game.size}
    return entry | {"komi": game.komi, "stones": game.handicap_stones}


def gnu_go_games(
    sizes: list[int], halves: list[str], done: list[dict[str, Any]], folder: Path
) -> Iterator[tuple[vn.Game, dict[str, Any]]]:
    """Those that are not `done`. Each is kept in the folder, in case its labelling is cut short."""
    for seed, pairing in enumerate(PAIRINGS, 1):
        half, path = HALVES[(seed - 1) % 2], folder / f"{seed:02}.sgf"
        if pairing.size in sizes and half in halves and all(e.get("seed") != seed for e in done):
            if not path.exists():
                vn.write_games([play(pairing, seed)], path)
            game = without_last_passes(next(vn.read_games(path)))
            entry = described(game, "gnugo", half)
            entry |= {"seed": seed, "levels": [pairing.black, pairing.white]}
            yield game, entry | {"handicap": [s.vertex for s in game.setup], "moves": game.moves}


def record_games(
    sizes: list[int], halves: list[str], done: list[dict[str, Any]], records: list[Path]
) -> Iterator[tuple[vn.Game, dict[str, Any]]]:
    """Those that are not `done`. All are dealt to the halves by size, handicap and key."""
    games = {game_key(game): game for path in records for game in vn.read_games(path)}
    order = sorted(games, key=lambda key: (games[key].size, games[key].handicap_stones, key))
    for number, game in enumerate(games[key] for key in order):
        entry = described(game, "record", HALVES[number % 2])
        is_wanted = game.size in sizes and entry["half"] in halves
        if is_wanted and all(e["key"] != entry["key"] for e in done):
            # People pass with dead stones on the board, which the labeller may then count as alive.
            yield game.opening([*game.moves, "pass"].index("pass")), entry


def main(
    labeller: str,
    records: Annotated[list[Path] | None, typer.Argument()] = None,
    size: list[int] | None = None,
    half: list[str] | None = None,
    out: Path = ROOT / "benchmarks" / "amateurs.jsonl",
    folder: Path = ROOT / "runs" / "amateur-set",
) -> None:
    if unknown := set(half or ()) - set(HALVES):
        raise SystemExit(f"a half is tuning or reporting, not {unknown.pop()}")
    lines = out.read_text(encoding="utf-8").splitlines() if out.exists() else []
    done = [json.loads(line) for line in lines]
    model = vn.load_model(labeller)
    wanted = size or [13, 19], half or list(HALVES), done
    games = itertools.chain(gnu_go_games(*wanted, folder), record_games(*wanted, records or []))
    for game, entry in tqdm(games, unit="game"):
        done.append(entry | labels(model, game))
        done.sort(key=lambda e: (e["source"], e["size"], e["stones"], e.get("seed", 0), e["key"]))
        text = "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in done)
        write_atomically(out, text.encode())
    print(f"{out} has {len(done)} games")


if __name__ == "__main__":
    typer.run(main)
