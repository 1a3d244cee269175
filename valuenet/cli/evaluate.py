"""`valuenet evaluate`."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from valuenet.cli.common import Device, ModelName


def evaluate(
    record: Annotated[Path, Argument(help="An SGF file.", metavar="GAME.sgf")],
    model: ModelName = "go9",
    komi: Annotated[float | None, Option(help="Use this komi, not the record's.")] = None,
    game: Annotated[int, Option(min=1, help="Which game, if the file holds several.")] = 1,
    device: Device = "auto",
) -> None:
    """Print Black's win rate after every move of a game."""
    from valuenet.display.report import game_report
    from valuenet.go.game import RecordError
    from valuenet.go.records import each_record

    chosen = next(itertools.islice(each_record(record), game - 1, None), None)
    if chosen is None or isinstance(chosen, RecordError):
        raise chosen or RecordError(f"{record}: it has no game {game}")
    if komi is not None:
        chosen = replace(chosen, komi=komi, has_komi=True)

    from valuenet.nets.model import load_model

    print(game_report(chosen, load_model(model, device)))
