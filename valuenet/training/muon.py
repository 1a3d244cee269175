"""Muon (Jordan et al. 2024): momentum, with each layer's step made equally long in all directions.

A layer's gradient is a matrix in which a few directions dwarf the rest, and the rest are then slow
to be learned. Muon sets all its singular values near 1. Biases and thin layers get Adam.
torch's own Muon takes neither those nor convolutions.
"""

from typing import Any

import torch
from torch import Tensor

MOMENTUM, MEMORY, EPSILON = 0.9, 0.99, 1e-8
ADAMS_STEP = 0.2  # the usual root mean square of Adam's, so that one learning rate suits both
THINNEST = 3  # rows or columns


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.grad is not None:
                    weights.mul_(1 - group["lr"] * group["weight_decay"])
                    weights.sub_(_direction(weights.grad, self.state[weights]), alpha=group["lr"])


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near 1, by five rounds of a polynomial."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + EPSILON)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix


def _direction(gradient: Tensor, state: dict[str, Tensor]) -> Tensor:
    mean = state.setdefault("mean", torch.zeros_like(gradient)).lerp_(gradient, 1 - MOMENTUM)
    ahead = gradient.lerp(mean, MOMENTUM).reshape(
        *gradient.shape[:1] or (1,), -1
    )  # (outputs, inputs)
    if min(ahead.shape) >= THINNEST:
        return (ADAMS_STEP * max(ahead.shape) ** 0.5 * orthogonalised(ahead)).reshape(mean.shape)
    step = state.setdefault("step", gradient.new_zeros(())).add_(1)
    square = state.setdefault("square", torch.zeros_like(gradient)).lerp_(gradient**2, 1 - MEMORY)
    return mean / (1 - MOMENTUM**step) / ((square / (1 - MEMORY**step)).sqrt() + EPSILON)
