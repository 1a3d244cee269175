"""The page's count by area is the library's. Each side is given only the game."""

from itertools import islice

import numpy as np
import pytest

import valuenet as vn
from page_engine import as_data, ask, needs_node
from test_counting import BIG_EYE, OPEN_BORDER
from valuenet.go.coordinates import to_vertex
from valuenet.go.counting.playouts import played_out
from valuenet.play.counter import final_guess
from valuenet.storage import SHIPPED

pytestmark = needs_node

GO9, GO19 = SHIPPED / "go9.safetensors", SHIPPED / "go19.safetensors"

FINISHED = """
    . . . . X O . . .
    . O . X X O . O .
    . . . X O O . . .
    X X X X O . . X .
    . . . X O O . . .
    . X . X X O O O O
    . . . . X O . . .
    . X . X X O . O .
    . . . X O O . . .
"""
# Whoever takes A9 or E9 loses its stones.
SEKI = """
    . O O O . X O . .
    X X X X X X O . .
    O . . O O O O . .
    O O O O O . . . .
"""


def drawn(diagram, size=9, passes=0):
    """The top left of a board. The page sets up only black stones, so each is played as a move."""
    rows = [*diagram.replace(" ", "").split(), *[""] * size][:size]
    stones = vn.Position.from_diagram("\n".join(row.ljust(size, ".") for row in rows)).stones
    points = np.flatnonzero(stones).tolist()
    moves = [to_vertex(point, size) for point in points] + ["pass"] * passes
    turns = stones.flat[points].tolist()
    for _ in range(passes + 1):
        turns.append(vn.WHITE if turns[-1] == vn.BLACK else vn.BLACK)
    return vn.Game(size, 7, tuple(moves), tuple(turns))


def marked(points, size=9):
    return {to_vertex(point, size) for point in points}


@pytest.fixture
def agreed_counts():
    """The page's counts of some games, once they have been held to the library's."""

    def counts(games, path=GO9):
        player = vn.Player(vn.load_model(path, "cpu"))
        answers = ask("count", list(map(as_data, games)), path)
        for game, theirs in zip(games, answers, strict=True):
            position = game.by_area().position()
            ours, guess = player.count(position), final_guess(position, player.search.evaluator)
            assert np.allclose(theirs["ownership"], guess.ownership.ravel(), atol=1e-4), position
            assert theirs["dead"] == np.flatnonzero(ours.dead).tolist(), position
            assert theirs["owners"] == ours.area.ravel().tolist(), position
            assert sorted(theirs["gaps"]) == np.flatnonzero(ours.gaps).tolist(), position
            assert theirs["margin"] == ours.margin, position
        return answers

    return counts


def test_the_playouts_are_the_same_ones():
    whole = next(vn.bundled_games())
    games = [whole, whole.opening(25), drawn(SEKI), drawn("X O", size=3), drawn(BIG_EYE, size=13)]
    for game, theirs in zip(games, ask("playouts", list(map(as_data, games)), GO9), strict=True):
        assert theirs == played_out(game.position().stones).ownership.ravel().tolist()


def test_finished_and_unfinished_games(agreed_counts):
    whole = list(islice(vn.bundled_games(), 16))
    counts = agreed_counts(whole[:4] + [game.opening(30 + 2 * n) for n, game in enumerate(whole)])
    assert any(each["gaps"] for each in counts) and any(each["dead"] for each in counts)


def test_dead_stones_are_found_whatever_the_passes_and_the_komi(agreed_counts):
    game = drawn(FINISHED)
    others = [drawn(FINISHED, passes=2), vn.Game(9, 0.5, game.moves, game.turns)]
    first, passed, no_komi = agreed_counts([game, *others])
    assert marked(first["dead"]) == {"B8", "H6"}
    assert (first["margin"], first["gaps"]) == (41 - 40 - 7, [])
    assert passed == first and no_komi == first | {"margin": 41 - 40 - 0.5}


@pytest.mark.parametrize(("size", "path"), [(9, GO9), (13, GO19)], ids=["go9", "go19"])
def test_a_seki_and_a_big_eye_are_read_out(agreed_counts, size, path):
    seki, big_eye = agreed_counts([drawn(SEKI, size), drawn(BIG_EYE, size)], path)
    assert not seki["dead"] and seki["owners"][:7] == [0, -1, -1, -1, 0, 1, -1]
    assert len(big_eye["dead"]) == BIG_EYE.count("X")


def test_an_open_border_is_closed_straight_and_shown(agreed_counts):
    (count,) = agreed_counts([drawn(OPEN_BORDER)])
    assert count["margin"] == 45 - 36 - 7 and marked(count["gaps"]) == {"E1", "F1"}


def test_the_network_meets_a_pass_with_a_pass_only_if_the_borders_are_closed():
    closed = FINISHED.replace(". O . X X", ". . . X X").replace("O . . X .", "O . . . .")
    opened = closed.replace(". . . . X O . . .", ". . . . . . . . .", 1)
    jobs = [
        {"name": "move", "game": as_data(drawn(board, passes=1)), "option": {"simulations": 0}}
        for board in (closed, opened)
    ]
    if_closed, if_open = (to_vertex(move, 9) for move in ask("job", jobs, GO9))
    assert if_closed == "pass" and if_open[1] == "9"
