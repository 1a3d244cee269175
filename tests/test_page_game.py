"""The page plays a game by the library's rules."""

from contextlib import suppress

import numpy as np

import valuenet as vn
from page_engine import ask, needs_node
from valuenet.display.game_data import as_data, from_data
from valuenet.go.board import EMPTY
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import SetUp
from valuenet.go.handicap import fixed_handicap
from valuenet.go.rulesets import SPELLINGS

pytestmark = needs_node

B, W = vn.BLACK, vn.WHITE
ODD_GAMES = [
    vn.Game(5, 0.5, ("B2", "pass", "D4", "C3"), (B, W, B, W, B), handicap=2),
    vn.Game(5, 0.5, ("C3",), (W, B), (SetUp(0, B, "B2"), SetUp(0, B, "D4")), rules="AGA"),
    vn.Game(5, 6.5, ("C3", "B3"), setup=(SetUp(1, W, "A1"), SetUp(2, EMPTY, "C3"))),
]


def continuations(game):
    """The game after each move that its rules allow, by move index."""
    games = {}
    for move in range(game.size**2 + 1):
        with suppress(vn.IllegalMove):
            games[move] = game.play(to_vertex(move, game.size))
    return games


def random_games(rules, random):
    """On so small a board, kos, repetitions and suicides soon come up."""
    game = vn.Game(3, 6.5, (), rules=rules)
    for _ in range(60):
        game = random.choice([*continuations(game).values()])
        yield game


def test_legal_moves_captures_and_the_networks_komi_under_every_rule_set():
    random = np.random.default_rng(0)
    games = [game for rules in SPELLINGS for game in random_games(rules.name, random)] + ODD_GAMES
    for game, facts in zip(games, ask("game/facts", list(map(as_data, games))), strict=True):
        assert facts == {
            "stones": game.position().stones.ravel().tolist(),
            "komis": [game.area_komi(n) for n in range(len(game.moves) + 1)],
            "captured": [game.captured_by(B), game.captured_by(W)],
            "legal": list(continuations(game)),
            "handicap": game.handicap_stones,
            "placing": game.placing_moves,
        }, game
    # Some of the rules allow what a `Position` does not.
    assert any(len(continuations(game)) > len(game.position().legal_moves()) for game in games)


def test_a_game_comes_back_from_the_page_as_it_went():
    for game in ODD_GAMES:
        assert from_data(as_data(game)) == game.as_stated(rules=game.ruleset.name)


def test_handicap_stones_stand_where_the_library_puts_them():
    cases = [{"size": size, "stones": n} for size in (9, 13, 19) for n in range(2, 10)]
    for case, points in zip(cases, ask("game/handicap", cases), strict=True):
        assert [to_vertex(point, case["size"]) for point in points] == fixed_handicap(**case)
