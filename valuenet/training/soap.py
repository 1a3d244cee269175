"""SOAP (Vyas et al. 2024): Adam, in the axes along which a layer's gradients vary independently.

Adam scales each weight by itself, though a layer's inputs rise and fall together. SOAP tracks the
covariance of a gradient's rows and of its columns, and runs Adam on the gradient turned into their
eigenvectors. That is cheap beside a pass over many boards, and a step learns more.
"""

from typing import Any

import torch
from torch import Tensor

MOMENTUM, MEMORY, EPSILON = 0.95, 0.99, 1e-8
FIRST_STEPS, TURN_EVERY = 10, 40  # the axes are renewed in each of the first, and then this often
SIDES = range(3, 2500)  # a thinner or larger matrix gets plain Adam


class Soap(torch.optim.Optimizer):
    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.grad is not None:
                    gradient = weights.grad.reshape(len(weights), -1)
                    direction = _direction(gradient, self.state[weights]).view(weights.shape)
                    weights.mul_(1 - group["lr"] * group["weight_decay"])
                    weights.sub_(direction, alpha=group["lr"])


def _direction(gradient: Tensor, state: dict[str, Tensor]) -> Tensor:
    """(outputs, inputs), like `gradient`. Updates `state`."""
    if not state:
        state["step"] = torch.tensor(0)
        state["mean"], state["square"] = gradient.new_zeros(2, *gradient.shape)
    step = int(state["step"].add_(1))
    mean = state["mean"].lerp_(gradient, 1 - MOMENTUM) / (1 - MOMENTUM**step)

    def adam(gradient: Tensor, mean: Tensor) -> Tensor:
        square = state["square"].lerp_(gradient**2, 1 - MEMORY) / (1 - MEMORY**step)
        return mean / (square.sqrt() + EPSILON)

    if not all(side in SIDES for side in gradient.shape):
        return adam(gradient, mean)
    left = _axes(state, "rows", gradient @ gradient.T, step)
    right = _axes(state, "columns", gradient.T @ gradient, step)
    return left @ adam(left.T @ gradient @ right, left.T @ mean @ right) @ right.T


def _axes(state: dict[str, Tensor], side: str, product: Tensor, step: int) -> Tensor:
    """Eigenvectors of the running mean of `product` (n, n), as columns, the largest first."""
    name, device = f"{side}_axes", product.device
    if step == 1:
        state[side] = product
        # A gradient that is not a number must reach the weights, where the trainer reports it.
        axes = torch.linalg.eigh(product.nan_to_num().cpu().double()).eigenvectors
        state[name] = axes.flip(1).to(device, product.dtype).contiguous()
        return state[name]
    state[side].lerp_(product, 1 - MEMORY)
    if step < FIRST_STEPS or step % TURN_EVERY == 0:
        # One step of power iteration keeps each axis in its place, beside what Adam knows of it.
        stretched = state[side] @ state[name]
        axes = torch.linalg.qr(stretched.cpu() if stretched.is_mps else stretched).Q
        state[name] = axes.to(device).contiguous()
    return state[name]
