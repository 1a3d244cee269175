"""Muon (Jordan et al. 2024): momentum, with each layer's step made equally long in all directions.

A layer's gradient is a matrix in which a few directions dwarf the rest, and the rest are then slow
to be learned. Muon sets all its singular values near 1. Biases and thin layers get AdamW.
torch's own Muon takes neither those nor convolutions.
"""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw

MOMENTUM, BETA2, EPSILON = 0.9, 0.99, 1e-8
UPDATE_RMS = 0.2  # the usual root mean square of Adam's step, so that one learning rate suits both
MIN_DIM = 3  # a layer with fewer rows or columns is thin


class Muon(torch.optim.Optimizer):
    """Layers of one shape step together, since many small operations would leave a GPU idle."""

    # In fp16, torch's GradScaler then sets `found_inf` in place of waiting for the GPU to tell it.
    _step_supports_amp_scaling = True

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        """The gradients must be unscaled already. If they overflowed, nothing changes."""
        found_inf = getattr(self, "found_inf", None)
        for group in self.param_groups:
            thin, by_shape = [], defaultdict(list)
            for weights in group["params"]:
                if weights.grad is None:
                    continue
                if weights.ndim < 2 or min(len(weights), weights.numel() // len(weights)) < MIN_DIM:
                    thin.append(weights)
                else:
                    by_shape[weights.shape].append(weights)
            for layers in by_shape.values():
                self._muon_step(layers, group["lr"], group["weight_decay"], found_inf)
            if thin:
                self._adamw_step(thin, group["lr"], group["weight_decay"], found_inf)

    def _muon_step(
        self, layers: list[Any], rate: float, decay: float, found_inf: Tensor | None
    ) -> None:
        means = self._moments(layers, "mean")
        gradient, old_mean = torch.stack([weights.grad for weights in layers]), torch.stack(means)
        mean = old_mean.lerp(gradient, 1 - MOMENTUM)
        nesterov = gradient.lerp(mean, MOMENTUM).flatten(2)  # (layers, outputs, inputs)
        direction = UPDATE_RMS * max(nesterov.shape[1:]) ** 0.5 * orthogonalised(nesterov)
        change = direction.reshape(mean.shape).add(torch.stack(layers), alpha=decay)
        if found_inf is not None:
            mean, change = mean.where(found_inf == 0, old_mean), change.where(found_inf == 0, 0)
        torch._foreach_copy_(means, mean.unbind())
        torch._foreach_sub_(layers, change.unbind(), alpha=rate)

    def _adamw_step(
        self, layers: list[Any], rate: float, decay: float, found_inf: Tensor | None
    ) -> None:
        fused = layers[0].is_cuda  # one call for them all, which counts its steps on the GPU
        for state in (self.state[weights] for weights in layers):
            if "step" not in state:
                state["step"] = torch.zeros((), device=layers[0].device if fused else "cpu")
        adamw(
            layers,
            [weights.grad for weights in layers],
            self._moments(layers, "mean"),
            self._moments(layers, "square"),
            [],
            [self.state[weights]["step"] for weights in layers],
            fused=fused or None,
            found_inf=found_inf,
            amsgrad=False,
            beta1=MOMENTUM,
            beta2=BETA2,
            lr=rate,
            weight_decay=decay,
            eps=EPSILON,
            maximize=False,
        )

    def _moments(self, layers: list[Tensor], name: str) -> list[Tensor]:
        for weights in layers:
            if name not in self.state[weights]:
                self.state[weights][name] = torch.zeros_like(weights)
        return [self.state[weights][name] for weights in layers]


def orthogonalised(matrices: Tensor) -> Tensor:
    """(n, rows, columns), with singular values brought near 1 by five rounds of a polynomial."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + EPSILON)
    for _ in range(5):
        square = torch.bmm(matrices, matrices.mT)
        polynomial = torch.baddbmm(square, square, square, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices
