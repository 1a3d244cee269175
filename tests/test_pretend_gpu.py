"""The pretend GPU refuses what a real one refuses, allows the rest, and computes truly."""

import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from torch import nn

from pretend_gpu import IdleGPU, cpu_may_work, gpu, on_gpu


def evaluated(expression):
    names = {"cpu": torch.arange(3.0), "cuda": torch.tensor([0.0, 1.0, 2.0], device="cuda")}
    return eval(expression, {"torch": torch, "np": np, **names})


@pytest.mark.parametrize("inference", [False, True])
@on_gpu
def test_two_devices_cannot_meet(inference):
    for expression in (
        "cuda + cpu",
        "cpu[:1] * cuda",
        "cuda @ cpu",
        "cuda.where(cpu > 0, 0)",
        "torch.cat([cuda, cpu])",
        "torch.stack([cuda[0], cpu[0]])",
        "cpu[0].add_(cuda[0])",
        "cpu[cuda.long()]",
        "cuda.gather(0, cpu.long())",
        "cuda.index_put_((cpu.long(),), cpu)",
        "torch.nn.Linear(3, 1)(cuda)",
        "torch.nn.Linear(3, 1).cuda()(cpu)",
    ):
        with torch.inference_mode(inference), pytest.raises(RuntimeError, match="two devices"):
            evaluated(expression)


@pytest.mark.parametrize("expression", ["cuda.numpy()", "np.asarray(cuda)", "np.mean([cuda[0]])"])
@on_gpu
def test_numpy_cannot_read_the_gpu(expression):
    with pytest.raises(TypeError, match="can't convert cuda:0"):
        evaluated(expression)


@pytest.mark.parametrize("inference", [False, True])
@on_gpu
def test_scalars_indices_and_copies_may_cross(inference):
    for expression, numbers, device in (
        ("cpu[2] * cuda", [0, 2, 4], "cuda:0"),
        ("cuda[cpu > 0]", [1, 2], "cuda:0"),
        ("cuda[[2, 0]]", [2, 0], "cuda:0"),
        ("cuda[np.array([1])]", [1], "cuda:0"),
        ("cuda.copy_(-cpu)", [0, -1, -2], "cuda:0"),
        ("cpu.copy_(-cuda)", [0, -1, -2], "cpu"),
        ("cpu.to(cuda.device).add_(1) - cpu.to(cuda)", [1, 1, 1], "cuda:0"),
        ("cpu.pin_memory().to('cuda', non_blocking=True)", [0, 1, 2], "cuda:0"),
        ("torch.ones_like(cuda) + cuda.new_ones(3)", [2, 2, 2], "cuda:0"),
        ("cuda.cpu() + cuda[1].item()", [1, 2, 3], "cpu"),
    ):
        with torch.inference_mode(inference):
            result = evaluated(expression)
        assert (result.tolist(), str(result.device)) == (numbers, device), expression


@on_gpu
def test_work_that_stays_on_the_cpu_is_noticed_in_any_thread():
    layer, planes = nn.Conv2d(1, 1, 1), torch.ones(1, 1, 2, 2)
    with pytest.raises(IdleGPU):
        layer(planes)
    with ThreadPoolExecutor(1) as threads:
        assert isinstance(threads.submit(layer, planes).exception(), IdleGPU)
        assert threads.submit(torch.ones, 1, device="cuda").result().is_cuda


@on_gpu
def test_a_network_learns_as_on_the_cpu():
    def trained(network, device):
        optimizer = torch.optim.AdamW(network.parameters(), lr=0.1, fused=True)
        network.to(device)
        for _ in range(3):
            optimizer.zero_grad()
            network(planes.to(device)).tanh().mean().backward()
            optimizer.step()
        return network(planes.to(device)).cpu()

    planes = torch.rand(4, 2, 5, 5)
    network = nn.Sequential(nn.Conv2d(2, 3, 3, bias=False), nn.BatchNorm2d(3))
    on_device = trained(copy.deepcopy(network), "cuda")
    with cpu_may_work():
        torch.testing.assert_close(on_device, trained(network, "cpu"))


@on_gpu
def test_autocast_chooses_each_operations_precision():
    layer, inputs = nn.Linear(2, 2).cuda(), torch.ones(1, 2, device="cuda")
    with torch.autocast("cuda", torch.float16):
        outputs = layer(inputs)
        assert (outputs.dtype, outputs.sum().dtype) == (torch.float16, torch.float32)
        assert not layer(1e9 * inputs).isfinite().any()
    with pytest.raises(RuntimeError, match="same dtype"):
        layer(outputs)


@on_gpu
def test_fused_adamw_refuses_a_gradient_in_another_layout():
    weights = torch.ones(2, 2, device="cuda", requires_grad=True)
    weights.grad = torch.ones(2, 2, device="cuda").T
    with pytest.raises(RuntimeError, match="one layout"):
        torch.optim.AdamW([weights], fused=True).step()


@on_gpu
def test_as_mps_it_has_no_float64_and_no_batch_norm_with_channels_last():
    gpu.kind = "mps"
    planes = torch.rand(2, 3, 3, 4, device="mps").permute(0, 3, 1, 2)
    with pytest.raises(TypeError, match="float64"):
        planes.double()
    with pytest.raises(RuntimeError, match="wrong in this layout"):
        nn.BatchNorm2d(4).to("mps")(planes).sum().backward()
