"""The one place that decides how a network is called, whoever wrote it.

By default it is called as its author would call it: in the type of its weights, and in torch's
usual memory layout. A trainer or a search may ask for the fast way, which any network gets if it
runs so. No decision depends on where the network's class was defined.
"""

import inspect
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from valuenet.errors import BadInput
from valuenet.nets.any_module import bare, is_altered
from valuenet.nets.devices import layout, mixed_precision
from valuenet.nets.network import Heads, Network
from valuenet.nets.outputs import as_heads


class Adapter(nn.Module):
    """Gives any network the same `forward`. It shares that network's weights.

    is_fast: channels last, and mixed precision on a GPU. See `probing.fastest_adapter`.
    """

    def __init__(self, network: nn.Module, is_fast: bool = False) -> None:
        super().__init__()
        self.network = unadapted(network)
        self.training = self.network.training
        self.is_fast = is_fast
        self.has_heads = _has_heads(self.network)
        self.komi_arguments = _komi_arguments(self.network)

    def forward(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        """`planes` (n, 49, size, size), `komi` (n,) and `passed` (n,) -> heads in float32."""
        device = planes.device
        memory_format = layout(device) if self.is_fast else torch.contiguous_format
        planes = planes.contiguous(memory_format=memory_format)
        with mixed_precision(device) if self.is_fast else nullcontext():
            heads = self._call(planes, komi, passed)
        return heads.map(Tensor.float)

    def _call(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        network: Any = self.network
        if isinstance(network, Network):
            planes = network.own_planes(planes)
        if self.has_heads:
            return network.heads(planes, komi, passed)
        if self.komi_arguments == "by name":
            returned = network(planes, komi=komi, passed=passed)
        elif self.komi_arguments == "in order":
            returned = network(planes, komi, passed)
        else:
            returned = network(planes)
        return as_heads(returned, type(network).__name__, planes.shape[0], planes.shape[-1])


def adapted(network: nn.Module) -> Adapter:
    return network if isinstance(network, Adapter) else Adapter(network)


def unadapted(network: nn.Module) -> nn.Module:
    return network.network if isinstance(network, Adapter) else bare(network)


def reads_komi(network: nn.Module) -> bool:
    adapter = adapted(network)
    always_does = isinstance(adapter.network, Network) and adapter.network.forward_is_raw
    return always_does or adapter.komi_arguments is not None


def reads_katago_planes(network: nn.Module) -> bool:
    network = unadapted(network)
    return isinstance(network, Network) and network.reads_katago_planes


def _has_heads(network: nn.Module) -> bool:
    """Can its `heads` be used? One that skips `forward` would miss a later change to that."""
    if not isinstance(network, Network):
        return False
    if network.forward_is_raw:
        return True
    newest = next(cls for cls in type(network).mro() if {"forward", "heads"} & vars(cls).keys())
    return "heads" in vars(newest) and not is_altered(network)


def _komi_arguments(network: nn.Module) -> str | None:
    """How its `forward` takes komi and passed: "by name", "in order", or not at all."""
    if isinstance(network, torch.jit.ScriptModule) and not hasattr(network.forward, "__wrapped__"):
        return None  # it has no Python signature
    parameters = inspect.signature(network.forward).parameters.values()
    names = [each.name for each in parameters]
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    needed = sum(each.kind in positional and each.default is each.empty for each in parameters)
    if {"komi", "passed"} <= set(names) and needed <= 3:
        return "by name"
    if needed == 3:
        return "in order"
    if needed > 1 or "komi" in names:
        raise BadInput(
            f"the forward of {type(network).__name__} takes ({', '.join(names)}): "
            "it should take (planes), or (planes, komi, passed)"
        )
    return None
