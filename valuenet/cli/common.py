"""Options and steps that several commands share."""

import itertools
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from valuenet.errors import BadInput
from valuenet.records.dialects import typed_komi
from valuenet.storage import StorageError, expanded, reserved

if TYPE_CHECKING:
    import torch

    from valuenet.data.dataset import Dataset
    from valuenet.nets.model import Model
    from valuenet.pipelines.run import Build
    from valuenet.records.journal import Journal

GAME_FILES = (".sgf", ".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
DATASET = ".safetensors"
BUNDLED_SIZE = 9  # of the default games
SGF_HEADER_BYTES, SGF_MOVE_BYTES = 1000, 7  # at most

Device = Annotated[str, Option(help="auto, cpu, mps, cuda or cuda:N.")]
ModelName = Annotated[str, Option(help="A model's name, its file or its run folder.")]
JudgeName = Annotated[
    str | None,
    Option(help="A model's name (katago-b7 too), file or run folder. Default: by board size."),
]
RecordFile = Annotated[Path, Argument(help="An SGF, GIB or NGF file.", metavar="GAME")]
# 6.5 or 6,5. With the metavar KOMI, Colab's Typer would name the option --KOMI.
komi_option = partial(Option, parser=typed_komi, metavar="POINTS")
Komi = Annotated[float | None, komi_option(help="Use this komi, not the record's.")]
GameNumber = Annotated[int, Option(min=1, help="Which game, if the file holds several.")]
Extrapolate = Annotated[
    bool, Option("--extrapolate", help="Judge even a game unlike the model's training.")
]
Records = Annotated[
    Path | None,
    Argument(help="A record file, folder, archive or saved dataset. Default: the bundled games."),
]


def shared_device(name: str) -> "torch.device":
    """The device of a command that `torchrun` may run in many processes. Only the first prints."""
    from valuenet.nets.devices import choose_device
    from valuenet.training import distributed

    device = choose_device(name)
    distributed.join(device)
    if not distributed.is_first():
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
    return device


def read_dataset(
    records: Path | None,
    size: int | None,
    most: int = 0,
    play_out: bool = False,
    needs_komi: bool = False,
) -> "Dataset":
    """The games of some records: all, or only the first `most`.

    needs_komi: leave out the result of an even game that states no komi, since it is seldom 0.
    """
    from tqdm.auto import tqdm

    from valuenet.data.bundled import kept_dataset
    from valuenet.data.dataset import Dataset
    from valuenet.records.files import BUNDLED, read_games
    from valuenet.training.distributed import is_first

    def from_records() -> Dataset:
        read = read_games(records or BUNDLED["selfplay"], skip_broken=True)
        games = (
            replace(game, result="") if needs_komi and game.lacks_komi else game
            for game in itertools.islice(read, most or None)
        )
        reading = tqdm(games, "Reading", unit=" games", leave=False, disable=not is_first())
        return Dataset.from_games(reading, size, play_out=play_out)

    if records and records.suffix.lower() == DATASET:
        if play_out:
            raise BadInput("--play-out needs records: a saved dataset has lost their margins")
        data = Dataset.load(records)
        if size not in (None, data.size):
            raise BadInput(f"{records}: its games are {data.size}x{data.size}")
    elif records or most or play_out or needs_komi or size not in (None, BUNDLED_SIZE):
        data = from_records()
    else:
        data = kept_dataset(from_records)
    print(data)
    for cause, count in data.left_out.items():
        print(f"Left out {count:,} game(s): {cause}")
    return data


def check_games_file(path: Path, games: int, size: int, *other_endings: str) -> None:
    """Before hours of play, make sure that a file of this name can hold the games."""
    from valuenet.go.rollouts import MOVES_PER_POINT
    from valuenet.records.files import MAX_FILE_BYTES

    endings = GAME_FILES + other_endings
    if not path.name.lower().endswith(endings):
        raise BadInput(f"{path}: the name must end in one of {', '.join(endings)}")
    most = MAX_FILE_BYTES // (SGF_HEADER_BYTES + SGF_MOVE_BYTES * MOVES_PER_POINT * size**2)
    if path.suffix.lower() == ".sgf" and games > most:
        raise BadInput(f"{path}: one .sgf file is sure to hold only {most:,} games: use a .zip")


@contextmanager
def saving_games(out: Path, games: int, *arguments: Any) -> Iterator["Journal"]:
    """`journal_for(out, *arguments)`, with what the user should be told."""
    from valuenet.data.dataset import Dataset
    from valuenet.records.journal import journal_for

    with journal_for(out, *arguments) as journal:
        if journal.finished:
            print(f"Resuming {out}, which has {len(journal.finished):,} of {games:,} games")
        try:
            yield journal
        finally:
            if 0 < len(journal.finished) < games:
                print(f"Stopped: the same command resumes from the games in {out}")
    saved = (
        Dataset.load(out) if out.suffix.lower() == DATASET else f"{len(journal.finished):,} games"
    )
    print(f"Saved {saved} in {out}")


@contextmanager
def stopping_tidily() -> Iterator[None]:
    """End as after Ctrl-C when asked to by `kill`, a scheduler or a closed terminal."""
    asked = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    usual = [number for number in asked if signal.getsignal(number) == signal.SIG_DFL]  # not nohup
    for number in usual:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in usual:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A name that nothing has, and that no other command can take until the block ends."""
    path = expanded(path)
    with reserved(path):
        if path.exists():
            raise BadInput(f"{path} exists already: choose another name, or remove it")
        yield path


def unused_name(stem: str, *endings: str) -> Path:
    """A name with the first ending, numbered if need be. An earlier file may have been edited."""
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    free = next(each for each in stems if not any(Path(each + end).exists() for end in endings))
    return Path(free + endings[0])


def starting_model(
    name: str | Path, folder: Path, origin: str | None, own: "Build | None"
) -> "Model":
    """The model that a run starts from. `origin` names its weights, if the run has a checkpoint.

    A run that resumes needs only the shape of its network, which its own model has too.
    """
    from valuenet.nets.loading import load_model
    from valuenet.nets.weights import weights_digest

    def load(source: str | Path) -> "Model":
        return load_model(str(source), "cpu", network=own() if own else None)

    if origin is None:
        return load(name)
    with suppress(StorageError):
        named = load(name)
        if origin.endswith(weights_digest(named.network)):
            return named
    print(f"{folder} resumes from its own checkpoint, whatever it started from")
    return load(folder)
