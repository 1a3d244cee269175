"""Shapes on a board. Every array here is (size, size) of bool."""

from collections.abc import Iterator

import numpy as np


def beside(points: np.ndarray) -> np.ndarray:
    """The points that have one of `points` for a neighbour."""
    near = np.zeros_like(points)
    near[1:] |= points[:-1]
    near[:-1] |= points[1:]
    near[:, 1:] |= points[:, :-1]
    near[:, :-1] |= points[:, 1:]
    return near


def regions(points: np.ndarray, touching: np.ndarray | None = None) -> Iterator[np.ndarray]:
    """Each connected part of `points`, or only those that include a point of `touching`."""
    left = points.copy() if touching is None else points & touching
    while left.any():
        region = np.zeros_like(points)
        region.flat[left.argmax()] = True
        while (more := beside(region) & points & ~region).any():
            region |= more
        left &= ~region
        yield region
