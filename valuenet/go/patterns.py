"""The learned rollout policy: a linear softmax over a few local features of each move.

A move has three features, and its logit is the sum of their weights:

- its *pattern*: the eight cells around it, and which of the four nearest are stones in atari;
- that pattern again, with a weight of its own, if the move touches the last one;
- its *tactics*: stones captured, rescued and left in atari, and its distance from the last move.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from valuenet.go.board import (
    DIAGONALS,
    EDGE,
    EMPTY,
    NEIGHBOURS,
    PASS,
    ROW,
    Board,
    in_atari,
    opponent,
)
from valuenet.go.compiled import kernel
from valuenet.go.randomness import Stream, random_fraction
from valuenet.go.rules import is_own_eye, is_playable, self_atari_size
from valuenet.go.symmetry import SYMMETRIES, transform_planes
from valuenet.storage import SHIPPED, StorageError, load_arrays, save_arrays

SHIPPED_ROLLOUT_POLICY = "alphago9-rollout"

# What a pattern sees in a cell, besides EMPTY and EDGE.
OWN, ENEMY, OWN_IN_ATARI, ENEMY_IN_ATARI = 1, 2, 4, 5
PATTERN_SHAPE = (6, 6, 6, 6, 4, 4, 4, 4)  # NEIGHBOURS, then DIAGONALS
PATTERNS = 6**4 * 4**4
SIZES, DISTANCES = 4, 8  # bins; the last holds all that is larger
TOUCHING = 3  # the distance of a diagonal neighbour
FEATURES = 2 * PATTERNS + SIZES**3 * DISTANCES
NO_RESPONSE = PATTERNS  # an all-empty pattern cannot touch the last move, so its place is free


@dataclass(frozen=True, eq=False)
class RolloutPolicy:
    """It sees only a move's surroundings, so it plays on any board at any komi."""

    weights: np.ndarray  # (weight_count(),) of float32

    @cached_property
    def strengths(self) -> np.ndarray:
        """(FEATURES,): exp of each feature's weight, so that a softmax needs only products."""
        return np.exp(self.weights.astype(np.float32))[weight_of_feature()]

    def save(self, path: str | Path) -> None:
        save_arrays(Path(path), "rollout-policy", {"weights": self.weights})


def load_rollout_policy(name: str | Path = SHIPPED_ROLLOUT_POLICY) -> RolloutPolicy:
    """The shipped rollout policy, or the one in a file."""
    path = SHIPPED / f"{name}.safetensors" if name == SHIPPED_ROLLOUT_POLICY else Path(name)
    weights = load_arrays(path, "rollout-policy")[0].get("weights")
    if weights is None or weights.shape != (weight_count(),) or not np.isfinite(weights).all():
        raise StorageError(f"{name}: it does not hold the weights of a rollout policy")
    return RolloutPolicy(weights)


@cache
def weight_of_feature() -> np.ndarray:
    """(FEATURES,): each feature's place among the weights. A pattern's 8 views share one."""
    steps = NEIGHBOURS + DIAGONALS
    around = np.add.outer([-ROW, 0, ROW], [-1, 0, 1])
    numbers = np.arange(PATTERNS).reshape(PATTERN_SHAPE)
    views = []
    for symmetry in range(SYMMETRIES):
        moved = dict(zip(around.flat, transform_planes(around, symmetry).flat, strict=True))
        views.append(numbers.transpose([steps.index(moved[step]) for step in steps]).ravel())
    smallest = np.min(views, axis=0)
    shared = np.concatenate([smallest, PATTERNS + smallest, np.arange(2 * PATTERNS, FEATURES)])
    return np.unique(shared, return_inverse=True)[1]


def weight_count() -> int:
    return int(weight_of_feature()[-1]) + 1


@kernel
def is_candidate(board: Board, cell: int) -> bool:
    """May a rollout play on this empty cell?"""
    return not is_own_eye(board, cell) and is_playable(board, cell)


@kernel
def move_features(board: Board, cell: int) -> tuple[int, int, int]:
    """The numbers of a candidate's pattern, response and tactics."""
    pattern = empties = captured = rescued = 0
    for step in NEIGHBOURS:
        seen, head = _seen(board, cell + step), board.head[cell + step]
        empties += seen == EMPTY
        if (seen in (OWN, ENEMY)) and in_atari(board, head):
            if seen == OWN:
                seen, rescued = OWN_IN_ATARI, max(rescued, board.stones[head])
            else:
                seen, captured = ENEMY_IN_ATARI, max(captured, board.stones[head])
        pattern = pattern * 6 + seen
    for step in DIAGONALS:
        pattern = pattern * 4 + _seen(board, cell + step)

    tactics = 0
    for stones in (captured, rescued, self_atari_size(board, cell) if empties < 2 else 0):
        tactics = tactics * SIZES + min(stones, SIZES - 1)
    distance = _distance(cell, board.last_move)
    response = PATTERNS + pattern if 0 < distance <= TOUCHING else NO_RESPONSE
    return pattern, response, 2 * PATTERNS + tactics * DISTANCES + min(distance, DISTANCES - 1)


@kernel
def learned_move(board: Board, stream: Stream, strengths: np.ndarray, sums: np.ndarray) -> int:
    """A candidate drawn from the softmax; PASS if there is none. `sums` (CELLS,) is scratch."""
    total = 0.0
    for slot in range(board.empty_count):
        cell = board.empties[slot]
        if is_candidate(board, cell):
            pattern, response, tactics = move_features(board, cell)
            total += np.float64(strengths[pattern]) * strengths[response] * strengths[tactics]
        sums[slot] = total
    drawn = random_fraction(stream) * total
    for slot in range(board.empty_count):
        if sums[slot] > drawn:
            return board.empties[slot]
    return PASS


@kernel
def _seen(board: Board, cell: int) -> int:
    colour = np.int64(board.colour[cell])
    if colour in (EMPTY, EDGE):
        return colour  # type: ignore[return-value]
    return ENEMY if colour == opponent(board.to_move) else OWN


@kernel
def _distance(cell: int, other: int) -> int:
    """2 for a neighbour, 3 for a diagonal, 4 for a jump, and so on in near circles. 0 from PASS."""
    if other == PASS:
        return 0
    rows, columns = abs(cell // ROW - other // ROW), abs(cell % ROW - other % ROW)
    return rows + columns + max(rows, columns)
