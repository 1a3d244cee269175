"""Asks the page's engine, in Node.js, the questions of web/tests/answer.js."""

import json
import shutil
import subprocess
from base64 import b64encode
from pathlib import Path

import pytest

from valuenet.display import live
from valuenet.go.coordinates import from_vertex
from valuenet.nets.loading import load_model

WEB = Path(__file__).parents[1] / "web"

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (WEB / "node_modules").exists()),
    reason="needs Node.js, and `npm ci` in web/",
)


def ask(question, cases, model=None):
    given = {}
    if model:  # what a board gets from the library
        given["model"], given["usualKomi"] = str(model), load_model(model, "cpu").usual_komi
        given["counterFile"] = b64encode(live.weights()["counter"]).decode()
    asked = json.dumps({"question": question, "cases": cases} | given)
    done = subprocess.run(
        ["node", WEB / "tests" / "answer.js"], input=asked, capture_output=True, encoding="utf-8"
    )
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)


def as_data(game):
    """A game as the page holds it."""
    return {
        "size": game.size,
        "komi": game.by_area().komi,
        "handicap": [from_vertex(stone.vertex, game.size) for stone in game.setup],
        "moves": [from_vertex(move, game.size) for move in game.moves],
        "turns": list(game.turns[:-1]),
    }
