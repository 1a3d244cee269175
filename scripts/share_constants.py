"""Write web/library/, from which the page's JavaScript imports the library's constants and tables.

    python scripts/share_constants.py

`import { DEEPEST } from "../library/go.counting.life.js"` asks for `DEEPEST` of
`valuenet.go.counting.life`. Only the names that some file imports are written.
"""

import importlib
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

WEB = Path(__file__).parents[1] / "web"
FOLDER = WEB / "library"
IMPORT = re.compile(r'import \{([^}]*)\} from "[./]*library/([\w.]+)\.js"')


def files() -> dict[str, str]:
    """The text that each file of the folder should have, by its name."""
    wanted: dict[str, set[str]] = defaultdict(set)
    folders = [folder for folder in WEB.iterdir() if folder.name != "node_modules"]
    for source in (path for folder in folders for path in folder.rglob("*.js")):
        for names, module in IMPORT.findall(source.read_text("utf-8")):
            wanted[module] |= {name.split()[0] for name in names.split(",") if name.strip()}
    return {f"{module}.js": _exports(module, names) for module, names in wanted.items()}


def _exports(module_name: str, names: set[str]) -> str:
    module = importlib.import_module(f"valuenet.{module_name}")
    lines = [f"// Generated from {module.__name__} by scripts/share_constants.py. Do not edit."]
    for name in sorted(names):
        value = json.dumps(as_json(getattr(module, name)), ensure_ascii=False)
        lines.append(f"export const {name} = {value};")
    return "\n".join(lines) + "\n"


def as_json(value: object) -> object:
    """A pattern becomes its text, and a table whose keys are not texts a list of pairs."""
    if isinstance(value, re.Pattern):
        return as_json(value.pattern)
    if isinstance(value, bytes):
        return value.decode("latin-1")
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if hasattr(value, "_asdict"):
        return as_json(value._asdict())
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: as_json(each) for key, each in value.items()}
        return [[as_json(key), as_json(each)] for key, each in value.items()]
    if isinstance(value, set | frozenset):
        return as_json(sorted(value))
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    return value


def main() -> None:
    texts = files()
    FOLDER.mkdir(exist_ok=True)
    for stale in FOLDER.iterdir():
        stale.unlink()
    for name, text in texts.items():
        (FOLDER / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
