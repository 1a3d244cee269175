"""Counting territory, and playing and reviewing a game that is counted so."""

import io
import sys
from dataclasses import replace

import numpy as np
import pytest

import valuenet as vn
from helpers import constant, game_of, marked, owned, quick_judges
from valuenet.display.results import rules_in_words
from valuenet.gtp.engine import Engine, Seat
from valuenet.play.counter import count_game
from valuenet.review.words import about_the_judge, annotated_sgf

# Black has 27 points, with a dead stone at B5, and White has 36.
PLAIN = """
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . O . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
"""
# Once White fills E1, Black must connect at C1.
CONNECTION = """
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
    . . X X O . . . .
    . . X O O . . . .
    . . X O O O . . .
    . . . X . O . . .
"""
# Each side has an eye in the top left, and they share C9.
SEKI_WITH_EYES = """
    . O . X . X O . .
    O O X X X X O . .
    X X O O O O O . .
    . X O . . . . . .
    . X O . . . . . .
    . X O . . . . . .
    . X O . . . . . .
    . X O . . . . . .
    . X O . . . . . .
"""


def test_territory_and_prisoners():
    tally = count_game(game_of(PLAIN, "Japanese", komi=6.5))
    assert marked(tally.dead) == {"B5"} and tally.prisoners == (1, 0)
    assert ((tally.area > 0).sum(), (tally.area < 0).sum()) == (27, 36)
    assert tally.margin == 27 + 1 - 36 - 6.5
    assert count_game(game_of(PLAIN, "Chinese", komi=6.5)).margin == 36 - 45 - 6.5


def test_capturing_a_dead_stone_costs_points_only_by_territory():
    for rules, cost in [("Korean", 4), ("AGA", 0)]:
        before = game = game_of(PLAIN, rules)
        for move in ("B6", "B4", "A5", "C5"):
            game = game.play(move).play("pass")
        assert game.captured_by(vn.BLACK) == 1
        assert count_game(game).margin == count_game(before).margin - cost


@pytest.mark.parametrize("to_move", [vn.BLACK, vn.WHITE])
def test_a_neutral_point_is_nobodys_and_the_connection_that_it_forces_costs_a_point(to_move):
    tally = count_game(game_of(CONNECTION, "Japanese", to_move=to_move))
    assert not marked(tally.area) & {"C1", "E1"} and not tally.dead.any()
    assert tally.margin == 23 - 34


def test_the_eyes_of_a_seki_count_only_by_area():
    by_territory, by_area = (
        count_game(game_of(SEKI_WITH_EYES, r)) for r in ("Japanese", "Chinese")
    )
    assert by_territory.seki.sum() == 9 and not by_territory.dead.any()
    assert not marked(by_territory.area) & {"A9", "E9"} and marked(by_area.area) >= {"A9", "E9"}


def test_a_count_is_the_same_however_the_stones_came():
    game = next(vn.bundled_games()).opening(40)
    drawing = game.position().diagram()
    counts = [count_game(each) for each in (game, game, game_of(drawing, "Chinese", komi=7))]
    assert all(np.array_equal(counts[0].area, other.area) for other in counts)


OWNERSHIP = owned("X X X X O O O O O\n" * 9)


def half_point_game(to_move):
    """Black has played one more stone, inside its territory. So it wins only by area."""
    return game_of(PLAIN.replace(". O . X", ". X . X"), "Japanese", -9.5, to_move)


@pytest.mark.parametrize("value", [-0.99, 0.0, 0.99])
def test_the_winner_by_half_a_point_passes_whatever_its_network_says(value):
    game = half_point_game(vn.WHITE)
    assert count_game(game).margin == -0.5 == -count_game(game.position()).margin
    assert (
        vn.Player(constant(value, OWNERSHIP), vn.SearchSettings(simulations=0)).move(game) == "pass"
    )


def test_it_does_not_spend_its_last_half_point_on_a_needless_stone():
    unsure = vn.Player(constant(0, 0.3 * OWNERSHIP), vn.SearchSettings(simulations=0))
    assert unsure.move(half_point_game(vn.WHITE)) == "pass"
    assert unsure.move(replace(half_point_game(vn.WHITE), komi=0)) != "pass"


def test_it_fills_the_neutral_point_that_wins_before_it_passes():
    game = game_of(CONNECTION, "Japanese", -10.5, vn.BLACK).play("pass")
    assert vn.Player(vn.load_model("go9").unchecked()).move(game) == "E1"


def test_gtp_counts_by_the_rules_that_it_is_told(tmp_path):
    vn.write_games([half_point_game(vn.WHITE)], tmp_path / "game.sgf")
    load = f"loadsgf {tmp_path / 'game.sgf'}"
    for option, lines, result in [
        ("", [load], "W+0.5"),
        ("", [load, "kgs-rules chinese"], "B+0.5"),
        ("AGA", [load], "B+0.5"),
    ]:
        engine = Engine(lambda _: Seat(vn.Player(constant()), 7), 9, option)
        assert [engine.reply(line).strip() for line in [*lines, "final_score"]][-1] == f"= {result}"


def test_a_finished_games_review_ends_on_its_count_and_names_the_rules(monkeypatch):
    quick_judges(monkeypatch)
    rows = range(1, 10)
    moves = [move for row in rows for move in (f"E{row}", f"F{row}")] + ["B5", "pass", "pass"]
    game = vn.Game(9, 8.5, moves)  # Black has 45 points of area to 36, and 35 of territory to 27
    review = vn.review_game(game)
    assert review.black_leads[-3:].tolist() == [-0.5] * 3 and review.values[-1] == 1
    assert rules_in_words(review.game).startswith("Japanese rules (assumed")
    assert about_the_judge(review)[-1].endswith("last position: White wins by 0.5.")

    review = vn.review_game(game, rules="chinese")
    assert review.black_leads[-1] == 0.5 and b"RU[Chinese]" in annotated_sgf(review)
    assert vn.review_game(replace(game.opening(6), result="B+3.5")).count is None


def test_a_terminal_game_is_played_and_saved_under_the_readers_rules(valuenet, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("e5\ncount\nquit\n"))
    output = valuenet("play --rules korean --simulations 0 --out g.sgf")[1]
    game = next(vn.read_games("g.sgf"))
    assert (game.rules, game.komi, game.result) == ("Korean", 6.5, "") and "Prisoners" in output
