"""The page takes its constants from the library."""

import re
import runpy
from pathlib import Path

import numpy as np

from valuenet.go.rulesets import AGA

script = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "share_constants.py"))


def test_the_pages_constants_are_the_librarys():
    written = {path.name: path.read_text("utf-8") for path in script["FOLDER"].iterdir()}
    assert written == script["files"](), "run `python scripts/share_constants.py`"


def test_patterns_arrays_and_tables_become_json():
    table = {AGA: (re.compile(rb"\xa0+"), np.arange(2), {"b", "a"})}
    [[rules, value]] = script["as_json"](table)
    assert rules["unpaid_stones"] == 1 and value == ["\\xa0+", [0, 1], ["a", "b"]]
