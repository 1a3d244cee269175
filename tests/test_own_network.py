"""A reader's own module: trained, measured, saved, searched and played, with the same answers."""

import io
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

import valuenet as vn
from helpers import played
from own_networks import OnlyPoints, OnlyValue, Unusual
from running import history, stop_after
from valuenet.nets import inference_copy as copying
from valuenet.nets.weights import weights_digest

QUICK = vn.Settings(steps=8, batch_size=16, validate_every=4, validation_positions=64)
POSITIONS = [played(vn.Position(5, 0.5), moves) for moves in ("C3", "C3 B2", "C3 B2 pass")]
FILE = Path(__file__).with_name("own_networks.py")
SMALL = dict(num_filters=8, num_layers=1, board_size=5)


def train(data, folder=None, network=Unusual, settings=QUICK):
    torch.manual_seed(0)
    return vn.train(network(), data, settings, folder=folder, device="cpu", progress_bar=False)


def inputs_of(positions):
    return (
        torch.tensor(np.stack([vn.feature_planes(p) for p in positions]), dtype=torch.float32),
        torch.tensor([p.komi if p.to_move == vn.WHITE else -p.komi for p in positions]),
        torch.tensor([float(p.passes > 0) for p in positions]),
    )


def searched_values(model):
    search = vn.Search(
        vn.NetworkEvaluator(model, views="upright"), vn.SearchSettings(simulations=0)
    )
    return search.run(POSITIONS).value


@pytest.fixture(scope="module")
def run(small_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    return folder, train(small_data, folder)


@pytest.fixture
def records(small_games, tmp_path):
    vn.write_games(small_games, tmp_path / "games.zip")
    vn.write_games([small_games[0].opening(6)], tmp_path / "one.sgf")


def test_every_path_gives_the_values_of_its_forward(run, small_data):
    folder, result = run
    with torch.no_grad():
        logits, values = result.model.network(*inputs_of(POSITIONS))
    loaded = vn.load_model(folder, "cpu", network=Unusual())
    for model in (result.model, loaded):
        assert type(model.network) is Unusual
        answers = model.evaluate(POSITIONS)
        assert answers.value == pytest.approx(values.numpy(), abs=1e-5)
        assert searched_values(model) == pytest.approx(values.numpy(), abs=1e-5)
        legal = torch.tensor(POSITIONS[0].legal_mask())
        assert answers.policy[0, legal] == pytest.approx(logits[0, legal].softmax(0), abs=1e-5)
    assert searched_values(loaded.network) == pytest.approx(values.numpy(), abs=1e-5)

    held_out = small_data.split()[1].sample(QUICK.validation_positions)
    batch = next(iter(torch.utils.data.DataLoader(held_out.for_torch(), len(held_out))))
    with torch.no_grad():
        _, values = loaded.network(batch["planes"], batch["komi"], batch["passed"])
    mse = float((values - batch["value"]).square().mean())
    assert vn.measure(loaded.network, held_out)["mse"] == pytest.approx(mse, abs=1e-5)
    assert result.best["validation_mse"] == pytest.approx(mse, abs=1e-5)


@pytest.mark.parametrize("name", ["own", "go9"])
def test_onnx_gives_them_too(run, go9, tmp_path, name):
    runtime = pytest.importorskip("onnxruntime")
    model = go9 if name == "go9" else run[1].model
    positions = [played(vn.Position(model.board_size, 0.5), m) for m in ("C3", "C3 B2 pass")]
    model.export_onnx(tmp_path / "m.onnx")
    session = runtime.InferenceSession(tmp_path / "m.onnx")
    for batch in (positions, positions[:1]):
        feed = dict(
            zip(("planes", "komi", "passed"), map(np.asarray, inputs_of(batch)), strict=True)
        )
        names = [output.name for output in session.get_outputs()]
        theirs, ours = dict(zip(names, session.run(None, feed), strict=True)), model.evaluate(batch)
        assert names == ["value", "policy", "ownership", "lead"][: 4 if name == "go9" else 2]
        for head in set(names) - {"policy"}:
            assert theirs[head] == pytest.approx(getattr(ours, head), abs=1e-3)
        weights = np.exp(theirs["policy"][0]) * batch[0].legal_mask()
        assert weights / weights.sum() == pytest.approx(ours.policy[0], abs=1e-4)


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_it_resumes_to_the_weights_of_an_unbroken_run(small_data, tmp_path, monkeypatch, optimizer):
    settings = replace(QUICK, optimizer=optimizer)
    unbroken = train(small_data, settings=settings)
    stop_after(monkeypatch, 6)
    with pytest.raises(KeyboardInterrupt):
        train(small_data, tmp_path, settings=settings)
    resumed = train(small_data, tmp_path, settings=settings)
    assert resumed.history[-1]["train_loss"] == unbroken.history[-1]["train_loss"]
    assert weights_digest(resumed.model.network) == weights_digest(unbroken.model.network)
    with pytest.raises(ValueError, match="network was Unusual, now OnlyValue"):
        train(small_data, tmp_path, OnlyValue, settings)


def test_a_file_holds_weights_and_never_code(run):
    with pytest.raises(vn.StorageError, match=r"--network FILE.py:Unusual.*network=Unusual\(\)"):
        vn.load_model(run[0])
    before = weights_digest(other := OnlyPoints())
    with pytest.raises(vn.StorageError, match="does not fit OnlyPoints: .* missing in the module"):
        vn.load_model(run[0], network=other)
    assert weights_digest(other) == before


def test_the_commands_train_judge_and_play_it(valuenet, records, tmp_path, monkeypatch):
    own = f"--network {FILE}:Unusual"
    assert valuenet(f"train games.zip {own} --steps 4 --out run")[0] == 0
    assert (
        valuenet(f"train games.zip {own} --steps 2 --start-from run --out more --report-games 1")[0]
        == 0
    )
    assert "add --network" in valuenet("evaluate one.sgf --model run")[0]

    model, game = vn.load_model("run", network=Unusual()), next(vn.read_games("one.sgf"))
    value = model.evaluate([game.position(0)], all_symmetries=True).value[0]
    assert f"{(value + 1) / 2:.1%}" in valuenet(f"evaluate one.sgf --model run {own}")[1]
    assert valuenet(f"review one.sgf --model run {own}")[0] == 0
    assert valuenet(f"selfplay --model run {own} --games 2 --simulations 2 --out s.zip")[0] == 0
    players = f"'run {own} --simulations 2' 'more {own} --simulations 0'"
    assert "2 games" in valuenet(f"match {players} --games 2")[1]
    moves = []
    for command, typed in (("gtp", "genmove b\n"), ("play --colour white", "quit\n")):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        moves.append(valuenet(f"{command} --model run {own} --simulations 4")[1])
    assert moves[0].startswith("= ") and "run plays" in moves[1]


@pytest.mark.parametrize(
    ("pipeline", "folder", "network"),
    [
        (
            f"zero games.zip --network {FILE}:Unusual "
            "--set rounds=2 --set games=8 --set first.steps=2",
            "",
            Unusual,
        ),
        (f"distill --network {FILE}:Unusual --teacher teacher.safetensors", "", Unusual),
        (
            f"alphago games.zip --network {FILE}:OnlyValue --policy-network {FILE}:OnlyPoints "
            "--set policy.steps=2 --set value.steps=2 --set rollout_steps=1",
            "value",
            OnlyValue,
        ),
    ],
    ids=["zero", "distill", "alphago"],
)
def test_the_pipelines_train_it_and_report_its_strength(
    valuenet, records, tmp_path, pipeline, folder, network
):
    vn.Model(vn.DualHeadNetwork(49, 4, 1), 5, (0, 7)).save("teacher.safetensors")
    for _ in range(2):  # the second time it resumes
        status, output = valuenet(f"pipeline {pipeline} --preset smoke --out run --report-games 2")
        assert status == 0 and output.count("of 2 games, Elo") == 2 and "--network" in output
    assert "95% interval" in (tmp_path / "run" / "strength.txt").read_text()
    assert (
        history(tmp_path / "run" / folder) and (tmp_path / "run" / folder / "curves.svg").exists()
    )
    assert vn.load_model(tmp_path / "run" / folder, network=network()).traits.has_value


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("Mine", "dual, value, policy or FILE.py:Class"),
        ("absent.py:Mine", "absent.py: no such file"),
        (f"{FILE}:Absent", "has no class or function Absent"),
        ("mine.py:Needy", "is called with no arguments"),
        ("mine.py:Plain", "not an nn.Module"),
    ],
)
def test_a_network_that_cannot_be_made_gets_one_line(valuenet, records, tmp_path, option, message):
    (tmp_path / "mine.py").write_text("def Needy(filters): ...\nclass Plain: ...")
    assert message in valuenet(f"train games.zip --network {option}")[0]


@pytest.mark.parametrize(
    ("forward", "message"),
    [
        (
            lambda planes: planes[:, 0, 0, :3],
            r"a tensor of shape \(3, 3\).* \(3, 25\) or \(3, 26\)",
        ),
        (lambda planes: planes.sum((1, 2, 3)), "values from .* is a tanh missing"),
        (lambda planes: planes[:, 0].flatten(1).softmax(1), "leave out the softmax"),
        (lambda planes: {"value": planes}, "returned a value of shape"),
        (lambda planes: planes[:, 0, 0, 0].long(), "returned torch.int64"),
        (lambda planes: [planes[:, 0, 0, 0]] * 2, "a second tensor"),
    ],
)
def test_a_wrong_output_is_told_what_it_should_be(small_data, forward, message):
    class Mine(OnlyPoints):
        def forward(self, planes):
            return forward(planes)

    for use in (lambda: train(small_data, network=Mine), lambda: searched_values(Mine())):
        with pytest.raises(ValueError, match=message):
            use()


def test_a_norm_after_the_activation_is_not_folded_or_saved_as_the_usual_trunk(tmp_path):
    network = vn.ValueNetwork(**SMALL)
    network.trunk = nn.Sequential(nn.Conv2d(49, 8, 3, padding=1), nn.ReLU(), nn.BatchNorm2d(8))
    network.trunk[2].running_var.fill_(0.01)
    model = vn.Model(network, 5, (0.5, 0.5))
    assert searched_values(model) == pytest.approx(model.evaluate(POSITIONS).value, abs=1e-5)
    model.save(tmp_path / "m.safetensors")
    with pytest.raises(vn.StorageError, match="your own ValueNetwork"):
        vn.load_model(tmp_path / "m.safetensors")


def test_a_fast_copy_that_answers_otherwise_is_not_used(go9, monkeypatch):
    def spoiled(network):
        nn.init.zeros_(network.to_moves.weight)
        return network

    monkeypatch.setattr(copying, "_folded", spoiled)
    assert weights_digest(copying.inference_copy(go9.network).network) == weights_digest(
        go9.network
    )


def test_a_subclass_keeps_its_layers_and_its_forward(tmp_path):
    class Mine(vn.ValueNetwork):
        def __init__(self):
            super().__init__(**SMALL)
            self.trunk[1] = nn.Tanh()

        def forward(self, planes):
            return super().forward(planes) / 2

    model = vn.Model(Mine(), 5, (0.5, 0.5))
    expected = model.network.eval()(inputs_of(POSITIONS)[0]).tolist()
    model.save(tmp_path / "m.safetensors")
    with pytest.raises(vn.StorageError, match="your own Mine"):
        vn.load_model(tmp_path / "m.safetensors")
    loaded = vn.load_model(tmp_path / "m.safetensors", network=Mine())
    assert loaded.evaluate(POSITIONS).value == pytest.approx(expected, abs=1e-5)
    assert searched_values(loaded) == pytest.approx(expected, abs=1e-5)


def test_a_loader_gives_turned_examples_whose_move_is_still_empty(small_data):
    loader = torch.utils.data.DataLoader(small_data.for_torch(symmetries=True), 64, shuffle=True)
    batch = next(iter(loader))
    assert batch["planes"].shape == (64, 49, 5, 5) and batch["ownership"].shape == (64, 5, 5)
    on_board = batch["move"] < 25
    empty = batch["planes"][:, 2].flatten(1)[on_board]
    assert empty.gather(1, batch["move"][on_board, None]).all()


class Awkward(nn.Module):
    """It keeps a tensor, masks with -inf, has the old weight norm, and names komi after passed."""

    def __init__(self):
        super().__init__()
        with warnings.catch_warnings(action="ignore"):
            self.layer = nn.utils.weight_norm(nn.Conv2d(49, 1, 1))

    def forward(self, planes, passed, *, komi=None):
        self.points = self.layer(planes).flatten(1)
        logits = self.points.masked_fill(planes[:, 2].flatten(1) == 0, -torch.inf)
        return torch.tanh(komi + self.points.mean(1) * 0), logits


def test_a_module_with_awkward_habits_trains_and_keeps_its_mode(small_data):
    model = train(small_data, network=Awkward).model
    assert model.evaluate(POSITIONS).value == pytest.approx(np.tanh([0.5, -0.5, 0.5]), abs=1e-5)
    vn.measure(model.network.train(), small_data.sample(8))
    model.evaluate(POSITIONS)
    assert model.network.training


def test_a_subclass_may_take_komi_and_cannot_take_over_its_parents_run(small_data, tmp_path):
    class Mine(vn.ValueNetwork):
        def forward(self, planes, komi, passed):
            return komi.tanh() + 0 * super().forward(planes)

    assert searched_values(Mine(**SMALL)) == pytest.approx(np.tanh([0.5, -0.5, 0.5]), abs=1e-5)
    train(small_data, tmp_path, lambda: vn.ValueNetwork(**SMALL))
    with pytest.raises(ValueError, match="own layers was none"):
        train(small_data, tmp_path, lambda: Mine(**SMALL))


@pytest.mark.parametrize(
    "change",
    [
        lambda network: network.register_forward_hook(lambda *passed: 0 * passed[-1]),
        lambda network: setattr(network, "forward", lambda planes: planes.new_zeros(len(planes))),
    ],
    ids=["hook", "forward"],
)
def test_a_change_to_one_object_counts_too(tmp_path, change):
    change(network := vn.ValueNetwork(**SMALL))
    model = vn.Model(network, 5, (0.5, 0.5))
    assert not model.evaluate(POSITIONS).value.any() and not searched_values(model).any()
    model.save(tmp_path / "m.safetensors")
    with pytest.raises(vn.StorageError, match="your own"):
        vn.load_model(tmp_path / "m.safetensors")


def test_a_dual_head_subclass_is_told_what_it_should_return():
    class Mine(vn.DualHeadNetwork):
        def forward(self, planes, komi, passed):
            return super().forward(planes, komi, passed)[:2]

    with pytest.raises(ValueError, match=r"returned \[\(3,\), \(3, 26\)\].* \(3, 5, 5\)"):
        searched_values(Mine(49, 4, 1))
