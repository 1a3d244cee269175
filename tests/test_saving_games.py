"""`selfplay` and `match` when they are killed, and commands that write to the same place."""

import random
import signal
import subprocess
import sys
import time

import pytest
import torch

import valuenet as vn
from valuenet.play.match import MatchGame
from valuenet.records import journal
from valuenet.storage import reserved

# Prints the number of each game that it has finished.
QUICK_PLAYER = """
import pathlib, sys, typing
from valuenet import Game
from valuenet.records import journal
class Entry(typing.NamedTuple):
    number: int
    game: Game
with journal.journal_for(pathlib.Path(sys.argv[1]), {}, Entry) as games:
    for number in range(len(games.finished), int(sys.argv[2])):
        games.add(Entry(number, Game(9, 7, ["E5"], black=str(number))))
        print(number, flush=True)
"""
SELFPLAY = "selfplay --model tiny.safetensors --games 6 --simulations 0 --at-once 1"


@pytest.fixture
def tiny(tmp_path):
    torch.manual_seed(0)
    vn.Model(vn.DualHeadNetwork(49, 4, 1), 5, (0.5, 0.5)).save(tmp_path / "tiny.safetensors")


def stop_after_games(monkeypatch, count):
    add = journal.Journal.add

    def stopping(self, entry):
        add(self, entry)
        if len(self.finished) == count:
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(journal.Journal, "add", stopping)


@pytest.mark.parametrize("name", ["g.sgf", "g.zip"])
def test_kills_at_random_moments_lose_no_game_and_double_none(tmp_path, name):
    moments, command = random.Random(0), [sys.executable, "-c", QUICK_PLAYER, tmp_path / name]
    for _ in range(5):
        with subprocess.Popen([*command, "100000"], stdout=subprocess.PIPE, text=True) as player:
            first = player.stdout.readline()
            time.sleep(moments.uniform(0, 0.05))
            player.kill()
            last = int((first + player.stdout.read()).split()[-1])
        saved = [int(game.black) for game in vn.read_games(tmp_path / name)]
        assert saved == list(range(len(saved))) and len(saved) > last
    subprocess.run([*command, str(last + 5)], check=True, stdout=subprocess.DEVNULL)
    assert [int(game.black) for game in vn.read_games(tmp_path / name)] == list(range(last + 5))
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("command", "ending"),
    [
        (SELFPLAY, ".tar.xz"),
        (SELFPLAY, ".safetensors"),
        (f"{SELFPLAY} --supervised tiny.safetensors", ".safetensors"),
        (
            "match 'tiny.safetensors --simulations 0' 'tiny.safetensors --simulations 0' --games 6",
            ".sgf",
        ),
    ],
)
def test_a_stopped_command_saves_and_then_goes_on_to_the_same_games(
    valuenet, tiny, tmp_path, monkeypatch, command, ending
):
    def content(name):
        if ending == ".safetensors":
            return vn.Dataset.load(name + ending).digest()
        return [(game.moves, game.result) for game in vn.read_games(name + ending)]

    assert valuenet(f"{command} --out whole{ending}")[0] == 0
    stop_after_games(monkeypatch, 3)
    status, output = valuenet(f"{command} --out cut{ending}")
    assert status == 128 + signal.SIGTERM and "Stopped" in output and content("cut")
    assert "other settings (seed)" in valuenet(f"{command} --out cut{ending} --seed 1")[0]
    status, output = valuenet(f"{command} --out cut{ending}")
    assert status == 0 and "3 of 6" in output and content("cut") == content("whole")
    assert not list(tmp_path.glob(".*"))


def test_games_that_the_file_has_not_caught_up_with_are_in_the_journal(tmp_path, monkeypatch):
    def killed(self):
        raise SystemExit

    path, game = tmp_path / "g.zip", vn.Game(9, 7, ["E5"])
    with pytest.raises(SystemExit), journal.journal_for(path, {}, MatchGame) as games:
        games.add(MatchGame(0, game))
        monkeypatch.setattr(journal.Journal, "write_file", killed)
        games.add(MatchGame(1, game))
    monkeypatch.undo()
    assert len(list(vn.read_games(path))) == 1
    with journal.journal_for(path, {}, MatchGame) as games:
        assert games.finished == {0: (0, game), 1: (1, game)}
    assert len(list(vn.read_games(path))) == 2


def test_an_unfinished_file_that_was_edited_or_moved_is_not_gone_on_with(
    valuenet, tiny, tmp_path, monkeypatch
):
    stop_after_games(monkeypatch, 3)
    valuenet(f"{SELFPLAY} --out g.sgf")
    edited = (tmp_path / "g.sgf").read_text().replace(";", ";C[mine]", 1)
    (tmp_path / "g.sgf").write_text(edited)
    assert "has been edited" in valuenet(f"{SELFPLAY} --out g.sgf")[0]
    assert (tmp_path / "g.sgf").rename("mine.sgf").read_text() == edited
    assert "Resuming" not in valuenet(f"{SELFPLAY} --out g.sgf")[1]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (SELFPLAY, "g.sgf"),
        ("match go9 go9", "g.zip"),
        ("review one.sgf", "r.html"),
        ("experiment visits", "e.json"),
        ("train one.sgf", "run"),
        ("pipeline zero --start-from nothing", "run"),
    ],
)
def test_a_second_command_with_the_same_output_is_refused(valuenet, tiny, tmp_path, command, name):
    (tmp_path / "one.sgf").write_text("(;SZ[9]KM[7];B[ee])")
    with reserved(tmp_path / name, is_folder="." not in name):
        assert "another command is writing" in valuenet(f"{command} --out {name}")[0]
