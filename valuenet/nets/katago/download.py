"""The one model that is fetched, and not shipped. Nothing else in the library uses the network."""

from pathlib import Path

from valuenet.storage import StorageError

KATAGO_B6 = "katago-b6"
ADDRESS = (
    "https://raw.githubusercontent.com/lightvector/KataGo/v1.9.1/cpp/tests/models/"
    "g170-b6c96-s175395328-d26788732.bin.gz"
)
SHA256 = "f5d32604e3675c480c7c8f6aa579a1ea857135628a0afccc8fa56330fbacd38d"


def katago_b6_file() -> Path:
    """The file in the user's cache. It gets there only whole, and with the right SHA-256."""
    import pooch  # here, since importing it would slow every command's start

    file = pooch.os_cache("valuenet") / ADDRESS.rpartition("/")[2]
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(ADDRESS, f"sha256:{SHA256}", file.name, file.parent, progressbar=True)
    except (OSError, ValueError) as error:
        cause = "could not be downloaded" if isinstance(error, OSError) else "came as another file"
        raise StorageError(f"{KATAGO_B6} {cause}: get {ADDRESS} and save it as {file}") from None
    return file
