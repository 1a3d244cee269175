"""The page passes when the library's player does, in a game against a person."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import valuenet as vn
from helpers import game_of
from page_engine import ask, needs_node
from test_counting import OPEN_BORDER
from test_player import SEKI
from test_territory import CONNECTION, OWNERSHIP, PLAIN, half_point_game
from valuenet.display.game_data import as_data, from_data
from valuenet.go.board import sign_of
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.play.counter import count_game
from valuenet.play.ending import Turn
from valuenet.search.evaluators import NetworkEvaluator

pytestmark = needs_node

RULES = ("Chinese", "Japanese")


@pytest.fixture(scope="module")
def evaluator(go9):
    return NetworkEvaluator(go9.unchecked(), precision="exact")  # as the page has 32 bits


def agreed_moves(games, evaluator, simulations=0):
    """The page's moves, once they have been held to the library's."""
    cases = [{"game": as_data(game), "simulations": simulations} for game in games]
    theirs = [to_vertex(move, 9) for move in ask("counting/move", cases, "go9")]
    settings = vn.SearchSettings(simulations=simulations)
    players = (vn.Player(evaluator, settings, resigns=False, refereed=False) for _ in games)
    assert theirs == [player.move(game) for player, game in zip(players, games, strict=True)]
    return theirs


@pytest.mark.parametrize("simulations", [0, 8])
def test_it_meets_a_pass_with_a_pass_only_if_no_work_is_left(evaluator, simulations):
    boards = [(PLAIN, 0), (SEKI, 7), (OPEN_BORDER, 7), (CONNECTION, -10.5)]
    games = [game_of(board, rules, komi).play("pass") for board, komi in boards for rules in RULES]
    moves = agreed_moves(games, evaluator, simulations)
    assert moves[:2] == ["pass"] * 2 and "pass" not in moves[4:] and moves[-1] == "E1"


def test_the_ends_of_games(evaluator):
    ends = [game.opening(game.moves.index("pass")) for game in islice(vn.bundled_games(), 3)]
    games = [
        each for end in ends for each in (end.opening(len(end.moves) - 8), end, end.play("pass"))
    ]
    moves = agreed_moves(
        [replace(game, rules=rules) for game in games for rules in RULES], evaluator
    )
    assert 0 < moves.count("pass") < len(moves)


def test_the_count_vetoes_the_searchs_move(evaluator):
    """Both get the same made-up search: its game, value, move, and how sure it is of the owners."""
    half_point, opened = half_point_game(vn.WHITE), PLAIN.replace("X", ".", 1)
    lost = game_of(PLAIN, "Chinese", 7)
    table = [
        (half_point, 0.0, "G5", 0.3, "pass"),  # the stone would cost its last half point
        (replace(half_point, komi=0), 0.0, "G5", 0.3, "G5"),  # here it has points to spare
        (lost, -0.5, "A1", 1, "A1"),  # by area, it may as well play on,
        (lost, -0.99, "A1", 1, "pass"),  # unless it is beaten
        (lost, -0.5, "pass", 0.3, "A9"),  # in doubt, a loser does not end the game
        (game_of(opened, "Chinese", -20), 0.9, "pass", 1, "A9"),  # nor a winner with a gap
        (game_of(CONNECTION, "Japanese", 0, vn.WHITE), 0.9, "pass", 1, "E1"),
    ]
    cases, ours = [], []
    for game, value, vertex, sureness, _ in table:
        position, best = game.area_position(), from_vertex(vertex, 9)
        ownership = sureness * sign_of(position.to_move) * OWNERSHIP
        ranking = np.where(position.legal_mask(), np.arange(82) == best, -np.inf)
        turn = Turn(game, position, value, ranking, ownership, evaluator, False, False)
        ours.append(turn.move(resigns=False))
        found = {"value": value, "best": best, "ownership": ownership.ravel().tolist()}
        cases.append({"game": as_data(game)} | found)
    theirs = [to_vertex(move, 9) for move in ask("counting/turn", cases, "go9")]
    assert theirs == ours == [row[-1] for row in table]


def test_the_gentle_opponent_varies_its_moves_and_finishes_its_games(go9):
    start, gentle = next(vn.bundled_games()).opening(36), {"simulations": 0, "temperature": 2}
    cases = [
        {"game": as_data(replace(start, rules=rules)), "most": 200, "seed": seed} | gentle
        for seed, rules in enumerate(RULES)
    ]
    games = [from_data(data) for data in ask("counting/playOn", cases, "go9")]
    assert games[0].moves[:44] != games[1].moves[:44]
    for game in games:
        assert game.position().is_over and not count_game(game, go9).gaps.any()
