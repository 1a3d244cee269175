"""The compiled part of making a batch: replay each example's game, and write what it shows."""

import numpy as np

from valuenet.go.board import BOARD, Board, give_turn
from valuenet.go.compiled import kernel_not_inlined
from valuenet.go.planes import WORKSPACE, write_planes
from valuenet.go.replay import mover_of, replay
from valuenet.go.rules import find_legal, owners


@kernel_not_inlined
def replay_all(
    actions: np.ndarray,
    size: int,
    starts: np.ndarray,
    examples: np.ndarray,
    ends: np.ndarray,
    played_out: np.ndarray,
    moved: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Packed planes (n, size, size), passed (n,), and final areas (n, size, size) for Black.

    `moved` (n, size*size + 1) says where each point goes in its example's view.
    """
    count, points = len(examples), size * size
    planes, upright = np.empty((count, points), np.int64), np.empty(points, np.int64)
    passed = np.empty(count, np.float32)
    areas = np.full((count, points), np.nan, np.float32)
    boards, workspaces = np.empty(1, BOARD), np.empty(1, WORKSPACE)
    legal = np.empty(points + 1, np.bool_)
    for n in range(count):
        board = boards[0]
        history = np.empty(ends[n] - starts[n] + 1, np.uint64)
        _replay_to_last(board, size, actions[starts[n] : examples[n] + 1], history, legal)
        write_planes(board, legal, workspaces[0], upright)
        for point in range(points):
            planes[n, moved[n, point]] = upright[point]
        passed[n] = board.passes > 0
        if played_out[n]:
            replay(board, size, actions[starts[n] : ends[n]], history)
            for point, owner in enumerate(owners(board).flat):
                areas[n, moved[n, point]] = owner
    return planes.reshape(count, size, size), passed, areas.reshape(count, size, size)


@kernel_not_inlined
def replay_boards(
    actions: np.ndarray, size: int, starts: np.ndarray, examples: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The examples' boards (n,), and their legal moves (n, size*size + 1)."""
    boards, legal = np.empty(len(starts), BOARD), np.empty((len(starts), size**2 + 1), np.bool_)
    for n in range(len(starts)):
        history = np.empty(examples[n] - starts[n] + 1, np.uint64)
        _replay_to_last(boards[n], size, actions[starts[n] : examples[n] + 1], history, legal[n])
    return boards, legal


@kernel_not_inlined
def _replay_to_last(
    board: Board, size: int, actions: np.ndarray, history: np.ndarray, legal: np.ndarray
) -> None:
    """Make `board` and `legal` what the player of the last action saw."""
    _, hashes = replay(board, size, actions[:-1], history)
    give_turn(board, mover_of(actions[-1]))
    find_legal(board, history[:hashes], legal)
