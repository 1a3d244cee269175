"""Asks the page's engine, in Node.js, the questions in web/tests/questions."""

import json
import shutil
import subprocess
from base64 import b64encode
from pathlib import Path

import pytest

from valuenet.display import plans

WEB = Path(__file__).parents[1] / "web"

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (WEB / "node_modules").exists()),
    reason="needs Node.js, and `npm ci` in web/",
)


def ask(question, cases, model=None):
    """`question` is "FILE/FUNCTION" of web/tests/questions. `model` is a shipped one's name."""
    given = {}
    if model:  # what a board gets from the library
        given["networks"] = [each for each in plans.networks() if each["name"] == model]
        given["files"] = [b64encode(plans.weights()[name]).decode() for name in (model, "counter")]
    asked = json.dumps({"question": question, "cases": cases} | given)
    done = subprocess.run(
        ["node", WEB / "tests" / "answer.js"], input=asked, capture_output=True, encoding="utf-8"
    )
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)
