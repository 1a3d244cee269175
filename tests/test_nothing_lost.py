"""Pipelines that are killed, and runs that meet a full disk, a damaged file or a NaN."""

import errno
import multiprocessing
import os
import shutil
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import random_game
from valuenet.nets.weights import weights_digest
from valuenet.pipelines.alphago import run_alphago
from valuenet.pipelines.presets import ALPHAGO, ZERO, with_change
from valuenet.pipelines.run import Run
from valuenet.pipelines.zero import run_zero
from valuenet.selfplay.loop import Slots
from valuenet.training import learner
from valuenet.training.learner import Learner
from valuenet.training.reinforce import ReinforceSettings

KILLS = 12
STEPS_BETWEEN_CHECKPOINTS, GAMES_IN_A_SHARD = 2, 16
TINY = vn.Settings(steps=4, batch_size=8, validate_every=2, validation_positions=16)
PLANS = {
    "alphago": replace(
        ALPHAGO["smoke"],
        filters=4,
        layers=1,
        policy=TINY,
        rollout_steps=1,
        reinforce=ReinforceSettings(steps=2, games=2, positions=8, save_every=1),
        games=64,
        games_per_shard=GAMES_IN_A_SHARD,
        value=TINY,
    ),
    "zero": replace(
        ZERO["smoke"],
        filters=4,
        first=TINY,
        games=GAMES_IN_A_SHARD,
        selfplay=vn.SelfPlaySettings(simulations=1, candidates=1),
        training=replace(TINY, steps=2),
        test_games=1,
    ),
}


@pytest.fixture(scope="module")
def records():
    """3×3 games, since a run's time goes into its moves."""
    games = (random_game(3, np.random.default_rng(seed)) for seed in range(100))
    return vn.Dataset.from_games(games)


def run(pipeline, folder, data, plan=None):
    settings, place = plan or PLANS[pipeline], Run(folder, torch.device("cpu"), quiet=True)
    if pipeline == "zero":
        return run_zero(settings, place, records=data)
    return run_alphago(settings, place, data)


def games_in(folder):
    return [
        vn.Dataset.load(path).keys.tolist() for path in sorted(folder.glob("games/*.safetensors"))
    ]


def files_in(folder):
    """Each file's bytes, sorted, since safetensors writes its metadata in any order."""
    return {path: sorted(path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def one_thread():
    """OpenMP's threads do not survive a fork."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def counted(monkeypatch, owner, name):
    """A count of the finished calls of a method, shared with child processes."""
    count, method = multiprocessing.RawValue("i"), getattr(owner, name)

    def counting(*arguments):
        result = method(*arguments)
        count.value += 1
        return result

    monkeypatch.setattr(owner, name, counting)
    return count


@pytest.mark.skipif(sys.platform != "linux" or torch.cuda.is_available(), reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("pipeline", PLANS)
def test_a_pipeline_killed_at_any_moment_ends_as_if_unbroken(
    pipeline, records, tmp_path, monkeypatch, one_thread
):
    whole = weights_digest(run(pipeline, tmp_path / "whole", records).network)
    steps, games = (
        counted(monkeypatch, Learner, "optimizer_step"),
        counted(monkeypatch, Slots, "_record"),
    )
    started = time.perf_counter()
    run(pipeline, tmp_path / "timed", records)
    duration, all_steps, all_games = time.perf_counter() - started, steps.value, games.value

    interrupted = 0
    for number, moment in enumerate(np.random.default_rng(0).uniform(0, duration, KILLS)):
        folder, steps.value, games.value = tmp_path / str(number), 0, 0
        fork = multiprocessing.get_context("fork")
        child = fork.Process(target=run, args=(pipeline, folder, records))
        child.start()
        child.join(moment)
        child.kill()
        child.join()
        interrupted += child.exitcode != 0

        assert weights_digest(run(pipeline, folder, records).network) == whole
        assert games_in(folder) == games_in(tmp_path / "whole")
        assert 0 <= steps.value - all_steps <= STEPS_BETWEEN_CHECKPOINTS
        assert 0 <= games.value - all_games <= GAMES_IN_A_SHARD
    assert interrupted


@pytest.fixture(scope="module")
def stopped_run(records, tmp_path_factory):
    """A zero run, stopped by a full disk as it saved its second round's games."""
    sync, folder = os.fsync, tmp_path_factory.mktemp("stopped")

    def fill_up(descriptor):
        if list(folder.glob("games/.00001*")):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        sync(descriptor)

    with pytest.MonkeyPatch.context() as full:
        full.setattr(os, "fsync", fill_up)
        with pytest.raises(OSError, match=r"No space left.*00001\.safetensors"):
            run("zero", folder, records)
    return folder


@pytest.fixture
def unfinished(stopped_run, tmp_path):
    return shutil.copytree(stopped_run, tmp_path / "run")


def test_after_a_full_disk_a_moved_copy_resumes(unfinished, records, tmp_path):
    assert not list(unfinished.rglob("*.tmp")) and vn.load_model(unfinished)
    resumed = run("zero", unfinished, records)
    whole = run("zero", tmp_path / "whole", records)
    assert weights_digest(resumed.network) == weights_digest(whole.network)


@pytest.mark.parametrize(
    "name", ["checkpoint.safetensors", "games/00000.safetensors", "pipeline.json"]
)
def test_a_truncated_file_is_named_and_nothing_is_overwritten(unfinished, records, name):
    (unfinished / name).write_bytes((unfinished / name).read_bytes()[:-20])
    before = files_in(unfinished)
    with pytest.raises(vn.StorageError, match=f"{name}: it is damaged"):
        run("zero", unfinished, records)
    assert before.items() <= files_in(unfinished).items()


def test_other_settings_are_refused_and_nothing_is_overwritten(unfinished, records):
    before = files_in(unfinished)
    with pytest.raises(ValueError, match="window was 16, now 3"):
        run("zero", unfinished, records, with_change(PLANS["zero"], "window=3"))
    assert files_in(unfinished) == before


def test_a_nan_loss_stops_the_run_before_it_is_saved(unfinished, records, monkeypatch):
    before, total_loss = files_in(unfinished), learner.total_loss
    monkeypatch.setattr(learner, "total_loss", lambda *sums: total_loss(*sums) * torch.nan)
    with pytest.raises(FloatingPointError, match="became NaN"):
        run("zero", unfinished, records)
    assert before.items() <= files_in(unfinished).items()


def test_a_checkpoint_keeps_the_scale_of_an_fp16_loss(records, monkeypatch):
    monkeypatch.setattr(learner, "precision", lambda device: torch.float16)
    first, second = (Learner(vn.ValueNetwork(49, 2, 1, 5), TINY, torch.device("cpu")) for _ in "12")
    first.optimizer_step(
        torch.inf * first.network.output.bias.sum(), 0
    )  # an overflow halves the scale
    second.restore(first.state())
    assert second.scaler.get_scale() == first.scaler.get_scale() == 2**15
