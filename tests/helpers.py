import errno
import itertools
import math
import os
from pathlib import Path

import chardet
import numpy as np
import pytest

import valuenet as vn
from valuenet import storage
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import SetUp, counted_result
from valuenet.go.planes import SENSIBLE
from valuenet.nets.judges import judges

short_names = pytest.mark.xfail(
    chardet.__version__.startswith("5."), reason="Colab's chardet misreads very short names"
)


def drawn(diagram, to_move=vn.BLACK, komi=0):
    return vn.Position.from_diagram(diagram, to_move=to_move, komi=komi)


def game_of(diagram, rules, komi=0, to_move=vn.BLACK):
    """A game that starts from a drawn board."""
    stones = drawn(diagram).stones
    setup = [
        SetUp(0, int(stones.flat[n]), to_vertex(n, len(stones))) for n in np.flatnonzero(stones)
    ]
    return vn.Game(len(stones), komi, (), (to_move,), tuple(setup), rules=rules)


def played(position, moves):
    for move in moves.split():
        position = position.play(move)
    return position


def marked(plane):
    """The vertices at which a (size, size) array is not zero."""
    return {to_vertex(index, len(plane)) for index in np.flatnonzero(plane)}


def random_game(size, random, komi=0.5):
    """Sensible random moves to the end, and a count."""
    position, moves = vn.Position(size, komi), []
    while not position.is_over:
        options = sorted(marked(vn.feature_planes(position)[SENSIBLE])) or ["pass"]
        moves.append(str(random.choice(options)))
        position = position.play(moves[-1])
    return vn.Game(size, komi, moves, result=counted_result(position.score()))


def constant(value=0.0, ownership=None):
    """An evaluator with one answer and uniform priors. `ownership` (size, size) is Black's."""

    def evaluate(leaves):
        areas = None
        if ownership is not None:
            areas = np.array([ownership * sign(p.to_move) for p in leaves.positions()])
        return vn.Evaluation(np.full(len(leaves), value), None, areas)

    return evaluate


def scatterbrain(leaves):
    """An evaluator whose answers are arbitrary, but fixed by each leaf and its view."""
    mixed = (
        leaves.inputs.planes.reshape(len(leaves), -1) % 1009 * (3 + leaves.views[:, None])
    ) % 97
    policy = np.pad(mixed + 1, ((0, 0), (0, 1)), constant_values=20) / 100
    return vn.Evaluation(0.9 * np.sin(mixed.sum(1)), policy, None)


def sign(colour):
    return 1 if colour == vn.BLACK else -1


def owned(diagram):
    """Black's ownership, drawn as a board: X is +1, O is -1 and . is 0."""
    rows = [line.split() for line in diagram.strip().splitlines()]
    return np.array([[{"X": 1.0, "O": -1.0, ".": 0.0}[point] for point in row] for row in rows])


def quick_judges(monkeypatch, **changes):
    """Make reviews search very little."""
    for size, judge in judges().items():
        monkeypatch.setitem(judges(), size, judge._replace(simulations=4, **changes))


def hold_open(monkeypatch, names, refusals=math.inf):
    """Refuse to replace files of these names, as Windows does while another program has them."""
    replace, attempts = os.replace, itertools.count(1)

    def refusing(draft, path):
        if Path(path).name in names and next(attempts) <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(storage, "RETRY_PAUSES", [0] * len(storage.RETRY_PAUSES))
