"""Keeping self-play to moves that end in a board that can be counted as it stands."""

import numpy as np

from valuenet.go.board import Board, cell_of
from valuenet.go.compiled import kernel
from valuenet.go.counting.endgame import has_points_to_gain
from valuenet.go.rules import is_own_eye, is_safe
from valuenet.search.simulation import Trees
from valuenet.search.tree import ROOT

LEAST_PRIOR = 1e-9


@kernel
def keep_to_countable_moves(trees: Trees, slots: np.ndarray) -> None:
    """Rule out filling an own eye, and passing with dead stones still to take.

    Counting takes every stone to be alive, so an early pass would spoil the ownership labels.
    """
    for slot in slots:
        board, edges = trees.games[slot].board, trees.edges[slot, ROOT]
        ownership = trees.ownership[slot, ROOT].reshape(board.size, board.size)
        may_pass = not _has_safe_move(board, edges) or (
            not np.isnan(ownership[0, 0]) and not has_points_to_gain(board, ownership)
        )
        for move in range(len(edges)):
            allowed = may_pass if move == len(edges) - 1 else _is_sensible(board, edges, move)
            edges[move].prior = max(edges[move].prior, LEAST_PRIOR) if allowed else 0


@kernel
def _is_sensible(board: Board, edges: np.ndarray, move: int) -> bool:
    return edges[move].legal and not is_own_eye(board, cell_of(move, board.size))


@kernel
def _has_safe_move(board: Board, edges: np.ndarray) -> bool:
    for move in range(len(edges) - 1):
        if _is_sensible(board, edges, move) and is_safe(board, cell_of(move, board.size)):
            return True
    return False
