"""A lab's solution, with or without a mistake in it."""

import ast

from bookkit import sources
from valuenet.labs.capstone.files import is_definition


def solution(page, old="", new=""):
    """What a lab imports and defines, and its CONSTANTS, by name, with `old` replaced by `new`."""
    code = "\n".join(sources.code_cells(page).values())
    assert not old or code.count(old) == 1, f"{page} must have {old!r} once"
    module = ast.parse(code.replace(old, new) if old else code)
    module.body = list(filter(is_definition, module.body))
    scope = {"__name__": "__main__"}
    exec(compile(module, page, "exec"), scope)
    return scope


def untouched(*arguments, **options):
    """An answer as the student's copy has it."""
    raise NotImplementedError
