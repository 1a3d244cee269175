"""Running only the part of a notebook that defines some names, so that no trial runs again.

Imports run, and so do the assignments, functions and classes that those names depend on. The rest
is skipped. If a skipped statement could have changed the outcome, the notebook is refused.
"""

import ast
import json
import linecache
import re
import symtable
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from types import FunctionType, ModuleType, NoneType
from typing import Any, NoReturn

from valuenet.display.language import t
from valuenet.errors import BadInput
from valuenet.training.settings import Settings

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
CONSTANTS = (int, float, str, NoneType, range, Settings)
CODE = (ModuleType, type, FunctionType)
ONLY_READ = {"print", "display", "len"}
REACH_ANY_NAME = {"exec", "eval", "globals", "get_ipython"}


class Statement:
    """A top-level statement of a cell, and the notebook's names that it touches.

    binds:            the names that it assigns, imports or deletes.
    defines:          those that are a reason to run it. `config["width"] = 16` defines `config`.
    uses:             the names that it reads, in its functions' bodies too.
    uses_at_once:     without the bodies that wait for a call.
    sets_when_called: the names that its functions declare global, and assign.
    """

    def __init__(self, node: ast.stmt, cell: str) -> None:
        self.node, self.cell = node, cell
        # Python 3.12 lists the variables of a comprehension, but not a generator, with the globals.
        table = symtable.symtable(ast.unparse(_AsGenerators().visit(deepcopy(node))), cell, "exec")
        symbols = list(_globals(table))
        self.binds = _names(s for s in table.get_symbols() if s.is_assigned() or s.is_imported())
        self.sets_when_called = _names(
            s for s in symbols if s.is_declared_global() and s.is_assigned()
        )
        self.uses = _names(s for s in symbols if s.is_referenced())
        if isinstance(node, ast.AugAssign):
            self.uses |= self.binds
        self.uses_at_once = self.uses
        if isinstance(node, DEFINITIONS):
            outside_functions = _globals(table, in_functions=False)
            self.uses_at_once = _names(s for s in outside_functions if s.is_referenced())

        self.calls = [part.func for part in ast.walk(node) if isinstance(part, ast.Call)]
        stores = [
            part
            for part in ast.walk(node)
            if isinstance(part, ast.Attribute | ast.Subscript) and type(part.ctx) is not ast.Load
        ]
        self.sets_attributes = "setattr" in self.uses or any(
            isinstance(store, ast.Attribute) and _root(store) != "self" for store in stores
        )
        self.defines = self.binds if isinstance(node, IMPORTS + DEFINITIONS) else set()
        if isinstance(node, ASSIGNMENTS):
            self.defines = self.binds | {_root(store) for store in stores}

    def refuse(self, name: str) -> NoReturn:
        error = t(
            "this may change {name}, which the design uses, but it is not run. "
            "Use a plain assignment, or put the design in a .py file.",
            name=name,
        )
        place = {"file": self.cell, "line": self.node.lineno}
        raise BadInput(t("{file}, line {line}: {error}", error=error, **place))


def run_definitions(path: Path, names: Sequence[str], scope: dict[str, Any]) -> None:
    """Give `names` in `scope` the values that they have after the notebook runs from the top."""
    statements, broken_cells = _parse(path)
    functions = [each for each in statements if isinstance(each.node, DEFINITIONS)]
    needed = _dependencies(names, statements)
    for source, error in broken_cells:
        if needed & set(re.findall(r"\w+", source)):
            raise error

    unknown: dict[str, Statement] = {}  # the names that a skipped statement was the last to bind

    def check_known(used: set[str]) -> None:
        for name in sorted(used & unknown.keys()):
            unknown[name].refuse(name)

    for statement in statements:
        if statement.uses & REACH_ANY_NAME:
            statement.refuse(names[0])
        if statement.defines & needed or isinstance(statement.node, IMPORTS):
            check_known(_dependencies(statement.uses_at_once, functions))
            exec(compile(ast.Module([statement.node], []), statement.cell, "exec"), scope)
            for name in statement.binds:
                unknown.pop(name, None)
        else:
            for name in sorted(_may_change(statement, statements, needed, scope)):
                statement.refuse(name)
            unknown |= dict.fromkeys(statement.binds, statement)
    check_known(needed)


def _may_change(
    skipped: Statement, statements: list[Statement], needed: set[str], scope: dict[str, Any]
) -> set[str]:
    """The needed names that a statement could change other than by binding them."""
    if isinstance(skipped.node, ast.Expr) and set(map(ast.unparse, skipped.calls)) <= ONLY_READ:
        return set()
    # It reaches the design's names directly, or through the notebook's other functions and aliases.
    others = [each for each in statements if not each.defines & needed]
    reached = _dependencies(skipped.uses_at_once, others)
    code = [each for each in others if each.defines & reached]
    if not isinstance(skipped.node, DEFINITIONS):
        code.append(skipped)

    callable_names = _dependencies(reached, statements)
    called = code + [each for each in statements if each.defines & callable_names]
    changed = {name for each in called for name in each.sets_when_called} & needed

    sets_attributes = any(each.sets_attributes for each in code)
    methods = [call for each in code for call in each.calls if isinstance(call, ast.Attribute)]
    for name in reached & needed & scope.keys():
        calls_class_method = isinstance(scope[name], type) and name in map(_root, methods)
        if sets_attributes or calls_class_method or _is_mutable(scope[name]):
            changed.add(name)
    return changed


def _dependencies(names: Iterable[str], statements: list[Statement]) -> set[str]:
    """The names, those that the statements which define them use, and so on."""
    found = set(names)
    while True:
        used = {name for each in statements if each.defines & found for name in each.uses}
        if used <= found:
            return found
        found |= used


def _is_mutable(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return not isinstance(value, CONSTANTS + CODE)


def _globals(table: symtable.SymbolTable, in_functions: bool = True) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        if in_functions or not isinstance(child, symtable.Function):
            yield from _globals(child, in_functions)


def _names(symbols: Iterable[symtable.Symbol]) -> set[str]:
    return {symbol.get_name() for symbol in symbols}


class _AsGenerators(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)
        if isinstance(node, ast.ListComp | ast.SetComp):
            return ast.GeneratorExp(node.elt, node.generators)
        return node


def _root(node: ast.expr) -> str:
    """The "a" of `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return ast.unparse(node)


def _parse(path: Path) -> tuple[list[Statement], list[tuple[str, SyntaxError]]]:
    """The code cells' statements, and each cell that cannot be parsed, with its error."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise BadInput(t("{file} cannot be read as a notebook.", file=path)) from None
    statements, errors = [], []
    for number, source in enumerate(sources, 1):
        cell = f"{path} [{number}]"
        linecache.cache[cell] = (len(source), None, source.splitlines(True), cell)  # for tracebacks
        try:
            statements += [Statement(node, cell) for node in _parse_cell(source, cell).body]
        except SyntaxError as error:
            errors.append((source, error))
    return statements, errors


def _parse_cell(source: str, cell: str) -> ast.Module:
    """IPython's own syntax becomes Python that changes the same names, on the same lines."""
    if re.match(r"\s*%%(?!(time|capture|prun)\b)", source):  # the rest is not run as Python here
        source = ""
    try:
        return ast.parse(source, cell)
    except SyntaxError:
        source = re.sub(r"(?m)^( *)%(time|prun) +", r"\1", source)
        source = re.sub(r"(?m)^( *)%(run|store)\b.*", r"\1get_ipython()", source)
        source = re.sub(r"(?m)^( *)([%!?].*|[\w.]+\?+)$", r"\1pass", source)
        return ast.parse(source, cell)
