"""The decorator that compiles a function with Numba, and the notice that a first run gives."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast
from uuid import uuid4

import numba
from numba.core import event, types
from numba.core.registry import CPUDispatcher
from numba.misc.appdirs import user_cache_dir
from tqdm import tqdm

Function = TypeVar("Function", bound=Callable[..., object])

PACKAGE = Path(__file__).parent.parent
NOTICE = "valuenet is compiling code that it has not run before. Later runs start sooner."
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


class Kernel(CPUDispatcher):
    """What `numba.njit` makes, with one version for all the integers that other kernels pass it.

    Numba would compile it again for each width of integer, and even for each constant.
    """

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba asks this when it compiles a call from another kernel, given the types passed."""
        keywords = {name: _widened(kind) for name, kind in kws.items()}
        return super().get_call_template(tuple(map(_widened, args)), keywords)


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    fits = isinstance(kind, types.Integer) and kind != types.uint64
    return types.int64 if fits else kind


class _Notice(event.Listener):
    """Explains the wait, once. Numba has no such event for machine code that it finds on disk."""

    is_due = True

    def on_start(self, compilation: event.Event) -> None:
        if self.is_due and isinstance(compilation.data["dispatcher"], Kernel):
            self.is_due = False
            if sys.stderr and not os.environ.get("VALUENET_QUIET"):
                tqdm.write(NOTICE, file=sys.stderr)  # above any progress bar

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())


def kernel(function: Function, inlined: bool = True) -> Function:
    """Compile `function` on its first call, and keep the machine code on disk, if it can."""
    options = dict(nopython=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    compiled = Kernel(function, targetoptions=options | dict(forceinline=inlined))
    if CACHE:
        users_cache = _config.CACHE_DIR
        _config.CACHE_DIR = str(CACHE)
        try:
            compiled.enable_caching()
        finally:
            _config.CACHE_DIR = users_cache
    return cast(Function, compiled)


def kernel_not_inlined(function: Function) -> Function:
    """For a large kernel. A copy in each of its callers is no faster, and is slow to compile."""
    return kernel(function, inlined=False)
