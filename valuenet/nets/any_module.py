"""Handling any torch module, without changing it for its owner."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from torch import Tensor, nn

from valuenet.errors import BadInput

Module = TypeVar("Module", bound=nn.Module)


def bare(network: object) -> nn.Module:
    """The module inside any wrappers from `torch.compile` or `DataParallel`."""
    if not isinstance(network, nn.Module):
        raise BadInput(
            "the network must be a module, not its class: write Mine(), with parentheses"
            if isinstance(network, type)
            else f"the network must be a torch module, not a {type(network).__name__}"
        )
    if isinstance(network, nn.DataParallel | nn.parallel.DistributedDataParallel):
        return bare(network.module)
    if "_orig_mod" in network._modules:
        return bare(network._orig_mod)
    return network


def is_altered(layer: nn.Module) -> bool:
    """Has this very object been given a hook, or a `forward` other than its class's?"""
    return bool(layer._forward_hooks or layer._forward_pre_hooks or "forward" in vars(layer))


def copy_of(module: Module) -> Module:
    """A deep copy. Torch refuses one if a layer has kept a tensor from its last pass."""
    detached: dict[int, Any] = {}
    for kept in (value for layer in module.modules() for value in vars(layer).values()):
        parts = kept.values() if isinstance(kept, dict) else kept
        for part in parts if isinstance(kept, dict | list | tuple) else [kept]:
            if isinstance(part, Tensor) and not part.is_leaf:
                detached[id(part)] = part.detach().clone()
    return copy.deepcopy(module, detached)


@contextmanager
def evaluating(module: nn.Module) -> Iterator[None]:
    """Without dropout or batch statistics. The module may be in the middle of a training loop,
    so each layer then gets its mode back.
    """
    in_training = [layer for layer in _layers(module) if layer.training]
    if in_training:
        module.eval()
    try:
        yield
    finally:
        for layer in in_training:
            layer.training = True


def _layers(module: nn.Module) -> list[nn.Module]:
    """Like `module.modules()`, which spends most of its time on names that it throws away."""
    layers = [module]
    for layer in layers:
        layers.extend(child for child in layer._modules.values() if child is not None)
    return layers
