"""The 8 symmetries of the board: 0 to 3 are quarter turns, and 4 to 7 mirror it first."""

import math
from functools import cache

import numpy as np

from valuenet.errors import BadInput

SYMMETRIES = 8


def transform_planes(planes: np.ndarray, symmetry: int) -> np.ndarray:
    """Turn or mirror the last two axes of `planes` (..., size, size)."""
    if not 0 <= symmetry < SYMMETRIES:
        raise BadInput(f"a symmetry is a number from 0 to 7, not {symmetry}")
    mirrored = planes[..., ::-1] if symmetry >= 4 else planes
    return np.rot90(mirrored, symmetry % 4, axes=(-2, -1)).copy()


def transform_policy(policy: np.ndarray, symmetry: int) -> np.ndarray:
    """The same change for `policy` (..., size*size + 1). The pass stays last."""
    size = math.isqrt(policy.shape[-1] - 1)
    points = transform_planes(policy[..., :-1].reshape(*policy.shape[:-1], size, size), symmetry)
    return np.concatenate([points.reshape(*policy.shape[:-1], -1), policy[..., -1:]], axis=-1)


def inverse(symmetry: int) -> int:
    """The symmetry that undoes this one. Each mirrored one undoes itself."""
    return symmetry if symmetry >= 4 else -symmetry % 4


@cache
def move_table(size: int) -> np.ndarray:
    """(8, size*size + 1): the index that each move has after each symmetry."""
    moves = np.arange(size * size + 1)
    return np.stack([transform_policy(moves, inverse(s)) for s in range(SYMMETRIES)])
