"""From positions to a network's outputs. Planes cross to the device packed, 8 bytes a point."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from valuenet.go.board import BOARD, WHITE
from valuenet.go.planes import PLANES, packed_planes
from valuenet.go.position import Position
from valuenet.nets.devices import device_of, layout, mixed_precision, precision, to_device
from valuenet.nets.katago.planes import katago_planes
from valuenet.nets.network import Heads, Network
from valuenet.nets.threads import ahead, helpers_for

BOARDS_PER_HELPER = 64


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


def boards_of(positions: Sequence[Position]) -> np.ndarray:
    """(n,) of BOARD."""
    return np.frombuffer(bytearray().join(p.board.tobytes() for p in positions), BOARD)


def inputs_for(
    network: torch.nn.Module, inputs: Inputs, boards: Callable[[], np.ndarray], legal: np.ndarray
) -> Inputs:
    """The inputs with the planes that this network reads. Only KataGo's need the `boards` (n,)."""
    if not (isinstance(network, Network) and network.reads_katago_planes):
        return inputs
    cuts = range(BOARDS_PER_HELPER, len(legal), BOARDS_PER_HELPER)
    parts = zip(np.split(boards(), cuts), np.split(legal, cuts), strict=True)
    made = ahead((partial(katago_planes, *part) for part in parts), helpers_for(device_of(network)))
    return inputs._replace(planes=np.concatenate(list(made)))


def unpack(packed: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """(n, size, size) of int64 -> (n, 49, size, size), in its device's `layout`."""
    octets = packed.contiguous()[..., None].view(torch.uint8)  # (n, size, size, 8), lowest first
    numbers = torch.arange(256, device=packed.device)
    bits_of = (numbers[:, None] >> numbers[:8] & 1).to(dtype)  # (256, 8): each octet's bits
    bits = torch.nn.functional.embedding(octets.int(), bits_of).flatten(3)
    return bits[..., :PLANES].permute(0, 3, 1, 2).contiguous(memory_format=layout(packed.device))


def place(network: Network, device: torch.device) -> Network:
    """Move a network to a device, in the memory layout that `unpack` gives."""
    return network.to(device, memory_format=layout(device))  # type: ignore[call-overload]


def run(
    network: Network, inputs: Iterable[Any], through: Callable[..., Heads] | None = None
) -> Heads:
    """One forward pass on the network's device, at its precision. The heads are float32.

    inputs:  `Inputs`, or the same as tensors.
    through: a wrapper to call in place of `network.heads`.
    """
    weights = next(network.parameters())
    device, dtype = weights.device, weights.dtype
    packed, komi, passed = (to_device(array, device) for array in inputs)
    with mixed_precision(device):
        planes = unpack(packed, dtype if device.type == "cpu" else precision(device))
        heads = (through or network.heads)(planes, komi.to(dtype), passed.to(dtype))
    return Heads(*(None if head is None else head.float() for head in heads))
