"""The page's count is the library's, by area and by territory. Each is given only the game."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import valuenet as vn
from helpers import game_of
from page_engine import ask, needs_node
from test_counting import BIG_EYE, OPEN_BORDER
from test_territory import CONNECTION, PLAIN, SEKI_WITH_EYES
from valuenet.display.game_data import as_data, count_data
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.counting.agreed import count
from valuenet.go.counting.playouts import played_out
from valuenet.go.game import SetUp
from valuenet.play.counter import final_guess

pytestmark = needs_node

RULES = ("Chinese", "Japanese")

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


def drawn(diagram, size=9, komi=7):
    """The top left of a board, under each of the rules."""
    rows = [*diagram.replace(" ", "").split(), *[""] * size][:size]
    return [game_of("\n".join(row.ljust(size, ".") for row in rows), each, komi) for each in RULES]


def marked(points, size=9):
    return {to_vertex(point, size) for point in points}


def agreed_counts(games, name="go9"):
    """The page's counts of some games, once they have been held to the library's."""
    model = vn.load_model(name, "cpu").unchecked()
    answers = ask("counting/count", [{"game": as_data(game)} for game in games], name)
    for game, theirs in zip(games, answers, strict=True):
        guess = final_guess(game.position(), model)
        assert np.allclose(theirs["guess"]["ownership"], guess.ownership.ravel(), atol=1e-4)
        assert theirs["guess"]["shared"] == guess.shared.ravel().tolist()
        assert theirs["tally"] == count_data(count(game, guess)), game.position()
    return [answer["tally"] for answer in answers]


def test_the_playouts_are_the_same_ones():
    whole = next(vn.bundled_games())
    games = [whole, whole.opening(25), drawn("X O", size=3)[0]]
    answers = ask("counting/playouts", list(map(as_data, games)), "go9")
    for game, theirs in zip(games, answers, strict=True):
        ours = played_out(game.position().stones)
        assert theirs == {name: each.ravel().tolist() for name, each in ours._asdict().items()}


def test_finished_and_unfinished_games():
    whole = list(islice(vn.bundled_games(), 10))
    games = whole[:2] + [game.opening(30 + 2 * n) for n, game in enumerate(whole)]
    counts = agreed_counts([replace(game, rules=rules) for game in games for rules in RULES])
    assert all(any(each[part] for each in counts) for part in ("gaps", "dead"))


def test_dead_stones_are_found_whatever_the_passes_and_the_komi():
    game, _ = drawn(FINISHED)
    others = [game.play("pass").play("pass"), replace(game, komi=0.5)]
    first, passed, no_komi = agreed_counts([game, *others])
    assert marked(first["dead"]) == {"B8", "H6"}
    assert (first["margin"], first["gaps"]) == (41 - 40 - 7, [])
    assert passed == first and no_komi == first | {"margin": 41 - 40 - 0.5}


@pytest.mark.parametrize(("size", "name"), [(9, "go9"), (13, "go19")])
def test_a_seki_and_a_big_eye_are_read_out(size, name):
    seki, _, big_eye, _ = agreed_counts([*drawn(SEKI, size), *drawn(BIG_EYE, size)], name)
    assert not seki["dead"] and seki["area"][:7] == [0, -1, -1, -1, 0, 1, -1]
    assert len(seki["seki"]) == 3 + 6 + 1 and len(big_eye["dead"]) == BIG_EYE.count("X")


def test_the_eyes_of_a_seki_count_only_by_area():
    by_area, by_territory = agreed_counts(drawn(SEKI_WITH_EYES))
    assert by_area["area"][:5] == [-1, -1, 0, 1, 1] and by_territory["area"][:5] == [0] * 5


def test_an_open_border_is_closed_straight_and_shown():
    by_area, by_territory = agreed_counts(drawn(OPEN_BORDER))
    assert by_area["margin"] == 45 - 36 - 7 and marked(by_area["gaps"]) == {"E1", "F1"}
    assert by_territory["gaps"] == by_area["gaps"]


def test_the_connection_that_a_neutral_point_forces_costs_a_point():
    _, game = drawn(CONNECTION, komi=0)
    counts = agreed_counts([game, game.with_turn(vn.WHITE)])
    assert [each["margin"] for each in counts] == [23 - 34] * 2


def test_prisoners_count_whether_or_not_they_were_captured():
    _, start = _, game = drawn(PLAIN, komi=0)
    for move in ("B6", "B4", "A5", "C5"):
        game = game.play(move).play("pass")
    left, captured = agreed_counts([start, game])
    assert left["prisoners"] == captured["prisoners"] == [1, 0]
    assert (left["margin"], captured["margin"]) == (27 + 1 - 36, 23 + 1 - 36)


def test_each_set_of_rules_pays_for_a_handicap_in_its_own_way():
    moves = [f"{column}{row}" for row in range(1, 10) for column in "FE"]
    stones = tuple(SetUp(0, vn.BLACK, vertex) for vertex in ("C3", "C7"))
    game = vn.Game(9, 0.5, moves, (vn.WHITE, *[vn.BLACK, vn.WHITE] * 9), stones, handicap=2)
    counts = agreed_counts([replace(game, rules=each) for each in (*RULES, "AGA", "NZ")])
    assert [each["margin"] for each in counts] == [6.5, 6.5, 7.5, 8.5]


def test_the_readers_dead_stones_are_counted_with_no_new_guess(go9):
    games, dead = drawn(FINISHED), [from_vertex("B8", 9)]
    cases = [{"game": as_data(game), "dead": each} for game in games for each in (None, dead, [])]
    answers = ask("counting/count", cases, "go9")
    assert [answer["passes"] for answer in answers] == [16, 0, 0, 0, 0, 0]
    guess = final_guess(games[0].position(), go9)
    for game, answer in zip(games, answers[1::3], strict=True):
        ours = count(game, guess, np.isin(np.arange(81), dead).reshape(9, 9))
        assert answer["tally"] == count_data(ours) and answer["tally"]["dead"] == dead
    assert answers[2]["tally"]["dead"] == []
