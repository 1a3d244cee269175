"""Options and steps that several commands share."""

import itertools
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    import torch

    from valuenet.training.dataset import Dataset

GAME_FILES = (".sgf", ".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
SGF_HEADER_BYTES, SGF_MOVE_BYTES = 1000, 7  # at most

Device = Annotated[str, Option(help="auto, cpu, mps, cuda or cuda:N.")]
ModelName = Annotated[str, Option(help="A model's name, its file or its run folder.")]
JudgeName = Annotated[
    str | None,
    Option(help="A model's name (katago-b6 too), file or run folder. Default: by board size."),
]
RecordFile = Annotated[Path, Argument(help="An SGF, GIB or NGF file.", metavar="GAME")]
Komi = Annotated[float | None, Option(help="Use this komi, not the record's.")]
GameNumber = Annotated[int, Option(min=1, help="Which game, if the file holds several.")]
Extrapolate = Annotated[
    bool, Option("--extrapolate", help="Judge even a game unlike the model's training.")
]
Records = Annotated[
    Path | None,
    Argument(help="An SGF file, folder, archive or saved dataset. Default: the bundled games."),
]


def shared_device(name: str) -> "torch.device":
    """The device of a command that `torchrun` may run in many processes. Only the first prints."""
    from valuenet.nets.devices import choose_device
    from valuenet.training import ranks

    device = choose_device(name)
    ranks.join(device)
    if not ranks.is_first():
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

    from valuenet.go.records import BUNDLED_GAMES, read_games
    from valuenet.training.dataset import Dataset
    from valuenet.training.ranks import is_first

    if records and records.suffix.lower() == ".safetensors":
        if play_out:
            raise ValueError("--play-out needs records: a saved dataset has lost their margins")
        data = Dataset.load(records)
        if size not in (None, data.size):
            raise ValueError(f"{records}: its games are {data.size}x{data.size}")
    else:
        read = read_games(records or BUNDLED_GAMES, skip_broken=True)
        games = (
            replace(game, result="") if needs_komi and game.lacks_komi else game
            for game in itertools.islice(read, most or None)
        )
        reading = tqdm(games, "Reading", unit=" games", leave=False, disable=not is_first())
        data = Dataset.from_games(reading, size, play_out=play_out)
    print(data)
    for cause, count in data.left_out.items():
        print(f"Left out {count:,} game(s): {cause}")
    return data


def new_games_file(path: Path, games: int, size: int, *other_endings: str) -> Path:
    """Before hours of play, make sure that the games can be saved and will replace nothing."""
    from valuenet.go.records import MAX_FILE_BYTES
    from valuenet.go.rollouts import MOVES_PER_POINT

    path, endings = path.expanduser(), GAME_FILES + other_endings
    if not path.name.lower().endswith(endings):
        raise ValueError(f"{path}: the name must end in one of {', '.join(endings)}")
    most = MAX_FILE_BYTES // (SGF_HEADER_BYTES + SGF_MOVE_BYTES * MOVES_PER_POINT * size**2)
    if path.suffix.lower() == ".sgf" and games > most:
        raise ValueError(f"{path}: one .sgf file is sure to hold only {most:,} games: use a .zip")
    return new_file(path)


def new_file(path: Path) -> Path:
    """Make sure that a file can be written, and will replace nothing."""
    if (path := path.expanduser()).exists():
        raise ValueError(f"{path} exists already: choose another name, or remove it")
    path.parent.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=path.parent).close()
    return path
