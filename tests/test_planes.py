import numpy as np
import pytest

import valuenet as vn
from helpers import drawn, marked, played, random_game
from valuenet.go import planes as P
from valuenet.go.coordinates import to_vertex, vertices
from valuenet.go.ladders import MAX_DEPTH
from valuenet.go.symmetry import inverse, move_table


def counts(position, first_plane):
    """A feature's eight planes as rows of text, with . where none is set."""
    bins = vn.feature_planes(position)[first_plane : first_plane + 8]
    assert bins.sum(0).max() <= 1
    values = (bins * np.arange(1, 9)[:, None, None]).sum(0).astype(int)
    return ["".join(str(value or ".") for value in row) for row in values]


def plane(position, number):
    return marked(vn.feature_planes(position)[number])


def test_the_order_is_the_papers():
    counted = [P.TURNS_SINCE, P.LIBERTIES, P.CAPTURE_SIZE, P.SELF_ATARI_SIZE, P.LIBERTIES_AFTER]
    assert counted == [4, 12, 20, 28, 36]
    assert [P.LADDER_CAPTURE, P.LADDER_ESCAPE, P.SENSIBLE] == [44, 45, 46]


@pytest.mark.parametrize("to_move", [vn.BLACK, vn.WHITE])
def test_stones_are_seen_from_the_mover_and_constant_planes_are_full(to_move):
    planes = vn.feature_planes(drawn("X . .\n. . O\n. . .", to_move))
    assert planes.shape == (49, 3, 3) and planes.dtype == np.float32
    own, enemy = ({"A3"}, {"C2"}) if to_move == vn.BLACK else ({"C2"}, {"A3"})
    assert (marked(planes[0]), marked(planes[1])) == (own, enemy)
    assert np.array_equal(planes[2], 1 - planes[0] - planes[1])
    assert planes[3].all() and not planes[47].any()
    assert (planes[48] == (to_move == vn.BLACK)).all()


def test_turns_since():
    position = played(vn.Position(5), "A5 B5 C5 D5 E5 A1 B1 C1 D1")
    assert counts(position, P.TURNS_SINCE) == ["88765", ".....", ".....", ".....", "4321."]
    assert counts(position.play("pass"), P.TURNS_SINCE)[-1] == "5432."
    assert counts(drawn("X .\n. ."), P.TURNS_SINCE) == ["8.", ".."]


def test_liberties_count_each_point_once_and_stop_at_eight():
    position = drawn(
        """
        O X . . . . O
        . . . . . . .
        . X X X X . .
        . . . . . . .
        O O . . X . .
        O . . . X . .
        . . . . . . X
        """
    )
    expected = ["12....2", ".......", ".8888..", ".......", "55..6..", "5...6..", "......2"]
    assert counts(position, P.LIBERTIES) == expected


def test_capture_size_adds_up_chains_and_counts_each_once():
    position = drawn(
        """
        O O . O X
        O O X X .
        X X . . .
        . X O O X
        X O O . X
        """
    )
    assert counts(position, P.CAPTURE_SIZE) == ["..5..", ".....", ".....", ".....", "....."]
    # The bent chain touches D1 twice.
    assert counts(played(position, "C3 pass D3 pass"), P.CAPTURE_SIZE)[-1] == "...4."


def test_snapback():
    position = drawn(
        """
        . . O X .
        O O O X .
        X X X X .
        . . . . .
        . . . . .
        """
    )
    assert counts(position, P.SELF_ATARI_SIZE)[0] == "11..."
    thrown_in = position.play("B5")
    # White can take the stone, but is then in atari with five.
    assert counts(thrown_in, P.CAPTURE_SIZE)[0] == "1...."
    assert counts(thrown_in, P.SELF_ATARI_SIZE)[0] == "5...1"
    assert counts(thrown_in, P.LIBERTIES_AFTER)[0][0] == "1"
    assert counts(thrown_in.play("A5"), P.CAPTURE_SIZE)[0] == ".5..."


def test_a_ko_point_sets_no_move_plane():
    before = drawn(". X O .\nX O . O\n. X O .\n. . . .")
    for feature in (P.CAPTURE_SIZE, P.SELF_ATARI_SIZE, P.LIBERTIES_AFTER):
        assert counts(before, feature)[1][2] == "1"
    assert np.flatnonzero(vn.feature_planes(before.play("C3"))[:, 1, 1]).tolist() == [2, 3]


def test_sensible_moves_leave_true_eyes_alone_but_fill_false_ones():
    position = drawn(
        """
        . X . X . X .
        X X X O X X X
        X . X O X . X
        X X X O O X O
        X O X . . . O
        . . . . . O O
        . . . . . O .
        """
    )
    refused = plane(position, P.EMPTY_POINT) - plane(position, P.SENSIBLE)
    # C7 and E7 have an enemy on a diagonal at the edge, and F5 has two. G1 is suicide.
    assert refused == {"A7", "G7", "B5", "G1"}


LADDER = """
    . . . . . . . . .
    . . X . . . . . .
    . X O . . . . . .
    . X . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
"""


def test_a_working_ladder():
    position = drawn(LADDER)
    assert plane(position, P.LADDER_CAPTURE) == {"D7"}  # from C6, White extends to 3 liberties
    assert plane(position.play("D7"), P.LADDER_ESCAPE) == set()
    assert plane(position.play("C6"), P.LADDER_ESCAPE) == {"D7"}


def test_a_stone_in_its_path_breaks_the_ladder():
    broken = played(drawn(LADDER), "pass G3")
    assert plane(broken, P.LADDER_CAPTURE) == set()
    assert plane(broken.play("D7"), P.LADDER_ESCAPE) == {"C6"}
    assert plane(played(drawn(LADDER), "pass H8"), P.LADDER_CAPTURE) == {"D7"}


def test_a_ladder_across_the_whole_19x19_board():
    position = played(vn.Position(19), "C18 C17 B17 pass B16 pass")
    assert plane(position, P.LADDER_CAPTURE) == {"D17"}
    assert plane(played(position, "pass R3"), P.LADDER_CAPTURE) == set()


def test_capturing_a_hunter_escapes():
    position = drawn(
        """
        . . O . . . .
        . O X . . . .
        . X O X . . .
        . X . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        """,
        vn.WHITE,
    )
    assert "D6" in plane(position, P.LADDER_ESCAPE)


def test_reading_ends_when_kos_make_the_chase_endless():
    position = drawn(
        """
        X . O . O
        X O O O X
        . X . X X
        X O . X .
        O . O O X
        """,
        vn.WHITE,
    )
    work = np.zeros(1, P.WORKSPACE)[0]
    P.write_planes(position.board, position.legal_mask(), work, np.empty(25, np.int64))
    assert work["reader"]["boards"]["move_number"].max() == MAX_DEPTH  # it read to the limit
    assert "A3" in plane(position, P.LADDER_ESCAPE)


def chain_and_liberties(stones, start):
    chain, liberties, size = {start}, set(), len(stones)
    todo = [start]
    while todo:
        row, column = todo.pop()
        for point in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if min(point) >= 0 and max(point) < size:
                if stones[point] == vn.EMPTY:
                    liberties.add(point)
                elif stones[point] == stones[start] and point not in chain:
                    chain.add(point)
                    todo.append(point)
    return chain, liberties


def test_every_count_plane_matches_playing_each_move():
    seen = np.zeros(49, bool)
    games = [random_game(size, np.random.default_rng(size)) for size in (4, 5, 6, 7, 8, 9)]
    for position in (position for game in games for position in game.positions()):
        expected, stones = np.zeros((49, position.size, position.size)), position.stones
        legal = position.legal_mask()
        for index, point in enumerate(np.ndindex(stones.shape)):
            found = {}
            if stones[point] != vn.EMPTY:
                found[P.LIBERTIES] = len(chain_and_liberties(stones, point)[1])
            elif legal[index]:
                after = position.play(index).stones
                chain, liberties = chain_and_liberties(after, point)
                found[P.CAPTURE_SIZE] = np.count_nonzero(stones) + 1 - np.count_nonzero(after)
                found[P.SELF_ATARI_SIZE] = len(chain) if len(liberties) == 1 else 0
                found[P.LIBERTIES_AFTER] = len(liberties)
            for first, count in found.items():
                if count:
                    expected[first + min(count, 8) - 1][point] = 1
        assert np.array_equal(vn.feature_planes(position)[12:44], expected[12:44]), position
        seen |= expected.any((1, 2))
    assert seen[12:44].all()


@pytest.mark.parametrize("symmetry", range(8))
def test_turning_the_game_turns_planes_and_policy_alike(symmetry):
    game = random_game(7, np.random.default_rng(1))
    table = dict(zip(vertices(7), move_table(7)[symmetry], strict=True))
    turned = vn.Game(7, game.komi, [to_vertex(table[move], 7) for move in game.moves])
    for position, other in zip(game.positions(), turned.positions(), strict=True):
        planes = vn.transform_planes(vn.feature_planes(position), symmetry)
        assert np.array_equal(planes, vn.feature_planes(other))
        policy = vn.transform_policy(position.legal_mask(), symmetry)
        assert np.array_equal(policy, other.legal_mask())
        assert np.array_equal(vn.transform_policy(policy, inverse(symmetry)), position.legal_mask())


def test_the_eight_symmetries_differ_and_leave_the_pass_alone():
    assert len({tuple(row) for row in move_table(3)}) == 8
    assert (move_table(3)[:, 9] == 9).all()
