"""The models that are fetched, and not shipped. Nothing else in the library uses the network."""

from pathlib import Path
from typing import NamedTuple

from valuenet.storage import StorageError


class Download(NamedTuple):
    address: str
    sha256: str


_FOLDER = "https://raw.githubusercontent.com/lightvector/KataGo/{}/cpp/tests/models/"
DOWNLOADS = {
    "katago-b6": Download(
        _FOLDER.format("v1.9.1") + "g170-b6c96-s175395328-d26788732.bin.gz",
        "f5d32604e3675c480c7c8f6aa579a1ea857135628a0afccc8fa56330fbacd38d",
    ),
    "katago-b7": Download(
        _FOLDER.format("6a1fc5de9fc253723ac475a0683bf0b9d9b7bd19")
        + "b7c96h3tfrs-test5-cnorm.bin.gz",
        "e0c11d1d2532af0b89792605e4d9edcca15bf6a0589bf28b967e6358277941b8",
    ),
}


def downloaded(name: str) -> Path:
    """The file in the user's cache. It gets there only whole, and with the right SHA-256."""
    import pooch  # here, since importing it would slow every command's start

    address, sha256 = DOWNLOADS[name]
    file = pooch.os_cache("valuenet") / address.rpartition("/")[2]
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(address, f"sha256:{sha256}", file.name, file.parent, progressbar=True)
    except (OSError, ValueError) as error:
        cause = "could not be downloaded" if isinstance(error, OSError) else "failed its checksum"
        raise StorageError(f"{name} {cause}: get {address} and save it as {file}") from None
    return file
