"""Stored files: arrays plus versioned metadata in safetensors, written all or nothing."""

import glob
import json
import logging
import os
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import safetensors
import safetensors.numpy

from valuenet.errors import BadInput

# The version that is written. Each only adds to the one before, so all earlier ones open too.
FORMAT_VERSIONS = {
    "model": 3,
    "rollout-policy": 1,
    "dataset": 3,
    "checkpoint": 3,
    "pipeline": 1,
    "result": 1,
    "experiment": 1,
    "journal": 1,
}
SHIPPED = Path(__file__).parent / "models"
RETRY_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)  # seconds

log = logging.getLogger(__name__)


class StorageError(BadInput):
    """A stored file is missing, damaged, in use, of another kind, or from a newer release."""


def expanded(path: str | Path) -> Path:
    """With "~" for a home folder. pathlib's own method fails on a name such as "~$game.sgf"."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` only once all of `data` is on disk, so a crash leaves the old file whole."""
    path = expanded(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:  # name the file that was wanted, and not the draft
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while either file is open elsewhere, as in a virus scanner for a moment."""
    for pause in RETRY_PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def write_or_warn(path: Path, data: bytes) -> None:
    """For a run's reports. Someone who keeps one open in Excel must not stop the run."""
    try:
        write_atomically(path, data)
    except PermissionError as error:
        log.warning("%s was not updated (%s). Is it open in another program?", path, error.strerror)


def remove_drafts(path: Path) -> None:
    """Those that `write_atomically` left when it was killed. Only for a file that is `reserved`."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.????????.tmp"):
        draft.unlink(missing_ok=True)


@contextmanager
def reserved(path: Path, *, is_folder: bool = False) -> Iterator[None]:
    """Keep other commands from writing a file or folder. The system lets go if this one dies."""
    marker = path / ".lock" if is_folder else path.with_name(f".{path.name}.lock")
    made = [folder for folder in marker.parents if not folder.exists()]
    marker.parent.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(marker, timeout=0):
            try:
                yield
            finally:
                with suppress(OSError):  # Windows removes no open file
                    marker.unlink()
    except filelock.Timeout:
        raise StorageError(
            f"another command is writing {path}: wait, or use another name"
        ) from None
    finally:
        with suppress(OSError):  # a command that was refused leaves no empty folder
            for folder in made:
                folder.rmdir()


def save_arrays(path: Path, kind: str, arrays: dict[str, np.ndarray], **details: Any) -> None:
    """Save named arrays. Each of `details` goes into the metadata as JSON."""
    metadata = {"format": f"valuenet-{kind}", "format_version": str(FORMAT_VERSIONS[kind])}
    metadata |= {
        name: json.dumps(value, default=np.generic.item) for name, value in details.items()
    }
    in_row_order = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    write_atomically(path, safetensors.numpy.save(in_row_order, metadata))


def load_arrays(path: Path, kind: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays and details that `save_arrays` stored."""
    path = expanded(path)
    if not path.is_file():
        raise StorageError(f"{path}: no such file")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
            if metadata.pop("format", None) != f"valuenet-{kind}":
                raise StorageError(f"{path}: it is not a valuenet {kind}")
            version = metadata.pop("format_version", None)
            if version not in map(str, range(1, FORMAT_VERSIONS[kind] + 1)):
                raise StorageError(f"{path}: {kind} format {version} needs a newer valuenet")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            return arrays, {name: json.loads(text) for name, text in metadata.items()}
    except (safetensors.SafetensorError, json.JSONDecodeError) as error:
        raise StorageError(f"{path}: it is damaged, or not a valuenet {kind} ({error})") from None


def save_json(path: Path, kind: str, fields: dict[str, Any]) -> None:
    """Save a file that people also read: a line for each field, and for each of its entries."""

    def text(value: Any, depth: int) -> str:
        if not (isinstance(value, dict) and value and depth < 2):
            return json.dumps(value)
        lines = [f"{json.dumps(name)}: {text(part, depth + 1)}" for name, part in value.items()]
        indent = "\n" + "  " * (depth + 1)
        return "{" + indent + f",{indent}".join(lines) + indent[:-2] + "}"

    header = {"format": f"valuenet-{kind}", "format_version": FORMAT_VERSIONS[kind]}
    write_atomically(path, f"{text(header | fields, 0)}\n".encode())


def load_json(path: Path, kind: str, names: Sequence[str]) -> dict[str, Any]:
    """These fields of a file from `save_json`."""
    try:
        stored = json.loads(path.read_bytes())
        version = stored["format_version"]
        if version in range(1, FORMAT_VERSIONS[kind] + 1):
            return {name: stored[name] for name in names}
    except (ValueError, KeyError, TypeError):
        raise StorageError(f"{path}: it is damaged, or not a valuenet {kind}") from None
    raise StorageError(f"{path}: {kind} format {version} needs a newer valuenet")
