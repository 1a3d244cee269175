"""Amateurs' habits in a teacher's games, capturing races, and the labels of dead ladders."""

import numpy as np
import pytest

import valuenet as vn
from helpers import played
from valuenet.data.labels import Labels, labelled_games
from valuenet.go.coordinates import from_vertex, vertices
from valuenet.play.counter import count_game
from valuenet.search.forest import Forest
from valuenet.search.tree import ROOT
from valuenet.selfplay import habits
from valuenet.selfplay.races import race_position
from valuenet.selfplay.teacher_games import GameSettings, teacher_games
from valuenet.training.ladder_labels import correct_dead_ladders

# After these, Black's C6 has White's C7 in atari, and the ladder runs to the bottom right.
LADDER = "B7 pass C8 pass D8 C7 C6"


def allowed(position, habit, black_owns=None, value=0.0):
    """The moves that a habit leaves, and the one that would run a dead ladder."""
    sign = 1 if position.to_move == vn.BLACK else -1
    ownership = sign * (np.zeros((position.size,) * 2) if black_owns is None else black_owns)
    forest, slots = Forest(position.size, vn.SearchSettings(simulations=0)), np.zeros(1, np.int64)
    forest.reset(0, position, 0, 0)
    forest.step(slots, lambda _: vn.Evaluation(np.array([value]), None, ownership[None]))
    (running,) = habits.follow_habits(forest.trees, slots, np.array([habit], np.int8))
    names = np.array(vertices(position.size))
    moves = set(names[forest.trees.edges[0, ROOT]["prior"] > 0])
    return moves, None if running == habits.NO_LADDER else names[running]


def test_a_dead_ladder_is_chased_and_run():
    start = vn.Position(9, 7)
    assert allowed(played(start, LADDER[:-3]), habits.LADDERS) == ({"C6"}, None)
    assert allowed(played(start, LADDER), habits.LADDERS) == ({"D7"}, "D7")
    assert allowed(played(start, f"{LADDER} D7"), habits.LADDERS) == ({"E7"}, None)
    moves, running = allowed(played(start, LADDER), habits.NO_HABIT)
    assert running == "D7" and len(moves) == 81 - 5 + 1


def test_a_ladder_with_a_breaker_is_not_dead():
    position = played(vn.Position(9, 7), LADDER.replace("pass", "G3", 1))
    assert allowed(position, habits.LADDERS) == (set(position.legal_moves()), None)


def test_a_side_walks_into_a_ladder_unless_it_has_lost():
    position = played(vn.Position(9, 7), "B7 pass C8 pass D8")
    moves, _ = allowed(position, habits.INTO_LADDER)
    assert "C7" in moves and not {"E5", "pass", "A9"} & moves
    assert allowed(position, habits.INTO_LADDER, value=-0.9)[0] == set(position.legal_moves())


def test_a_fight_stays_by_the_last_move_and_playing_elsewhere_leaves_it():
    position = played(vn.Position(9, 7), "J9 J8 B2")
    assert allowed(position, habits.FIGHTING)[0] == {"A2", "C2", "B1", "B3"}
    moves, _ = allowed(position, habits.ELSEWHERE)
    assert {"F2", "B6"} <= moves and not {"E5", "C2", "pass"} & moves


def test_endings_leave_dead_stones_growing_and_neutral_points_open():
    position = vn.Position.from_diagram(
        """
        . X . O .
        . X O O .
        . X O . X
        . X X O .
        . X . O .
        """
    )
    black_owns = np.where(position.stones == vn.BLACK, 1.0, -1.0)
    black_owns[:, 0], black_owns[2, 4], black_owns[[0, 4], 2] = 1, -1, 0
    assert allowed(position, habits.STUBBORN, black_owns)[0] == {"D3", "E4", "E2"}
    moves, _ = allowed(position, habits.TERRITORY, black_owns)
    assert set(position.legal_moves()) - moves == {"C5", "C1", "pass"}


@pytest.mark.parametrize("size", [9, 13, 19])
def test_a_race_has_two_chains_that_share_liberties_and_some_are_seki(size):
    random = np.random.default_rng(0)
    races = [race_position(size, 7, random) for _ in range(60)]
    for race in races:
        assert len(np.unique(race.chains)) == 1 + 4  # the empty points, two walls and two racers
    assert any(count_game(race).seki.any() for race in races)
    assert sum(count_game(race).seki.any() for race in races[:8]) <= 4
    assert {race.to_move for race in races} == {vn.BLACK, vn.WHITE}


def test_games_with_habits_run_dead_ladders_and_races_are_set_up(go9):
    def games(**shares):
        settings = GameSettings(most_handicap=0, **shares)
        return list(teacher_games(vn.NetworkEvaluator(go9), range(24), 9, settings))

    def runs(taught):
        moves = [from_vertex(move, 9) for move in taught.game.moves]
        return np.count_nonzero(taught.running_moves == moves)

    plain, amateurish = games(habit_share=0, race_share=0), games(habit_share=1, race_share=0.25)
    assert sum(map(runs, amateurish)) >= 8 + sum(map(runs, plain))
    assert not any(taught.game.setup for taught in plain)
    assert 2 <= sum(taught.game.is_set_up for taught in amateurish) <= 12


@pytest.mark.parametrize(("chance_of_running", "is_corrected"), [(0.8, True), (0.01, False)])
def test_a_tempted_teachers_label_is_that_of_giving_the_stones_up(chance_of_running, is_corrected):
    def hunter_leads(leaves):
        asked.extend(leaves.positions())
        return vn.Evaluation(np.array([0.9]), None, np.full((1, 9, 9), 0.5), np.array([12.0]))

    game, asked = vn.Game(9, 7, f"{LADDER} D7 E7 pass".split()), []
    running, other = from_vertex("D7", 9), from_vertex("G3", 9)
    labels, running_moves = Labels.blank(9, 10), np.full(10, habits.NO_LADDER)
    labels.policies[7, [running, other]] = chance_of_running, 1 - chance_of_running
    running_moves[7] = running
    data = labelled_games([game], [labels])
    correct_dead_ladders(hunter_leads, data, running_moves, np.random.default_rng(0))

    assert asked == [game.position(7).play("G3")] * is_corrected
    signs = is_corrected * np.array([0, 0, 0, 0, 0, 0, 1, -1, 0, 0])
    assert data.search_values == pytest.approx(0.9 * signs)
    assert data.search_leads.tolist() == (12 * signs).tolist()
    assert data.search_ownership[:, 0].tolist() == (64 * signs).tolist()
    assert (data.search_policies[7, other] == 1) == is_corrected
