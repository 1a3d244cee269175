import copy
import os
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch

import valuenet as vn
from helpers import drawn, hold_open, played
from valuenet import storage
from valuenet.nets import model as model_module

NETWORKS = {
    "value": lambda: vn.ValueNetwork(49, 8, 2, 5, dropout=0.1),
    "policy": lambda: vn.PolicyNetwork(48, 8, 2, 5),
    "dual": lambda: vn.DualHeadNetwork(49, 8, 2),
}
POSITION = played(vn.Position(5, 0.5), "B2 C4 D3")


def make(kind):
    torch.manual_seed(0)
    return vn.Model(NETWORKS[kind](), 5, (0.5, 7))


@pytest.mark.parametrize(
    ("kind", "shapes"),
    [
        ("value", [(2,), None, None]),
        ("policy", [None, (2, 26), None]),
        ("dual", [(2,), (2, 26), (2, 5, 5)]),
    ],
)
def test_a_model_answers_with_the_heads_it_has_and_survives_its_file(tmp_path, kind, shapes):
    model = make(kind)
    model.save(tmp_path / "m.safetensors")
    loaded = vn.load_model(tmp_path / "m.safetensors", "cpu")
    assert (loaded.board_size, loaded.komi_range) == (5, (0.5, 7))
    assert loaded.network.config == model.network.config
    results = model.evaluate([POSITION] * 2), loaded.evaluate([POSITION] * 2)
    for before, after, shape in zip(*results, shapes, strict=True):
        assert after is None if shape is None else after.shape == shape
        assert shape is None or np.allclose(before, after, atol=1e-5)


def test_the_policy_is_a_distribution_over_legal_moves():
    policy = make("dual").evaluate([POSITION]).policy[0]
    assert np.array_equal(policy > 0, POSITION.legal_mask())
    assert policy.sum() == pytest.approx(1)


def test_the_policy_network_passes_only_when_it_must():
    no_moves = drawn(". O O O .\n" + "O O O O O\n" * 4, komi=0.5)
    assert make("policy").evaluate([POSITION, no_moves]).policy[:, -1].tolist() == [0, 1]


def test_averaging_the_symmetries_gives_a_mirrored_board_mirrored_answers():
    mirrored = played(vn.Position(5, 0.5), "D2 C4 B3")
    value, policy, ownership = make("dual").evaluate([POSITION, mirrored], all_symmetries=True)
    assert value[0] == pytest.approx(value[1], abs=1e-6)
    assert np.allclose(vn.transform_policy(policy[0], 4), policy[1], atol=1e-6)
    assert np.allclose(ownership[0, :, ::-1], ownership[1], atol=1e-6)


def test_batching_does_not_change_the_answers(monkeypatch, small_games):
    model, positions = make("dual"), small_games[0].positions()
    together = model.evaluate(positions).value
    monkeypatch.setattr(model_module, "BATCH_SIZE", 7)
    assert np.allclose(model.evaluate(positions).value, together, atol=1e-6)


@pytest.mark.parametrize(
    ("position", "message"),
    [(vn.Position(9, 7), "on 5x5, not 9x9"), (vn.Position(5, 7.5), "komi 0.5 to 7, not 7.5")],
)
def test_a_model_does_not_answer_outside_its_training_unless_asked(position, message):
    with pytest.raises(vn.OutsideTraining, match=message):
        make("dual").evaluate([position])
    assert make("dual").evaluate([position], extrapolate=True).value.shape == (1,)


def test_a_fixed_size_network_cannot_be_asked_to():
    with pytest.raises(vn.OutsideTraining):
        make("value").evaluate([vn.Position(9, 7)], extrapolate=True)


def edit_metadata(path, **changes):
    with safetensors.safe_open(path, "numpy") as file:
        metadata = file.metadata() | changes
    path.write_bytes(safetensors.numpy.save(safetensors.numpy.load(path.read_bytes()), metadata))


DAMAGE = {
    "damaged": lambda path: path.write_bytes(path.read_bytes()[:-10]),
    "not a valuenet model": lambda path: torch.save({"pickled": 1}, path),
    "format 4 needs a newer": lambda path: edit_metadata(path, format_version="4"),
    "planes need a newer": lambda path: edit_metadata(path, feature_version="2"),
    "do not describe": lambda path: edit_metadata(path, config='{"num_filters": 9}'),
    "shipped models are: .*go9": Path.unlink,
}


@pytest.mark.parametrize(("cause", "damage"), DAMAGE.items(), ids=DAMAGE)
def test_a_bad_model_file_is_refused_with_the_cause(tmp_path, cause, damage):
    make("dual").save(tmp_path / "m.safetensors")
    damage(tmp_path / "m.safetensors")
    with pytest.raises(vn.StorageError, match=cause):
        vn.load_model(tmp_path / "m.safetensors")


def test_a_tilde_is_the_home_folder_and_numpy_numbers_are_stored(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    vn.Model(vn.DualHeadNetwork(num_filters=np.int64(4)), 5, (0, 0)).save("~/m.safetensors")
    assert vn.load_model(tmp_path / "m.safetensors").network.config["num_filters"] == 4


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        storage.write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_write_waits_for_a_file_that_is_open_for_a_moment_but_not_for_ever(tmp_path, monkeypatch):
    hold_open(monkeypatch, ["scanned"], refusals=3)
    storage.write_atomically(tmp_path / "scanned", b"new")
    hold_open(monkeypatch, ["scanned"])
    with pytest.raises(PermissionError, match="denied.*scanned'"):
        storage.write_atomically(tmp_path / "scanned", b"newer")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_dual_heads_lead_is_its_ownership_counted_with_komi(go9):
    start = vn.Position(9, 7)
    result = go9.evaluate([start, start.play("E5")], all_symmetries=True)
    assert result.lead == pytest.approx(result.ownership.sum((1, 2)) + [-7, 7], abs=1e-4)


def test_a_model_in_16_bits_is_half_the_size_and_answers_alike(go9, tmp_path):
    for half in (False, True):
        go9.save(tmp_path / str(half), half=half)
    whole, halved = (tmp_path / name for name in ("False", "True"))
    assert halved.stat().st_size < 0.52 * whole.stat().st_size
    ours, theirs = (m.evaluate([vn.Position(9, 7)]) for m in (vn.load_model(halved, "cpu"), go9))
    assert ours.value == pytest.approx(theirs.value, abs=0.005)


def test_an_ownership_head_that_was_never_taught_gives_no_lead(go9):
    untaught = copy.deepcopy(go9.network)
    untaught.to_ownership.reset_parameters()
    model, start = vn.Model(untaught, 9, (7, 7)), [vn.Position(9, 7)]
    assert model.evaluate(start).lead is None
    assert np.isnan(vn.Search(model, vn.SearchSettings(simulations=2)).run(start).lead[0])
    assert vn.load_model("go19", "cpu").gives_lead
    assert go9.evaluate(start)._replace(policy=None).lead is not None
