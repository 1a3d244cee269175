"""What the clickable board is given to draw, and a game against the network in a notebook."""

import re
from base64 import b64decode, b64encode
from html import unescape
from typing import get_args

import numpy as np
import pytest

import valuenet as vn
from helpers import drawn, played, quick_judges
from valuenet.display import refusals, show
from valuenet.errors import Kind
from valuenet.go.coordinates import from_vertex
from valuenet.play.person import PersonsGame

WALLS = " ".join(f"E{row} F{row}" for row in range(1, 10))


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    show.use_language("en")


def click(panel, vertex, seen=None):
    stamp = (seen or panel.board.scene)["stamp"]
    point = from_vertex(vertex, panel.game.position.size)
    panel.board._handle_custom_msg({"point": point, "stamp": stamp}, [])


def after(moves):
    """A panel whose game has had those moves, for both sides."""
    panel = show.play(9, simulations=2)
    for move in moves.split():
        panel.game.play(move)
    panel._draw()
    return panel


def on_show(panel):
    return panel.board.scene["frames"][0]


def saved(panel):
    return b64decode(re.search(r"base64,([^\"]*)", panel.link.value)[1])


def upload(panel, name, content, size=None):
    text = None if content is None else b64encode(content).decode()
    file = {"name": name, "size": size or len(content), "content": text}
    panel.button._handle_custom_msg(file, [])
    return panel.result.children[0]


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


@pytest.mark.parametrize("size", [9, 19])
def test_a_click_is_answered_and_can_be_undone(size):
    panel = show.play(size, simulations=2)
    click(panel, "D4")
    frame = panel.board.scene["frames"][0]
    assert frame["stones"].count("O") == 1 and frame["marks"] and "win rate" in frame["caption"]
    click(panel, "D4")
    assert "already has a stone" in panel.board.scene["frames"][0]["note"]
    panel.buttons["Undo"].click()
    assert panel.game.position.move_number == 0 and len(panel.game.values) == 1


def test_the_network_opens_when_the_reader_takes_white():
    panel = show.play(9, vn.WHITE, simulations=2)
    panel.buttons["Undo"].click()
    assert panel.game.position.move_number == 1 and panel.game.record().black == "go9"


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


def test_nothing_that_is_clicked_while_the_network_thinks_is_played(monkeypatch):
    panel, answer = show.play(9, simulations=2), PersonsGame.answer
    seen = [panel.board.scene]

    def think(game):
        seen.append(panel.board.scene)
        assert all(button.disabled for button in panel.buttons.values())
        click(panel, "A1")
        answer(game)

    monkeypatch.setattr(PersonsGame, "answer", think)
    click(panel, "E5")
    for scene in seen[:2]:  # clicks that waited for the kernel
        click(panel, "A1", scene)
    assert panel.game.position.move_number == 2 and len(seen) == 2
    assert not any(button.disabled for button in panel.buttons.values())


def test_undo_brings_back_the_game_that_a_new_one_replaced():
    panel = after("E5 C3")
    panel.colour.value = vn.WHITE
    for _ in range(2):
        panel.buttons["New game"].click()
    assert panel.game.position.move_number == 1 and "Undo brings back" in on_show(panel)["note"]
    panel.buttons["Undo"].click()
    assert panel.game.record().moves == ("E5", "C3") and panel.colour.value == vn.BLACK


def test_komi_captures_and_points_are_in_sight():
    frame = on_show(after("A2 A1 B1 E5"))
    assert frame["note"] == "Captures: Black 1, White 0 · Komi: 7"
    assert re.search(r"leads by [\d.]+ points", frame["caption"])


@pytest.mark.parametrize(
    ("moves", "is_open", "is_final"),
    [
        ("", False, False),
        (f"{WALLS[6:]} C3 H3 C7 H7", True, False),
        (f"{WALLS[6:]} C3 H3 C7 H7 pass pass", True, False),
        (f"{WALLS} C3 H3 C7 H7 pass pass", False, True),
    ],
)
def test_only_a_finished_game_with_closed_borders_has_a_winner(moves, is_open, is_final):
    panel = after(moves)
    panel.buttons["Count"].click()
    frame = on_show(panel)
    assert frame["caption"].startswith("Black wins by 2." if is_final else "Estimate: ")
    assert (b"RE[" in saved(panel)) == is_final and "Area: Black" in frame["note"]
    assert not is_open or ("?" in frame["marks"].values() and "still open" in frame["note"])


def test_a_notebooks_review_links_its_turning_points_and_says_the_result(monkeypatch):
    quick_judges(monkeypatch, noise=0.2)
    record = b"(;SZ[9]KM[7]PB[<b>]RE[B+R];B[ee];W[cc];B[ai];W[gg];B[gc])"
    board, text = upload(show.upload_and_review(), "g.sgf", record).children
    (blunder,) = [each for each in board.scene["shortcuts"] if each["frame"] == 3]
    assert "Move 3: A1" in blunder["text"]
    assert "Black wins by resignation." in text.value and "<b>" not in text.value


REFUSED = {
    "unreadable file": None,
    "large file": None,
    "not a record": b"\x89PNG",
    "UGF": b"[Header]",
    "not Go": b"(;GM[2])",
    "cut short": b"(;SZ[9];B[e",
    "damaged": b"(;SZ[9]AB[zz])",
    "damaged line": b"(;SZ[9]\nC[a]b];B[ee])",
    "damaged move": b"(;SZ[9];B[ee];W[ss])",
    "impossible move": b"(;SZ[9]KM[7];B[ee];W[ee];B[cc])",
    "too long": b"(;SZ[9]" + b";B[];W[]" * 2001 + b")",
    "no moves": b"(;SZ[9])",
    "impossible size": b"(;SZ[25])",
    "untrained size": b"(;SZ[2]KM[7];B[aa])",
    "unreadable komi": b"(;KM[6x5])",
    "mistyped komi": b"(;SZ[9];B[ee])",
    "no komi": b"(;SZ[9];B[ee])",
    "untrained komi": b"(;SZ[9]KM[-40];B[ee])",
    "unplaced handicap": b"(;SZ[9]HA[30];W[ee])",
    "untrained handicap": b"(;SZ[9]AB[aa:ib];W[ee])",
    "set-up stones": b"(;SZ[9]KM[7]AW[aa];B[ee])",
    "no value head": b"(;SZ[9]KM[7];B[ee])",
}


@pytest.mark.parametrize("language", ["en", "ar"])
@pytest.mark.parametrize("kind", get_args(Kind))
def test_each_refusal_of_an_upload_is_said_in_the_readers_language(kind, language):
    show.use_language(language)
    panel = show.upload_and_review("alphago9-policy" if kind == "no value head" else None)
    panel.komi.value = "seven" if kind == "mistyped komi" else ""
    size = {"large file": 15_000_000, "unreadable file": 10}.get(kind)
    said = unescape(upload(panel, "g.sgf", REFUSED[kind], size).value).partition("<br>")[2]
    pattern = re.sub(r"\\\{\w+\\\}", r"\\W*[\\d.]+\\W*", re.escape(refusals.sentences()[kind]))
    assert re.match(pattern, said)
    assert language != "en" or not kind.endswith((" move", " line")) or " 2" in said
    assert language == "en" or not re.search("[a-z]", said.replace("</div>", ""))


def test_an_upload_is_reviewed_or_its_fault_is_shown_as_text(monkeypatch):
    quick_judges(monkeypatch)
    panel = show.upload_and_review()
    komi, result = panel.komi, panel.result

    upload(panel, "<b>.sgf", b"(;SZ[9];B[ee];W[aa])")
    assert "&lt;b&gt;.sgf</bdi><br>It gives no komi" in result.children[0].value
    komi.value = "6,5"
    assert len(result.children[0].children[0].scene["frames"]) == 3
    upload(panel, "own.sgf", b"(;SZ[9]KM[0.5];B[ee])")
    assert "Komi: <bdi>6.5" in result.children[0].children[1].value
    komi.value = "seven"
    assert "Type the komi as a number" in result.children[0].value
    komi.value = ""
    assert "Komi: <bdi>0.5" in result.children[0].children[1].value
