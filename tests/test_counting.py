"""The count that people agree on: seki, big eyes and open borders."""

import itertools

import numpy as np
import pytest

import valuenet as vn
from helpers import constant, drawn, marked, played
from valuenet.go.counting import life
from valuenet.play.counter import final_guess

# Whoever takes A7 or E7 loses its stones, even with two outside liberties open.
SEKI = """
    . O O O . X O
    X X X X X X O
    O . . O O O O
    O O O O O . .
    . . . . O . .
    . . . . . . .
    . . . . . . .
"""
# Black's eye is a crossed five, and White is on its centre.
BIG_EYE = """
    X X X X X O . . .
    X X . X X O . . .
    X . O . X O . . .
    X X . X X O . . .
    O X X X O O . . .
    O O O O O . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
"""
OPEN_BORDER = ". . . . X O . . .\n" * 8 + ". . . . . . . . .\n"


def corner(top, second):
    """Black along the top edge of a 7×7 board, inside a white wall."""
    return drawn("\n".join([top, second, "O O O O O O O", *[". . . . . . ."] * 4]))


@pytest.mark.parametrize(
    ("top", "second", "fate"),
    [
        (". . X O . . .", "X X X O . . .", life.DEAD),
        (". . . X O . .", "X X X X O . .", None),  # it depends on who takes B7
        (". O . X O . .", "X X X X O . .", life.DEAD),
        (". . . . X O .", "X X X X X O .", life.ALIVE),
        (". X . X O . .", "X X X X O . .", life.ALIVE),
        (". O O . X O .", "X X X X X O .", life.DEAD),
        (". O O O . X O", "X X X X X X O", life.SEKI),
        (". . X O . . .", ". . X O . . .", "too small to read"),
    ],
)
def test_a_walled_in_group_is_read_out(top, second, fate):
    position = corner(top, second)
    fates = [life.fate(position, room) for room in life.rooms(position, vn.BLACK)]
    assert (fates or ["too small to read"]) == [fate]


@pytest.mark.parametrize(
    ("rows", "fate"),
    [
        (".X.O.X/..OO.X/OOO..X/.....X/XXXXXX", life.DEAD),
        (".XXX.O.X/OOOOOO.X/.......X/XXXXXXXX", life.SEKI),
        ("....O.X/OOOOO.X/......X/XXXXXXX", life.ALIVE),
    ],
)
def test_many_outside_liberties_change_no_fate(rows, fate):
    lines = [*rows.split("/"), *[""] * 9][:9]
    position = drawn("\n".join(line.ljust(9, ".") for line in lines))
    assert [life.fate(position, room) for room in life.rooms(position, vn.WHITE)] == [fate]


@pytest.fixture(params=["go9", "no ownership"])
def player(request, go9):
    return vn.Player(go9.unchecked() if request.param == "go9" else constant())


def test_a_seki_with_open_outside_liberties_is_nobodys(player):
    position = drawn(SEKI)
    count = player.count(position)
    assert not count.dead.any() and not count.gaps.any()
    assert marked(count.area == 0) == {"A7", "E7", "B5", "C5"} and count.margin == 7 - 38
    assert count.seki.sum() == 10


def test_a_group_with_one_big_eye_is_dead(player):
    position = drawn(BIG_EYE)
    count = player.count(position)
    assert np.array_equal(count.dead, position.stones == vn.BLACK) and count.margin == -81


def test_an_open_border_is_closed_straight_and_shown(player):
    count = player.count(drawn(OPEN_BORDER))
    assert count.margin == 45 - 36 and marked(count.gaps) == {"E1", "F1"}


def test_an_open_fight_goes_to_the_side_that_is_to_answer(go9):
    """Whoever plays F6 takes, or saves, White's two stones."""
    board = """
        . . . . . . . . .
        . . . . . . . O O
        . . . . . . O X X
        . O O O O . O X .
        O O X X X O X . X
        O X . . X O X X .
        X . X . X X . X .
        . . . . . . . . .
        . . . . . . . . .
    """
    dead = [marked(vn.Player(go9).dead_stones(drawn(board, side))) for side in (vn.BLACK, vn.WHITE)]
    assert dead == [{"F5", "F4"}, set()]


def test_passing_does_not_change_the_count(go9):
    judge = vn.NetworkEvaluator(go9)
    for game in itertools.islice(vn.bundled_games(), 2):
        position = game.position(60)
        first, *others = (
            final_guess(played(position, "pass " * passes), judge).ownership for passes in range(3)
        )
        assert all(np.array_equal(first, other) for other in others)


def test_a_chain_that_can_gain_liberties_by_capturing_is_in_no_seki(player):
    """No liberty of Black's three stones is safe for White to take, until White has captured."""
    position = drawn(
        """
        . X X X . O X O .
        O O O O O O X O O
        X X X X X X X . O
        O O O O O O O O O
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        """
    )
    count = player.count(position)
    assert np.array_equal(count.dead, position.stones == vn.BLACK) and not count.seki.any()
