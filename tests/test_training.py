import copy
import csv
import math
from dataclasses import replace

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import hold_open
from running import history
from valuenet.nets.network import Heads, Network
from valuenet.nets.weights import weights_of
from valuenet.training.learner import Learner

QUICK = vn.Settings(steps=12, batch_size=16, validate_every=4, validation_positions=64)
NETWORKS = {
    "value": lambda: vn.ValueNetwork(49, 8, 2, 5, dropout=0.2),
    "policy": lambda: vn.PolicyNetwork(48, 8, 2, 5),
    "dual": lambda: vn.DualHeadNetwork(49, 8, 2),
}


def train(kind, data, settings=QUICK, **options):
    torch.manual_seed(0)
    return vn.train(NETWORKS[kind](), data, settings, device="cpu", progress_bar=False, **options)


def same_weights(first, second):
    ours, theirs = weights_of(first), weights_of(second)
    return all(np.array_equal(ours[name], theirs[name]) for name in ours)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("value", {}),
        ("value", {"value_loss": "cross-entropy"}),
        ("value", {"optimizer": "sgd", "learning_rate": 0.02}),
        ("policy", {}),
        ("dual", {"komi_spread": 2}),
    ],
)
def test_each_network_learns(small_data, kind, options):
    settings = vn.Settings(steps=200, batch_size=32, validate_every=200, learning_rate=0.005)
    network = train(kind, small_data, replace(settings, **options)).model.network
    metrics = vn.measure(network, small_data.split()[0])
    if kind != "policy":
        assert metrics["mse"] < 0.85 * metrics["constant_mse"] and metrics["sign_accuracy"] > 0.6
    if kind != "value":
        assert metrics["policy_loss"] < math.log(25) - 0.5
    if kind == "dual":
        assert metrics["ownership_loss"] < math.log(2) - 0.05


class Constant(Network):
    """Always says 0.5, and always prefers the first point."""

    def __init__(self):
        super().__init__()
        self.remember()
        self.bias = torch.nn.Parameter(torch.tensor(math.atanh(0.5)))

    def heads(self, planes, komi, passed):
        policy = torch.tensor([2.0, 1, 1, 1, 1]).log().expand(len(planes), 5)
        return Heads(self.bias.expand(len(planes)), policy)


def test_figures_worked_out_by_hand():
    games = [
        vn.Game(2, 0, ["A2", "B1", "B2"], result="B+R"),  # results for the mover: +1 -1 +1
        vn.Game(2, 0, ["A2"], result="0"),
        vn.Game(2, 0, ["B2", "A2"]),  # no result: it counts for the policy alone
    ]
    metrics = vn.measure(Constant(), vn.Dataset.from_games(games))
    assert metrics["mse"] == pytest.approx((0.25 + 2.25 + 0.25 + 0.25) / 4)
    assert metrics["constant_mse"] == 3 / 4
    assert metrics["sign_accuracy"] == pytest.approx(2 / 3)
    assert metrics["cross_entropy"] == pytest.approx(
        -(2.5 * math.log(0.75) + 1.5 * math.log(0.25)) / 4
    )
    assert metrics["move_accuracy"] == 3 / 6
    assert metrics["policy_loss"] == pytest.approx((math.log(3) + math.log(6)) / 2)


def test_early_stopping_restores_the_best_weights(small_data, monkeypatch, tmp_path):
    losses, seen = iter([3.0, 1.0, 2.0, 1.5, 0.1]), []

    def scripted(quicker_copy, data, settings, loss):
        seen.append(NETWORKS["value"]())
        seen[-1].load_state_dict(network.state_dict())
        return {"loss": next(losses)}

    monkeypatch.setattr("valuenet.training.loop.measure", scripted)
    network, settings = NETWORKS["value"](), replace(QUICK, steps=100, patience=2)
    result = vn.train(network, small_data, settings, folder=tmp_path, progress_bar=False)
    assert [row["step"] for row in result.history] == [4, 8, 12, 16]
    assert result.best["step"] == 8 and not same_weights(seen[1], seen[3])
    for kept in (network, result.model.network, vn.load_model(tmp_path).network):
        assert same_weights(kept, seen[1])


@pytest.mark.parametrize(("kind", "optimizer"), [("dual", "adamw"), ("value", "sgd")])
def test_a_moved_and_resumed_run_equals_an_unbroken_one(
    small_data, tmp_path, monkeypatch, kind, optimizer
):
    settings = replace(QUICK, optimizer=optimizer)
    unbroken = train(kind, small_data, settings)
    real_step, steps = Learner.step, []

    def interrupted_once(self, batch, step):
        steps.append(step)
        if len(steps) == 7:
            raise KeyboardInterrupt
        return real_step(self, batch, step)

    monkeypatch.setattr(Learner, "step", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        train(kind, small_data, settings, folder=tmp_path / "here")
    (tmp_path / "here").rename(tmp_path / "there")
    resumed = train(kind, small_data, settings, folder=tmp_path / "there")

    assert steps == [*range(7), *range(4, 12)]
    assert same_weights(resumed.model.network, unbroken.model.network)
    with (tmp_path / "there" / "history.csv").open() as table:
        losses = [float(row["validation_loss"]) for row in csv.DictReader(table)]
    assert losses == [row["validation_loss"] for row in unbroken.history]


@pytest.mark.parametrize("name", ["history.csv", "curves.svg"])
def test_a_run_goes_on_while_its_report_is_open_elsewhere(small_data, tmp_path, caplog, name):
    with pytest.MonkeyPatch.context() as patch:
        hold_open(patch, [name])
        assert train("value", small_data, folder=tmp_path).history[-1]["step"] == QUICK.steps
    assert f"{name} was not updated" in caplog.text and not (tmp_path / name).exists()
    train("value", small_data, folder=tmp_path)
    assert history(tmp_path)[-1]["step"] == QUICK.steps and (tmp_path / "curves.svg").exists()


def test_a_run_stops_if_its_checkpoint_cannot_be_saved(small_data, tmp_path, monkeypatch):
    hold_open(monkeypatch, ["checkpoint.safetensors"])
    with pytest.raises(PermissionError, match="checkpoint.safetensors"):
        train("value", small_data, folder=tmp_path)


def test_a_folder_with_another_run_is_left_alone(small_games, small_data, tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    train("value", small_data, folder=tmp_path)
    before = contents()
    with pytest.raises(ValueError, match="batch_size was 16, now 8"):
        train("value", small_data, replace(QUICK, batch_size=8), folder=tmp_path)
    with pytest.raises(ValueError, match="data was"):
        train("value", vn.Dataset.from_games(small_games[1:]), folder=tmp_path)
    assert contents() == before
    (tmp_path / "checkpoint.safetensors").unlink()
    with pytest.raises(ValueError, match="no checkpoint"):
        train("value", small_data, folder=tmp_path)


def test_a_run_that_blows_up_stops_and_saves_no_model(small_data, tmp_path):
    with pytest.raises(FloatingPointError, match="learning rate"):
        train("policy", small_data, replace(QUICK, learning_rate=1e20), folder=tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_model_knows_what_it_was_trained_for(small_data):
    assert train("value", small_data).model.komi_range == (0.5, 0.5)
    assert train("dual", small_data, replace(QUICK, komi_spread=2)).model.komi_range == (-1.5, 2.5)


def test_data_that_cannot_train_the_network_is_refused(small_games, small_data):
    unfinished = vn.Dataset.from_games(replace(game, result="") for game in small_games)
    with pytest.raises(ValueError, match="no value to learn"):
        train("value", unfinished)
    with pytest.raises(ValueError, match="too few games"):
        train("value", vn.Dataset.from_games(small_games[:1]))
    with pytest.raises(ValueError, match="reads komi"):
        train("value", small_data, replace(QUICK, komi_spread=1))
    with pytest.raises(ValueError, match="for size 9"):
        vn.train(vn.ValueNetwork(49, 4, 1, 9), small_data)


@pytest.mark.parametrize(
    "bad", [{"steps": 0}, {"optimizer": "adam"}, {"learning_rate": math.nan}, {"seed": -1}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        vn.Settings(**bad)


def test_the_learning_rate_warms_up_and_then_falls():
    rate = vn.Settings(steps=1000, learning_rate=1).learning_rate_at
    assert [rate(0), rate(500), rate(999)] == pytest.approx([0.05, 0.5, 0], abs=1e-4)
    assert vn.Settings(optimizer="sgd", schedule="constant").learning_rate_at(7) == 0.003


def test_a_trained_start_competes_and_keeps_what_it_knew(small_data, tmp_path):
    taught = train("dual", small_data, replace(QUICK, steps=60, validate_every=60)).model
    start = replace(taught, komi_range=(0, 14), most_handicap=2)
    before = copy.deepcopy(start.network)
    reckless = replace(QUICK, learning_rate=3.0, schedule="constant")
    for _ in range(2):  # the second time, it resumes
        result = vn.train(start, small_data, reckless, folder=tmp_path, progress_bar=False)
        assert [row["step"] for row in result.history] == [0, 4, 8, 12] and result.best["step"] == 0
        saved = vn.load_model(tmp_path, "cpu")
        assert same_weights(saved.network, before) and saved.komi_range == (0, 14)

    gentle = replace(QUICK, steps=60, validate_every=60)
    better = vn.train(replace(start, komi_range=(1, 14)), small_data, gentle, progress_bar=False)
    assert better.best["step"] == 60
    assert (better.model.komi_range, better.model.most_handicap) == ((0.5, 14), 2)
