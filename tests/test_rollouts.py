from collections import Counter

import numpy as np
import pytest

import valuenet as vn
from helpers import drawn, played
from valuenet.go.board import index_of
from valuenet.go.coordinates import to_vertex
from valuenet.go.randomness import STREAM, start_stream
from valuenet.go.rollouts import uniform_move

# Both sides have two eyes and no other move. Black has 15 points and White 10.
SETTLED = """
    . X X O .
    X X X O O
    . X X O .
    X X X O O
    X X X O O
"""


@pytest.mark.parametrize(("komi", "for_black"), [(4.5, 1), (5, 0), (5.5, -1)])
def test_the_value_is_the_movers_and_follows_komi(komi, for_black):
    assert vn.rollout_value(drawn(SETTLED, vn.BLACK, komi), 20) == for_black
    assert vn.rollout_value(drawn(SETTLED, vn.WHITE, komi), 20) == -for_black


def test_a_finished_game_is_counted_as_it_stands():
    assert vn.rollout_value(played(vn.Position(9, 7), "E5 pass pass"), 10) == -1  # White moves


def test_each_rollout_depends_only_on_the_seed_and_its_number():
    position = vn.Position(9, 7)
    results = vn.rollout_results(position, 200, seed=3)
    assert np.array_equal(results[:50], vn.rollout_results(position, 50, seed=3))
    assert not np.array_equal(results, vn.rollout_results(position, 200, seed=4))
    assert position == vn.Position(9, 7) and not position.stones.any()


def test_every_sensible_move_is_equally_likely():
    position = drawn(". X . .\nX X . .\n. . O O\n. . O .")  # A4 is an eye, and D1 suicide
    board, stream, draws = position.play("pass").play("pass").board, np.zeros(1, STREAM)[0], 8000
    start_stream(stream, 0, 0)
    seen = Counter(to_vertex(index_of(uniform_move(board, stream), 4), 4) for _ in range(draws))
    assert set(seen) == {"C4", "D4", "C3", "D3", "A2", "B2", "A1", "B1"}
    assert all(abs(count - draws / 8) < 120 for count in seen.values())  # 4 standard deviations


def test_rollouts_end_on_2x2_where_play_can_cycle():
    assert set(vn.rollout_results(vn.Position(2, 0.5), 500)) == {-1, 1}


def test_no_rollouts_is_an_error():
    with pytest.raises(ValueError, match="at least 1"):
        vn.rollout_value(vn.Position(9), 0)
