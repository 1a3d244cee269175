"""Runs shared by two real processes, started by torchrun, over gloo."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

import valuenet as vn
from valuenet.data.dataset import game_key
from valuenet.nets.weights import weights_digest, weights_of

TRAIN = "train games.safetensors --network value --filters 8 --depth 2 --optimizer sgd"
TRAIN += " --learning-rate 0.05 --steps 6 --batch-size 15 --validate-every 6 --device cpu"
SELF_PLAY = "selfplay --model tiny.safetensors --games 9 --simulations 2 --device cpu"
PIPELINE = "games.safetensors --preset smoke --report-games 1 --device cpu"
# One launch runs every command, since starting the processes is the slow part.
SCRIPT = f"""
import valuenet.nets.convolution
from valuenet.cli import app

valuenet.nets.convolution.MIN_BF16_CHANNELS = 1000  # its rounding depends on the batch
for command in [
    "{TRAIN} --out two",
    "{SELF_PLAY} --out games.zip",
    "pipeline zero {PIPELINE} --set test_games=1 --out zero",
    "pipeline alphago {PIPELINE} --out alphago",
    "pipeline distill {PIPELINE} --teacher tiny.safetensors --out distill",
    "pipeline distill {PIPELINE} --teacher tiny.safetensors --start-from tiny.safetensors "
    "--set rounds=1 --set shards=1 --set training.steps=2 --out further",
]:
    app(command.split(), standalone_mode=False)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory, small_data):
    folder = tmp_path_factory.mktemp("ranks")
    some_unknown = np.where(np.arange(200) % 3, small_data.results, np.nan).astype(np.float32)
    data = replace(small_data, results=some_unknown, played_out=np.zeros(200, bool))
    data.save(folder / "games.safetensors")
    torch.manual_seed(0)
    vn.Model(vn.DualHeadNetwork(49, 4, 1), 5, (0, 7)).save(folder / "tiny.safetensors")
    (folder / "script.py").write_text(SCRIPT)
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
    torchrun += ["--local-addr", "127.0.0.1", "--nproc-per-node", "2", "script.py"]
    done = subprocess.run(torchrun, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-3000:]
    assert done.stdout.count("Finished.") == 4  # only the first rank prints
    return folder


def test_two_ranks_learn_what_one_does_from_the_same_batches(folder, valuenet, monkeypatch):
    monkeypatch.setattr("valuenet.nets.convolution.MIN_BF16_CHANNELS", 1000)
    monkeypatch.chdir(folder)
    assert valuenet(f"{TRAIN} --out one")[0] == 0
    one, two = (weights_of(vn.load_model(folder / name, "cpu").network) for name in ("one", "two"))
    torch.manual_seed(0)
    untrained = weights_of(vn.ValueNetwork(49, 8, 2, 5))
    for name in one:
        assert np.abs(one[name] - two[name]).max() < 1e-5
        assert np.abs(one[name] - untrained[name]).max() > 1e-4


def test_no_two_ranks_play_the_same_games(folder, valuenet, monkeypatch):
    monkeypatch.chdir(folder)
    assert valuenet(f"{SELF_PLAY} --out alone.zip")[0] == 0
    first, second, alone = (
        [game_key(game) for game in vn.read_games(f"{name}.zip")]
        for name in ("rank0-games", "rank1-games", "alone")
    )
    assert (len(first), len(second)) == (4, 5) and len({*first, *second}) == 9
    assert first + second == alone


@pytest.mark.parametrize(("pipeline", "games"), [("zero", 80), ("alphago", 300)])
def test_a_shared_pipeline_plays_each_game_once(folder, pipeline, games):
    shards = [vn.Dataset.load(path) for path in (folder / pipeline / "games").iterdir()]
    keys = vn.Dataset.join(shards).keys
    assert len(keys) == len(set(keys)) == games


def test_two_ranks_share_the_labelling(folder):
    shards = [vn.Dataset.load(path) for path in sorted((folder / "distill" / "games").iterdir())]
    assert [len(shard.keys) for shard in shards] == [16, 16, 400] * 2
    played = np.concatenate([shard.keys for shard in shards if len(shard.keys) == 16])
    assert len(set(played)) == 64 and all(len(s.search_leads) == len(s.searched) for s in shards)


def test_a_shared_run_keeps_its_start_until_it_is_beaten(folder):
    names = "tiny.safetensors", "further", "further/last.safetensors"
    start, kept, last = (weights_digest(vn.load_model(folder / name).network) for name in names)
    assert start == kept != last
