"""The Muon optimizer."""

import pytest
import torch
from torch import nn

from valuenet.training.muon import Muon, orthogonalised

SHAPES = [(6, 4, 3, 3), (6, 4, 3, 3), (8, 5), (1, 7), (6,), ()]


def layers():
    torch.manual_seed(0)
    return [nn.Parameter(torch.randn(shape)) for shape in SHAPES]


def muon(weights):
    return Muon([{"params": weights, "lr": 0.1, "weight_decay": 0.05}])


def take_steps(weights, optimizers, count=3):
    torch.manual_seed(1)
    for _ in range(count):
        for each in weights:
            each.grad = torch.randn(each.shape)
        for optimizer in optimizers:
            optimizer.step()


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_it_evens_out_a_step_and_keeps_its_directions(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    uneven = left @ torch.logspace(0, -2, 8).diag() @ right
    for step in orthogonalised(torch.stack([uneven, 1000 * uneven])):
        evened = left.T @ step @ right.T
        assert evened.diag().tolist() == pytest.approx([1] * 8, abs=0.35)
        assert (evened - evened.diag().diag()).abs().max() < 1e-3


def test_layers_that_step_together_end_as_they_would_alone_and_thin_ones_as_by_adamw():
    together, alone = layers(), layers()
    take_steps(together, [muon(together)])
    adamw = torch.optim.AdamW(alone[3:], lr=0.1, betas=(0.9, 0.99), weight_decay=0.05)
    take_steps(alone, [*(muon([each]) for each in alone[:3]), adamw])
    for ours, theirs, first in zip(together, alone, layers(), strict=True):
        assert torch.allclose(ours, theirs, atol=1e-5) and not torch.allclose(ours, first)
