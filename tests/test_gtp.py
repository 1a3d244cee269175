import io
import math
import re
import subprocess
import sys

import pytest

import valuenet as vn
from helpers import constant, owned
from valuenet.go.handicap import fixed_handicap
from valuenet.gtp.engine import Engine, Seat
from valuenet.play.clock import Clock

WALLS = [f"play {colour} {column}{row}" for colour, column in ("bC", "wD") for row in range(1, 6)]


def engine_of(player, size, komi, models=()):
    return Engine(lambda _: Seat(player, komi, models), size)


@pytest.fixture
def engine(go9):
    return engine_of(vn.Player(go9, vn.SearchSettings(simulations=8)), 9, 7, [go9])


def ask(engine, *lines):
    """The reply to the last line. The others must succeed."""
    replies = [engine.reply(line) for line in lines]
    assert all(reply.startswith("=") for reply in replies[:-1]), replies
    assert replies[-1].endswith("\n\n") and "\n\n" not in replies[-1][:-2]
    return replies[-1].strip()


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("protocol_version", "= 2"),
        ("17 name", "=17 valuenet"),
        ("\t na\x07me  # a comment\r\n", "= valuenet"),
        ("known_command undo", "= true"),
        ("known_command reply", "= false"),
        ("3 dance", "?3 unknown command"),
        ("3", "?3 unknown command"),
        ("PLAY b e5", "? unknown command"),
        ("play BLACK e5", "="),
        ("play b PASS", "="),
        ("play b", "? syntax error"),
        ("play red E5", "? syntax error"),
        ("play b I5", "? syntax error"),
        ("play b K10", "? illegal move"),
        ("boardsize 19", "? unacceptable size"),
        ("boardsize 0", "? unacceptable size"),
        ("boardsize nine", "? syntax error"),
        ("komi nan", "? syntax error"),
        ("undo", "? cannot undo"),
        ("fixed_handicap 1", "? invalid number of stones"),
        ("fixed_handicap 10", "? invalid number of stones"),
        ("set_free_handicap C3 c3", "? bad vertex list"),
        ("set_free_handicap C3 pass", "? bad vertex list"),
        ("time_settings 60 x 1", "? syntax error"),
        ("final_status_list asleep", "? syntax error"),
    ],
)
def test_replies(engine, line, reply):
    assert ask(engine, line) == reply


def test_blank_lines_and_comments_get_no_reply(engine):
    assert engine.reply(" \r\n") == engine.reply("# name\n") == ""


def test_the_protocols_required_commands_are_listed(engine):
    required = "protocol_version name version known_command list_commands quit boardsize"
    required += " clear_board komi play genmove"
    assert set(required.split()) < set(ask(engine, "list_commands").split())


def test_a_refused_move_changes_nothing_and_undo_brings_captures_back(engine):
    board = ask(engine, "play b A1", "play w A2", "showboard")
    assert ask(engine, "play w A1") == "? illegal move" and ask(engine, "showboard") == board
    assert "X" not in ask(engine, "play w B1", "showboard")
    assert ask(engine, "play b A1") == "? illegal move"  # suicide
    ask(engine, "undo")
    assert marked_stones(engine) == {"A1": vn.BLACK, "A2": vn.WHITE}


def marked_stones(engine):
    stones = engine.game.position().stones
    return {
        f"{'ABCDEFGHJ'[c]}{9 - r}": stones[r, c] for r in range(9) for c in range(9) if stones[r, c]
    }


def test_genmove_plays_for_either_colour_and_reg_genmove_only_tells(engine):
    first, second = (ask(engine, "genmove w")[2:] for _ in range(2))
    ask(engine, "reg_genmove b")
    assert marked_stones(engine) == {first: vn.WHITE, second: vn.WHITE}


def test_a_komi_outside_the_training_is_accepted_but_not_played_at(engine):
    assert "trained for komi -7 to 15, not 30" in ask(engine, "komi 30", "genmove b")
    assert ask(engine, "komi 0.5", "genmove b").startswith("= ")


def test_handicap(engine):
    assert ask(engine, "fixed_handicap 3") == "= C3 G7 C7"
    assert ask(engine, "fixed_handicap 2") == "? board not empty"
    assert ask(engine, "undo") == "? cannot undo"
    assert engine.game.position().to_move == vn.WHITE
    assert len(ask(engine, "clear_board", "place_free_handicap 12").split()) == 1 + 9
    ask(engine, "clear_board", "set_free_handicap a1 J9")
    assert marked_stones(engine) == {"A1": vn.BLACK, "J9": vn.BLACK}


@pytest.mark.parametrize(
    ("size", "vertices"),
    [(19, "D4 Q16 D16 Q4 D10 Q10 K10"), (19, "D4 Q16 D16 Q4 D10 Q10 K4 K16"), (8, "C3 F6 C6 F3")],
)
def test_fixed_handicap_points(size, vertices):
    assert fixed_handicap(size, len(vertices.split())) == vertices.split()


def test_the_final_count_takes_dead_stones_off():
    judge = vn.Player(constant(0, owned("X X X O O\n" * 5)))
    engine = engine_of(judge, 5, 0.5)
    ask(engine, *WALLS, "play w A2", "play w A3", "play b E5", "play w pass", "play b pass")
    assert ask(engine, "final_score") == "= B+4.5"
    assert sorted(ask(engine, "final_status_list dead")[2:].splitlines()) == ["A3 A2", "E5"]
    assert len(ask(engine, "final_status_list alive").split()) == 1 + 10
    assert ask(engine, "final_status_list seki") == "="
    assert ask(engine, "komi 5", "final_score") == "= 0"


def test_a_handicap_that_is_sent_as_moves_is_compensated():
    engine = engine_of(vn.Player(constant()), 5, 0.5)
    turns = ["w D1", "b C3", "w D2", "b C4", "w D3", "b C5", "w D4", "b pass", "w D5"]
    ask(engine, *WALLS[:2], *(f"play {move}" for move in turns))
    assert ask(engine, "final_score") == "= B+2.5"
    assert ask(engine, "kgs-rules aga", "final_score") == "= B+3.5"


@pytest.mark.parametrize(("size", "stones"), [(9, 3), (13, 5), (19, 4), (19, 9)])
def test_white_does_not_resign_at_the_start_of_a_handicap_game(size, stones):
    model = vn.load_model("go9" if size == 9 else "go19")
    engine = engine_of(vn.Player(model, vn.SearchSettings(simulations=8)), size, 0.5)
    assert re.fullmatch(r"= [A-T]\d+", ask(engine, f"fixed_handicap {stones}", "genmove w"))


def test_a_suicide_is_accepted_under_rules_that_allow_it(engine):
    moves = ["play b A9", "play w A8", "play w B8", "play w C9"]
    assert ask(engine, *moves, "play b B9") == "? illegal move"
    assert ask(engine, "kgs-rules new_zealand", "play b B9", "showboard").count("X") == 0


def test_the_clock_limits_a_search():
    def counting(leaves):
        evaluated.append(len(leaves))
        return constant()(leaves)

    def leaves_for(*commands):
        evaluated.clear()
        assert ask(engine, "clear_board", *commands, "genmove b").startswith("= ")
        return sum(evaluated)

    evaluated = []
    engine = engine_of(vn.Player(counting, vn.SearchSettings(simulations=20)), 9, 7)
    assert leaves_for("time_settings 0 1 0", "time_left b 0 0") == 21  # no limit
    assert leaves_for("time_settings 600 0 0", "time_left b 0 0") <= 1
    assert leaves_for("time_settings 60000 0 0", "time_left w 0 0") == 20  # the root is known


def test_a_clock_never_runs_out():
    assert Clock().allowance(81) == math.inf
    sudden_death, overtime = Clock(0, 0, 60), Clock(30, 5, 10)
    for move in range(150):
        for clock in (sudden_death, overtime):
            clock.spend(clock.allowance(max(81 - 2 * move, 10)))
            assert clock.seconds_left > 0
    assert overtime.allowance(10) > 3


def test_the_command_writes_nothing_but_replies():
    lines = b"1 name\r\n\xff\xfe\n2 genmove b\n3 quit\n4 name\n"
    command = [sys.executable, "-m", "valuenet", "gtp", "--simulations", "8"]
    done = subprocess.run(command, input=lines, capture_output=True, check=True)
    name, unknown, move, bye, rest = done.stdout.decode().split("\n\n")
    assert (name, unknown, bye, rest) == ("=1 valuenet", "? unknown command", "=3 ", "")
    assert move.removeprefix("=2 ") in vn.Position(9, 7).legal_moves()


def test_a_handicap_outside_the_training_is_played_with_one_warning(engine, caplog):
    assert ask(engine, "komi 0,5", "fixed_handicap 9", "genmove w", "genmove w").startswith("= ")
    assert caplog.text.count("at most 4 handicap stones, not 9") == 1


def test_extrapolating_plays_at_any_komi(valuenet, monkeypatch):
    command = "gtp --model alphago9-value --policy alphago9-policy --simulations 2"
    replies = []
    for options in ("", "--extrapolate"):
        monkeypatch.setattr(sys, "stdin", io.StringIO("komi 7.5\ngenmove b\n"))
        replies.append(valuenet(f"{command} {options}")[1].split("\n\n")[1])
    assert "not 7.5: --extrapolate" in replies[0] and re.fullmatch(r"= [A-J]\d", replies[1])
    assert vn.load_model("alphago9-policy").most_handicap == 0


def test_loadsgf_stops_before_the_move_that_it_is_given(engine, tmp_path):
    (path := tmp_path / "g.sgf").write_text("(;SZ[9]KM[5.5];B[ee];W[cc];AB[aa];B[gg])")
    assert ask(engine, f"loadsgf {path}") == "=" and len(engine.game.moves) == 3
    assert ask(engine, "undo", "undo", "play w A9") == "="
    assert ask(engine, f"loadsgf {path} 2") == "="
    assert engine.game.position() == vn.Position(9, 5.5).play("E5")
    path.write_text("(;SZ[9];B[ee];W[ee])")
    for name in (path, tmp_path, tmp_path / "absent.sgf"):
        assert ask(engine, f"loadsgf {name}").startswith("? cannot load file")
    assert engine.game.moves == ("E5",)


def test_the_rules_decide_what_white_gets_for_a_handicap():
    engine = engine_of(vn.Player(constant()), 7, 0.5)
    scores = [
        ask(engine, f"kgs-rules {rules}", "clear_board", "fixed_handicap 4", "final_score")
        for rules in ("chinese", "aga", "new_zealand")
    ]
    assert scores == ["= B+44.5", "= B+45.5", "= B+48.5"]
    assert ask(engine, "kgs-game_over", "kgs-rules chess") == "? unknown rules"
    assert "kgs-genmove_cleanup" in ask(engine, "list_commands").split()


def test_cleanup_captures_dead_stones_that_an_ordinary_move_leaves():
    player = vn.Player(constant(0.9, owned("X X X O O\n" * 5)), vn.SearchSettings(simulations=0))
    engine = engine_of(player, 5, -20)
    assert ask(engine, *WALLS, "play w A3", "reg_genmove b") == "= pass"
    moves = [ask(engine, "kgs-genmove_cleanup b")[2:] for _ in range(4)]
    assert sorted(moves) == ["A2", "A4", "B3", "pass"]


def test_an_open_border_is_reported_with_the_score(engine, caplog):
    walls = [f"play {side} {column}{row}" for row in range(2, 10) for side, column in ("bE", "wF")]
    assert ask(engine, *walls, "final_score") == "= B+2" and "open at E1 F1" in caplog.text


@pytest.mark.parametrize(
    ("system", "seconds"),
    [("none", math.inf), ("absolute 400", 10), ("canadian 0 50 5", 10), ("byoyomi 0 10 5", 10)],
)
def test_kgs_time_settings(engine, system, seconds):
    ask(engine, f"kgs-time_settings {system}")
    if "byoyomi" in system:
        ask(engine, "time_left b 10 5")  # five periods, not five stones
    assert engine.clocks[vn.BLACK].allowance(80) == pytest.approx(0.8 * seconds - 0.15)
    assert ask(engine, "kgs-time_settings absolute") == "? syntax error"


def test_a_bug_is_logged_with_its_traceback_and_the_engine_lives(engine, monkeypatch, caplog):
    monkeypatch.setattr(vn.Player, "move", lambda *_: int("a bug"))
    assert ask(engine, "genmove b").startswith("? internal error") and "Traceback" in caplog.text
    assert ask(engine, "name") == "= valuenet"
