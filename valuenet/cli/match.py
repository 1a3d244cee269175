"""`valuenet match`."""

import os
import shlex
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from typer import Argument, Option

from valuenet.cli.common import check_games_file, komi_option, saving_games, stopping_tidily
from valuenet.cli.gtp import gtp
from valuenet.cli.players import Extrapolate, our_player
from valuenet.cli.rules import rules_option
from valuenet.search.settings import REPLY_SECONDS
from valuenet.storage import expanded
from valuenet.validation import check_most

if TYPE_CHECKING:
    from valuenet.nets.model import Model
    from valuenet.play.match import Contestant

PLAYER_HELP = (
    'A model with any options of `valuenet gtp` ("go9 --simulations 0"), gnugo, or a GTP command.'
)


def match(
    first: Annotated[str, Argument(help=PLAYER_HELP)],
    second: Annotated[str, Argument(help="Likewise.")],
    games: Annotated[int, Option(min=1, help="Half with each colour.")] = 100,
    size: Annotated[int | None, Option(help="Default: the model's, or 9.")] = None,
    komi: Annotated[float | None, komi_option(help="Default: the model's usual one, or 7.")] = None,
    rules: Annotated[str, rules_option(help="For the count, and for ko and suicide.")] = "chinese",
    opening_moves: Annotated[
        int | None, Option(help="Random moves that start each pair of games. Default: 4.")
    ] = None,
    at_once: Annotated[
        int | None,
        Option(min=1, help="Games at a time. Default: 32, or 1 with another program."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(help="Save the games in a new .sgf, .zip or .tar.xz file. Rerun to resume."),
    ] = None,
    seed: Annotated[int, Option(min=0, help="For the openings.")] = 0,
    timeout: Annotated[
        float, Option(help="The seconds that another program may take over one reply.")
    ] = REPLY_SECONDS,
    extrapolate: Extrapolate = False,
) -> None:
    """Play a match, and report the first player's win rate and Elo."""
    check_most(games=games, at_once=at_once, seed=seed)

    from tqdm.auto import tqdm

    from valuenet.display.match_report import match_report
    from valuenet.nets.model import OutsideTraining
    from valuenet.nets.weights import weights_digest
    from valuenet.play.match import MatchGame, play_match

    with stopping_tidily(), ExitStack() as stack:
        sides = [_contestant(text, stack, timeout, rules) for text in (first, second)]
        one, other = (side.contestant for side in sides)
        models = [model for side in sides for model in side.models]
        choosiest = min(models, key=lambda model: len(model.sizes), default=None)
        size = (choosiest.board_size if choosiest else 9) if size is None else size
        komi = (choosiest.usual_komi if choosiest else 7) if komi is None else komi
        try:
            for side in sides:
                for model in side.models:
                    model.check(size, komi, extrapolate=extrapolate or side.extrapolates)
        except OutsideTraining as error:
            raise OutsideTraining(f"{error}: see --extrapolate") from None
        options: dict[str, Any] = dict(size=size, komi=komi, opening_moves=opening_moves, seed=seed)
        if rules != "Chinese":
            options["rules"] = rules
        finished: dict[int, MatchGame] = {}
        if out:
            out = expanded(out)
            check_games_file(out, games, size)
            weights = [weights_digest(model.network) for model in models]
            recipe = options | {"players": [first, second], "weights": weights, "games": games}
            journal = stack.enter_context(saving_games(out, games, recipe, MatchGame))
            finished = journal.finished

        at_once = at_once or (32 if all(side.models for side in sides) else 1)
        points = sum(game.points for game in finished.values())
        try:
            with tqdm(total=games, initial=len(finished), unit="game", leave=False) as bar:
                for game in play_match(
                    one, other, games, at_once=at_once, skip=finished, **options
                ):
                    if out:
                        journal.add(game)
                    finished[game.number] = game
                    points += game.points
                    bar.set_postfix_str(f"{points:g} won", refresh=False)
                    bar.update()
        finally:  # a match that is cut short still gives what it has
            if finished:
                print(match_report(one.name, other.name, list(finished.values())))


class _Side(NamedTuple):
    contestant: "Contestant"
    models: Sequence["Model"] = ()  # none for another program
    extrapolates: bool = False


def _contestant(text: str, programs: ExitStack, timeout: float, rules: str) -> _Side:
    from valuenet.nets.loading import model_names, shipped_models
    from valuenet.play.engines import EngineError, GtpPlayer, split_command

    words = [text] if Path(text[:255]).exists() else split_command(text)
    name = words[0] if words else ""
    is_folder = name != "" and name != "gnugo" and expanded(name).is_dir()
    if name in model_names() or _is_model_file(name) or is_folder:
        parser = typer.Typer(add_completion=False)
        parser.command()(gtp)
        options = typer.main.get_command(parser).make_context(name, ["--model", *words]).params
        return _Side(*our_player(options, shlex.join(words)), options["extrapolate"])
    try:
        return _Side(programs.enter_context(GtpPlayer(words, timeout, rules)))
    except FileNotFoundError:
        shipped = ", ".join(shipped_models())
        raise EngineError(
            f"{name}: no such program or model; the shipped models are: {shipped}"
        ) from None


def _is_model_file(name: str) -> bool:
    from valuenet.nets.katago.reading import KATAGO_ENDING, starts_as_network

    # On some disks every file counts as executable, so that alone does not make it a program.
    if name.lower().endswith(".bin"):
        program = shutil.which(os.path.expanduser(name))  # noqa: PTH111
        if program:
            return starts_as_network(Path(program))
    return name.lower().endswith(".safetensors") or bool(KATAGO_ENDING.search(name))
