"""The page's search is the library's: the same views, batches, steering and dead ladders."""

from itertools import islice

import numpy as np
import pytest

import valuenet as vn
from page_engine import ask, needs_node
from valuenet.display.game_data import as_data
from valuenet.go.coordinates import to_vertex
from valuenet.go.dead_ladders import dead_ladder_moves
from valuenet.review.lines import LineFinder
from valuenet.search.evaluators import NetworkEvaluator

pytestmark = needs_node

WHOLE = next(vn.bundled_games())
# White's C4 is in atari from move 7, and runs towards the upper right until it is lost.
LADDER = vn.Game(
    9, 7, ["B4", "C4", "C3", "A9", "D3", "A8", "C5", "D4", "E4", "D5", "D6", "E5", "F5", "E6", "E7"]
)


@pytest.fixture(scope="module")
def evaluator():
    return NetworkEvaluator(vn.load_model("go9", "cpu"), precision="exact")


def test_a_search_gives_the_librarys_visits(evaluator):
    end, even = len(WHOLE.moves), np.arange(82) % 2 == 0
    cases = [
        (3, {"simulations": 30}),
        (20, {"simulations": 100}),  # in batches, with virtual loss
        (20, {"simulations": 30, "allowed": even.tolist()}),
        (20, {"simulations": 5, "allowed": [False] * 82}),
        (20, {"simulations": 0}),
        (end - 10, {"simulations": 70, "steers": True}),
        (end - 1, {"simulations": 70}),  # some lines finish the game
        (end, {"simulations": 10}),
    ]
    asked = [{"game": as_data(WHOLE.opening(moves))} | options for moves, options in cases]
    for (moves, options), page in zip(cases, ask("search/searched", asked, "go9"), strict=True):
        settings = vn.SearchSettings(simulations=options["simulations"])
        search = vn.Search(evaluator, settings, steers="steers" in options)
        allowed = np.array([options["allowed"]]) if "allowed" in options else None
        ours = search.run([WHOLE.area_position(moves)], allowed=allowed)
        assert page["visits"] == ours.visits[0].tolist()
        assert page["value"] == pytest.approx(ours.value[0], abs=1e-3)
        assert page["lead"] == pytest.approx(ours.lead[0], abs=1e-2)
        assert page["ownership"] == pytest.approx(ours.ownership.ravel(), abs=1e-3)
        ranking = [-np.inf if rank is None else rank for rank in page["ranking"]]
        assert ranking == pytest.approx(ours.ranking[0], abs=1e-3)
        assert "steers" not in options or abs(ours.value[0]) > 0.9


def test_the_best_line_is_the_librarys(evaluator):
    games = [WHOLE.opening(12), LADDER.opening(7), WHOLE]
    positions = [game.area_position().without_passes() for game in games]
    asked = [{"game": as_data(game), "simulations": 40} for game in games]
    lines = LineFinder(evaluator, 40).best(positions)
    for ours, page in zip(lines, ask("search/line", asked, "go9"), strict=True):
        assert tuple(to_vertex(move, 9) for move in page["moves"]) == ours.moves
        assert (page["value"], page["lead"]) == pytest.approx(ours[:2], abs=1e-2)


def test_dead_ladders_are_the_librarys():
    games = [LADDER, *islice(vn.bundled_games(), 30)]
    answers = ask("search/deadLadders", [as_data(game) for game in games])
    assert [to_vertex(move, 9) for move in answers[0][7]] == ["D4"]
    for game, page in zip(games, answers, strict=True):
        assert page == [np.flatnonzero(dead_ladder_moves(p)).tolist() for p in game.positions()]
