"""KataGo's input planes, on drawn boards."""

import numpy as np
import pytest

import valuenet as vn
from helpers import drawn, marked, played, random_game
from katago_files import SAFE_WITHOUT_SUICIDE
from valuenet.data.inputs import boards_of
from valuenet.go.board import take_back
from valuenet.nets.katago import planes as names

LADDER = """
    . . . . . . .
    . . X . . . .
    . X O . . . .
    . X . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
"""


def plane(position, number, suicide_in_areas=False):
    boards, legal = boards_of([position]), position.legal_mask()[None]
    packed = names.katago_planes(boards, legal, suicide_in_areas)[0]
    return marked(packed >> number & 1)


def test_stones_and_liberties_are_the_movers():
    position = drawn("X O . .\n. . . .\n. . O .\n. . . .", vn.WHITE)
    assert len(plane(position, names.ON_BOARD)) == 16
    assert plane(position, names.OWN_STONE) == {"B4", "C2"}
    assert plane(position, names.ENEMY_STONE) == {"A4"}
    assert [plane(position, names.LIBERTIES + n) for n in range(3)] == [{"A4"}, {"B4"}, set()]


def test_a_ko_is_banned_but_a_suicide_is_not_marked():
    position = drawn(". X O . .\nX O . O .\n. X O . .\n. . . . .\n. . . . .").play("C4")
    assert "A5" not in position.legal_moves()
    assert plane(position, names.KO_BAN) == {"B4"}


def test_recent_moves_stay_marked_when_captured_and_passes_fill_a_plane():
    position = played(vn.Position(4, 0), "D4 A1 A2 pass B1")
    moves = [plane(position, names.RECENT_MOVES + n) for n in range(5)]
    assert moves == [{"B1"}, set(), {"A2"}, {"A1"}, {"D4"}]
    assert [len(plane(position, names.RECENT_PASSES + n)) for n in range(5)] == [0, 16, 0, 0, 0]


def test_history_stops_where_a_side_moved_twice_or_a_pass_is_hidden():
    turns = (vn.BLACK, vn.WHITE, vn.WHITE, vn.BLACK)
    position = vn.Game(5, 0, ["A1", "B2", "C3"], turns).position()
    assert [plane(position, names.RECENT_MOVES + n) for n in range(3)] == [{"C3"}, set(), set()]
    assert plane(position.with_turn(vn.BLACK), names.RECENT_MOVES) == {"C3"}
    assert not plane(position.play("pass").with_turn(vn.WHITE), names.RECENT_PASSES)


@pytest.mark.parametrize(("mover", "starts"), [(vn.BLACK, {"D5"}), (vn.WHITE, set())])
def test_a_laddered_chain_is_marked_whoever_moves(mover, starts):
    position = drawn(LADDER, mover)
    assert plane(position, names.LADDERED) == {"C5"}
    assert plane(position, names.LADDER_START) == starts


def test_a_ladder_breaker_clears_the_mark_and_earlier_boards_keep_it():
    broken = drawn(LADDER, vn.WHITE).play("E2")
    assert [plane(broken, names.LADDERED + n) for n in range(3)] == [set(), {"C5"}, {"C5"}]
    later = broken.play("G7")
    assert ["C5" in plane(later, names.LADDERED + n) for n in range(3)] == [False, False, True]


def test_a_chain_in_atari_is_marked_only_if_it_cannot_run():
    assert plane(drawn(LADDER).play("D5"), names.LADDERED) == {"C5"}
    assert "C5" not in plane(played(drawn(LADDER, vn.WHITE), "E2 D5"), names.LADDERED)


def test_a_living_group_owns_the_dead_stone_in_its_eye():
    two_eyes = drawn(". O X . X\nX X X X X\n. . . . .\nO O O O O\n. . . . .")
    assert plane(two_eyes, names.OWN_AREA) == {f"{c}{r}" for c in "ABCDE" for r in (4, 5)}
    assert plane(two_eyes, names.ENEMY_AREA) == {f"{c}{r}" for c in "ABCDE" for r in (1, 2)}


def test_a_group_with_one_eye_owns_only_its_stones():
    one_eye = drawn(". O X X X\nX X X X X\n. . . . .\n. . . . .\nO . . . .")
    assert "A5" not in plane(one_eye, names.OWN_AREA)
    assert plane(one_eye, names.ENEMY_AREA) == {"B5", "A1"}


def test_a_group_is_not_safe_if_suicide_could_clear_its_eye():
    """White's stone in the corner touches no black one, and can leave only by suicide."""
    position = drawn(SAFE_WITHOUT_SUICIDE)
    corner = {"A5", "B5", "A4"}
    assert corner <= plane(position, names.OWN_AREA) and not plane(position, names.ENEMY_AREA)
    assert not corner & plane(position, names.OWN_AREA, suicide_in_areas=True)
    assert plane(position, names.ENEMY_AREA, suicide_in_areas=True) == {"A5"}


def test_taking_back_two_moves_restores_the_stones(small_games):
    for game in [*small_games[:20], random_game(9, np.random.default_rng(0))]:
        positions = game.positions()
        for number in range(2, len(positions)):
            board = boards_of([positions[number]])[0]
            for earlier in (positions[number - 1], positions[number - 2]):
                take_back(board)
                assert (board["hash"], board["to_move"]) == (earlier.board["hash"], earlier.to_move)
