"""Which moves only run a dead ladder."""

import numpy as np
import pytest

import valuenet as vn
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.dead_ladders import chasing_moves, dead_ladder_moves

LADDER = """
. . . . . . . . .
. . . . . . . b .
. . . . . . . . .
. . . . . . . . .
. . . . . . . . .
. . X . . . . . .
. X O . . . . . .
. . X X . . . . .
. . . . . . . . .
"""
SACRIFICE = """
. . . . . . .
. . . . . . .
. . . . . . .
. . . X . . .
. . X O X . .
. . X . . . .
. . . . . . .
"""


def drawn(diagram, to_move=vn.WHITE, b="."):
    return vn.Position.from_diagram(diagram.replace("b", b), to_move=to_move)


def dead(position):
    return [to_vertex(int(n), position.size) for n in np.flatnonzero(dead_ladder_moves(position))]


def test_running_is_marked_whenever_the_atari_was_played():
    assert dead(drawn(LADDER)) == ["D3"]
    assert dead(drawn(LADDER).play("A9").play("J1")) == ["D3"]


@pytest.mark.parametrize(
    "position",
    [drawn(LADDER, b="O"), drawn(LADDER, vn.BLACK), drawn(SACRIFICE), vn.Position(9)],
    ids=["ladder breaker", "the hunter's turn", "short", "empty"],
)
def test_no_other_move_is_marked(position):
    assert not dead(position)


def test_the_hunter_must_atari_from_the_front():
    after = drawn(LADDER).play("D3")
    assert chasing_moves(after, from_vertex("D3", 9)) == [from_vertex("E3", 9)]
