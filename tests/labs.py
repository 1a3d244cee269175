"""A lab's solution, with or without a mistake in it."""

import ast

from bookkit import sources

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


def solution(page, old="", new=""):
    """What a lab imports and defines, and its CONSTANTS, by name, with `old` replaced by `new`."""
    code = "\n".join(sources.code_cells(page).values())
    assert not old or code.count(old) == 1, f"{page} must have {old!r} once"
    module = ast.parse(code.replace(old, new) if old else code)
    module.body = [line for line in module.body if isinstance(line, DEFINITIONS) or _constant(line)]
    scope = {"__name__": "__main__"}
    exec(compile(module, page, "exec"), scope)
    return scope


def untouched(*arguments, **options):
    """An answer as the student's copy has it."""
    raise NotImplementedError


def _constant(line):
    return isinstance(line, ast.Assign) and ast.unparse(line.targets[0]).isupper()
