"""What a reader sees: curves, objects in a notebook, the list of models, and a terminal game."""

import io
import re
import sys
from unittest.mock import Mock
from xml.etree import ElementTree

import IPython
import pytest

import valuenet as vn
from helpers import played

QUICK = vn.Settings(steps=6, batch_size=8, validate_every=2, validation_positions=16)


def train(data, **options):
    return vn.train(vn.DualHeadNetwork(49, 4, 1), data, QUICK, device="cpu", **options)


def test_a_notebook_gets_one_picture_that_is_redrawn(small_data, monkeypatch):
    display, rows = Mock(), []
    monkeypatch.setattr(IPython, "get_ipython", Mock)
    monkeypatch.setattr(IPython.display, "display", display)
    train(small_data, watch=lambda history: rows.append(len(history)))
    assert (display.call_count, display.return_value.update.call_count, rows) == (1, 2, [1, 2, 3])
    train(small_data, progress_bar=False)
    assert display.call_count == 1


def test_plot_compares_runs_beside_the_constant(valuenet, small_data, tmp_path):
    for name in ("first", "<b>&"):
        train(small_data, folder=tmp_path / name, progress_bar=False)
    assert "constant" in (tmp_path / "first" / "curves.svg").read_text(encoding="utf-8")
    assert valuenet("plot first '<b>&' --out both.svg")[0] == 0
    words = set(ElementTree.parse(tmp_path / "both.svg").getroot().itertext())
    assert {"first validation", "<b>& constant", "Value error (MSE)"} <= words
    assert [valuenet("plot .")[1] for _ in range(2)] == [
        "Saved curves.svg\n",
        "Saved curves-2.svg\n",
    ]
    (tmp_path / "other.csv").write_text("step;loss\n1;0,5\n")
    assert "not a run's history" in valuenet("plot other.csv")[0]
    assert "has no history.csv" in valuenet("plot absent")[0]


def test_objects_show_themselves_and_names_stay_text(go9, small_data):
    position = played(vn.Position(9, 7), "E5 C3 D4")
    assert position._repr_html_().count("<circle") == 3 + 1  # and a ring on the last
    game = vn.Game(9, 7, ["E5"], black="<script>")._repr_html_()
    assert "&lt;script&gt;" in game and "<script" not in game and "<svg" in game
    assert "occupied point" in vn.Game(9, 7, ["E5", "E5"])._repr_html_()
    assert "-7 to 15" in go9._repr_html_() and "523,527" in go9._repr_html_()
    answers = go9.evaluate([position] * 20)
    assert (
        f"{answers.value[0]:.3f}" in answers._repr_html_() and "12 of 20" in answers._repr_html_()
    )
    found = vn.Search(go9, vn.SearchSettings(simulations=4)).run([position])
    assert f">{found.moves[0]}<" in found._repr_html_()
    assert "constant" in train(small_data, progress_bar=False)._repr_html_()


def test_models_and_version(valuenet):
    status, output = valuenet("models")
    assert status == 0 and re.search(
        r"go19 +value, policy, lead +10x10 to 19x19 +-7 to 15 +up to 9", output
    )
    assert re.search(r"alphago9-value +value +9x9 +7 +none", output) and "katago-b6" in output
    assert valuenet("--version") == (0, f"valuenet {vn.__version__}\n")


@pytest.mark.parametrize("model", ["go9", "alphago9-value", "alphago9-policy"])
def test_a_game_in_the_terminal(valuenet, monkeypatch, model):
    monkeypatch.setattr(sys, "stdin", io.StringIO("c3\nC3\nZ9\nundo\ne5\nresign\n"))
    status, output = valuenet(f"play --model {model} --simulations 2 --out g.sgf")
    assert status == 0 and "already has a stone" in output and "not a move" in output
    assert ("win rate" in output) == (model != "alphago9-policy")
    game = next(vn.read_games("g.sgf"))
    assert (game.moves[0], len(game.moves), game.result, game.white) == ("E5", 2, "W+R", model)


def test_a_terminal_game_is_counted_with_the_readers_dead_stones(valuenet, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("e5\ncount\ne5\n"))
    output = valuenet("play --simulations 0 --out g.sgf")[1]
    assert " x " in output and "Estimate: W+88" in output
    assert next(vn.read_games("g.sgf")).result == ""
