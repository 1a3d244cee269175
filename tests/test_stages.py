"""The scripts, and the rule by which a stage replaces its start."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import zlib
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import torch

import valuenet as vn
from valuenet.nets.any_module import copy_of
from valuenet.nets.residual_value import ResidualValueNetwork
from valuenet.pipelines.held_out import Change, changes, is_better
from valuenet.pipelines.snapshots import LAST
from valuenet.training.record_labels import labelled_records

ROOT = Path(__file__).parents[1]
needs_bash = pytest.mark.skipif(os.name == "nt", reason="the scripts are for a Unix shell")
needs_gnugo = pytest.mark.skipif(
    not shutil.which("gnugo") and not shutil.which("/usr/games/gnugo"), reason="no GNU Go"
)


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


def shell_script(project, name, *arguments, **variables):
    """A program in the project's bin/ takes the place of the real one."""
    folders = [project / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(map(str, folders))} | variables
    command = ["bash", project / "scripts" / name, *map(str, arguments)]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)


@pytest.fixture
def script(project, monkeypatch, capsys):
    """Runs a Python script's command line in this process, and gives what it printed."""
    monkeypatch.chdir(project)

    def run(command):
        name, *arguments = command.split()
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        with pytest.raises(SystemExit) as stop:
            runpy.run_path(str(project / "scripts" / name), run_name="__main__")
        assert stop.value.code == 0
        return capsys.readouterr().out

    return run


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


@pytest.mark.parametrize(
    ("improves", "options", "words"),
    [
        (True, "", "Saved"),
        (False, "", "not clearly better"),
        (True, "--no-replace", "To replace it"),
    ],
)
def test_a_stage_replaces_the_weights_only_if_it_is_better(
    project, script, go9, spoiled, labelled, improves, options, words
):
    old, new = (spoiled, go9) if improves else (go9, spoiled)
    weights, run = project / "stages" / "m.safetensors", project / "run"
    old.save(weights)
    old.save(run / "model.safetensors")  # a run with no match still loads as its start
    new.save(run / LAST)
    labelled.save(run / "games" / "00000.safetensors")
    (run / "history.csv").write_text("step\n1\n")
    output = script(f"keep_if_better.py run stages/m.safetensors {options}")
    assert "Held-out error of the lead" in output and words in output
    kept = vn.load_model(weights, "cpu").network.to_ownership.bias
    assert torch.equal(kept, (new if words == "Saved" else old).network.to_ownership.bias)
    assert (project / "stages" / "m-1.csv").exists() == (words == "Saved")


def test_a_model_that_knows_less_replaces_nothing(project, script, go9, spoiled):
    spoiled.save(project / "stages" / "m.safetensors")
    replace(go9, komi_range=(7, 7)).save(project / "run" / "model.safetensors")
    assert "knows fewer" in script("keep_if_better.py run stages/m.safetensors")
    assert vn.load_model("stages/m.safetensors").komi_range == (-7, 15)


@needs_bash
def test_a_first_stage_saves_its_weights_and_curves(project, tiny_katago, small_data):
    records = project / "records.safetensors"
    small_data.save(records)
    tiny = "filters=4 depth=1 sizes=5 shards=2 shard_positions=100 training.batch_size=8"
    options = [word for setting in tiny.split() for word in ("--set", setting)]
    arguments = "go9", 1e-6, tiny_katago, records, *options
    done = shell_script(project, "train_stage.sh", *arguments, STAGE_CODE=str(project))
    assert done.returncode == 0, done.stderr
    assert vn.load_model(project / "stages" / "go9.safetensors").sizes == [5]
    assert (project / "stages" / "go9-1.csv").read_text().startswith("round,step")


@needs_bash
def test_a_stage_from_another_model_has_its_own_folder_and_replaces_only_if_asked(project):
    (project / "stages").rmdir()
    (project / "valuenet" / "models").mkdir(parents=True)
    (project / "valuenet" / "models" / "go9.safetensors").write_text("shipped")
    (project / "bin").mkdir()
    (project / "bin" / "python").write_text('#!/bin/sh\necho "$*"\n')
    (project / "bin" / "python").chmod(0o755)

    def stage(*options, **variables):
        """The run's start and folder, and the gate's last arguments."""
        arguments = "train_stage.sh", "go9", 1, "teacher", "records.safetensors", *options
        done = shell_script(project, *arguments, STAGE_CODE=str(project), **variables)
        training, gate = (line.replace("=", " ").split() for line in done.stdout.splitlines())
        start, folder = (training[training.index(name) + 1] for name in ("--start-from", "--out"))
        assert gate[2] == folder
        return start, folder, gate[3:]

    weights = str(project / "stages" / "go9.safetensors")
    start, usual_folder, gate = stage()
    assert (start, gate) == (weights, [weights]) and Path(weights).read_text() == "shipped"
    start, folder, gate = stage("--start-from", "go19")
    assert (start, gate) == ("go19", [weights, "--no-replace"]) and folder != usual_folder
    assert stage("--start-from=go19") == (start, folder, gate)
    assert stage("--start-from", "go19", STAGE_REPLACE="1") == (start, folder, [weights])


@needs_bash
def test_the_gpu_script_resumes_from_the_job_that_failed(project):
    stage = project / "scripts" / "train_stage.sh"
    stage.write_text('#!/bin/sh\necho "$*" >>calls\n[ "$1" != go9 ] || [ -f mended ]\n')
    (project / "stages" / "go19.safetensors").touch()
    arguments = "train_on_gpu.sh", "teacher", "pro", "cgos"
    assert shell_script(project, *arguments, STEPS="2 3").returncode == 1
    (project / "mended").touch()
    resumed = shell_script(project, *arguments, STEPS="2 3")
    assert resumed.returncode == 0 and resumed.stdout.count("Already done") == 1

    calls = (project / "calls").read_text().splitlines()
    names = [call.split()[0] for call in calls]
    assert sorted(names[:2]) == ["go19", "go9"] and names[2] == "go9"
    assert sorted(names[3:]) == ["go19", "plain19", "value19"]
    assert all(float(call.split()[1]) <= 7 and "shard_games=1024" in call for call in calls)


def test_two_models_are_averaged(script, go9, spoiled):
    go9.save("first.safetensors")
    spoiled.save("second.safetensors")
    script("finish_weights.py average first.safetensors second.safetensors out.safetensors")
    mean = vn.load_model("out.safetensors", "cpu").network
    assert mean.to_ownership.bias.item() == pytest.approx(
        go9.network.to_ownership.bias.item() + 0.5
    )


def test_a_refitted_value_learns_the_results_and_the_other_outputs_stay(script, go9):
    games = [replace(game, result="B+R") for game in islice(vn.bundled_games(), 20)]
    vn.write_games(games, "black_wins.sgf")
    script("refit_value.py go9 black_wins.sgf out.safetensors --positions 256 --games 1 --steps 30")

    black_to_move = [game.position(20) for game in games]
    before = go9.evaluate(black_to_move)
    after = vn.load_model("out.safetensors").evaluate(black_to_move)
    assert after.value.mean() > before.value.mean() + 0.1
    assert np.array_equal(after.policy, before.policy) and np.array_equal(after.lead, before.lead)


def test_a_learned_komi_is_reset(script):
    network = ResidualValueNetwork(4, 1, 9)
    vn.Model(network, 9, (6.5, 6.5)).save("in.safetensors")
    script("finish_weights.py reset-komi in.safetensors out.safetensors")
    assert (network.komi, vn.load_model("out.safetensors").network.komi) == (7.5, 6.5)


def test_coarse_weights_compress_and_give_nearly_the_same_values(script):
    model = vn.load_model("alphago9-value", "cpu")
    model.save("fine.safetensors", half=True)
    script("finish_weights.py coarsen fine.safetensors coarse.safetensors")
    fine, coarse = (Path(f"{name}.safetensors") for name in ("fine", "coarse"))
    assert len(zlib.compress(coarse.read_bytes())) < 0.7 * len(zlib.compress(fine.read_bytes()))
    positions = next(iter(vn.bundled_games())).positions()
    moved = vn.load_model(coarse, "cpu").evaluate(positions).value - model.evaluate(positions).value
    assert np.abs(moved).mean() < 0.02


def test_the_expert_games_are_different_and_counted(script, tiny_katago):
    assert "Saved 3 different" in script(f"expert_games.py {tiny_katago} --games 3 --out g.zip")
    games = list(vn.read_games("g.zip"))
    assert len({game.moves for game in games}) == 3
    assert all((game.size, game.komi) == (9, 7) and game.margin is not None for game in games)


def test_the_amateur_set_labels_a_record_once_and_keeps_none_of_its_moves(project, script, go9):
    game = vn.Game(9, 7, ["E5", "A1", "pass", "C3"])
    vn.write_games([game], "g.sgf")
    for _ in range(2):
        assert "has 1 games" in script("amateur_set.py go9 g.sgf --size 9 --out set.jsonl")
    entry = json.loads((project / "set.jsonl").read_text())
    values = go9.evaluate(game.positions()[:3]).value * [1, -1, 1]
    assert entry["black_values"] == pytest.approx(values, abs=0.02) and "moves" not in entry


@needs_gnugo
def test_the_amateur_set_plays_a_handicap_game_with_gnu_go():
    amateur_set = runpy.run_path(str(ROOT / "scripts" / "amateur_set.py"))
    pairing = amateur_set["Pairing"](size=7, stones=2, komi=0.5, black=0, white=0, random_moves=2)
    game = amateur_set["play"](pairing, seed=1)
    assert (game.handicap_stones, game.komi, game.turns[0]) == (2, 0.5, vn.WHITE)
    assert game.position().is_over and game.result


@needs_bash
@pytest.mark.parametrize("name", ["check_install.sh", "check_colab.sh"])
def test_the_checks_that_install_packages_are_valid_bash(name):
    """They take minutes and need a package index, so they are not run here."""
    assert subprocess.run(["bash", "-n", ROOT / "scripts" / name]).returncode == 0
