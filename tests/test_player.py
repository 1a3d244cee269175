"""Passing, resigning and dead stones."""

from dataclasses import replace

import numpy as np
import pytest

import valuenet as vn
from helpers import constant, drawn, marked, owned, sign
from valuenet.go.coordinates import from_vertex
from valuenet.go.counting.agreed import count
from valuenet.go.counting.endgame import dead_stones, has_points_to_gain
from valuenet.go.counting.playouts import PlayedOut
from valuenet.go.game import SetUp
from valuenet.play.counter import count_game

WALLS = ". . X O .\n" * 5  # Black has 15 points and White 10
WITH_DEAD_STONE = ". . X O .\n" * 2 + "O . X O .\n" + ". . X O .\n" * 2  # as it stands, 5 and 11
OWNERSHIP = owned("X X X O O\n" * 5)

# White's three stones and Black's six share their last two liberties.
SEKI = """
    . O O O . X O . .
    X X X X X X O . .
    O O O O O O O . .
    O O O O O O O O O
    X X X X X X X X X
    . . . . . . . . .
    . X . . X . . X .
    . . . . . . . . .
    . . . . . . . . .
"""
# Here White can give up four stones in a square, which leaves Black one eye.
NOT_SEKI = """
    O O . X O
    O . X X O
    X X X O O
    O O O O .
    . . . . .
"""
# D3 is a self-atari for both, but only until they connect.
DAME = """
    . . X X X
    . X . X O
    . X X . O
    X X O O .
    X O O . O
"""


def eager_to_pass(value, ownership):
    def evaluate(leaves):
        policy = np.full(leaves.legal.shape, 0.001)
        policy[:, -1] = 1
        return constant(value, ownership)(leaves)._replace(policy=policy)

    return evaluate


def player(evaluator, **options):
    return vn.Player(evaluator, vn.SearchSettings(simulations=0), **options)


@pytest.mark.parametrize(("colour", "sign"), [(vn.BLACK, 1), (vn.WHITE, -1)])
def test_a_chain_on_the_other_sides_points_is_dead(colour, sign):
    position = drawn(WITH_DEAD_STONE, colour)
    assert marked(dead_stones(position, OWNERSHIP)) == {"A3"}
    assert has_points_to_gain(position.board, sign * OWNERSHIP) == (colour == vn.BLACK)


def test_doubt_or_an_open_border_is_not_settled():
    assert player(constant(0.9, 0.4 * OWNERSHIP)).move(drawn(WALLS)) != "pass"
    assert player(eager_to_pass(0.9, OWNERSHIP)).move(drawn(WALLS.replace("X", ".", 1))) != "pass"


def test_seki():
    in_seki = {"B9", "C9", "D9", "F9", *(f"{column}8" for column in "ABCDEF")}
    assert marked(count_game(drawn(SEKI)).seki) == in_seki
    assert not any(count_game(drawn(board)).seki.any() for board in (WALLS, NOT_SEKI, DAME))


@pytest.mark.parametrize("has_ownership_head", [True, False])
def test_a_seki_is_neither_counted_as_a_kill_nor_thrown_away(go9, has_ownership_head):
    judge, position = player(go9 if has_ownership_head else constant()), drawn(SEKI, komi=7)
    assert judge.count(position).margin == position.score() == 18
    winning = drawn(SEKI, komi=25.5).play("pass")
    assert vn.Player(constant(), vn.SearchSettings(simulations=200)).move(winning) == "pass"


def test_a_gap_in_a_wall_does_not_cost_the_territory():
    position = drawn(WALLS.replace("X", ".", 1))
    guess = PlayedOut(OWNERSHIP, shared=OWNERSHIP == 0)
    assert position.score() == -6 and count(position, guess).margin == 4  # C5 touches White


@pytest.mark.parametrize(("colour", "komi"), [(vn.BLACK, 0.5), (vn.WHITE, 5.5)])
def test_the_winner_of_a_settled_game_passes(colour, komi):
    assert player(constant(0.9, OWNERSHIP)).move(drawn(WALLS, colour, komi)) == "pass"


def test_the_winner_mends_a_cut_before_passing(go9):
    """White is ahead, and every border is closed. But Black's D2 would cut off three stones."""
    position = drawn(
        """
        . . O X X . . . .
        . . . O X . . . .
        . . O O X . . . .
        . . . . O X X . .
        . . . O O X . . .
        . . . . O X . . .
        . . . O X X . . .
        . . . . O X X . .
        . . . . O O X . .
        """,
        vn.WHITE,
        komi=7,
    )
    assert position.score() < 0
    assert vn.Player(go9).move(position) in ("D2", "C2", "D1")


@pytest.mark.parametrize("ownership", [OWNERSHIP, None])
def test_a_player_does_not_pass_while_dead_stones_would_lose_it_the_count(ownership):
    position = drawn(WITH_DEAD_STONE, vn.WHITE, komi=0.5).play("pass")
    assert position.score() < 0
    assert player(eager_to_pass(0.9, ownership)).move(position) not in ("pass", "resign")


def test_its_own_dead_stones_do_not_keep_a_lost_game_going():
    position = drawn(WITH_DEAD_STONE, vn.BLACK, komi=0.5).play("pass")
    assert player(eager_to_pass(0.0, OWNERSHIP)).move(position) == "resign"


def test_a_hopeless_game_is_resigned_if_that_is_allowed():
    position = drawn(WALLS, vn.WHITE, komi=0.5)
    assert player(constant(-0.99, OWNERSHIP)).move(position) == "resign"
    assert player(eager_to_pass(-0.5, OWNERSHIP)).move(position) == "resign"
    assert player(eager_to_pass(-0.99, OWNERSHIP), resigns=False).move(position) == "pass"
    assert player(constant(-0.5, OWNERSHIP)).move(position) != "resign"


def test_a_low_value_alone_is_no_reason_to_resign():
    assert player(constant(-0.99, np.zeros((5, 5)))).move(vn.Position(5, 0.5)) != "resign"


@pytest.mark.parametrize("has_ownership_head", [True, False])
def test_dead_stones_on_a_finished_board(go9, has_ownership_head):
    position = drawn(
        """
        . . . . X O . . .
        . X . . X O . O .
        . . . . X O . . .
        O . . X X O O . .
        . . . . X O . . .
        . X X . X O . O .
        . . . . X O . . X
        . . X . X O . O .
        . . . . X O . . .
        """,
        komi=7,
    )
    judge = player(go9 if has_ownership_head else constant())
    assert marked(judge.dead_stones(position.play("pass").play("pass"))) == {"A6", "J3"}


def test_white_plays_on_in_a_handicap_game_that_it_would_resign_if_it_were_even():
    moves = [f"{column}{row}" for row in range(1, 10) for column in "GH"][:-1]
    even = vn.Game(9, 0.5, moves, rules="Chinese")
    stones = tuple(SetUp(0, vn.BLACK, vertex) for vertex in ("C3", "C7"))
    given = replace(even, setup=stones, handicap=2)
    beaten = player(constant(-0.99, owned("X X X X X X X O O\n" * 9)))
    assert beaten.move(even) == "resign" != beaten.move(given)


@pytest.mark.parametrize("value", [-0.99, 0.99])
def test_the_lead_steers_a_search_whose_value_is_saturated(value):
    def stone_on_c3_is_worth_five(value):
        def evaluate(leaves):
            positions = leaves.positions()
            signs = np.array([sign(position.to_move) for position in positions])
            leads = [5.0 * (position.stones[2, 2] == vn.BLACK) for position in positions]
            policy = np.ones(leaves.legal.shape)
            policy[:, :12], policy[:, 13:] = 0.01, 0.01
            policy[:, 0], policy[:, 12] = 0.5, 0.4  # A5, and then C3
            policy[signs < 0] = np.eye(26)[12] + 0.001  # White takes C3 if it can
            return vn.Evaluation(value * signs, policy / 2, None, signs * leads)

        return vn.Player(evaluate, vn.SearchSettings(simulations=40), resigns=False)

    assert stone_on_c3_is_worth_five(value).move(vn.Position(5)) == "C3"
    assert stone_on_c3_is_worth_five(0.3).move(vn.Position(5)) == "A5"


def test_it_does_not_run_a_dead_ladder_that_its_policy_loves():
    ladder = drawn(
        """
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . X . . . . . .
        . X O . . . . . .
        . . X X . . . . .
        . . . . . . . . .
        """,
        vn.WHITE,
    )

    def runner(leaves):
        policy = np.full(leaves.legal.shape, 0.001)
        policy[:, from_vertex("D3", 9)] = 0.9
        return constant()(leaves)._replace(policy=policy)

    assert player(runner).move(ladder) == "D3"  # with no search, it is the policy alone
    assert vn.Player(runner, vn.SearchSettings(simulations=20)).move(ladder) != "D3"


def test_too_many_simulations_are_refused_before_the_game(valuenet):
    for simulations in (99_999_999_999, 9_000_000):
        message, output = valuenet(f"play --simulations {simulations}")
        assert "simulations" in message and not output


@pytest.mark.parametrize("rules", ["Chinese", "Japanese"])
def test_a_first_stone_in_the_corner_is_not_met_with_a_pass(rules):
    player = vn.Player(vn.load_model("go9"), vn.SearchSettings(simulations=0), refereed=False)
    assert player.move(vn.Game(9, 6.5, ["A1"], rules=rules)) != "pass"
