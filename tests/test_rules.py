import subprocess
import sys

import numpy as np
import pytest
from sgfmill import boards

import valuenet as vn
from helpers import drawn, marked, played
from valuenet.go import coordinates
from valuenet.go.compiled import kernel_digest

KO = """
    . X O .
    X O . O
    . X O .
    . . . .
"""

CAPTURES = {
    "corner stone": ("O X .\n. . .\n. . .", "A2", ". X .\nX . .\n. . ."),
    "chain on the edge": ("O O X\nX . .\n. . .", "B2", ". . X\nX X .\n. . ."),
    "two chains at once": ("O . O\nX . X\n. . .", "B3", ". X .\nX . X\n. . ."),
    "capture comes before suicide": (". O X\nO X .\nX . .", "A3", "X . X\n. X .\nX . ."),
}


@pytest.mark.parametrize(("before", "move", "after"), CAPTURES.values(), ids=CAPTURES)
def test_captures(before, move, after):
    assert np.array_equal(drawn(before).play(move).stones, drawn(after).stones)


@pytest.mark.parametrize(
    ("diagram", "moves", "illegal", "reason"),
    [
        (KO, "", "B4", "occupied"),
        (". O .\nO . .\n. . .", "", "A3", "suicide"),
        ("X . O\nO O .\n. . .", "", "B3", "suicide"),
        (KO, "C3", "B3", "ko"),
    ],
)
def test_an_illegal_move_names_its_reason(diagram, moves, illegal, reason):
    position = played(drawn(diagram), moves)
    with pytest.raises(vn.IllegalMove, match=reason) as error:
        position.play(illegal)
    assert error.value.reason == reason
    assert illegal not in position.legal_moves()


def test_a_ko_can_be_retaken_after_moves_elsewhere():
    assert played(drawn(KO), "C3 D1 A1 B3").stones[1].tolist() == [1, 2, 0, 2]


def test_superko_forbids_a_longer_cycle():
    # Black gives two stones and takes one back, which would restore the first board.
    start = drawn(
        """
        . X . X .
        O O X X .
        . . . . .
        . . . . .
        . . . . .
        """
    )
    with pytest.raises(vn.IllegalMove, match="superko") as error:
        played(start, "A5 C5 B5")
    assert error.value.reason == "ko"


def test_play_leaves_the_old_position_alone():
    empty = vn.Position(9, 7)
    after = empty.play("e5")
    after.stones[:] = 0
    assert not empty.stones.any() and empty.to_move == vn.BLACK
    assert marked(after.stones) == {"E5"} and after.to_move == vn.WHITE
    assert (after.last_move, after.move_number, empty.last_move) == ("E5", 1, None)
    assert after == empty.play(40) != empty
    with pytest.raises(AttributeError):
        after.komi = 0


def test_two_passes_in_a_row_end_the_game():
    start = vn.Position(5, 0)
    assert played(start, "pass pass").is_over
    assert not played(start, "pass C3 pass").is_over


def test_area_counts_stones_and_surrounded_points_but_not_shared_ones():
    position = drawn(
        """
        . X . O .
        . X . O .
        X X X O .
        . X O O .
        . X O . O
        """,
        komi=0.5,
    )
    assert marked(position.area() == 0) == {"C5", "C4"}
    assert position.score() == 11 - 12 - 0.5
    assert vn.Position(9, 7).score() == -7


@pytest.mark.parametrize(
    "make",
    [
        lambda: vn.Position(1),
        lambda: vn.Position(20),
        lambda: vn.Position(9, float("nan")),
        lambda: vn.Position(9).play("I5"),
        lambda: vn.Position(9).play("A10"),
        lambda: vn.Position(9).play(-1),
        lambda: drawn("X . .\n. ."),
        lambda: drawn("X O\nO ."),
    ],
)
def test_bad_input_is_refused(make):
    with pytest.raises(ValueError):
        make()


def test_coordinates():
    assert [coordinates.to_vertex(index, 9) for index in (0, 8, 80, 81)] == [
        "A9",
        "J9",
        "J1",
        "pass",
    ]
    assert [coordinates.from_sgf(point, 9) for point in ("ba", "ab", "", "tt")] == [1, 9, 81, 81]


@pytest.mark.parametrize(("size", "games"), [(2, 30), (3, 30), (5, 15), (9, 3), (13, 1), (19, 1)])
def test_random_games_agree_with_sgfmill(size, games):
    def grid(board):
        codes = {None: vn.EMPTY, "b": vn.BLACK, "w": vn.WHITE}
        return bytes(codes[board.get(row, column)] for row in range(size) for column in range(size))

    random = np.random.default_rng(size)
    for _ in range(games):
        ours, theirs = vn.Position(size, 0), boards.Board(size)
        seen = {grid(theirs)}
        for turn in range(3 * size * size):
            # Try points in a random order; both must refuse the same ones.
            for index in random.permutation(size * size):
                point, after = divmod(int(index), size), theirs.copy()
                legal = theirs.get(*point) is None
                if legal:
                    after.play(*point, "bw"[turn % 2])
                    legal = after.get(*point) is not None and grid(after) not in seen
                assert ours.legal_mask()[index] == legal
                if legal:
                    ours, theirs = ours.play(index), after
                    break
            else:
                ours = ours.play("pass")
            seen.add(grid(theirs))
            assert ours.stones.tobytes() == grid(theirs)
            assert ours.score() == theirs.area_score()


def test_the_rules_do_not_import_torch():
    code = "import sys; from valuenet import Position, read_games; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_change_to_any_kernel_changes_the_compile_cache(tmp_path):
    (tmp_path / "callee.py").write_text("@kernel\ndef f(): return 1")
    before = kernel_digest(tmp_path)
    (tmp_path / "plain.py").write_text("x = 1")
    assert kernel_digest(tmp_path) == before
    (tmp_path / "callee.py").write_text("@kernel\ndef f(): return 2")
    assert kernel_digest(tmp_path) != before
