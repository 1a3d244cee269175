"""A network called directly on `input_tensors` answers as `Model.evaluate` does."""

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import played
from valuenet.errors import BadInput
from valuenet.nets.tensors import input_tensors


def test_komi_and_the_pass_are_the_movers():
    positions = [played(vn.Position(5, 6.5), moves) for moves in ("", "C3", "C3 pass")]
    planes, komi, passed = input_tensors(positions)
    assert komi.tolist() == [-6.5, 6.5, -6.5] and passed.tolist() == [0, 0, 1]
    assert np.array_equal(planes, [vn.feature_planes(position) for position in positions])
    assert {each.dtype for each in (planes, komi, passed)} == {torch.float32}
    assert planes.is_contiguous()  # so that a reader's `view` works


def test_go9s_network_gives_the_models_values_for_both_colours(go9):
    lines = ("E5 C3", "E5 C3 G3", "E5 pass", "E5 C3 pass")
    positions = [played(vn.Position(9, komi), moves) for komi in (0.5, 7, 12) for moves in lines]
    planes, komi, passed = input_tensors(positions)
    expected = go9.evaluate(positions).value
    with torch.no_grad():
        values = go9.network(planes, komi, passed).value.tanh()
        with_the_wrong_sign = go9.network(planes, -komi, passed).value.tanh()
    assert values.numpy() == pytest.approx(expected, abs=1e-4)
    assert np.abs(with_the_wrong_sign.numpy() - expected).max() > 0.5


def test_a_value_network_takes_the_planes_alone_and_gives_their_gradient():
    model, position = vn.load_model("alphago9-value", "cpu"), vn.Position(9, 7).play("E5")
    planes = input_tensors([position]).planes.requires_grad_()
    value = model.network(planes)
    value.backward()
    assert value.item() == pytest.approx(model.evaluate([position]).value[0], abs=1e-4)
    assert planes.grad.abs().sum() > 0


def test_bad_positions_are_refused():
    with pytest.raises(TypeError, match="a list"):
        input_tensors(vn.Position(9))
    with pytest.raises(BadInput, match="no positions"):
        input_tensors([])
    with pytest.raises(BadInput, match="same board size"):
        input_tensors([vn.Position(9), vn.Position(5)])
