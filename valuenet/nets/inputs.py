"""From positions to a network's outputs. Planes cross to the device packed, 8 bytes a point."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from valuenet.data.inputs import Inputs
from valuenet.go.planes import PLANES
from valuenet.nets.adapter import adapted, reads_katago_planes, unadapted
from valuenet.nets.devices import device_of, layout, to_device
from valuenet.nets.katago.planes import katago_planes
from valuenet.nets.network import Heads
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
    suicide_in_areas = bool(unadapted(network).suicide_in_areas)
    jobs = (partial(katago_planes, *part, suicide_in_areas) for part in parts)
    made = prefetch(jobs, num_workers_for(device_of(network)))
    return inputs._replace(planes=np.concatenate(list(made)))


def unpack(packed: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """(n, size, size) of int64 -> (n, 49, size, size), in its device's `layout`."""
    octets = packed.contiguous()[..., None].view(torch.uint8)  # (n, size, size, 8), lowest first
    bits = torch.nn.functional.embedding(octets.int(), _bits_of(packed.device, dtype)).flatten(3)
    return bits[..., :PLANES].permute(0, 3, 1, 2).contiguous(memory_format=layout(packed.device))


@cache
@torch.inference_mode(False)  # since training uses the same table
def _bits_of(device: torch.device, dtype: torch.dtype) -> Tensor:
    """(256, 8): each octet's bits."""
    numbers = torch.arange(256, device=device)
    return (numbers[:, None] >> numbers[:8] & 1).to(dtype)


def run(network: nn.Module, inputs: Iterable[Any]) -> Heads:
    """One forward pass on the network's device. `inputs` are `Inputs`, or the same as tensors."""
    return adapted(network)(*network_inputs(network, inputs))


def network_inputs(network: nn.Module, inputs: Iterable[Any]) -> tuple[Tensor, Tensor, Tensor]:
    """Planes (n, 49, size, size), komi (n,) and passed (n,), where the network's weights are."""
    weights = next(network.parameters(), torch.empty(0))
    packed, komi, passed = (to_device(array, weights.device) for array in inputs)
    return unpack(packed, weights.dtype), komi.to(weights.dtype), passed.to(weights.dtype)
