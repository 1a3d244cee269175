"""A network with its optimizer: one gradient step, and the state that a checkpoint keeps."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from valuenet.errors import BadInput
from valuenet.nets.any_module import is_ours
from valuenet.nets.devices import precision
from valuenet.nets.inputs import heads_of, place, reads_katago_planes
from valuenet.nets.model import as_array, as_tensors, weights_of
from valuenet.nets.network import Heads
from valuenet.nets.threads import num_workers_for
from valuenet.training import distributed
from valuenet.training.losses import Sums, batch_sums, stacked, total_loss
from valuenet.training.muon import Muon
from valuenet.training.settings import DEFAULT_WEIGHT_DECAYS, Settings

MAX_GRADIENT_NORM = 10.0  # far above the usual: it only softens a freak batch


Loss = Callable[[Any], Tensor]  # of a batch


class Learner:
    """In a shared run, each rank has one, and is given its own part of every batch.

    alone: only this rank learns.
    """

    def __init__(
        self, network: nn.Module, settings: Settings, device: torch.device, alone: bool = False
    ) -> None:
        if reads_katago_planes(network):
            raise BadInput("a KataGo network can teach, but cannot be trained here")
        if not any(weight.requires_grad for weight in network.parameters()):
            raise BadInput(f"{type(network).__name__} has no weights to train")
        self.network = place(network, device)
        self.settings = settings
        # A batch norm's statistics differ by board size, but a finished network has one set.
        self.freeze_bn_from = math.inf  # from this step on, it trains with that set
        self.num_workers = num_workers_for(device)
        self.optimizer = _make_optimizer(network, settings, fused=device.type == "cuda")
        # Small gradients vanish in fp16, so there the loss is scaled up and they are scaled back.
        self.scaler = torch.GradScaler(device.type, enabled=precision(device) == torch.float16)
        self.shared = None
        if distributed.count() > 1 and not alone:  # the wrapper averages the ranks' gradients
            self.shared = DistributedDataParallel(
                _Heads(network), find_unused_parameters=not is_ours(network)
            )

    def step(self, batch: Any, step: int, loss: Loss | None = None) -> Sums:
        """Learn from one batch, at the learning rate of that step.

        By default it is a `Batch`, and each head is compared with its target.
        """
        self.network.train()
        for layer in self.network.modules() if step >= self.freeze_bn_from else ():
            if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
                layer.eval()
        if loss:
            self.optimizer_step(loss(batch), step)
            return {}
        sums = batch_sums(self.network, batch, self.shared)
        if self.shared is None:
            self.optimizer_step(total_loss(sums, self.settings), step)
            return sums
        # Ranks have different numbers of labels, so each divides by those of the whole batch.
        torch.distributed.all_reduce(whole := stacked(sums))
        everyones = {name: (row[0], row[1]) for name, row in zip(sums, whole, strict=True)}
        own = {name: (sums[name][0], count) for name, (_, count) in everyones.items()}
        self.optimizer_step(distributed.count() * total_loss(own, self.settings), step)
        return everyones

    def sync_buffers(self) -> None:
        """Give every rank the first one's batch-norm statistics. The weights agree already."""
        for buffer in self.network.buffers() if self.shared else ():
            torch.distributed.broadcast(buffer, 0)

    def optimizer_step(self, loss: Tensor, step: int) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] = self.settings.learning_rate_at(step)
        self.optimizer.zero_grad()
        self.scaler.scale(loss).backward()
        self.scaler.unscale_(self.optimizer)
        nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM)
        self.scaler.step(self.optimizer)
        self.scaler.update()

    def state(self) -> dict[str, np.ndarray]:
        arrays = with_prefix("network/", weights_of(self.network))
        for name, parameter in self.network.named_parameters():
            for part, tensor in self.optimizer.state.get(parameter, {}).items():
                arrays[f"optimizer/{name}/{part}"] = as_array(tensor)
        scaler = {name: np.array(number) for name, number in self.scaler.state_dict().items()}
        return arrays | with_prefix("scaler/", scaler)

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        self.network.load_state_dict(as_tensors(under_prefix("network/", arrays)))
        for name, parameter in self.network.named_parameters():
            self.optimizer.state[parameter] = {
                part: _beside(parameter, tensor)
                for part, tensor in as_tensors(under_prefix(f"optimizer/{name}/", arrays)).items()
            }
        if scaler := under_prefix("scaler/", arrays):
            self.scaler.load_state_dict({name: number.item() for name, number in scaler.items()})


class _Heads(nn.Module):
    """DistributedDataParallel wraps only a `forward`, and the networks' own differ."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        return heads_of(self.network, planes, komi, passed)


def _beside(parameter: Tensor, state: Tensor) -> Tensor:
    """An optimizer's state, where it is expected. Only CUDA's counts its steps on the device."""
    if state.ndim == 0:
        return state.to(parameter.device) if parameter.is_cuda else state
    return torch.empty_like(parameter).copy_(state)


def with_prefix(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {prefix + name: array for name, array in arrays.items()}


def under_prefix(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def _make_optimizer(network: nn.Module, settings: Settings, fused: bool) -> torch.optim.Optimizer:
    """Fused, AdamW takes its step in one GPU call, and needs no wait to skip an fp16 overflow."""
    decay = settings.weight_decay
    if decay is None:
        decay = DEFAULT_WEIGHT_DECAYS[settings.optimizer]
    # Biases and batch-norm scales are few, and are left to find their own size.
    groups = [
        {"params": [p for p in network.parameters() if p.ndim > 1], "weight_decay": decay},
        {"params": [p for p in network.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    if settings.optimizer == "muon":
        return Muon(groups)
    if settings.optimizer == "sgd":
        # Never fused: that leaves its momentum unset if the first step overflows.
        return torch.optim.SGD(groups, momentum=settings.momentum)
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=fused or None)
