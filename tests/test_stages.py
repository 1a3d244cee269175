"""The scripts that train a stage, and the rule by which it replaces its start."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import valuenet as vn
from valuenet.nets.any_module import copy_of
from valuenet.pipelines.held_out import Change, changes, is_better
from valuenet.training.record_labels import labelled_records
from valuenet.training.sampled_games import ValueGame, positions_after_random_move

ROOT = Path(__file__).parents[1]
needs_bash = pytest.mark.skipif(os.name == "nt", reason="the scripts are for a Unix shell")


@pytest.fixture(scope="module")
def labelled(go9):
    """Positions of held-out games, with `go9`'s own answers."""
    games = [game for game, _ in zip(vn.bundled_games(), range(600), strict=False)]
    data = vn.Dataset.from_games(games).split()[1]
    data = data.excerpts(data.sample(200).examples)
    return labelled_records(vn.NetworkEvaluator(go9), data, np.random.default_rng(0))


@pytest.fixture(scope="module")
def spoiled(go9):
    network = copy_of(go9.network)
    with torch.no_grad():
        network.to_ownership.bias += 1
    return replace(go9, network=network)


@pytest.fixture
def project(tmp_path):
    """The scripts, beside an empty stages/."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "stages").mkdir()
    return tmp_path


def script(project, name, *arguments, **variables):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    program = sys.executable if name.endswith(".py") else "bash"
    command = [program, project / "scripts" / name, *map(str, arguments)]
    environment = os.environ | {"PATH": path} | variables
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)


def test_a_change_is_measured_for_each_head(go9, spoiled, labelled):
    found = changes(spoiled.network, go9.network, [labelled])
    assert found["lead"].new + found["lead"].margin < found["lead"].old
    assert found["policy"].new == found["policy"].old and found["policy"].margin == 0


@pytest.mark.parametrize(
    ("value", "lead", "verdict"),
    [(0.8, 1, True), (0.8, 1.05, True), (0.8, 1.2, False), (0.95, 0.95, False), (1, 1, False)],
)
def test_better_means_that_one_error_surely_fell_and_none_surely_rose(value, lead, verdict):
    assert is_better({"value": Change(1, value, 0.1), "lead": Change(1, lead, 0.1)}) == verdict


@pytest.mark.parametrize("improves", [True, False])
def test_a_stage_replaces_its_start_only_if_it_is_better(project, go9, spoiled, labelled, improves):
    old, new = (spoiled, go9) if improves else (go9, spoiled)
    weights, run = project / "stages" / "m.safetensors", project / "run"
    old.save(weights)
    new.save(run / "model.safetensors")
    labelled.save(run / "games" / "00000.safetensors")
    (run / "history.csv").write_text("step\n1\n")
    assert "Held-out error of the lead" in script(project, "keep_if_better.py", run, weights).stdout
    kept = vn.load_model(weights, "cpu").network.to_ownership.bias
    assert torch.equal(kept, go9.network.to_ownership.bias)
    assert (project / "stages" / "m-1.csv").exists() == improves


def test_a_model_that_knows_less_replaces_nothing(project, go9, spoiled):
    spoiled.save(weights := project / "stages" / "m.safetensors")
    replace(go9, komi_range=(7, 7)).save(project / "run" / "model.safetensors")
    assert "knows fewer" in script(project, "keep_if_better.py", "run", weights).stdout
    assert vn.load_model(weights).komi_range == (-7, 15)


@needs_bash
def test_a_first_stage_saves_its_weights_and_curves(project, tiny_katago, small_data):
    small_data.save(records := project / "records.safetensors")
    tiny = "filters=4 depth=1 sizes=5 shards=2 shard_positions=100 training.batch_size=8"
    options = [word for setting in tiny.split() for word in ("--set", setting)]
    arguments = "go9", 1e-6, tiny_katago, records, *options
    done = script(project, "train_stage.sh", *arguments, STAGE_CODE=str(project))
    assert done.returncode == 0, done.stderr
    assert vn.load_model(project / "stages" / "go9.safetensors").sizes == [5]
    assert (project / "stages" / "go9-1.csv").read_text().startswith("round,step")


@needs_bash
def test_the_gpu_script_goes_on_from_the_job_that_failed(project):
    stage = project / "scripts" / "train_stage.sh"
    stage.write_text('#!/bin/sh\necho "$*" >>calls\n[ "$1" != go9 ] || [ -f mended ]\n')
    (project / "stages" / "go19.safetensors").touch()
    arguments = "train_on_gpu.sh", "teacher", "pro", "cgos"
    assert script(project, *arguments, STEPS="2 3").returncode == 1
    (project / "mended").touch()
    resumed = script(project, *arguments, STEPS="2 3")
    assert resumed.returncode == 0 and resumed.stdout.count("Already done") == 1

    calls = (project / "calls").read_text().splitlines()
    names = [call.split()[0] for call in calls]
    assert sorted(names[:2]) == ["go19", "go9"] and names[2] == "go9"
    assert sorted(names[3:]) == ["go19", "plain19", "value19"]
    assert all(float(call.split()[1]) <= 7 and "shard_games=1024" in call for call in calls)


def test_the_value_network_learns_only_positions_that_the_reinforced_policy_played_out():
    games = [vn.Game(3, 0.5, moves.split()) for moves in ("A1 B2 C3 A2", "B2 A1", "B1 B2 A1")]
    data = positions_after_random_move(map(ValueGame, range(3), games, (2, 2, 1)))
    expected = [game.position(n) for game, n in zip(games[::2] * 2, (2, 1, 3, 2), strict=True)]
    assert len(data) == 4 and set(data.positions(data.examples)) == set(expected)
