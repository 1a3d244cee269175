"""Does the page end a game as the library does? Each is given only the game. It needs Node.js.

python benchmarks/page_ending.py counting [RECORDS or GAMES.jsonl ...] [--most 200]
python benchmarks/page_ending.py passing [--size 9] [--games 10] [--simulations 0]
python benchmarks/page_ending.py playing [--size 9] [--games 10] [--simulations 0] [--temperature 2]

Every game is used under both area and territory rules.
"""

import json
import runpy
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

import valuenet as vn
from amateurs import GAMES, game_of
from counting import as_people_end_it
from valuenet.display.game_data import as_data, from_data
from valuenet.go.coordinates import to_vertex
from valuenet.go.counting.agreed import Count, count
from valuenet.nets.judges import judge_for
from valuenet.play.counter import count_game, final_guess
from valuenet.search.evaluators import as_evaluator

ask = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "page_engine.py"))["ask"]

KOMI = {"Chinese": 7.5, "Japanese": 6.5}
OPENING = 4  # moves, drawn from the policy so that the games differ
LATE = 16  # the last positions of a game
EARLY_PASS_EVERY = 4  # of those, which are also asked about as if a person had passed there
MOST_MOVES_PER_POINT = 3

app = typer.Typer()


def model_for(size: int) -> vn.Model:
    return vn.load_model(judge_for(size).name, "cpu").unchecked()


def ask_page(question: str, size: int, games: list[vn.Game], **options: Any) -> Any:
    cases = [{"game": as_data(game), "seed": n} | options for n, game in enumerate(games)]
    return ask(f"counting/{question}", cases, judge_for(size).name)


def read(path: Path) -> Iterator[vn.Game]:
    """The games that can be read, less any that stop early."""
    games: Iterable[vn.Game]
    if path.suffix == ".jsonl":
        entries = map(json.loads, path.read_text("utf-8").splitlines())
        games = [game_of(entry) for entry in entries if "moves" in entry]
    else:
        games = vn.read_games(path, skip_broken=True)
    yield from (game for game in games if len(game.moves) > game.size**2 / 5 and game.size >= 9)


def is_same(ours: Count, theirs: dict[str, Any]) -> bool:
    """The page lists the points that the library marks."""
    return all(
        np.array_equal(
            np.flatnonzero(part) if np.asarray(part).dtype == bool else np.ravel(part),
            np.ravel(theirs[name]),
        )
        for name, part in ours._asdict().items()
    )


@app.command()
def counting(paths: Annotated[list[Path] | None, typer.Argument()] = None, most: int = 200) -> None:
    """Count each game at its first pass, or else its end."""
    ends = [as_people_end_it(game) for path in paths or [GAMES] for game in read(path)][:most]
    for size in sorted({game.size for game in ends}):
        games = [replace(end, rules=rules) for end in ends if end.size == size for rules in KOMI]
        model, answers, same = model_for(size), ask_page("count", size, games), []
        for n, (game, answer) in enumerate(zip(games, answers, strict=True)):
            if n % len(KOMI) == 0:
                guess = final_guess(game.position(), model)
            same.append(is_same(count(game, guess), answer["tally"]))
            if not same[-1]:
                print(f"  differs: {game.source}, {len(game.moves)} moves, {game.rules}")
        # The page remembers its guess, so the second count costs what a reader's click does.
        first, again = np.reshape([answer["seconds"] for answer in answers], (-1, 2)).T
        print(
            f"{size}x{size}: {sum(same)} of {len(same)} counts are the same in every part. "
            f"CPU seconds, median and most: {np.median(first):.2f} and {first.max():.2f} by area, "
            f"then {np.median(again):.2f} and {again.max():.2f} by territory",
            flush=True,
        )


def openings(model: vn.Model, size: int, rules: str, games: int) -> Iterator[vn.Game]:
    for seed in range(games):
        game, random = vn.Game(size, KOMI[rules], (), rules=rules), np.random.default_rng(seed)
        for _ in range(OPENING):
            policy = model.evaluate([game.area_position()]).policy
            assert policy is not None
            odds = policy[0, :-1].astype(float) ** 0.5
            game = game.play(to_vertex(random.choice(size**2, p=odds / odds.sum()), size))
        yield game


@app.command()
def passing(size: int = 9, games: int = 10, simulations: int = 0) -> None:
    """The library plays whole games, and both are asked for a move in each late position."""
    model, settings = model_for(size), vn.SearchSettings(simulations=simulations)
    evaluator = as_evaluator(model, simulations)

    def move(game: vn.Game) -> str:
        """With a new tree, as the page has."""
        return vn.Player(evaluator, settings, resigns=False, refereed=False).move(game)

    for rules in KOMI:
        asked, ours = [], []
        for game in openings(model, size, rules, games):
            while not game.position().is_over and len(game.moves) < MOST_MOVES_PER_POINT * size**2:
                game = game.play(move(game))
            late = [game.opening(n) for n in range(len(game.moves))[-LATE:]]
            passed = [each.play("pass") for each in late[::EARLY_PASS_EVERY]]
            passed = [each for each in passed if not each.position().is_over]
            asked += late + passed
            ours += [*game.moves[-LATE:], *map(move, passed)]
        answers = ask_page("move", size, asked, simulations=simulations)
        moves = np.array([ours, [to_vertex(answer, size) for answer in answers]])
        passes = moves == "pass"
        print(
            f"{rules}, {len(asked)} positions: the same move in {np.sum(moves[0] == moves[1])}, "
            f"and the same decision to pass in {np.sum(passes[0] == passes[1])}. "
            f"The library passes in {passes[0].sum()}, and the page in {passes[1].sum()}",
            flush=True,
        )


@app.command()
def playing(size: int = 9, games: int = 10, simulations: int = 0, temperature: float = 0) -> None:
    """The page plays whole games against itself."""
    model, strength = model_for(size), {"simulations": simulations, "temperature": temperature}
    for rules in KOMI:
        starts = list(openings(model, size, rules, games))
        answers = ask_page("playOn", size, starts, most=MOST_MOVES_PER_POINT * size**2, **strength)
        played = list(map(from_data, answers))
        ended = [game for game in played if game.position().is_over]
        closed = sum(not count_game(game, model).gaps.any() for game in ended)
        lengths = sorted(len(game.moves) for game in played)
        print(f"{rules}: {len(ended)} of {games} end, {closed} with no gap. Moves: {lengths}")


if __name__ == "__main__":
    app()
