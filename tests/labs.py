"""A lab's solution, with or without a mistake in it."""

import ast
import linecache

from bookkit import sources


def is_definition(line):
    if isinstance(line, ast.Assign):
        return ast.unparse(line.targets[0]).isupper() or isinstance(line.value, ast.Constant)
    return isinstance(line, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def solution(page, old="", new=""):
    """What a lab imports and defines, and its CONSTANTS, by name, with `old` replaced by `new`."""
    code = "\n".join(sources.code_cells(page).values())
    assert not old or code.count(old) == 1, f"{page} must have {old!r} once"
    code = code.replace(old, new) if old else code
    linecache.cache[page] = len(code), None, code.splitlines(True), page  # as a notebook does
    module = ast.parse(code)
    module.body = list(filter(is_definition, module.body))
    scope = {"__name__": "__main__", "PAGE": page}
    exec(compile(module, page, "exec"), scope)
    return scope


def run_cells(scope, *names):
    """Run more of a page's cells in what `solution` gave. Gives that, and what the last shows."""
    shown = None
    for name in names:
        *lines, last = ast.parse(sources.code_cells(scope["PAGE"])[name]).body
        exec(ast.unparse(lines), scope)
        run = eval if isinstance(last, ast.Expr) else exec
        shown = run(ast.unparse(last), scope)
    return scope, shown


def untouched(*arguments, **options):
    """An answer as the student's copy has it."""
    raise NotImplementedError
