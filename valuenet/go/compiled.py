"""The one decorator that compiles a function with Numba."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])

PACKAGE = Path(__file__).parent.parent


def kernel_digest(package: Path) -> str:
    """A fingerprint of every source file that defines a kernel."""
    sources = (path.read_bytes() for path in sorted(package.rglob("*.py")))
    return hashlib.sha256(b"".join(s for s in sources if b"@kernel" in s)).hexdigest()[:16]


# Numba rechecks only the file that a function is in, yet its machine code includes what it
# calls from other files. So a change to any kernel moves all of them to a fresh cache.
CACHE = PACKAGE / "__pycache__" / f"kernels-{kernel_digest(PACKAGE)}"


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the machine code on disk."""
    config: Any = numba.config
    users_cache = config.CACHE_DIR
    config.CACHE_DIR = str(Path(users_cache, CACHE.name) if users_cache else CACHE)
    try:
        compile_later = numba.njit(cache=True, nogil=True, error_model="numpy", forceinline=True)
        return cast(Function, compile_later(function))
    finally:
        config.CACHE_DIR = users_cache
