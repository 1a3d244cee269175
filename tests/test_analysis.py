"""The engine's analysis, alone and through Sabaki's own client library."""

import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import valuenet as vn
from helpers import constant
from valuenet.errors import BadInput
from valuenet.gtp.analysis import AnalysingEngine
from valuenet.gtp.engine import Seat

CLIENT = Path(__file__).parent / "sabaki"
INFO = r"info move (\w+) visits (\d+) winrate (\d+) prior \d+ lcb \d+ order (\d+) pv (\w+)"


def served(*lines, size=2, evaluator=None, name="valuenet", models=()):
    player = vn.Player(evaluator or constant(), vn.SearchSettings(simulations=30), resigns=False)
    engine, output = (
        AnalysingEngine(lambda _: Seat(player, 0.5, models), size),
        io.StringIO(),
    )
    engine.name = name
    engine.serve(lines, output)
    return output.getvalue().split("\n\n")[:-1]


def test_win_rates_are_for_the_side_that_is_analysed():
    def black_is_winning(leaves):
        signs = [1 if p.to_move == vn.BLACK else -1 for p in leaves.positions()]
        return vn.Evaluation([0.5 * sign for sign in signs], None, None)

    black, white = served(
        "lz-analyze 10", "3 lz-analyze w interval 10", size=5, evaluator=black_is_winning
    )
    assert black.startswith("=\ninfo") and white.startswith("=3\ninfo")
    assert [re.search(INFO, reply)[3] for reply in (black, white)] == ["7500", "2500"]


def test_genmove_reports_and_then_plays_its_most_visited_move():
    reply, board = served("lz-genmove_analyze b 100", "showboard", size=5)
    *_, last_report, move = reply.splitlines()
    moves = re.findall(INFO, last_report)
    assert move == f"play {moves[0][0]}" and board.count("X") == 1
    assert [int(each[3]) for each in moves] == list(range(len(moves)))
    assert all(each[4] == each[0] for each in moves)


@pytest.mark.parametrize(
    "line",
    [
        *("analyze red 10", "lz-analyze b fast", "genmove_analyze b 1 2"),
        *("kata-analyze ownership yes", "lz-analyze avoid b Z9 1", "lz-analyze 10 allow b A1"),
    ],
)
def test_bad_arguments_are_refused_and_the_engine_goes_on(line):
    assert served(line, "name") == ["? syntax error", "= valuenet"]


@pytest.mark.skipif(
    not (shutil.which("node") and (CLIENT / "node_modules").exists()),
    reason="needs `npm install` in tests/sabaki",
)
def test_sabakis_client_library_gets_analysis_on_both_boards():
    command = ["node", CLIENT / "client.js", sys.executable, "-m", "valuenet", "gtp"]
    done = subprocess.run([*command, "--simulations", "16"], capture_output=True, timeout=300)
    seen = json.loads(done.stdout)
    for name in ("lz-analyze", "analyze"):
        assert (seen[name]["id"], seen[name]["afterwards"]) == (7, "2")
        reports = [re.findall(INFO, line) for line in seen[name]["content"].strip().splitlines()]
        visits = [sum(int(move[1]) for move in report) for report in reports]
        assert len(reports) >= 2 and visits[0] < visits[-1]
    for name in ("genmove_analyze", "lz-genmove_analyze"):
        assert re.search(r"info move .*\nplay [A-T]\d+$", seen[name]["content"])
    assert "scoreLead" in seen["as_sabaki_asks"]["content"]
    assert "O" in seen["board"] and seen["other_size"]["error"]
    assert re.search(r"move [A-T]1\d|move [K-T]", seen["analyze"]["content"])


def test_kata_analyze_gives_leads_and_ownership_for_the_side_to_move():
    def black_is_winning(leaves):
        signs = np.array([1 if p.to_move == vn.BLACK else -1 for p in leaves.positions()])
        return vn.Evaluation(signs / 2, None, signs[:, None, None] * np.ones((5, 5)), 3.5 * signs)

    lines = "kata-analyze w 10 ownership true rootInfo true maxmoves 1", "kata-genmove_analyze b"
    white, black = served(*lines, size=5, evaluator=black_is_winning)
    report = white.splitlines()[-1]
    assert report.count("info move") == 1 and "rootInfo visits" in report
    assert "winrate 0.2500" in report and "scoreMean -3.5000 scoreLead -3.5000" in report
    assert report.endswith("ownership" + " -1.000" * 25)
    assert "scoreLead 3.5000" in black and "ownership" not in black and "\nplay " in black


def test_kata_analyze_makes_up_no_lead_for_a_model_without_one():
    (reply,) = served("kata-analyze 10 ownership true", size=5)
    assert "winrate 0.5000" in reply and "score" not in reply and "ownership" not in reply


def test_a_failed_move_is_an_error_and_the_engine_goes_on():
    def failing(leaves):
        raise BadInput("too many simulations")

    replies = served("7 lz-genmove_analyze b 10", "name", evaluator=failing)
    assert replies == ["?7 too many simulations", "= valuenet"]


def reported(reply):
    return {move[0] for move in re.findall(INFO, reply.splitlines()[-1])}


def test_lizzies_avoid_and_allow_hold_for_one_request():
    lines = "10 allow b C3,D4 1", "10 avoid b A1:E4,pass 1 avoid w C5 1", "10"
    allowed, avoided, free = served(*(f"lz-analyze {line}" for line in lines), size=5)
    assert reported(allowed) <= {"C3", "D4"} and reported(allowed)
    assert all(move.endswith("5") for move in reported(avoided)) and "C5" in reported(avoided)
    assert reported(free) - {"C3", "D4"}


def test_a_ban_reaches_as_deep_as_it_is_asked_to():
    (reply,) = served("lz-genmove_analyze b allow b C3 1 allow w A1 2", size=5)
    line = reply.splitlines()[-2].split(" pv ")[1].split()
    assert line[:2] == ["C3", "A1"] and len(line) > 2 and reply.endswith("play C3")


def test_under_katagos_name_a_ban_is_answered_in_the_format_that_lizzie_then_reads():
    name, reply = served("name", "lz-analyze 10 allow b C3 1", size=5, name="KataGo")
    assert name == "= KataGo" and "move C3" in reply and "winrate 0.5000" in reply


def test_an_analysis_warns_of_an_unknown_komi_where_genmove_refuses(go9, caplog):
    lines = "komi 30", "kata-genmove_analyze b", "genmove w"
    _, analysis, move = served(*lines, size=9, models=[go9])
    assert "\nplay " in analysis and "guesses" in caplog.text and move.startswith("? go9")
