"""From positions to a network's outputs. Planes cross to the device packed, 8 bytes a point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from valuenet.go.board import WHITE
from valuenet.go.planes import PLANES, packed_planes
from valuenet.go.position import Position
from valuenet.nets.devices import mixed_precision
from valuenet.nets.network import Heads, Network


class Inputs(NamedTuple):
    planes: np.ndarray  # (n, size, size) of int64, packed
    komi: np.ndarray  # (n,) of float32: the points that the side to move receives
    passed: np.ndarray  # (n,) of float32: 1 where the opponent has just passed


def encode(positions: Sequence[Position]) -> Inputs:
    return Inputs(
        packed_planes(positions),
        np.array([p.komi if p.to_move == WHITE else -p.komi for p in positions], np.float32),
        np.array([p.passes > 0 for p in positions], np.float32),
    )


def unpack(packed: Tensor) -> Tensor:
    """(n, size, size) of int64 -> (n, 49, size, size) of float32, channels last in memory."""
    planes = torch.arange(PLANES, device=packed.device)
    return ((packed[..., None] >> planes) & 1).float().permute(0, 3, 1, 2)


def place(network: Network, device: torch.device) -> Network:
    """Move a network to a device, in the memory layout that `unpack` gives."""
    return network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]


def run(network: Network, inputs: Inputs) -> Heads:
    """One forward pass on the network's device, at its precision. The heads are float32."""
    weights = next(network.parameters())
    device, dtype = weights.device, weights.dtype
    packed, komi, passed = (torch.from_numpy(array).to(device) for array in inputs)
    with mixed_precision(device):
        heads = network.heads(unpack(packed).to(dtype), komi.to(dtype), passed.to(dtype))
    return Heads(*(None if head is None else head.float() for head in heads))
