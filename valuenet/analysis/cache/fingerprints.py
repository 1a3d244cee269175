"""A digest of an object and of everything that can be reached from it.

Objects say what they hold through pickle's protocol. Pickle would only name a function, class or
module; here the reader's and this library's are opened too, as they now are in memory. So a
patched function or a changed constant counts, and a comment, docstring or line number does not.
"""

import builtins
import copyreg
import dis
import functools
import hashlib
import inspect
import os
import pickle
import random
import sys
import sysconfig
import types
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import torch

# Their code is fixed by their version, and a `Watch` can see the files that they read.
TRUSTED = {"numpy", "torch", "numba", "sgfmill", "tqdm", "typing_extensions"}
# They find code or variables by a name that is known only while running.
DYNAMIC = (eval, exec, globals, __import__, sys._getframe, sys.modules)
DYNAMIC_PACKAGES = {"ctypes", "gc", "importlib", "inspect", "linecache", "pkgutil", "runpy"}
# What Python notes about a class or module, which does not change how it behaves.
BOOKKEEPING = {"__doc__", "__firstlineno__", "__slotnames__", "__static_attributes__", "_abc_impl"}
BOOKKEEPING |= {"__builtins__", "__loader__", "__spec__", "__warningregistry__"}

_ATOMS = (type(None), bool, int, float, complex, str)
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_IMMUTABLE_TYPE = 1 << 8  # a flag of the classes that are written in C


class CannotTell(Exception):
    """Something might change with no change in its fingerprint."""


def fingerprint(root: object) -> str | None:
    """A digest that differs whenever `root` might behave differently, or None if there is none."""
    digest, waiting = hashlib.sha256(), [root]
    seen: dict[int, tuple[int, object]] = {}  # holds each object, so that no other gets its id
    try:
        while waiting:
            value = waiting.pop()
            if type(value) is bytes:
                digest.update(b"bytes %d\n%b" % (len(value), value))
            elif type(value) in _ATOMS:
                digest.update(f"{value!a}\n".encode())
            elif type(value) is tuple:
                digest.update(b"tuple %d\n" % len(value))
                waiting += value
            elif id(value) in seen:
                digest.update(b"again %d\n" % seen[id(value)][0])
            else:
                seen[id(value)] = len(seen), value
                waiting.append((_label(type(value)), *_parts(value)))
    except Exception:  # an object may refuse pickle's questions with any error
        return None
    return digest.hexdigest()[:32]


def _parts(value: Any) -> tuple[Any, ...]:
    """What an object is made of."""
    if any(value is finder for finder in DYNAMIC) or _package(value) in DYNAMIC_PACKAGES:
        raise CannotTell(value)
    watched = (os.environ, random._inst, np.random.mtrand._rand)
    if any(value is each for each in (*watched, sys.stdout, sys.stderr)):
        return ()
    if type(value) is list:
        return tuple(value)
    if type(value) in (dict, types.MappingProxyType):
        return tuple(value.items())
    if type(value) in (set, frozenset):
        return tuple(sorted(value, key=repr))
    match value:
        case types.FunctionType():
            return _function_parts(value)
        case type():
            return _class_parts(value)
        case types.ModuleType() if _is_trusted(value.__name__):
            return value.__name__, _patches(value)
        case types.ModuleType() if not _is_installed(value.__name__):
            return _members(value)
        case types.CodeType():
            return _read(value)[0]
        case types.BuiltinFunctionType() if _is_trusted(value.__module__ or ""):
            return (_label(value),)
        case types.MethodType():
            return value.__func__, value.__self__
        case types.GetSetDescriptorType():
            return value.__objclass__, value.__name__
        case property():
            return type(value), value.fget, value.fset, value.fdel
        case staticmethod() | classmethod():
            return (value.__func__,)
        case functools.cached_property():
            return (value.func,)
        case torch.Tensor() if value.grad_fn is None:
            numbers = value.detach().cpu().flatten().contiguous().view(torch.uint8).numpy()
            layout = repr((value.dtype, value.device, value.shape, value.stride()))
            hooks = value._backward_hooks, value._post_accumulate_grad_hooks
            learning = value.requires_grad, value.grad, hooks
            return type(value), layout, numbers.tobytes(), learning, vars(value)
        case torch.Tensor():
            raise CannotTell("a tensor in the middle of a computation")
    if _package(value) == "valuenet" and hasattr(value, "__wrapped__"):  # a kernel or a memo
        return (value.__wrapped__,)
    return _object_parts(value)


def _object_parts(value: Any) -> tuple[Any, ...]:
    if _package(type(value)) == "valuenet":  # its first use of these must not look like a change
        for name, member in vars(type(value)).items():
            if isinstance(member, functools.cached_property):
                with suppress(ValueError):
                    getattr(value, name)
    describe = copyreg.dispatch_table.get(type(value))
    recipe = describe(value) if describe else value.__reduce_ex__(4)
    if isinstance(recipe, str):  # only a name, which says nothing of what it holds
        if not _is_trusted(_module(value)):
            raise CannotTell(value)
        return (pickle.dumps(value),)  # which checks that the name leads to it
    items = (tuple(part or ()) for part in recipe[3:5])  # of a list or a dict
    # Torch's optimizers keep their hooks back from pickle, and the reader's classes may keep more.
    tells_all = _is_trusted(_module(type(value))) and _package(type(value)) != "torch"
    whole = None if tells_all else object.__getstate__(value)
    return type(value), *recipe[:3], *items, whole


def _class_parts(cls: type) -> tuple[Any, ...]:
    is_in_c = cls.__flags__ & _IMMUTABLE_TYPE
    is_importable = getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls
    if _is_trusted(cls.__module__) and (is_in_c or is_importable):
        return _label(cls), _patches(cls), cls.__bases__
    compiled = types.WrapperDescriptorType | types.MethodDescriptorType
    has_c = any(isinstance(m, compiled) and m.__objclass__ is cls for m in vars(cls).values())
    if is_in_c or has_c:
        raise CannotTell(cls)
    return _label(cls), type(cls), cls.__bases__, _members(cls)


def _function_parts(function: types.FunctionType) -> tuple[Any, ...]:
    home = function.__globals__.get("__name__", "")
    if _is_trusted(home) and _is_trusted(_module(function)) and "<" not in function.__qualname__:
        return (_label(function),)
    if _is_installed(home) and not _is_trusted(home):
        raise CannotTell(function)
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    own = enclosed, function.__defaults__, function.__kwdefaults__, vars(function)
    if _is_trusted(home):  # a wrapper, such as `torch.no_grad()` puts round the reader's function
        return home, function.__code__.co_qualname, own
    return function.__name__, function.__code__, own, *_used_by(function)


def _used_by(function: types.FunctionType) -> Iterator[Any]:
    """The global variables that a function reads, and what it imports."""
    scope, (_, reads, imports) = function.__globals__, _read(function.__code__)
    is_ours = scope.get("__name__", "").startswith("valuenet.")
    for name, *attributes in reads:
        value = scope.get(name, getattr(builtins, name, "undefined"))
        while attributes and isinstance(value, types.ModuleType):
            if is_ours and _is_installed(value.__name__) and not _is_trusted(value.__name__):
                break
            value = getattr(value, attributes.pop(0), "undefined")
        # This library's other dependencies read no file that a `Watch` misses.
        home = _module(value)
        is_dependency = is_ours and _is_installed(home) and not _is_trusted(home)
        yield _label(value) if is_dependency else value
    for name, names, level in imports:
        if not is_ours or name.startswith("valuenet"):
            module = __import__(name, scope, None, names, level)
            yield tuple(getattr(module, each) for each in names) if names else module


@functools.lru_cache(4096)
def _read(code: types.CodeType) -> tuple[tuple[Any, ...], list[list[str]], list[Any]]:
    """Some code's instructions, the globals that it reads (as ["np", "mean"]), and its imports."""
    # A constant stands for its own number, which a docstring would shift.
    steps: list[tuple[str, Any, int | None]] = [
        (step.opname, code.co_consts[step.arg or 0], None)
        if step.opcode in dis.hasconst
        else (step.opname, step.argval, step.arg)
        for step in dis.get_instructions(code)
        if step.opname != "EXTENDED_ARG"
    ]
    reads: list[list[str]] = []
    imports: list[Any] = []
    dotted: list[str] = []
    for n, (action, subject, _) in enumerate(steps):
        if action in ("LOAD_GLOBAL", "LOAD_NAME"):
            reads.append(dotted := [subject])
        elif action in ("LOAD_ATTR", "LOAD_METHOD"):
            if subject in ("__doc__", "__globals__"):
                raise CannotTell(subject)
            dotted.append(subject)
        else:
            dotted = []
        if action == "IMPORT_NAME":
            imports.append((subject, steps[n - 1][1], steps[n - 2][1]))
        elif isinstance(subject, types.CodeType):  # a function or comprehension within it
            _, inner_reads, inner_imports = _read(subject)
            reads += inner_reads
            imports += inner_imports
    takes = code.co_varnames, code.co_argcount, code.co_kwonlyargcount, code.co_posonlyargcount
    starred = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    return (tuple(steps), takes, starred, code.co_exceptiontable), reads, imports


def _members(owner: Any) -> tuple[Any, ...]:
    return tuple(item for item in vars(owner).items() if item[0] not in BOOKKEEPING)


def _patches(owner: Any) -> tuple[Any, ...]:
    """What would show a patch on a trusted class or module: others' functions, and new names."""
    found: list[Any] = []
    family = [cls.__qualname__ for cls in owner.__mro__] if isinstance(owner, type) else []
    for name, member in list(vars(owner).items()):
        if type(member) is functools.partial or (
            type(member) is types.FunctionType
            and not _is_trusted(member.__globals__.get("__name__", ""))
        ):
            found.append((name, member))
        elif type(member) in (types.FunctionType, types.BuiltinFunctionType):
            maker, _, own_name = member.__qualname__.rpartition(".")
            # Torch copies an inherited `step` into an optimizer's class on first use.
            if own_name != name or (family and maker not in family):
                found.append((name, _label(member)))
    return tuple(found)


def _module(value: Any) -> str:
    if isinstance(value, types.ModuleType):
        return value.__name__
    return getattr(value, "__module__", None) or type(value).__module__


def _package(value: Any) -> str:
    return _module(value).partition(".")[0]


def _label(value: Any) -> str:
    return f"{_module(value)}.{getattr(value, '__qualname__', '')}"


def _is_trusted(module: str) -> bool:
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names:  # unless a file of the reader's has taken its name
        return _file(package).startswith(_STANDARD_LIBRARY) or not _file(package).endswith(".py")
    return package in TRUSTED or module.startswith(__package__)


def _is_installed(module: str) -> bool:
    """Is it in site-packages or dist-packages, and not this library?"""
    package = module.partition(".")[0]
    return package not in ("valuenet", "__main__") and f"-packages{os.sep}" in _file(package)


def _file(package: str) -> str:
    return getattr(sys.modules.get(package), "__file__", None) or ""
