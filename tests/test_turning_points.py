"""Which moves a review blames, and in what order."""

import numpy as np
import pytest

import valuenet as vn
from helpers import quick_judges, sign
from valuenet.go.coordinates import from_vertex
from valuenet.go.dead_ladders import dead_ladder_moves
from valuenet.go.game import SetUp
from valuenet.nets.judges import Judge
from valuenet.review.judging import Judgement
from valuenet.review.lines import LineFinder
from valuenet.review.mistakes import Inquiry
from valuenet.review.turning_points import TurningPoint, most_decisive

QUIET = ["E5", "C3", "A1", "G7", "C7", "G3", "E7", "E3", "C5", "G5", "D8", "F2"]
# Black's move 9 catches D4, and White runs with moves 10, 12, 14 and 16.
LADDER = ["C4", "D4", "D3", "K3", "E3", "C11", "K2", "L3", "D5"]
LADDER += ["E4", "F4", "E5", "E6", "F5", "G5", "F6", "F7"]


def named(points, moves=QUIET):
    return [point.move for point in most_decisive(points, vn.Game(9, 7, moves), lambda _: True)]


def test_the_move_that_changed_the_leader_comes_first_and_mere_points_last():
    points = [
        TurningPoint(2, -0.95, -0.99, "A9", 30),
        TurningPoint(4, 0.9, 0.05, "J9", 12),
        TurningPoint(6, 0.25, -0.25, "J1", 3),
        TurningPoint(8, -0.95, -0.99, "A5", 40),
    ]
    assert named(points) == [6, 4, 8, 2]


def test_a_great_loss_of_points_is_not_crowded_out_by_swings_in_a_close_game():
    swings = [
        TurningPoint(1 + n, 0.3 + n / 100, -0.3, vertex, 1)
        for n, vertex in enumerate(["A9", "J9", "J1", "A5", "J5"])
    ]
    assert named([*swings, TurningPoint(9, -0.7, -0.9, "E1", 25)]) == [5, 4, 3, 2, 9]
    # The move that decided the game is named, however many points others lost.
    afterwards = [point._replace(before=-0.9, after=-1, points_lost=30) for point in swings]
    assert named([*afterwards, TurningPoint(9, 0.3, -0.3, "E1", 1)])[0] == 9


def test_if_the_most_important_mistake_is_not_confirmed_the_next_takes_its_place():
    false_alarm = TurningPoint(1, 0.9, -0.9, "E9", 1)
    decisive = TurningPoint(2, 0.3, -0.3, "E1", 1)
    afterwards = [
        TurningPoint(4 + n, -0.9, -1, vertex, 30 - n)
        for n, vertex in enumerate(["A9", "J9", "J1", "A5", "J5"])
    ]
    mistakes, game = [false_alarm, decisive, *afterwards], vn.Game(9, 7, QUIET)
    points = most_decisive(mistakes, game, lambda point: point != false_alarm)
    assert [point.move for point in points] == [2, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("wanted", "moves"),
    [
        (("J9", "J9", "J9"), [7]),
        (("A9", "B9", "A8"), [7, 5]),  # C7 is played near them at move 5
        (("J9", "H9", "J8"), [7]),
        (("J9", "J1", "J9"), [7, 6]),
    ],
)
def test_a_point_that_is_missed_again_and_again_is_named_once(wanted, moves):
    points = [TurningPoint(5 + n, 0.99, 0.98, vertex, 10 + n) for n, vertex in enumerate(wanted)]
    assert named(points) == moves


def blamed(game, black_lead, dislikes=(), favourite="J9"):
    """By a judge with that lead. After the game's move, it has a favourite."""

    def figures(positions):
        leads = np.array([sign(p.to_move) * black_lead(p) for p in positions], float)
        return np.tanh(leads / 15), leads

    def evaluator(leaves):
        positions, policy = leaves.positions(), leaves.legal * 1e-3
        policy[:, from_vertex(favourite, game.size)] *= 10
        for row, position in zip(policy, positions, strict=True):
            for move in game.moves[position.move_number :][:1]:
                row[from_vertex(move, game.size)] *= 1 if move in dislikes else 1000
        values, leads = figures(positions)
        return vn.Evaluation(values, policy, None, leads)

    judgement = Judgement(game.positions(), *figures(game.positions()), None, False)
    return Inquiry(game, judgement, Judge("toy"), LineFinder(evaluator, 1)).turning_points(15)


@pytest.mark.parametrize("seen_at", [4, 6, 9])
def test_a_loss_that_shows_late_is_traced_to_its_cause_though_the_search_liked_it(seen_at):
    def black_lead(position):
        return -20 * (position.stones[8, 0] == vn.BLACK and position.move_number >= seen_at)

    (point,) = blamed(vn.Game(9, 7, QUIET), black_lead)
    assert (point.move, point.preferred, point.points_lost) == (3, "J9", 20)
    assert point.seen_at is None or point.seen_at <= seen_at


@pytest.mark.parametrize(("points", "seen_at", "moves"), [(9, 3, [3]), (9, 6, []), (20, 6, [3])])
def test_a_slight_loss_is_named_only_if_the_network_sees_it_at_once(points, seen_at, moves):
    def black_lead(position):
        return -points * (position.stones[8, 0] == vn.BLACK and position.move_number >= seen_at)

    found = blamed(vn.Game(9, 7, QUIET), black_lead, dislikes=["A1"])
    assert [point.move for point in found] == moves


@pytest.mark.parametrize(
    ("at_move_3", "at_move_7", "moves"),
    [(4, 0, []), (6, 0, [3]), (7, 6, [3]), (6, 9, [7])],
)
def test_slips_are_named_only_in_a_game_with_no_graver_mistake(at_move_3, at_move_7, moves):
    def black_lead(position):  # Black loses points by A1 and by E7, and stays far ahead
        has_a1, has_e7 = position.stones[[8, 2], [0, 4]] == vn.BLACK
        return 80 - at_move_3 * has_a1 - at_move_7 * has_e7

    game = vn.Game(9, 7, ["E5", "C3", "A1", "G7", "C7", "G3", "E7", "E3"])
    assert [point.move for point in blamed(game, black_lead, dislikes=["A1", "E7"])] == moves


@pytest.mark.parametrize(("lasts_until", "moves"), [(3, []), (99, [3])])
def test_the_move_preferred_to_a_slip_must_keep_its_promise_too(lasts_until, moves):
    def black_lead(position):
        is_better = position.stones[0, 8] == vn.BLACK and position.move_number <= lasts_until
        return 80 + 6 * (is_better or position.move_number < 3)

    points = blamed(vn.Game(9, 7, QUIET[:3]), black_lead, dislikes=["A1"])
    assert [point.move for point in points] == moves


def test_a_loss_that_no_move_could_avoid_is_nobodys_mistake():
    assert not blamed(vn.Game(9, 7, QUIET), lambda position: -20 * (position.move_number >= 6))


@pytest.mark.parametrize(("lasts_until", "moves"), [(3, []), (99, [3])])
def test_a_preferred_move_must_keep_its_promise_once_it_is_played(lasts_until, moves):
    def black_lead(position):
        return 20 * (position.stones[0, 8] == vn.BLACK and position.move_number <= lasts_until)

    points = blamed(vn.Game(9, 7, QUIET[:3]), black_lead, dislikes=["A1"])
    assert [point.move for point in points] == moves


def test_to_leave_stones_in_a_ladder_that_holds_them_is_no_mistake():
    game = vn.Game(13, 7.5, [*LADDER, "K4", "J9"])

    def black_lead(position):  # it believes that White gets out, unless Black captures at G6
        return 20 * (position.move_number == 18 or position.stones[7, 6] == vn.BLACK)

    points = blamed(game, black_lead, dislikes=["J9"], favourite="G6")
    assert 19 not in [point.move for point in points]


@pytest.mark.parametrize("after_moves", [3, 4])
@pytest.mark.parametrize(
    "stones", [[(vn.WHITE, "C2"), (vn.WHITE, "G8"), (vn.WHITE, "E7")], [(vn.EMPTY, "E5")]]
)
def test_stones_that_are_set_up_or_removed_are_nobodys_mistake(monkeypatch, after_moves, stones):
    quick_judges(monkeypatch)
    setup = tuple(SetUp(after_moves, *stone) for stone in stones)
    review = vn.review_game(vn.Game(9, 7, ["E5", "E3", "G4", "C4"], setup=setup), extrapolate=True)
    assert review.black_leads[after_moves] < review.black_leads[after_moves - 1] - 8
    assert not review.turning_points


def test_a_dead_ladder_is_blamed_once_on_the_move_that_starts_to_run(monkeypatch):
    quick_judges(monkeypatch)
    game = vn.Game(13, 7.5, LADDER)
    (point,) = [point for point in vn.review_game(game).turning_points if point.move >= 9]
    assert (point.move, point.seen_at, point.runs_ladder) == (10, 16, True)
    assert point.points_lost > 8 and point.variation[0] == point.preferred != "E4"
    position = game.position(9)
    for move in point.variation:
        assert not dead_ladder_moves(position)[from_vertex(move, 13)]
        position = position.play(move)


def test_to_run_towards_a_ladder_breaker_is_not_blamed(monkeypatch):
    quick_judges(monkeypatch)
    game = vn.Game(13, 7.5, [move.replace("C11", "K10") for move in LADDER])
    assert not any(point.runs_ladder for point in vn.review_game(game).turning_points)


def test_a_hunter_who_lets_the_ladder_out_is_shown_the_atari(monkeypatch):
    quick_judges(monkeypatch)
    points = vn.review_game(vn.Game(13, 7.5, [*LADDER[:-1], "G6", "F7"])).turning_points
    assert (17, "F7") in [(point.move, point.preferred) for point in points]
