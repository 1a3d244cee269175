"""What a course project gives `vn.train`: a loss, a head, an optimizer, data and a time limit."""

import copy
import inspect
import itertools
from dataclasses import replace
from functools import partial

import pytest
import torch
from torch import nn
from torch.nn import functional as F

import valuenet as vn
from own_networks import OnlyValue, Unusual
from running import stop_after
from valuenet.nets import alphago
from valuenet.nets.weights import weights_digest
from valuenet.training import loop, splits

QUICK = vn.Settings(steps=8, batch_size=16, validate_every=4, validation_positions=64)
START = [vn.Position(5, 0.5), vn.Position(5, 0.5).play("C3")]


def train(network, data, settings=QUICK, **options):
    return vn.train(network, data, settings, device="cpu", progress_bar=False, **options)


def digest(result):
    return weights_digest(result.model.network)


class WinDrawLoss(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Conv2d(49, 2, 1), nn.Flatten(), nn.Linear(50, 3))

    def forward(self, planes):
        logits = self.layers(planes)
        loss, _, win = logits.softmax(1).unbind(1)
        return {"value": win - loss, "wdl": logits}


def wdl_loss(outputs, batch):
    classes = batch["result"].long() + 1
    accuracy = (outputs["wdl"].argmax(1) == classes).float().mean()
    return {"loss": F.cross_entropy(outputs["wdl"], classes), "wdl_accuracy": accuracy}


def test_a_head_of_ones_own_learns_by_a_loss_of_ones_own(small_data):
    settings = replace(QUICK, steps=60, validate_every=30, learning_rate=0.02)
    result = train(WinDrawLoss, small_data, settings, loss=wdl_loss)
    validation = small_data.split()[1].sample(64)
    batch = next(iter(torch.utils.data.DataLoader(validation.for_torch(), 64)))
    with torch.no_grad():
        logits = result.model.network(batch["planes"])["wdl"]
    expected = float(F.cross_entropy(logits, batch["value"].long() + 1))
    assert result.best["validation_loss"] == pytest.approx(expected, abs=1e-5)
    assert vn.measure(result.model, validation, loss=wdl_loss)["loss"] == pytest.approx(expected)
    assert logits.softmax(1)[:, 1].mean() < 0.05  # no game at komi 0.5 is drawn
    assert {"train_wdl_accuracy", "validation_mse"} <= result.best.keys()


def test_the_usual_loss_written_by_hand_trains_the_same_weights(small_data):
    def mse(outputs, batch):
        return F.mse_loss(outputs["value"], batch["value"])

    build = partial(vn.ValueNetwork, 49, 4, 1, 5)
    usual, own = (train(build, small_data, loss=loss).model for loss in (None, mse))
    assert own.evaluate(START).value == pytest.approx(usual.evaluate(START).value, abs=1e-4)


def test_a_dual_head_subclass_can_add_a_head(small_data):
    class Mine(vn.DualHeadNetwork):
        def __init__(self):
            super().__init__(49, 4, 1)
            self.to_wdl = nn.Linear(25, 3)

        def forward(self, planes, komi, passed):
            outputs = super().forward(planes, komi, passed)
            return outputs._asdict() | {"wdl": self.to_wdl(outputs.ownership.flatten(1))}

    network = Mine()
    before = network.to_wdl.weight.clone()
    train(network, small_data, loss=wdl_loss)
    assert not torch.equal(before, network.to_wdl.weight)


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (None, "no usual loss trains wdl"),
        (lambda outputs, batch: outputs["value"], r"tensor of shape \(\)"),
        (lambda outputs, batch: batch["lead"].mean(), "nan before any training.*unknown label"),
    ],
)
def test_a_loss_that_cannot_work_is_refused_before_training(small_data, loss, message):
    with pytest.raises(ValueError, match=message):
        train(WinDrawLoss, small_data, loss=loss)


class Counting(torch.optim.SGD):
    """It keeps a plain number, as many optimizers outside torch do."""

    def step(self):
        for weight in self.param_groups[0]["params"]:
            count = self.state[weight]["count"] = self.state[weight].get("count", 0) + 1
            weight.grad /= len(range(count))
        super().step()


@pytest.mark.parametrize("optimizer", [torch.optim.RMSprop, torch.optim.Adafactor, Counting])
def test_an_optimizer_of_ones_own_resumes(small_data, tmp_path, monkeypatch, optimizer):
    run = partial(train, WinDrawLoss, small_data, loss=wdl_loss, optimizer=optimizer)
    unbroken = run()
    assert digest(unbroken) != digest(run(optimizer=None))
    stop_after(monkeypatch, 6)
    with pytest.raises(KeyboardInterrupt):
        run(folder=tmp_path)
    assert run(folder=tmp_path).history[-1]["train_loss"] == unbroken.history[-1]["train_loss"]
    with pytest.raises(ValueError, match="own optimizer was"):
        run(folder=tmp_path, optimizer=partial(optimizer, lr=0.123))


def test_each_group_of_an_optimizer_keeps_its_own_rate(small_data):
    network = WinDrawLoss()
    first, _, last = network.layers
    before = copy.deepcopy(network.layers)
    groups = [{"params": first.parameters(), "lr": 0}, {"params": last.parameters(), "lr": 0.1}]
    train(network, small_data, loss=wdl_loss, optimizer=lambda _: torch.optim.SGD(groups))
    assert torch.equal(first.weight, before[0].weight)
    assert not torch.equal(last.weight, before[2].weight)


def test_no_game_of_a_validation_set_is_trained_on(small_games, small_data):
    own = vn.Dataset.from_games(small_games[:30])
    training, _ = splits.split(small_data, own)
    assert (training.game_count, len(training)) == (170, len(small_data) - len(own))
    result = train(OnlyValue, small_data, validation=own)
    expected = vn.measure(result.model, own.sample(64))["mse"]
    assert result.best["validation_mse"] == pytest.approx(expected)


def test_one_side_of_a_split_and_a_torch_dataset_can_be_trained_on(small_data):
    training, validation = splits.split(small_data.split()[0], None)
    assert training.game_count + validation.game_count == small_data.split()[0].game_count
    assert train(OnlyValue, small_data.split()[0]).best["step"]
    assert digest(train(OnlyValue, small_data.for_torch())) == digest(train(OnlyValue, small_data))
    with pytest.raises(ValueError, match="must be a vn.Dataset, not a list"):
        train(OnlyValue, [])


def test_a_time_limit_ends_the_run_and_its_schedule(small_data, monkeypatch, tmp_path):
    rates, batches = [], itertools.count(1)

    class Recording(torch.optim.SGD):
        def step(self):
            rates.append(self.param_groups[0]["lr"])
            clock[0] = next(batches)  # each step takes a second

    clock = [0]
    monkeypatch.setattr(loop, "time", type("Clock", (), {"perf_counter": lambda: clock[0]}))
    settings = replace(QUICK, learning_rate=1.0)
    for _ in range(2):  # the second time, its time is spent
        result = train(
            OnlyValue, small_data, settings, optimizer=Recording, seconds=22, folder=tmp_path
        )
        assert [row["step"] for row in result.history] == [4, 8, 12, 16, 20, 22]
    assert rates[11] == pytest.approx(0.5) and rates[-1] < 0.01


def test_watch_stops_a_run_only_by_returning_true(small_data):
    assert len(train(OnlyValue, small_data, watch=lambda rows: len(rows) == 1).history) == 1
    assert len(train(OnlyValue, small_data, watch=len).history) == 2


def test_the_seed_draws_the_first_weights_of_a_class(small_data):
    first, again, other = (train(Unusual, small_data, replace(QUICK, seed=n)) for n in (0, 0, 1))
    assert digest(first) == digest(again) != digest(other)


def test_measuring_leaves_each_layer_in_its_mode(small_data):
    network = vn.DualHeadNetwork(49, 4, 1).train()
    network.stem.eval()
    vn.measure(network, small_data.sample(8))
    vn.Model(network, 5, (0.5, 0.5)).evaluate(START)
    assert network.training and network.blocks[0].first[1].training
    assert not network.stem[1].training


@pytest.mark.parametrize("wrap", [partial(torch.compile, backend="eager"), nn.DataParallel])
def test_a_wrapped_module_is_used_bare(small_data, tmp_path, wrap):
    network = Unusual()
    train(wrap(network), small_data, folder=tmp_path)
    expected = vn.Model(network, 5, (0.5, 0.5)).evaluate(START).value
    for model in (
        vn.Model(wrap(network), 5, (0.5, 0.5)),
        vn.load_model(tmp_path, "cpu", network=Unusual()),
        vn.load_model(tmp_path, "cpu", network=wrap(Unusual())),
    ):
        assert model.evaluate(START).value == pytest.approx(expected)


def test_a_value_that_cannot_read_komi_learns_one(small_games, caplog):
    games = [replace(game, komi=7.5) if n % 4 else game for n, game in enumerate(small_games)]
    data = vn.Dataset.from_games(games)
    assert train(OnlyValue, data).model.komi_range == (7.5, 7.5)
    assert "the 150 of 200 games that have komi 7.5" in caplog.text
    assert train(Unusual, data).model.komi_range == (0.5, 7.5)


def test_a_run_notices_a_change_to_forward_or_to_the_loss(small_data, tmp_path, monkeypatch):
    run = partial(train, WinDrawLoss, small_data, loss=wdl_loss, folder=tmp_path)
    assert digest(run()) == digest(run())
    with pytest.raises(ValueError, match="other numbers"):
        run(loss=lambda *given: 2 * wdl_loss(*given)["loss"])
    forward = WinDrawLoss.forward
    monkeypatch.setattr(WinDrawLoss, "forward", lambda self, planes: forward(self, planes / 2))
    with pytest.raises(ValueError, match="other numbers"):
        run()


def test_a_run_that_diverges_gives_back_the_callers_weights(small_data):
    network = vn.PolicyNetwork(48, 4, 2, 5)
    before = weights_digest(network)
    with pytest.raises(FloatingPointError, match="NaN.*learning rate"):
        train(network, small_data, replace(QUICK, learning_rate=1e20))
    assert weights_digest(network) == before


def test_a_network_that_returns_nan_is_told_so(small_data):
    class Mine(WinDrawLoss):
        def forward(self, planes):
            return (super().forward(planes)["value"] - 100).log()

    with pytest.raises(ValueError, match="Mine returned NaN for the value, before any training"):
        train(Mine, small_data)
    with pytest.raises(ValueError, match="Mine returned NaN for the value"):
        vn.Model(Mine(), 5, (0.5, 0.5)).evaluate(START)


def test_a_picture_in_the_folder_is_not_replaced(small_data, tmp_path):
    (tmp_path / "curves.svg").write_text("mine")
    with pytest.raises(ValueError, match="curves.svg but no checkpoint"):
        train(OnlyValue, small_data, folder=tmp_path)
    assert (tmp_path / "curves.svg").read_text() == "mine"


def test_a_copy_of_the_value_network_in_a_notebook_runs_as_the_original(small_data):
    notebook = {"__name__": "__main__"}
    exec(inspect.getsource(alphago), notebook)
    ours, copied = (
        train(partial(kind, 49, 16, 2, 5), small_data).model
        for kind in (vn.ValueNetwork, notebook["ValueNetwork"])
    )
    assert weights_digest(ours.network) == weights_digest(copied.network)
    search = vn.SearchSettings(simulations=8)
    values = [vn.Search(model, search).run(START).value.tolist() for model in (ours, copied)]
    assert values[0] == values[1]
    assert {type(layer) for layer in ours.network.trunk} == {nn.Conv2d, nn.ReLU}
    assert all(weight.is_contiguous() for weight in ours.network.parameters())
