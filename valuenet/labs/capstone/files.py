"""Reading a capstone design from a Python file or from the lab's notebook. This runs its code."""

import ast
import json
import linecache
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from valuenet.display.language import t
from valuenet.errors import BadInput

NAMES = ("Design", "training_settings")
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
MAGIC = re.compile(r"(?m)^[%!].*")


def read_design(path: Path) -> list[Any]:
    """The file's `Design` and `training_settings`, neither of them called yet."""
    ending = path.suffix.lower()
    if ending not in (".py", ".ipynb") or not path.is_file():
        raise BadInput(t("{file} is not an existing .py file or .ipynb notebook.", file=path))
    try:
        programs = _notebook(path) if ending == ".ipynb" else _script(path)
    except SyntaxError as error:
        place = {"file": error.filename or path, "line": error.lineno, "error": error.msg}
        raise BadInput(t("{file}, line {line}: {error}", **place)) from None
    module = ModuleType(f"capstone_design_{len(sys.modules)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.resolve().parent))  # for the files beside it
    for name, program in programs.items():
        exec(compile(program, name, "exec"), vars(module))
    for name in NAMES:
        if not callable(getattr(module, name, None)):
            raise BadInput(t("{file} must define {name}.", file=path, name=name))
    return [getattr(module, name) for name in NAMES]


def _script(path: Path) -> dict[str, ast.Module]:
    return {str(path): ast.parse(path.read_bytes(), path)}


def _notebook(path: Path) -> dict[str, ast.Module]:
    """Each cell's imports, functions, classes and constants, so that no trial runs again."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise BadInput(t("{file} cannot be read as a notebook.", file=path)) from None
    programs = {}
    for number, source in enumerate(sources, 1):
        name = f"{path} [{number}]"
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)  # for tracebacks
        try:
            program = ast.parse(MAGIC.sub("", source), name)
        except SyntaxError:
            if re.search(rf"(?m)^(class|def) ({'|'.join(NAMES)})\b", source):
                raise
            continue  # a cell that only IPython can read
        program.body = [line for line in program.body if is_definition(line)]
        programs[name] = program
    return programs


def is_definition(line: ast.stmt) -> bool:
    if isinstance(line, ast.Assign | ast.AnnAssign):
        target = line.targets[0] if isinstance(line, ast.Assign) else line.target
        return ast.unparse(target).isupper() or isinstance(line.value, ast.Constant)
    return isinstance(line, DEFINITIONS)
