"""Explicit random state for compiled code.

Numba's own generator is hidden, so it can be neither saved nor split between processes. Here
each game has its own stream (SplitMix64), fixed by a seed and the game's number.
"""

from typing import Any, TypeAlias

import numpy as np

from valuenet.go.compiled import kernel

STREAM = np.dtype([("state", np.uint64)])
Stream: TypeAlias = Any  # one record of dtype STREAM


@kernel
def start_stream(stream: Stream, seed: int, game_number: int) -> None:
    stream.state = _scramble(_scramble(np.uint64(seed)) + np.uint64(game_number))


@kernel
def random_below(stream: Stream, bound: int) -> int:
    """A uniform integer from 0 to `bound` - 1."""
    fraction = _next_bits(stream) >> np.uint64(32)  # of 2**32
    return (np.int64(fraction) * bound) >> 32  # type: ignore[return-value]


@kernel
def random_fraction(stream: Stream) -> float:
    """A uniform number between 0 and 1, and never either."""
    return (float(_next_bits(stream) >> np.uint64(12)) + 0.5) / 2**52


@kernel
def _next_bits(stream: Stream) -> np.uint64:
    stream.state += np.uint64(0x9E3779B97F4A7C15)
    return _scramble(stream.state)


@kernel
def _scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
