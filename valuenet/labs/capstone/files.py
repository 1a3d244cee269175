"""Reading a capstone design from a Python file or from the lab's notebook. This runs its code."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from valuenet.display.language import t
from valuenet.errors import BadInput
from valuenet.labs.capstone.notebook import run_definitions

NAMES = ("Design", "training_settings")


def read_design(path: Path) -> list[Any]:
    """The file's `Design` and `training_settings`, neither of them called yet."""
    ending = path.suffix.lower()
    if ending not in (".py", ".ipynb") or not path.is_file():
        raise BadInput(t("{file} is not an existing .py file or .ipynb notebook.", file=path))
    module = ModuleType(f"capstone_design_{len(sys.modules)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.resolve().parent))  # for the files beside it
    try:
        if ending == ".ipynb":
            run_definitions(path, NAMES, vars(module))
        else:
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except SyntaxError as error:
        place = {"file": error.filename or path, "line": error.lineno, "error": error.msg}
        raise BadInput(t("{file}, line {line}: {error}", **place)) from None
    for name in NAMES:
        if not callable(getattr(module, name, None)):
            raise BadInput(t("{file} must define {name}.", file=path, name=name))
    return [getattr(module, name) for name in NAMES]
