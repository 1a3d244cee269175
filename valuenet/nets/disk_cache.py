"""Bytes that took seconds to make, kept in the user's cache. To lose them costs only that time."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from valuenet.storage import write_atomically

MAX_BYTES, MAX_FILES = 200 * 2**20, 100
CHECKSUM_BYTES = 32  # at the start of each file


def cache_folder() -> Path:
    return platformdirs.user_cache_path("valuenet") / "int8"


def kept(key: str, make: Callable[[], bytes]) -> bytes:
    """What `make` returns. The `key` must change whenever that would."""
    path = cache_folder() / hashlib.sha256(key.encode()).hexdigest()
    data = _read(path)
    if data is None:
        data = make()
        with suppress(OSError):  # the folder may be read-only, or the disk full
            write_atomically(path, hashlib.sha256(data).digest() + data)
            _remove_oldest(path.parent)
    return data


def _read(path: Path) -> bytes | None:
    """None for a missing file, or a checksum mismatch."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        path.touch()  # marks it as recently used
    checksum, data = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
    return data if hashlib.sha256(data).digest() == checksum else None


def _remove_oldest(folder: Path) -> None:
    newest_first = sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime, reverse=True)
    total = 0
    for count, path in enumerate(newest_first, 1):
        total += path.stat().st_size
        if total > MAX_BYTES or count > MAX_FILES:
            path.unlink()
