"""Asks the page's engine, in Node.js, the questions of web/tests/answer.js."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from valuenet.go.coordinates import from_vertex

WEB = Path(__file__).parents[1] / "web"

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (WEB / "node_modules").exists()),
    reason="needs Node.js, and `npm ci` in web/",
)


def ask(question, cases, model=None):
    asked = json.dumps({"question": question, "cases": cases, "model": model and str(model)})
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
