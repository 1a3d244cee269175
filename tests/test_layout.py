"""Imports point one way, and the top-level names are typed but lazy."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import valuenet as vn

PACKAGE = Path(vn.__file__).parent
# Each may import only from itself and those before it.
ORDER = [
    *(
        "errors",
        "validation",
        "storage",
        "_html",
        "go",
        "records",
        "data",
        "nets",
        "search",
        "play",
    ),
    *("selfplay", "training", "review", "analysis", "pipelines", "gpu_check", "gtp"),
    *("display", "labs", "cli", "__main__"),
]
# These show, or are shown, so they stand with display/.
WITH_DISPLAY = ("review/page.py", "review/words.py", "review/text.py", "labs/exercises.py")


def room(path):
    is_display = path.as_posix() in WITH_DISPLAY
    return "display" if is_display else path.parts[0].removesuffix(".py")


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    wrong = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = ORDER.index(room(path.relative_to(PACKAGE)))
        for name in imported(path):
            package, *parts = name.split(".")
            if package != "valuenet" or not parts:
                continue
            if room(Path("/".join(parts[:2]) + ".py")) not in ("__version__", *ORDER[: own + 1]):
                wrong.append((path.name, name))
    assert not wrong


def test_the_map_lists_the_folders_in_that_order():
    page = (Path(__file__).parents[1] / "docs" / "development.md").read_text(encoding="utf-8")
    folders = [name for name in ORDER if (PACKAGE / name).is_dir()]
    assert re.findall(r"(?m)^\| `(\w+)/` \|", page) == folders


def test_the_rules_and_records_need_no_torch():
    program = (
        "import sys, valuenet as vn; assert 'numba' not in sys.modules;"
        "vn.Position, vn.read_games, vn.Dataset; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_every_listed_name_exists():
    assert len(vn.__all__) > 30 and all(hasattr(vn, name) for name in vn.__all__)
