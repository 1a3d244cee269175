import shlex
import sys

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import random_game
from katago_files import write_network
from valuenet import cli


@pytest.fixture(autouse=True)
def seeded():
    """A test's random networks must not depend on which tests its worker ran before."""
    torch.manual_seed(0)


@pytest.fixture(scope="session", autouse=True)
def own_int8_cache(tmp_path_factory):
    """The tests' copies in 8 bits stay out of the user's cache."""
    folder = tmp_path_factory.mktemp("int8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("valuenet.nets.disk_cache.cache_folder", lambda: folder)
        patch.setenv("ORT_DISABLE_TELEMETRY", "1")  # for the tests that import onnxruntime
        yield


@pytest.fixture(scope="session")
def small_games():
    """Random 5×5 games, played to the end and counted."""
    return [random_game(5, np.random.default_rng(seed)) for seed in range(200)]


@pytest.fixture(scope="session")
def small_data(small_games):
    return vn.Dataset.from_games(small_games)


@pytest.fixture(scope="session")
def go9():
    return vn.load_model("go9", "cpu")


@pytest.fixture(scope="session")
def tiny_katago(tmp_path_factory):
    return write_network(tmp_path_factory.mktemp("katago") / "tiny.bin.gz")


@pytest.fixture
def valuenet(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and gives its exit status or message, and its output."""
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["valuenet", *shlex.split(arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, capsys.readouterr().out

    return run


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes as a file, and gives its first game."""

    def read_one(content, name="game.sgf"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return next(vn.read_games(path))

    return read_one
