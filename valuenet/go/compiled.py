"""The decorator that compiles a function with Numba."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast
from uuid import uuid4

import numba
from numba.misc.appdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., object])

PACKAGE = Path(__file__).parent.parent
_config: Any = numba.config


def kernel_digest(package: Path) -> str:
    """A fingerprint of every source file that defines a kernel."""
    sources = (path.read_bytes() for path in sorted(package.rglob("*.py")))
    return hashlib.sha256(b"".join(s for s in sources if b"@kernel" in s)).hexdigest()[:16]


def cache_folder(package: Path) -> Path | None:
    """The first of Numba's three places that can be written to, with the digest added.

    Numba rechecks only the file that a function is in, yet its machine code includes what it
    calls from other files. So a change to any kernel moves all of them to a fresh folder.
    """
    name = f"kernels-{kernel_digest(package)}"
    places = (_config.CACHE_DIR, package / "__pycache__", user_cache_dir("numba", False))
    for folder in (Path(place, name) for place in places if place):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            probe = folder / uuid4().hex  # on Windows, tempfile retries a refusal without end
            probe.touch(exist_ok=False)
            probe.unlink()
            return folder
    return None


CACHE = cache_folder(PACKAGE)


def kernel(function: Function, inlined: bool = True) -> Function:
    """Compile `function` on its first call, and keep the machine code on disk, if it can."""
    users_cache, _config.CACHE_DIR = _config.CACHE_DIR, str(CACHE or "")
    try:
        compile_later = numba.njit(
            cache=CACHE is not None, nogil=True, error_model="numpy", forceinline=inlined
        )
        return cast(Function, compile_later(function))
    finally:
        _config.CACHE_DIR = users_cache


def kernel_not_inlined(function: Function) -> Function:
    """For a large kernel with several callers. A copy in each would take minutes to compile."""
    return kernel(function, inlined=False)
