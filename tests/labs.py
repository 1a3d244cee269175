"""A lab's solution, with or without a mistake in it."""

import ast

from bookkit import sources


def is_definition(line):
    if isinstance(line, ast.Assign):
        return ast.unparse(line.targets[0]).isupper() or isinstance(line.value, ast.Constant)
    return isinstance(line, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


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
