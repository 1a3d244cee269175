"""`valuenet play`: a game in the terminal."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from valuenet.cli.common import Device, check_games_file, komi_option, new_file, stopping_tidily
from valuenet.cli.networks import OwnNetwork, model_with
from valuenet.cli.players import Simulations, new_game
from valuenet.cli.rules import rules_option
from valuenet.errors import BadInput, printable
from valuenet.validation import check_most

if TYPE_CHECKING:
    from valuenet.go.counting.agreed import Count
    from valuenet.go.game import Game
    from valuenet.play.person import PersonsGame

Colour = StrEnum("Colour", "black white")
HELP = "Type a point such as C3, or pass, undo, count, resign or quit."
COUNTING_HELP = (
    "Dead stones are x and o. Type a point to change its chain, undo to play on, or done."
)


def play(
    model: Annotated[
        str | None, Option(help="A model's name, file or run folder. Default: by board size.")
    ] = None,
    network: OwnNetwork = None,
    size: Annotated[int | None, Option(help="Default: the model's, or 9.")] = None,
    colour: Annotated[Colour, Option(help="Yours.", case_sensitive=False)] = Colour.black,
    komi: Annotated[
        float | None, komi_option(help="Default: the model's usual one, less a half by territory.")
    ] = None,
    rules: Annotated[str, rules_option(help="For the count, and for ko and suicide.")] = "chinese",
    simulations: Simulations = 100,
    out: Annotated[Path | None, Option(help="Save the game in a new .sgf file.")] = None,
    device: Device = "auto",
) -> None:
    """Play a game against a model, here in the terminal."""
    check_most(simulations=simulations)

    from valuenet.go.board import BLACK, WHITE
    from valuenet.nets.judges import judge_for
    from valuenet.play.person import PersonsGame
    from valuenet.records.files import write_games

    opponent = model_with(model or judge_for(size or 9).name, network, device)
    start = new_game(opponent, size, komi, rules)
    opponent.check_game(start)
    with stopping_tidily(), ExitStack() as stack:
        if out:
            check_games_file(out, 1, start.size)
            out = stack.enter_context(new_file(out))
        game = PersonsGame(opponent, start, BLACK if colour == Colour.black else WHITE, simulations)
        stones = "X" if colour == Colour.black else "O"
        print(printable(f"You are {colour.title()} ({stones}), against {opponent.name}. {HELP}"))
        print(f"{rules} rules, komi {start.komi:g}.")
        ending = ""
        try:
            with suppress(EOFError):
                ending = _converse(game)
        finally:
            record = game.record()
            if ending == "resign":
                record = replace(record, result="W+R" if colour == Colour.black else "B+R")
                print("You resigned.")
            if out and record.moves:
                write_games([record], out)
                print(printable(f"Saved {out}"))


def _converse(game: "PersonsGame") -> str:
    """Returns the word that ended it."""
    from valuenet.go.coordinates import from_vertex

    while True:
        if game.is_networks_turn:
            game.answer()
            print(printable(f"{game.model.name} plays {game.position.last_move}"))
        print(f"\n{_standing(game)}")
        while True:
            word = input("> ").strip().lower()
            if word in ("quit", "resign") or (word == "done" and game.tally):
                return word
            try:
                if word in ("undo", "count"):
                    getattr(game, word)()
                elif word == "pass":
                    game.play(word)
                else:
                    game.click(from_vertex(word, game.position.size))
                break
            except BadInput as error:
                print(f"{error}\n{COUNTING_HELP if game.tally else HELP}")


def _standing(game: "PersonsGame") -> str:
    import numpy as np

    from valuenet.display.results import result_in_words
    from valuenet.go.coordinates import vertices_of
    from valuenet.go.game import counted_result
    from valuenet.go.win_rate import black_win_rate

    position, tally = game.position, game.tally
    if tally is None:
        value = game.values[-1]
        if np.isnan(value):
            return str(position)
        return f"{position}. Black's win rate: {black_win_rate(value, position.to_move):.0%}"
    result = counted_result(tally.margin)
    lines = [position.diagram(tally.dead), _points(game.game, tally)]
    lines.append(result_in_words(result) if game.is_decided else f"Estimate: {result}")
    if tally.gaps.any():
        lines.append(f"The border is open at {vertices_of(tally.gaps)}, so this count is a guess.")
    return "\n".join([*lines, COUNTING_HELP])


def _points(game: "Game", tally: "Count") -> str:
    black, white = ((tally.area == sign).sum() for sign in (1, -1))
    if not game.ruleset.by_territory:
        return f"Area: Black {black}, White {white}"
    prisoners = "Prisoners: Black {}, White {}".format(*tally.prisoners)
    return f"Territory: Black {black}, White {white}. {prisoners}"
