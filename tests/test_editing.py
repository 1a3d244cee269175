"""Adding and lifting stones, while the rest of the game stays."""

import numpy as np
import pytest

import valuenet as vn
from helpers import drawn, marked, played, random_game, scatterbrain
from valuenet.data.inputs import boards_of
from valuenet.errors import BadInput
from valuenet.go.coordinates import to_vertex
from valuenet.go.planes import BINS, TURNS_SINCE
from valuenet.nets.katago.planes import RECENT_MOVES, katago_planes

KO = """
    . X O . .
    X O . O .
    . X O . .
    . . . . .
    . . . . X
"""


def ages(position):
    """By vertex: 1 for the last move, up to 8 for an old stone."""
    planes = vn.feature_planes(position)[TURNS_SINCE : TURNS_SINCE + BINS]
    return {vertex: age for age, plane in enumerate(planes, 1) for vertex in marked(plane)}


def test_an_edit_changes_one_point_and_no_other_stones_age():
    position = played(vn.Position(5, 2), "C3 B2 D4 pass")
    lifted, added = position.without_stone("B2"), position.with_stone("a1", vn.WHITE)
    assert ages(position) == {"D4": 2, "B2": 3, "C3": 4}
    assert ages(lifted) == {"D4": 2, "C3": 4}
    assert ages(added) == ages(position) | {"A1": 8} and added.stones[4, 0] == vn.WHITE
    for edited in (lifted, added):
        assert (edited.to_move, edited.passes, edited.move_number) == (vn.BLACK, 1, 4)
        assert edited.komi == 2 and edited != position and edited.play("pass").is_over


def test_a_stone_that_is_put_back_has_its_age_again():
    position = played(vn.Position(5), "C3 B2 D4")
    lifted = position.without_stone("D4").without_stone("B2")
    assert lifted.last_move is None
    assert ages(lifted.with_stone("D4", vn.BLACK)) == {"D4": 1, "C3": 3}
    assert ages(lifted.with_stone("D4", vn.WHITE)) == {"D4": 8, "C3": 3}
    assert lifted.with_stone("D4", vn.BLACK).with_stone("B2", vn.WHITE) == position


def test_a_ko_outlasts_an_edit_elsewhere_but_not_one_that_undoes_it():
    ko = drawn(KO).play("C4")
    for edited in (ko.without_stone("E1"), ko.with_stone("A1", vn.WHITE)):
        with pytest.raises(vn.IllegalMove, match="retake at once"):
            edited.play("B4")
    with pytest.raises(vn.IllegalMove, match="suicide"):  # it would no longer capture
        ko.without_stone("D4").play("B4")
    assert "B4" in ko.without_stone("B5").legal_moves()  # Black could not take it back
    assert "B4" in ko.without_stone("C4").legal_moves()


def test_superko_outlasts_an_edit_elsewhere():
    position = played(drawn(KO), "C4 pass pass").without_stone("E1")
    with pytest.raises(vn.IllegalMove, match="superko"):
        position.play("B4")


def test_a_lifted_stone_can_be_played_again():
    assert "C3" in played(vn.Position(5), "C3 pass").without_stone("C3").legal_moves()


def test_katagos_planes_keep_the_moves_since_the_edited_stone():
    edited = played(vn.Position(5), "C3 B2 D4 A1").without_stone("B2")
    packed = katago_planes(boards_of([edited]), edited.legal_mask()[None], False)[0]
    assert [marked(packed >> RECENT_MOVES + n & 1) for n in range(3)] == [{"A1"}, {"D4"}, set()]


def test_edits_of_real_positions_give_the_planes_of_their_diagrams_but_for_ages():
    random = np.random.default_rng(0)
    others = np.r_[:TURNS_SINCE, TURNS_SINCE + BINS : 49]
    checked = 0
    for position in random_game(5, random).positions()[1:]:
        for index in np.flatnonzero(position.stones):
            edited, vertex = position.without_stone(index), to_vertex(index, 5)
            assert ages(edited) == {v: age for v, age in ages(position).items() if v != vertex}
            fresh = vn.Position.from_diagram(edited.diagram())
            assert edited.history[-1] == fresh.history[-1]
            if edited.legal_moves() == fresh.legal_moves():  # a diagram has no ko
                planes = [vn.feature_planes(each)[others] for each in (edited, fresh)]
                assert np.array_equal(*planes)
                checked += 1
    assert checked > 200


def test_a_search_does_not_take_an_edited_position_for_the_last_one():
    position = played(vn.Position(5, 0.5), "C3 B2 D4")
    edited, settings = position.without_stone("D4"), vn.SearchSettings(simulations=16)
    search = vn.Search(scatterbrain, settings)
    for earlier in (position, vn.Position.from_diagram(edited.diagram())):
        search.run([earlier])
        found = search.run([edited])
        assert np.array_equal(found.visits, vn.Search(scatterbrain, settings).run([edited]).visits)


def test_go9_misses_a_lifted_stone(go9):
    position = played(vn.Position(9, 7), "E5 C3 G3 C7")
    edits = [position.without_stone("E5"), position, position.without_stone("C3")]
    without_black, whole, without_white = go9.evaluate(edits).value
    assert without_black < whole < without_white


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda p: p.with_stone("C4", vn.BLACK), "would leave B4 C4 with no liberty"),
        (lambda p: p.with_stone("A5", vn.WHITE), "would leave A5 B5 with no liberty"),
        (lambda p: p.with_stone("B4", vn.BLACK), "B4 already has a stone"),
        (lambda p: p.with_stone("A1", vn.EMPTY), "BLACK or WHITE"),
        (lambda p: p.with_stone("pass", vn.BLACK), "not a point"),
        (lambda p: p.without_stone("A1"), "no stone on A1"),
        (lambda p: p.without_stone("F1"), "not a move on a 5x5 board"),
        (lambda p: p.without_stone(-1), "not on a 5x5 board"),
    ],
)
def test_an_impossible_edit_is_refused(edit, message):
    position = drawn(KO)
    with pytest.raises(BadInput, match=message):
        edit(position)
    assert np.array_equal(position.stones, drawn(KO).stones)
