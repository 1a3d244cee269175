"""The end of a game: which stones are dead, and is anything left to play for?

The rules count every stone as alive. These answers need a guess at *ownership*: (size, size), from
+1 where a point will be the mover's to -1 where it will be the opponent's.
"""

import numpy as np

from valuenet.go.board import EMPTY, Board, cell_at, set_up, sign_of
from valuenet.go.compiled import kernel
from valuenet.go.counting.seki import seki_stones
from valuenet.go.position import Position
from valuenet.go.rules import is_safe, owners

SURE = 0.6  # ownership beyond this, 80%, is not in doubt


def dead_stones(position: Position, ownership: np.ndarray) -> np.ndarray:
    """(size, size) of bool: chains that, on average, stand on the other side's points, bar seki."""
    stones, heads = position.stones, position.chains
    support = np.where(stones == position.to_move, ownership, -ownership)
    of_chain = np.bincount(heads.ravel(), support.ravel())
    dead = (stones != EMPTY) & (of_chain[heads] < 0)
    return dead & ~seki_stones(position) if dead.any() else dead


def without_stones(position: Position, removed: np.ndarray) -> Position:
    """The position with the stones of `removed` (size, size) lifted off, ready to be counted."""
    cleared = Position.from_board(position.board, position.history, position.komi)
    for row, column in np.argwhere(removed):
        set_up(cleared.board, cell_at(row, column), EMPTY)
    return cleared


def is_settled(position: Position, ownership: np.ndarray) -> bool:
    """With the dead stones gone, is every point surely one side's, or shared in a seki?"""
    cleared = without_stones(position, dead_stones(position, ownership))
    area = cleared.area() * sign_of(position.to_move)
    is_sure = np.all((area * ownership > SURE) | (area == 0))
    return bool(is_sure) and not has_points_to_gain(cleared.board, ownership)


@kernel
def has_points_to_gain(board: Board, ownership: np.ndarray) -> bool:
    """Would the mover get less than it expects, if the board were counted as it stands?"""
    area = owners(board) * sign_of(board.to_move)
    for row in range(board.size):
        for column in range(board.size):
            cell, expected = cell_at(row, column), ownership[row, column]
            if area[row, column] < 0 and expected > 0:  # a dead stone, or its eye
                return True
            if area[row, column] == 0 and expected > -SURE and is_safe(board, cell):
                return True
    return False
