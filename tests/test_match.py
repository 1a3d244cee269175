import math
import shlex
import shutil
import sys
from itertools import islice
from pathlib import Path
from unittest.mock import Mock

import pytest

import valuenet as vn
from helpers import played, scatterbrain
from valuenet.analysis.intervals import elo_difference
from valuenet.data.dataset import game_key
from valuenet.display.match_report import match_report
from valuenet.go.game import Game, SetUp
from valuenet.play import engines
from valuenet.play.match import random_openings

# Greets, and then answers genmove with its first argument.
STUBBORN_ENGINE = """
import sys
print("Welcome\\n", flush=True)
for line in sys.stdin:
    if line.startswith("genmove") and sys.argv[1] == "crash":
        sys.exit("out of ideas")
    reply = {"name": "Mule", "genmove": sys.argv[1]}.get(line.split()[0], "")
    print("? too big" if line == "boardsize 13\\n" else "= " + reply, end="\\n\\n", flush=True)
"""


class Always:
    def __init__(self, move):
        self.name = self.move = move

    def moves(self, games):
        return [self.move] * len(games)


def mule(move):
    return shlex.join([sys.executable, "-c", STUBBORN_ENGINE, move])


def test_each_opening_is_played_with_both_colours():
    games = sorted(vn.play_match(Always("pass"), Always("resign"), 6, at_once=4))
    assert [entry.points for entry in games] == [1] * 6
    assert [entry.game.black for entry in games] == ["pass", "resign"] * 3
    assert [entry.game.result for entry in games] == ["B+R", "W+R"] * 3
    openings = [entry.game.moves[:4] for entry in games]
    assert openings[::2] == openings[1::2] and len(set(openings)) == 3


def test_openings_differ_in_every_view_and_stay_off_the_edges():
    openings = list(islice(random_openings(vn.Position(9, 7), 2, seed=0), 60))
    assert len({game_key(Game(9, 7, moves)) for moves in openings}) == 60
    assert all(move[0] in "CDEFG" and move[1] in "34567" for moves in openings for move in moves)


@pytest.mark.parametrize(("komi", "points"), [(0, [0.5, 0.5]), (7, [0, 1]), (-7, [1, 0])])
def test_two_passes_bring_a_count(komi, points):
    games = vn.play_match(Always("pass"), Always("pass"), 2, komi=komi, opening_moves=0)
    assert [entry.points for entry in sorted(games)] == points


def test_an_illegal_move_forfeits_and_the_report_says_so():
    games = list(vn.play_match(Always("A1"), Always("pass"), 2))
    assert [entry.points for entry in games] == [0, 0]
    assert "illegal move: 0 won, 0 drawn, 2 lost" in match_report("a", "b", games)


def test_the_games_do_not_depend_on_how_many_are_played_at_once():
    def games(at_once):
        players = [vn.Player(scatterbrain, vn.SearchSettings(simulations=n)) for n in (0, 12)]
        return sorted(vn.play_match(*players, 6, size=5, komi=0.5, at_once=at_once))

    assert games(1) == games(4)


def test_elo():
    assert elo_difference(0.5) == 0 and elo_difference(10 / 11) == pytest.approx(400)
    assert elo_difference(0) == -math.inf
    games = [*vn.play_match(Always("pass"), Always("resign"), 30)]
    games += vn.play_match(Always("resign"), Always("pass"), 10)
    report = match_report("one\x1b[2J", "other", games)
    assert "40 games: 30 won, 0 drawn, 10 lost" in report and "\x1b" not in report
    assert "75.0% (95% interval 59.8% to 85.8%)" in report
    assert "Elo +191 (95% interval +69 to +313)" in report


def test_any_gtp_command_can_play(valuenet, tmp_path):
    status, output = valuenet(
        f"match 'go9 --simulations 0' {shlex.quote(mule('RESIGN'))} --games 2 --out m.sgf"
    )
    assert status == 0 and "2 games: 2 won" in output
    names = [(game.black, game.white) for game in vn.read_games(tmp_path / "m.sgf")]
    assert names == [("go9 --simulations 0", "Mule"), ("Mule", "go9 --simulations 0")]
    assert "exists already" in valuenet("match go9 go9 --out m.sgf")[0]


def test_a_program_that_fails_is_named_with_its_last_words():
    with vn.GtpPlayer(mule("crash")) as engine:
        with pytest.raises(OSError, match="refused 'boardsize 13': too big"):
            list(vn.play_match(engine, Always("pass"), 1, size=13))
        with pytest.raises(OSError, match="stopped at 'genmove black': out of ideas"):
            list(vn.play_match(engine, Always("pass"), 1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("go9 go8", "go8: no such program or model"),
        ("go9 'go9 \"'", "No closing quotation"),
        ("go9 'alphago9-policy --simulations 0' --komi 6,5", "not 6.5: see --extrapolate"),
        ("go9 go9 --size 13", "trained on 9x9"),
        ("'go9 --mix 2' go9", "mix must be from 0 to 1"),
        ("go9 go9 --opening-moves 40", "0 to 12 moves"),
    ],
)
def test_match_gives_a_one_line_reason(valuenet, arguments, message):
    assert message in valuenet(f"match {arguments}")[0]


@pytest.mark.skipif(
    not shutil.which("gnugo") and not shutil.which("/usr/games/gnugo"), reason="no GNU Go"
)
def test_a_real_game_against_gnu_go(valuenet, tmp_path):
    status, output = valuenet("match 'go9 --simulations 50' gnugo --games 1 --out g.sgf")
    (game,) = vn.read_games(tmp_path / "g.sgf")
    assert status == 0 and "against GNU Go" in output and len(game.moves) > 15
    end = played(vn.Position(9, 7), " ".join(game.moves))
    assert game.result.endswith("+R") or (end.is_over and end.score() == game.margin)


@pytest.mark.parametrize("program", ["import time; time.sleep(99)", "while True: print('hello')"])
def test_a_program_that_never_answers_is_given_up_on(valuenet, monkeypatch, program):
    monkeypatch.setattr(engines, "QUIT_SECONDS", 0)
    opponent = shlex.quote(shlex.join([sys.executable, "-c", program]))
    assert "did not answer 'name' in 0.2 s" in valuenet(f"match go9 {opponent} --timeout 0.2")[0]


def test_windows_commands(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    command = r'runs\zero --policy "C:\My Go\Ann' + "'" + r's" --simulations 0'
    words = [r"runs\zero", "--policy", r"C:\My Go\Ann's", "--simulations", "0"]
    assert engines.split_command(command) == words

    started = []
    monkeypatch.setattr(shutil, "which", lambda name, path: name.lower())
    monkeypatch.setattr(engines, "_Engine", lambda command, _: started.append(command) or Mock())
    vn.GtpPlayer(r"C:\Go\GNUGo.exe --level 1")
    assert started[0][:3] == [r"c:\go\gnugo.exe", "--mode", "gtp"]


class Scripted:
    """Plays its moves, and then passes."""

    def __init__(self, moves):
        self.name, self.left = "script", iter(moves)

    def moves(self, games):
        return [next(self.left, "pass") for _ in games]


@pytest.mark.parametrize(("rules", "result"), [("Chinese", "B+2"), ("Japanese", "B+3")])
def test_dead_stones_that_a_program_leaves_come_off_for_the_count(rules, result):
    black, white = ([f"{column}{row}" for row in range(1, 10)] for column in "EF")
    players = Scripted(black), Scripted([*white, "A5"])
    [(_, game)] = vn.play_match(*players, 1, rules=rules, opening_moves=0)
    assert game.position().score() < 0 and (game.result, game.rules) == (result, rules)


@pytest.mark.skipif(not Path(engines.DEBIAN_GAMES, "gnugo").exists(), reason="needs GNU Go")
def test_another_program_is_told_of_a_handicap():
    stones = tuple(SetUp(0, vn.BLACK, vertex) for vertex in ("C3", "G7"))
    with vn.GtpPlayer("gnugo --level 1") as gnu_go:
        gnu_go.moves({0: Game(9, 0.5, (), (vn.WHITE,), stones, rules="Chinese")})
        assert sorted(gnu_go.ask("list_stones black").split()) == ["C3", "G7"]
