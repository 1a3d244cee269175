"""Positions as tensors, for calling a network directly: to take its gradients, for example."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor

from valuenet.data.inputs import encode
from valuenet.errors import BadInput
from valuenet.go.position import Position
from valuenet.nets.inputs import unpack


class InputTensors(NamedTuple):
    planes: Tensor  # (n, 49, size, size)
    komi: Tensor  # (n,): the points that the side to move receives, so negative for Black
    passed: Tensor  # (n,): 1 where the opponent has just passed


def input_tensors(
    positions: Iterable[Position], device: str | torch.device = "cpu"
) -> InputTensors:
    """Float32 tensors for `network(planes, komi, passed)`, or for `network(planes)`.

    The positions must have one board size. KataGo's networks read other planes than these.
    """
    if isinstance(positions, Position):
        raise TypeError("input_tensors takes a list of positions: use input_tensors([position])")
    positions = list(positions)
    if not positions:
        raise BadInput("there are no positions to make tensors of")
    packed, komi, passed = (torch.as_tensor(array, device=device) for array in encode(positions))
    return InputTensors(unpack(packed).contiguous(), komi, passed)
