"""Keep a slow result on disk, so that five editions of a chapter compute it once.

A result is filed under the `fingerprint` of its call, with notes of all that a `Watch` saw the run
take from outside. Whenever either of those cannot tell what the result depends on, none is kept.
"""

import functools
import hashlib
import os
import platform
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec

import numba
import numpy as np
import torch
from torch.optim.optimizer import _global_optimizer_post_hooks, _global_optimizer_pre_hooks

from valuenet.analysis.cache.fingerprints import fingerprint
from valuenet.analysis.cache.watch import Watch, still_true
from valuenet.go.compiled import PACKAGE
from valuenet.storage import StorageError, load_arrays, save_arrays

Arguments = ParamSpec("Arguments")
Result = dict[str, np.ndarray]

LIBRARY_FILES = ("**/*.py", "models/*.safetensors", "games/*")

_busy = threading.Lock()


def cached(function: Callable[Arguments, dict[str, Any]]) -> Callable[Arguments, Result]:
    """Decorate a function that returns a dict of numbers or arrays, and seeds its randomness.

    Its result is reused while its arguments, the code and objects that it can reach, the files
    that it used, torch's settings and the machine stay the same. In any doubt, it runs again.
    """

    @functools.wraps(function)
    def load_or_run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        def key() -> str | None:
            return fingerprint((function, args, kwargs, _torch_settings(), _machine()))

        def run() -> Result:
            return {name: np.asarray(value) for name, value in function(*args, **kwargs).items()}

        # Inside or beside another cached function it always runs, for that one's watch to see.
        if _busy.locked() or (before := key()) is None or not _busy.acquire(blocking=False):
            return run()
        try:
            path = cache_folder() / f"{before}.safetensors"
            # A run that changes what it was given, as training does, must happen every time.
            return _load(path) or _run_and_save(run, path, lambda: key() == before)
        finally:
            _busy.release()

    return load_or_run


def _load(path: Path) -> Result | None:
    with suppress(StorageError, KeyError):
        arrays, details = load_arrays(path, "result")
        if still_true(details["notes"]):
            return {name: arrays[name] for name in details["order"]}
    return None


def _run_and_save(
    run: Callable[[], Result], path: Path, is_unchanged: Callable[[], bool]
) -> Result:
    _clear_library_memos()
    with Watch() as watch:
        result = run()
    fits = all(isinstance(name, str) and a.dtype.kind in "biuf" for name, a in result.items())
    if fits and watch.saw_everything and is_unchanged():
        with suppress(OSError):  # a full disk is no reason to lose the result
            save_arrays(path, "result", result, order=list(result), notes=watch.notes)
    return result


def cache_folder() -> Path:
    return Path(os.environ.get("VALUENET_CACHE") or Path.home() / ".cache" / "valuenet")


def files_digest(folder: Path, *patterns: str) -> str:
    """A fingerprint of a folder's files that match any of the glob patterns."""
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


@functools.cache
def _machine() -> str:
    library = files_digest(PACKAGE, *LIBRARY_FILES)
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else ""
    versions = platform.python_version(), torch.__version__, np.__version__, numba.__version__
    installed = sorted(path.name for path in Path(np.__file__).parents[1].glob("*.dist-info"))
    return repr((library, versions, installed, platform.node(), platform.machine(), gpu))


def _torch_settings() -> list[Any]:
    """What changes a network's answers, although no network refers to it."""
    backends: Any = torch.backends
    cudnn, mkldnn = backends.cudnn, backends.mkldnn
    layers, devices = vars(torch.nn.modules.module), ("cpu", "cuda", "mps")
    return [
        (torch, torch.nn.functional, torch.nn.init, torch.Tensor),  # in case they are patched
        (torch.get_default_dtype(), torch.get_default_device()),
        (torch.is_grad_enabled(), torch.is_inference_mode_enabled()),
        [torch.is_autocast_enabled(name) and torch.get_autocast_dtype(name) for name in devices],
        (torch.are_deterministic_algorithms_enabled(), cudnn.deterministic, cudnn.enabled),
        (mkldnn.enabled, mkldnn.matmul.fp32_precision),
        (backends.cuda.matmul.fp32_precision, cudnn.conv.fp32_precision),
        [hooks for name, hooks in layers.items() if name.startswith("_global_")],
        (_global_optimizer_pre_hooks, _global_optimizer_post_hooks),
        torch.overrides._get_current_function_mode_stack(),
        torch.utils._python_dispatch._get_current_dispatch_mode_stack(),
    ]


def _clear_library_memos() -> None:
    """What `functools.cache` holds may date from before a constant or a file was changed."""
    for name, module in list(sys.modules.items()):
        if name.startswith("valuenet.") and not name.startswith(__name__):
            for value in list(vars(module).values()):
                if isinstance(value, functools._lru_cache_wrapper):
                    value.cache_clear()
