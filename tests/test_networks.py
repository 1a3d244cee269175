import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import drawn, played
from valuenet.data.inputs import encode
from valuenet.nets import devices
from valuenet.nets.convolution import InBfloat16
from valuenet.nets.inputs import run, unpack


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def parameters(network):
    return sum(parameter.numel() for parameter in network.parameters())


def test_parameter_counts():
    assert parameters(vn.ValueNetwork()) == 3_980_162
    assert parameters(vn.ValueNetwork(board_size=9)) == 3_908_482
    assert parameters(vn.PolicyNetwork()) == 3_882_793


def test_the_untrained_deep_network_responds_to_its_input_without_saturating(small_games):
    planes = np.stack([vn.feature_planes(game.position(10)) for game in small_games[:16]])
    values = vn.ValueNetwork(board_size=5)(torch.from_numpy(planes))
    assert values.shape == (16,)
    assert values.std() > 0.01 and values.abs().max() < 0.9


def test_dropout_acts_only_in_training():
    network, planes = vn.ValueNetwork(49, 8, 2, 5, dropout=0.5), torch.rand(4, 49, 5, 5)
    assert not torch.equal(network(planes), network(planes))
    assert torch.equal(network.eval()(planes), network(planes))


@pytest.mark.parametrize("size", [2, 9, 19])
def test_one_dual_head_network_fits_every_board(size):
    heads = run(vn.DualHeadNetwork(num_filters=8).eval(), encode([vn.Position(size)] * 3))
    assert [head.shape for head in heads.tensors()] == [
        (3,),
        (3, size * size + 1),
        (3, size, size),
        (3,),
    ]


def test_only_the_dual_head_network_sees_komi_and_passes():
    position = played(vn.Position(5, 7), "C3 B2")
    inputs = encode([position] * 3)
    inputs.komi[1], inputs.passed[2] = 0, 1
    assert len(set(run(vn.DualHeadNetwork().eval(), inputs).value.tolist())) == 3
    assert run(vn.ValueNetwork(49, 8, 2, 5), inputs).value.std() < 1e-6


def test_the_policy_network_does_not_see_colour():
    inputs = encode([drawn("X .\n. .", vn.BLACK), drawn("O .\n. .", vn.WHITE)])
    as_black, as_white = run(vn.PolicyNetwork(48, 8, 2, 2), inputs).policy
    assert torch.allclose(as_black, as_white, atol=1e-6)


def test_packed_planes_unpack_to_the_feature_planes(small_games):
    positions = small_games[0].positions()
    unpacked = unpack(torch.from_numpy(encode(positions).planes))
    assert np.array_equal(unpacked, [vn.feature_planes(position) for position in positions])
    assert unpacked.is_contiguous(memory_format=torch.channels_last)


@pytest.mark.parametrize(
    ("capability", "dtype"),
    [((6, 0), torch.float32), ((7, 5), torch.float16), ((9, 0), torch.bfloat16)],
)
def test_precision_follows_the_device(monkeypatch, capability, dtype):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    assert devices.precision(torch.device("cuda")) == dtype
    assert devices.precision(torch.device("cpu")) == torch.float32


def test_channels_come_last_except_on_mps():
    layouts = [devices.layout(torch.device(name)) for name in ("cpu", "cuda", "mps")]
    assert layouts == [torch.channels_last, torch.channels_last, torch.contiguous_format]


def test_cuda_is_used_when_present(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert devices.choose_device().type == "cuda"


@pytest.mark.parametrize(("name", "cause"), [("cuda:99", "no device"), ("gpu", "unknown device")])
def test_an_absent_device_is_an_error(name, cause):
    with pytest.raises(ValueError, match=cause):
        devices.choose_device(name)


@pytest.mark.parametrize("width", [3, 5])
def test_the_bf16_convolution_has_the_true_gradients(width):
    torch.manual_seed(0)
    inputs = (
        torch.randn(4, 3, 7, 7, requires_grad=True),
        torch.randn(6, 3, width, width, requires_grad=True),
    )
    ours, exact = InBfloat16.apply(*inputs), torch.conv2d(*inputs, padding="same")
    from_above = torch.randn_like(exact)
    pairs = zip(*(torch.autograd.grad(y, inputs, from_above) for y in (ours, exact)), strict=True)
    for short, full in [(ours, exact), *pairs]:
        assert (short - full).norm() < 0.01 * full.norm()
