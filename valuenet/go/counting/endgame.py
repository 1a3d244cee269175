"""The end of a game: which stones are dead, and is anything left to play for?

`Position.score` counts every stone as alive. These answers need a guess at *ownership*: (size,
size), from +1 where a point will be one side's to -1 where it will be the other's.
"""

import numpy as np

from valuenet.go.board import EMPTY, WHITE, Board, cell_at, set_up, sign_of
from valuenet.go.compiled import kernel
from valuenet.go.position import Position
from valuenet.go.rules import is_safe, owners

SURE = 0.6  # ownership beyond this, 80%, is not in doubt


def dead_stones(position: Position, for_black: np.ndarray) -> np.ndarray:
    """(size, size) of bool: the chains that, on average, stand on the other side's points."""
    stones, heads = position.stones, position.chains
    of_chain = np.bincount(heads.ravel(), np.where(stones == WHITE, -for_black, for_black).ravel())
    return (stones != EMPTY) & (of_chain[heads] < 0)


def without_stones(position: Position, removed: np.ndarray) -> Position:
    """The position with the stones of `removed` (size, size) lifted off, ready to be counted."""
    cleared = Position.from_board(position.board, position.history, position.komi)
    for row, column in np.argwhere(removed):
        set_up(cleared.board, cell_at(row, column), EMPTY)
    return cleared


@kernel
def has_points_to_gain(board: Board, ownership: np.ndarray) -> bool:
    """Would the mover get less than its `ownership`, if the board were counted as it stands?"""
    area = owners(board) * sign_of(board.to_move)
    for row in range(board.size):
        for column in range(board.size):
            cell, expected = cell_at(row, column), ownership[row, column]
            if area[row, column] < 0 and expected > 0:  # a dead stone, or its eye
                return True
            if area[row, column] == 0 and expected > -SURE and is_safe(board, cell):
                return True
    return False
