"""Making an optimizer, and turning its state into arrays for a checkpoint."""

import inspect
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from valuenet.errors import BadInput
from valuenet.nets.devices import device_of
from valuenet.nets.weights import as_array, as_tensors
from valuenet.training.muon import Muon
from valuenet.training.settings import DEFAULT_WEIGHT_DECAYS, Settings

OwnOptimizer = Callable[[list[nn.Parameter]], Optimizer]


def make_optimizer(
    network: nn.Module, settings: Settings, own: OwnOptimizer | None = None
) -> Optimizer:
    """Each of its groups starts with the peak of its learning rate."""
    if own is not None:
        return _own_optimizer(network, settings, own)
    decay = settings.weight_decay
    if decay is None:
        decay = DEFAULT_WEIGHT_DECAYS[settings.optimizer]
    # Biases and batch-norm scales are few, and are left to find their own size.
    matrices = [weight for weight in network.parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if weight.ndim <= 1]
    groups = [
        {"params": matrices, "lr": settings.peak_learning_rate, "weight_decay": decay},
        {"params": others, "lr": settings.peak_learning_rate, "weight_decay": 0.0},
    ]
    if settings.optimizer == "muon":
        return Muon(groups)
    if settings.optimizer == "sgd":
        # Never fused: that leaves its momentum unset if the first step overflows.
        return torch.optim.SGD(groups, momentum=settings.momentum)
    # Fused, AdamW takes its step in one GPU call, and needs no wait to skip an fp16 overflow.
    fused = device_of(network).type == "cuda"
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=fused or None)


def _own_optimizer(network: nn.Module, settings: Settings, own: OwnOptimizer) -> Optimizer:
    """It keeps its own learning rate and weight decay, unless the settings give them."""
    optimizer = own(list(network.parameters())) if callable(own) else None
    if not isinstance(optimizer, Optimizer):
        raise BadInput(
            "optimizer must be a class, such as torch.optim.RMSprop, "
            "or a function from the parameters to an optimizer"
        )
    closure = inspect.signature(optimizer.step).parameters.get("closure")
    if closure and closure.default is closure.empty:
        raise BadInput(f"{type(optimizer).__name__} needs a closure, so it needs your own loop")
    for group in optimizer.param_groups:
        if settings.learning_rate is not None:
            group["lr"] = settings.learning_rate
        if settings.weight_decay is not None:
            group["weight_decay"] = settings.weight_decay
    return optimizer


def describe(optimizer: Optimizer) -> str:
    """Its class, and the options that are set in each group."""
    groups = [
        {name: value for name, value in sorted(group.items()) if name != "params" and value}
        for group in optimizer.param_groups
    ]
    return f"{type(optimizer).__name__}{groups}"


def state_of(optimizer: Optimizer, network: nn.Module) -> dict[str, np.ndarray]:
    """What it keeps for each weight, under that weight's name."""
    arrays = {}
    for name, weight in network.named_parameters():
        for part, value in optimizer.state.get(weight, {}).items():
            if isinstance(value, Tensor):
                arrays[f"optimizer/{name}/{part}"] = as_array(value)
            elif isinstance(value, int | float):
                arrays[f"optimizer-numbers/{name}/{part}"] = np.array(value)
            elif value is not None:
                raise BadInput(
                    f"a checkpoint holds tensors and numbers, but {type(optimizer).__name__} "
                    f"keeps a {type(value).__name__}: train without a folder"
                )
    return arrays


def restore(optimizer: Optimizer, network: nn.Module, arrays: dict[str, np.ndarray]) -> None:
    for name, weight in network.named_parameters():
        tensors = as_tensors(under_prefix(f"optimizer/{name}/", arrays))
        numbers = under_prefix(f"optimizer-numbers/{name}/", arrays)
        state = {part: _beside(weight, tensor, optimizer) for part, tensor in tensors.items()}
        optimizer.state[weight] = state | {part: each.item() for part, each in numbers.items()}


def _beside(weight: Tensor, state: Tensor, optimizer: Optimizer) -> Tensor:
    """The state, where it is expected. Only a fused optimizer counts its steps on the GPU."""
    if state.ndim == 0:
        is_fused = isinstance(optimizer, Muon) or optimizer.defaults.get("fused")
        is_on_gpu = weight.is_cuda and (is_fused or weight.ndim == 0)
        return state.to(weight.device) if is_on_gpu else state
    if state.shape != weight.shape:
        return state.to(weight.device)
    return torch.empty_like(weight).copy_(state)


def with_prefix(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {prefix + name: array for name, array in arrays.items()}


def under_prefix(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
