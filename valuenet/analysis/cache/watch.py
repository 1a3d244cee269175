"""What a run takes from outside its own objects: files, folders and environment variables.

Python announces the files that it opens through audit events. A few other functions announce
nothing, so they are wrapped while the run lasts.
"""

import functools
import hashlib
import os
import pickle
import random
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar, Self
from unittest.mock import patch

import numpy as np
import torch

Note = tuple[str, str, str]  # a kind of thing, its name, and its state

# After one of these, a run may know things that no note records.
BLIND_SPOTS = {"builtins.input", "pickle.find_class", "socket.connect", "sqlite3.connect"}
BLIND_SPOTS |= {"os.fork", "os.posix_spawn", "os.system", "subprocess.Popen"}
BLIND_SPOTS |= {"_winapi.CreateProcess"}
# What these packages read is code, or their own caches of it.
LOADERS = {"importlib", "linecache", "numba"}
# The shared generators: how to get the state of each, and the function that seeds it.
GENERATORS: dict[Any, tuple[Callable[[], object], str]] = {
    torch: (lambda: torch.get_rng_state().numpy(), "manual_seed"),
    np.random: (np.random.get_state, "seed"),
    random: (random.getstate, "seed"),
}


def still_true(notes: list[Note]) -> bool:
    return all(_state(kind, name) == state for kind, name, state in notes)


class Watch:
    """Within `with Watch() as watch`, it fills `notes`, which are whole if it `saw_everything`."""

    running: ClassVar["Watch | None"] = None

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self.saw_everything = True
        self._states: dict[tuple[str, str], str | None] = {}  # None for a file that it wrote
        self._unseeded = {owner: _generator_state(owner) for owner in GENERATORS}
        self._wrappers = ExitStack()

    def __enter__(self) -> Self:
        _listen()
        # Safetensors opens a file in Rust, but `load_arrays` first asks whether it exists.
        self._wrap(os, "stat", lambda path, *_: self._note("file", path))
        for name in ("exists", "isfile", "isdir"):  # on Windows these do without `stat`
            self._wrap(os.path, name, lambda path: self._note("file", path))
        self._wrap(os, "getcwd", lambda: self._note("working folder", ""))
        self._wrap(type(os.environ), "__getitem__", lambda _, name: self._note("variable", name))
        for owner, (_, seeder) in GENERATORS.items():
            self._wrap(owner, seeder, functools.partial(self._check_unused, owner))
        Watch.running = self
        return self

    def __exit__(self, *_: object) -> None:
        Watch.running = None
        self._wrappers.close()
        for owner in GENERATORS:
            self._check_unused(owner)
        # What it read must be as it was found, and what it wrote as it was left.
        self.notes = [(*thing, state or _state(*thing)) for thing, state in self._states.items()]
        self.saw_everything &= all(state != "unknown" for _, _, state in self.notes)

    def hear(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = details
            self._note("file", path, written=bool(flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)))
        elif event == "os.rename":
            self._note("file", details[1], written=True)
        elif event in ("os.listdir", "os.scandir"):
            self._note("listing", details[0] or ".")
        elif event in BLIND_SPOTS and not _is_incidental():
            self.saw_everything = False

    def _note(self, kind: str, name: Any, written: bool = False) -> None:
        if isinstance(name, str | bytes | os.PathLike) and not _is_incidental():
            thing = kind, os.fsdecode(name)
            if thing not in self._states:
                self._states[thing] = None if written else _state(*thing)

    def _check_unused(self, owner: Any, *_: object) -> None:
        """A number that is drawn before any seeding depends on all that ran earlier."""
        if owner in self._unseeded:
            self.saw_everything &= self._unseeded.pop(owner) == _generator_state(owner)

    def _wrap(self, owner: Any, name: str, first: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            if Watch.running is self:  # a module imported meanwhile may keep this wrapper
                first(*args or kwargs.values())
            return original(*args, **kwargs)

        self._wrappers.enter_context(patch.object(owner, name, wrapper))


@functools.cache
def _listen() -> None:
    """An audit hook cannot be removed, so one serves every watch."""

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if watch := Watch.running:
            watch.hear(event, details)

    sys.addaudithook(hook)


def _is_incidental() -> bool:
    """Was this caused by a loader, or by the taking of a note, rather than by the run itself?"""
    frame: Any = sys._getframe()
    while frame and (module := frame.f_globals.get("__name__", "")) != __package__:
        if module.partition(".")[0] in LOADERS or frame.f_code is _state.__code__:
            return True
        frame = frame.f_back
    return False


def _state(kind: str, name: str) -> str:
    path = Path(name)
    try:
        if kind == "variable":
            return hashlib.sha256(ascii(os.environ.get(name)).encode()).hexdigest()
        if kind == "working folder":
            return str(Path.cwd())
        if not path.exists():
            return "missing"
        if kind == "listing":
            return hashlib.sha256(ascii(sorted(path.iterdir())).encode()).hexdigest()
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        return "folder" if path.is_dir() else "unknown"  # a pipe or a device
    except OSError:
        return "unknown"


def _generator_state(owner: Any) -> bytes:
    return pickle.dumps(GENERATORS[owner][0]())
