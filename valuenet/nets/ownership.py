"""Whether a network's ownership head has learned anything. Its file does not say."""

import copy

import numpy as np
import torch

from valuenet.go.position import Position
from valuenet.nets.inputs import encode, run
from valuenet.nets.network import Network

SMALLEST = 5  # a board with room for two living groups
AGREEMENT = 0.8  # an untaught head gives about 0, and a taught one nearly 1


@torch.no_grad()
def sees_ownership(network: Network, size: int) -> bool:
    """Show it a finished game, in which each side has half the board and plenty of eyes."""
    size = max(size, SMALLEST)
    rows, columns = np.indices((size, size))
    from_side = np.minimum(columns, size - 1 - columns)
    is_eye = (rows % 2 == 1) & (from_side % 2 == 0) & (from_side < size // 2 - 1)
    symbols = np.where(is_eye, ".", np.where(columns < size // 2, "X", "O"))
    position = Position.from_diagram("\n".join(map("".join, symbols)))
    ownership = run(copy.deepcopy(network).eval(), encode([position])).ownership
    assert ownership is not None
    return bool(np.mean(ownership.tanh().cpu().numpy() * position.area()) > AGREEMENT)
