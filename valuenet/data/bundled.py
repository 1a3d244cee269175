"""The dataset of the bundled self-play games, which is made once and kept in the user's cache."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from valuenet.data.dataset import Dataset
from valuenet.records.files import BUNDLED
from valuenet.storage import StorageError

PACKAGE = Path(__file__).parent.parent
SOURCES = ("go", "records", "data")  # the folders whose code turns records into a dataset
FILE_NAME = "selfplay-{}.safetensors"


def kept_dataset(make: Callable[[], Dataset]) -> Dataset:
    """The dataset from an earlier run, or else from `make`, which reads all of those games.

    The file is named for the games and the code that reads them, so it is never out of date.
    """
    path = platformdirs.user_cache_path("valuenet") / FILE_NAME.format(_inputs_digest())
    with suppress(StorageError, OSError):  # missing or damaged
        return Dataset.load(path)
    data = make()
    with suppress(OSError):  # with no room or no permission, each run makes its own
        for outdated in path.parent.glob(FILE_NAME.format("*")):
            outdated.unlink(missing_ok=True)
        data.save(path)
    return data


def _inputs_digest() -> str:
    code = sorted(path for folder in SOURCES for path in (PACKAGE / folder).rglob("*.py"))
    contents = b"".join(path.read_bytes() for path in (BUNDLED["selfplay"], *code))
    return hashlib.sha256(contents).hexdigest()[:16]
