"""What a recorded board is given to draw, and a person's game against a model."""

import numpy as np

import valuenet as vn
from helpers import drawn, played
from valuenet.display import show
from valuenet.go.coordinates import from_vertex
from valuenet.play.person import PersonsGame

WALLS = " ".join(f"E{row} F{row}" for row in range(1, 10))


def test_a_move_can_be_tried_and_an_illegal_one_gives_its_reason():
    frames = show.try_moves(drawn(". O .\nO X .\n. . ."), {"C3": 0.5, "pass": 0}).scene["frames"]
    assert "no liberty" in frames[0]["notes"][0] and 0 not in frames[0]["links"]
    taken = frames[frames[0]["links"][2]]
    assert (taken["stones"], taken["back"], frames[0]["heat"]) == (".OXOX....", 0, {2: 75})
    assert "Black's win rate: 75%" in taken["caption"]


def test_the_plane_browser_names_and_draws_all_49():
    position = played(vn.Position(5, 7), "C3 A1")
    frames = show.plane_browser(position).scene["frames"]
    assert [frame["ones"] for frame in frames[:2]] == [[12], [20]]
    assert frames[13]["caption"] == "Plane 13: Liberties = 2" and frames[13]["ones"] == [20]
    assert len(frames) == 49 and frames[44]["caption"].endswith("Ladder capture")


def test_the_search_viewer_turns_the_sign_as_it_backs_up():
    simulations = [(["C3"], 0.2), (["C3", "B2"], 0.6)]
    frames = show.search_viewer(vn.Position(5, 7), simulations).scene["frames"]
    assert len(frames) == 8 and frames[6]["tree"][2]["text"] == ["B2", "V +0.60"]
    _, first, reply = frames[7]["tree"]
    assert (first["text"], first["black"]) == (["C3", "N 2", "Q +0.20"], True)
    assert (reply["text"], reply["parent"]) == (["B2", "N 1", "Q -0.60"], 1)


def test_a_board_carries_html_for_pages_with_no_kernel():
    bundle, _ = show.sequence([vn.Position(5)], ["</script>"])._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert bundle["text/html"].count("</script>") == 1


def test_the_count_marks_dead_stones_and_a_click_corrects_them():
    game = PersonsGame(vn.load_model("go9"), vn.Game(9, 7, ()), vn.BLACK, simulations=2)
    for move in f"{WALLS} C3 H3 C7 H7 B5 A1 pass pass".split():
        game.play(move)
    assert np.flatnonzero(game.dead).tolist() == [from_vertex("A1", 9)]
    assert game.tally.margin == 45 - 36 - 7 and game.record().result == "B+2"
    game.click(from_vertex("A1", 9))
    assert not game.dead.any() and game.tally.margin < 0
    game.click(from_vertex("F1", 9))
    assert game.dead.sum() == 9
    game.undo()
    assert game.dead is None and game.position.move_number == 24
