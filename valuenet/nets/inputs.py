"""From positions to a network's outputs. Planes cross to the device packed, 8 bytes a point."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from valuenet.data.inputs import Inputs
from valuenet.go.planes import PLANES
from valuenet.nets.any_module import Module, call_forward, is_ours, komi_arguments
from valuenet.nets.devices import device_of, layout, mixed_precision, precision, to_device
from valuenet.nets.katago.planes import katago_planes
from valuenet.nets.network import Heads, Network
from valuenet.nets.threads import num_workers_for, prefetch

BOARDS_PER_WORKER = 64


def inputs_for(
    network: nn.Module, inputs: Inputs, boards: Callable[[], np.ndarray], legal: np.ndarray
) -> Inputs:
    """The inputs with the planes that this network reads. Only KataGo's need the `boards` (n,)."""
    if not reads_katago_planes(network):
        return inputs
    cuts = range(BOARDS_PER_WORKER, len(legal), BOARDS_PER_WORKER)
    parts = zip(np.split(boards(), cuts), np.split(legal, cuts), strict=True)
    jobs = (partial(katago_planes, *part, bool(network.suicide_in_areas)) for part in parts)
    made = prefetch(jobs, num_workers_for(device_of(network)))
    return inputs._replace(planes=np.concatenate(list(made)))


def unpack(packed: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """(n, size, size) of int64 -> (n, 49, size, size), in its device's `layout`."""
    octets = packed.contiguous()[..., None].view(torch.uint8)  # (n, size, size, 8), lowest first
    numbers = torch.arange(256, device=packed.device)
    bits_of = (numbers[:, None] >> numbers[:8] & 1).to(dtype)  # (256, 8): each octet's bits
    bits = torch.nn.functional.embedding(octets.int(), bits_of).flatten(3)
    return bits[..., :PLANES].permute(0, 3, 1, 2).contiguous(memory_format=layout(packed.device))


def place(network: Module, device: torch.device) -> Module:
    """Move a network to a device. One of ours also takes the memory layout that `unpack` gives."""
    if is_ours(network):
        return network.to(device, memory_format=layout(device))  # type: ignore[call-overload]
    return network.to(device)


def run(
    network: nn.Module, inputs: Iterable[Any], through: Callable[..., Heads] | None = None
) -> Heads:
    """One forward pass on the network's device. The heads are float32.

    inputs:  `Inputs`, or the same as tensors.
    through: a wrapper to call in place of the network.
    """
    weights = next(network.parameters(), torch.empty(0))
    device, dtype, call = weights.device, weights.dtype, through or partial(heads_of, network)
    packed, komi, passed = (to_device(array, device) for array in inputs)
    if is_ours(network):
        with mixed_precision(device):
            planes = unpack(packed, dtype if device.type == "cpu" else precision(device))
            heads = call(planes, komi.to(dtype), passed.to(dtype))
    else:  # as its author would call it: in its own precision, and torch's usual layout
        heads = call(unpack(packed, dtype).contiguous(), komi.to(dtype), passed.to(dtype))
    return Heads(*(None if head is None else head.float() for head in heads))


def heads_of(network: nn.Module, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
    """Any module's heads for `planes` (n, 49, size, size), `komi` (n,) and `passed` (n,)."""
    if isinstance(network, Network):
        return network.heads(planes, komi, passed)
    return call_forward(network, planes, komi, passed)


def reads_komi(network: nn.Module) -> bool:
    return (isinstance(network, Network) and network.reads_komi) or bool(komi_arguments(network))


def reads_katago_planes(network: nn.Module) -> bool:
    return isinstance(network, Network) and network.reads_katago_planes
