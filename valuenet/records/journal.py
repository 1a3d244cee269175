"""Saving games while they are played, so that a kill loses none and the same command resumes.

An archive cannot be added to safely, and writing it whole for every game would take longer than the
play. So each game first goes into a *journal*, a small database that is hidden beside the file. The
file itself is brought up to date as often as that is cheap. The journal goes after the last game.
"""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from valuenet.go.game import Game, SetUp
from valuenet.records.files import packed
from valuenet.records.sgf import format_sgf
from valuenet.storage import (
    FORMAT_VERSIONS,
    StorageError,
    remove_drafts,
    reserved,
    write_atomically,
)

Entry = Any  # a named tuple: a game's `number`, the `game`, and any arrays that label it
Save = Callable[[list[Entry], Path], None]

FREE_SECONDS, SAVING_SHARE = 3.0, 0.05  # rewriting the file may take this, and this of the rest


def save_games(entries: list[Entry], path: Path) -> None:
    write_atomically(path, packed([format_sgf(entry.game).encode() for entry in entries], path))


class Journal:
    """`finished` holds each game by its number, those of an earlier start included."""

    def __init__(self, database: sqlite3.Connection, path: Path, save: Save) -> None:
        self._database, self._path, self._save = database, path, save
        self._started, self._saving_seconds = time.monotonic(), 0.0
        self._in_file = 0  # games
        self.finished: dict[int, Entry] = {}

    def add(self, entry: Entry) -> None:
        labels = {name: np.asarray(getattr(entry, name), order="C") for name in entry._fields[2:]}
        row = entry.number, json.dumps(asdict(entry.game)), safetensors.numpy.save(labels)
        self._database.execute("INSERT INTO games VALUES (?, ?, ?)", row)
        self.finished[entry.number] = entry
        if self._path.suffix.lower() == ".sgf" and 0 < self._in_file == len(self.finished) - 1:
            with self._changing_file(), self._path.open("ab", buffering=0) as file:
                file.write(format_sgf(entry.game).encode())
        elif self._saving_seconds <= FREE_SECONDS + SAVING_SHARE * (
            time.monotonic() - self._started
        ):
            self.write_file()

    def write_file(self) -> None:
        """All the games so far, in the order of their numbers."""
        started = time.monotonic()
        with self._changing_file():
            self._save([self.finished[number] for number in sorted(self.finished)], self._path)
        self._saving_seconds += time.monotonic() - started

    @contextmanager
    def _changing_file(self) -> Iterator[None]:
        """Its size is noted, to tell later whether someone else has changed it."""
        self._database.execute("UPDATE run SET file_bytes = NULL")
        yield
        self._database.execute("UPDATE run SET file_bytes = ?", [self._path.stat().st_size])
        self._in_file = len(self.finished)


@contextmanager
def journal_for(
    path: Path, recipe: dict[str, Any], kind: Callable[..., Entry], save: Save = save_games
) -> Iterator[Journal]:
    """The journal of a new file, or of one that was left unfinished with the same `recipe`.

    However the block ends, the file then holds every finished game.
    """
    hidden = path.with_name(f".{path.name}.journal")
    with reserved(path):
        remove_drafts(path)
        if not path.exists():  # its games were moved or thrown away, and must not come back
            _remove(hidden)
        elif not hidden.exists():
            raise StorageError(f"{path} exists already: choose another name, or remove it")
        try:
            with closing(sqlite3.connect(hidden, isolation_level=None)) as database:
                journal = Journal(database, path, save)
                for pragma in ("locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = 1"):
                    database.execute(f"PRAGMA {pragma}")
                if path.exists():
                    journal.finished = _resume(database, path, recipe, kind)
                else:
                    _begin(database, recipe)
                try:
                    yield journal
                finally:
                    if journal.finished:
                        journal.write_file()
        except sqlite3.Error as error:
            raise StorageError(f"{hidden}: it cannot be used: {error}") from None
        finally:
            if not path.exists():
                _remove(hidden)
        _remove(hidden)


def _begin(database: sqlite3.Connection, recipe: dict[str, Any]) -> None:
    database.execute(f"PRAGMA user_version = {FORMAT_VERSIONS['journal']}")
    database.execute("CREATE TABLE games (number INTEGER PRIMARY KEY, game TEXT, labels BLOB)")
    database.execute("CREATE TABLE run (recipe TEXT, file_bytes INTEGER)")
    database.execute("INSERT INTO run VALUES (?, NULL)", [json.dumps(recipe)])


def _resume(
    database: sqlite3.Connection, path: Path, recipe: dict[str, Any], kind: Callable[..., Entry]
) -> dict[int, Entry]:
    if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSIONS["journal"]:
        raise StorageError(f"{path}: resuming it needs a newer valuenet")
    stored, file_bytes = database.execute("SELECT * FROM run").fetchone()
    if file_bytes not in (None, path.stat().st_size):
        raise StorageError(f"{path} exists already, and has been edited: choose another name")
    if changed := [name for name, then in json.loads(stored).items() if recipe.get(name) != then]:
        raise StorageError(
            f"{path} exists already, begun with other settings ({', '.join(changed)}): "
            "repeat them to resume it, or choose another name"
        )
    finished = {}
    for number, text, labels in database.execute("SELECT * FROM games"):
        fields = json.loads(text)
        game = Game(**fields | {"setup": tuple(SetUp(*stone) for stone in fields["setup"])})
        finished[number] = kind(number, game, **safetensors.numpy.load(labels))
    return finished


def _remove(journal: Path) -> None:
    for path in (journal, journal.with_name(f"{journal.name}-wal")):
        path.unlink(missing_ok=True)
