"""Keep a slow result on disk, so that five editions of a chapter compute it once."""

import dataclasses
import dis
import functools
import hashlib
import os
import platform
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, ParamSpec

import numba
import numpy as np
import torch

from valuenet.go.compiled import PACKAGE
from valuenet.go.position import Position
from valuenet.storage import StorageError, load_arrays, save_arrays

Arguments = ParamSpec("Arguments")
Result = dict[str, np.ndarray]

LIBRARY_FILES = ("**/*.py", "models/*.safetensors", "games/*")  # all that a result can depend on
_LIBRARIES = {"valuenet", "torch", "numpy", "builtins", "math", "time", "itertools", "functools"}


def cached(function: Callable[Arguments, dict[str, Any]]) -> Callable[Arguments, Result]:
    """Decorate a function that returns a dict of numbers or arrays, and seeds its randomness.

    It runs again whenever any of these has changed: its arguments, its code, the functions,
    classes and variables that it uses, this library and its shipped weights, or the machine.
    """

    @functools.wraps(function)
    def load_or_run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        digest = hashlib.sha256(_environment().encode())
        for part in _fingerprint((function, args, kwargs), {}):
            digest.update(b"%d:%b" % (len(part), part))
        path = cache_folder() / f"{digest.hexdigest()[:32]}.safetensors"
        try:
            arrays, details = load_arrays(path, "result")
            return {name: arrays[name] for name in details["order"]}
        except StorageError:
            result = {name: np.asarray(value) for name, value in function(*args, **kwargs).items()}
            save_arrays(path, "result", result, order=list(result))
            return result

    return load_or_run


def cache_folder() -> Path:
    return Path(os.environ.get("VALUENET_CACHE") or Path.home() / ".cache" / "valuenet")


def files_digest(folder: Path, *patterns: str) -> str:
    """A fingerprint of a folder's files that match any of the glob patterns."""
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


@functools.cache
def _environment() -> str:
    library = files_digest(PACKAGE, *LIBRARY_FILES)
    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else ""
    versions = platform.python_version(), torch.__version__, np.__version__, numba.__version__
    return repr((library, versions, platform.node(), platform.machine(), gpu))


def _fingerprint(value: Any, seen: dict[int, int]) -> Iterator[bytes]:
    """Bytes that differ whenever `value` would behave differently."""
    yield type(value).__name__.encode()
    parts: Any = ()
    if value is None or value is ... or isinstance(value, int | float | str | bytes | range):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif isinstance(value, list | tuple):
        yield str(len(value)).encode()
        parts = value
    elif isinstance(value, set | frozenset):
        parts = [sorted(value, key=repr)]
    elif isinstance(value, dict):
        parts = [list(value.items())]
    elif isinstance(value, torch.Tensor):
        parts = [value.numpy(force=True)]
    elif isinstance(value, torch.nn.Module):
        attributes = {name: x for name, x in vars(value).items() if not name.startswith("_")}
        parts = [type(value), attributes, value.state_dict(), list(value.children())]
    elif isinstance(value, torch.no_grad | torch.inference_mode):  # decorating a function
        pass
    elif isinstance(value, Position):
        parts = [value.komi, value.stones, value.to_move, value.passes, value.history]
    elif isinstance(value, ModuleType):
        file = getattr(value, "__file__", None)  # it may be the reader's own module
        yield value.__name__.encode() + (Path(file).read_bytes() if file else b"")
    elif isinstance(value, CodeType):
        parts = [value.co_code, value.co_consts, value.co_names, value.co_exceptiontable]
    elif isinstance(value, FunctionType | type) and not _is_from_library(value):
        is_new = id(value) not in seen  # a function may call itself
        yield str(seen.setdefault(id(value), len(seen))).encode()
        parts = _parts_of_definition(value) if is_new else ()
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        parts = [type(value), *(getattr(value, field.name) for field in dataclasses.fields(value))]
    elif callable(value) and hasattr(value, "__name__") and _is_from_library(value):
        yield f"{getattr(value, '__module__', '')}.{value.__name__}".encode()
        owner = getattr(value, "__self__", None)  # of a method
        parts = [owner, getattr(value, "__wrapped__", None)]
    else:
        raise TypeError(f"@cached cannot tell when a {type(value).__name__} changes")
    for part in parts:
        yield from _fingerprint(part, seen)


def _is_from_library(value: Any) -> bool:
    return (getattr(value, "__module__", None) or "builtins").partition(".")[0] in _LIBRARIES


def _parts_of_definition(definition: FunctionType | type) -> list[Any]:
    if isinstance(definition, type):
        members = vars(definition).items()
        own = {k: v for k, v in members if isinstance(v, FunctionType) or not k.startswith("__")}
        return [definition.__bases__, own]
    if hasattr(definition, "__wrapped__") and definition.__globals__ is globals():
        return [definition.__wrapped__]  # another cached function
    scope = definition.__globals__
    used = {name: scope[name] for name in _global_names(definition.__code__) if name in scope}
    enclosed = [cell.cell_contents for cell in definition.__closure__ or ()]
    return [definition.__code__, definition.__defaults__, definition.__kwdefaults__, used, enclosed]


def _global_names(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
