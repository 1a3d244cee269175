"""What a network is told of each position, packed small."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from valuenet.go.board import BOARD, sign_of
from valuenet.go.planes import packed_planes
from valuenet.go.position import Position


class Inputs(NamedTuple):
    planes: np.ndarray  # (n, size, size) of int64, packed
    komi: np.ndarray  # (n,) of float32: the points that the side to move receives
    passed: np.ndarray  # (n,) of float32: 1 where the opponent has just passed


def encode(positions: Sequence[Position]) -> Inputs:
    return Inputs(
        packed_planes(positions),
        np.array([-sign_of(p.to_move) * p.komi for p in positions], np.float32),
        np.array([p.passes > 0 for p in positions], np.float32),
    )


def boards_of(positions: Sequence[Position]) -> np.ndarray:
    """(n,) of BOARD."""
    return np.frombuffer(bytearray().join(p.board.tobytes() for p in positions), BOARD)
