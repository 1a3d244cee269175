"""The library on a pretend GPU, which raises if two devices meet or a layer stays on the CPU."""

import contextlib
import io
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from torch import nn

import valuenet as vn
from helpers import played, quick_judges
from katago_files import TRANSFORMER, write_network
from pretend_gpu import cpu_may_work, gpu, on_gpu
from running import history, stop_after
from valuenet import cli
from valuenet.gpu_check import agreement, rates
from valuenet.nets.katago import reading
from valuenet.nets.model import new_network
from valuenet.nets.weights import weights_digest
from valuenet.search.evaluators import judge_positions
from valuenet.training.learner import Learner

# A name -> the kind of device, its compute capability, and the precision that it should use.
GPUS = {
    "A100": ("cuda", 8, torch.bfloat16),
    "T4": ("cuda", 7, torch.float16),
    "P100": ("cuda", 6, torch.float32),
    "Mac": ("mps", 0, torch.float32),
}
BRIEF = vn.Settings(steps=4, batch_size=16, validate_every=2, validation_positions=32)
ONE_PASS = vn.SelfPlaySettings(simulations=0)
POSITION = played(vn.Position(9, 7), "E5 C4 G3 D7 C5")


def pretend(name):
    gpu.kind, gpu.capability, precision = GPUS[name]
    return precision


def trying_out_on_the_cpu():
    """A KataGo file is checked with one tiny pass, before its network moves to any device."""
    return mock.patch.object(reading, "_try_out", cpu_may_work()(reading._try_out))


def command(arguments):
    """Runs `valuenet`, and gives what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert not cli.app(arguments.split(), standalone_mode=False)
    return output.getvalue()


def pipeline(arguments, changes):
    """A smoke run, and the same again, which loads its checkpoints and finds nothing to do."""
    arguments += "".join(f" --set {change}" for change in changes.split())
    arguments += " --preset smoke --out run"
    for games in (1, 0):
        assert "Finished" in command(f"pipeline {arguments} --report-games {games}")
    assert torch.bfloat16 in gpu.layer_types


@pytest.fixture(scope="module")
def records(small_games, tmp_path_factory):
    vn.write_games(small_games, path := tmp_path_factory.mktemp("records") / "games.sgf")
    return path


@pytest.mark.parametrize(
    ("name", "architecture", "optimizer"),
    [
        ("A100", "dual", "adamw"),
        ("A100", "value", "sgd"),
        ("A100", "policy", "muon"),
        ("T4", "dual", "muon"),
        ("T4", "value", "adamw"),
        ("T4", "policy", "sgd"),
        ("P100", "value", "adamw"),
        ("Mac", "dual", "adamw"),
        ("Mac", "value", "muon"),
    ],
)
@on_gpu
def test_training_resumes_to_the_weights_of_an_unbroken_run(
    name, architecture, optimizer, small_data
):
    def train(folder):
        torch.manual_seed(0)
        network = new_network(architecture, filters=16, depth=2, size=5, dropout=0.2)
        return vn.train(network, small_data, settings, folder=folder, progress_bar=False)

    precision, settings = pretend(name), replace(BRIEF, optimizer=optimizer)
    unbroken = train("unbroken")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_after(patch, 3)
        train("broken")
    resumed = train("broken")
    losses = [[row["validation_loss"] for row in run.history] for run in (unbroken, resumed)]
    assert losses[0] == losses[1] and losses[0][-1] != losses[0][-2]
    assert weights_digest(vn.load_model("broken").network) == weights_digest(unbroken.model.network)

    assert gpu.layer_types == {precision, torch.float32}  # its first trials are exact
    assert ("pin_memory" in gpu.operations) == (name != "Mac")
    assert ("_fused_adamw_" in gpu.operations) == (name != "Mac" and optimizer != "sgd")
    assert ("_amp_update_scale_" in gpu.operations) == (name == "T4")


@pytest.mark.parametrize("devices", [("cpu", "cuda"), ("cuda", "cpu")])
@on_gpu
def test_a_run_resumes_on_another_device(devices, small_data):
    def train(device):
        network = new_network("dual", filters=4, depth=1, size=5)
        with cpu_may_work(device == "cpu"):
            return vn.train(network, small_data, BRIEF, folder="run", device=device)

    pretend("T4")
    with pytest.MonkeyPatch.context() as patch:
        steps = stop_after(patch, 3)
        with pytest.raises(KeyboardInterrupt):
            train(devices[0])
        assert train(devices[1]).history[-1]["step"] == 4 and len(steps) == 4 + 2


@pytest.mark.parametrize("name", GPUS)
@on_gpu
def test_models_and_evaluators_give_the_cpus_answers(name, tiny_katago):
    precision, positions = pretend(name), [POSITION, POSITION.play("pass"), vn.Position(9, 7)]
    tolerance = 0.003 if precision == torch.float32 else 0.06
    for source in ("go9", "alphago9-value", "alphago9-policy", tiny_katago):
        with cpu_may_work():
            expected = vn.load_model(source, "cpu").evaluate(positions)
            model = vn.load_model(source)
        evaluator = vn.NetworkEvaluator(model, views="upright")
        gpu.layer_types.clear()
        exact = model.evaluate(positions)
        assert gpu.layer_types == {torch.float32}
        for answers, slack in ((exact, 0.003), (judge_positions(evaluator, positions), tolerance)):
            for ours, theirs in zip(answers, expected, strict=True):
                assert ours == (None if theirs is None else pytest.approx(theirs, abs=slack))
        assert precision in gpu.layer_types or source is tiny_katago


@pytest.mark.parametrize("name", GPUS)
@on_gpu
def test_a_transformer_gives_the_cpus_answers(name):
    precision, positions = pretend(name), [POSITION, POSITION.play("pass"), vn.Position(9, 7)]
    file = write_network(Path("transformer.bin.gz"), **TRANSFORMER)
    with cpu_may_work():
        expected, model = vn.load_model(file, "cpu").evaluate(positions), vn.load_model(file)
    with mock.patch("valuenet.nets.inference_copy.MIN_WEIGHTS", 0):
        evaluator = vn.NetworkEvaluator(model, views="upright")
    assert precision in {weight.dtype for weight in evaluator.modules[0].parameters()}
    attention = mock.Mock(wraps=nn.functional.scaled_dot_product_attention)
    with mock.patch.object(nn.functional, "scaled_dot_product_attention", attention):
        for answers in (model.evaluate(positions), judge_positions(evaluator, positions)):
            for ours, theirs in zip(answers, expected, strict=True):
                assert ours == pytest.approx(theirs, abs=1e-4 if precision.itemsize == 4 else 0.06)
    assert {part.dtype for call in attention.mock_calls for part in call.args} == {
        torch.float32,
        precision,
    }


@pytest.mark.parametrize("name", ["A100", "Mac"])
@on_gpu
def test_a_model_is_saved_from_the_gpu_and_trained_further(name, records):
    pretend(name)
    network = new_network("dual", filters=4, depth=1, size=5).to(gpu.kind)
    vn.Model(network, 5, (0.5, 0.5)).save("start.safetensors")
    loaded = vn.load_model("start.safetensors", "cpu")
    assert weights_digest(loaded.network) == weights_digest(network)
    options = "--start-from start.safetensors --steps 2 --validation-positions 32"
    options += " --report-games 0"
    assert f"parameters on {gpu.kind}" in command(f"train {records} {options}")


@on_gpu
def test_a_readers_own_module_searches_on_its_device():
    module = nn.Sequential(nn.Conv2d(49, 1, 1), nn.Flatten()).cuda()
    evaluator = vn.NetworkEvaluator(vn.load_model("alphago9-value"), module, views="all")
    assert vn.Search(evaluator, vn.SearchSettings(simulations=4)).run([POSITION]).visits.sum() == 4


@on_gpu
def test_self_play_overlaps_with_helper_threads():
    class Watched(vn.NetworkEvaluator):
        def __call__(self, leaves):
            batches.append(len(leaves))
            return super().__call__(leaves)

    batches, network = [], new_network("dual", filters=4, depth=1, size=3).cuda()
    settings = vn.SelfPlaySettings(simulations=2, komi_spread=0, games_at_once=2000)
    games = vn.search_games(Watched(vn.Model(network, 3, (7, 7))), range(2000), settings, size=3)
    assert next(games).game.moves and batches[:2] == [1000, 1000]
    assert any(thread.name.startswith("valuenet") for thread in threading.enumerate())


@pytest.mark.parametrize(
    "options", ["--simulations 0", "--model alphago9-reinforced --supervised alphago9-policy"]
)
@on_gpu
def test_the_selfplay_command(options):
    command(f"selfplay --games 2 --out games.sgf {options}")
    assert len(list(vn.read_games("games.sgf"))) == 2


@on_gpu
def test_a_game_is_evaluated_and_reviewed():
    vn.write_games([vn.Game(9, 7, ["E5", "C4", "G3", "D7", "A1", "F7"])], "game.sgf")
    assert "%" in command("evaluate game.sgf")
    with pytest.MonkeyPatch.context() as patch:
        quick_judges(patch)
        assert "A1" in command("review game.sgf")


@on_gpu
def test_the_alphago_pipeline(records):
    pipeline(f"alphago {records}", "policy.steps=4 value.steps=4 rollout_steps=2 reinforce.steps=2")
    assert history(Path("run/value"))[-1]["step"] == 4


@pytest.mark.parametrize("start", ["{records}", "--start-from nothing --size 5"])
@on_gpu
def test_the_zero_pipeline(start, records):
    changes = "rounds=1 games=4 selfplay.simulations=2 training.steps=3" + " first.steps=3" * (
        start == "{records}"
    )
    pipeline(f"zero {start.format(records=records)}", changes)
    assert history(Path("run"))[-1]["step"] == 3


@pytest.mark.parametrize(
    ("arguments", "changes"),
    [
        ("--teacher {katago} {records}", "sizes=4,5"),
        ("--teacher {katago} {records}", "network=value"),
        ("--teacher {ours} --start-from {ours}", ""),
    ],
)
@on_gpu
def test_distillation(arguments, changes, records, tiny_katago):
    vn.Model(new_network("dual", 4, 1, 5), 5, (0, 14)).save(ours := "ours.safetensors")
    arguments = arguments.format(katago=tiny_katago, records=records, ours=ours)
    changes += " rounds=1 shard_positions=100 training.steps=4"
    with trying_out_on_the_cpu():
        pipeline(f"distill {arguments}", changes)
    assert np.isfinite(history(Path("run"))[-1]["train_loss"])


@on_gpu
def test_the_gpu_check_with_less_to_compute():
    pretend("T4")
    smaller = mock.patch.multiple(
        agreement,
        ValueNetwork=partial(vn.ValueNetwork, num_filters=8),
        PolicyNetwork=partial(vn.PolicyNetwork, num_filters=8),
        search_games=lambda model, numbers, _: vn.search_games(model, numbers[:1], ONE_PASS),
    )
    with smaller, cpu_may_work():
        output = command("gpu-check --seconds 0 --batch-size 4 --games-at-once 4")
    assert output.count("ok  ") == 6 and output.count(", bare ") == 3


@on_gpu
def test_the_gpu_checks_bare_step_suits_a_mac():
    pretend("Mac")
    rates.bare_training(new_network("dual", 4, 1, 5).to("mps"), size=5, batch=2)()
    assert "native_batch_norm_backward" in gpu.operations


@on_gpu
def test_muon_skips_a_step_that_overflowed():
    pretend("T4")
    network = new_network("dual", 4, 1, 5)
    learner = Learner(network, replace(BRIEF, optimizer="muon"), torch.device("cuda"))

    def step(scale):
        before = weights_digest(network)
        learner.optimizer_step(scale * sum(weights.sum() for weights in network.parameters()), 1)
        return weights_digest(network) != before

    assert [step(1e-3), step(torch.inf), step(1e-3)] == [True, False, True]
    assert all(weights.isfinite().all() for weights in network.parameters())
