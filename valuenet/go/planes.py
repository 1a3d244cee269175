"""The 49 input planes of AlphaGo (Silver et al. 2016, Extended Data Table 2).

Planes are binary and are seen from the side to move. They are made *packed*: one 64-bit integer
per point, whose bit k is plane k. A count has eight planes, for 1, 2, ..., 8 or more; a count of
zero sets none. docs/library.md gives the choices made where the paper is silent.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import (
    BLACK,
    CELLS,
    EMPTY,
    NEIGHBOURS,
    NOWHERE,
    Board,
    cell_at,
    in_atari,
    index_of,
    opponent,
)
from valuenet.go.compiled import kernel, kernel_not_inlined
from valuenet.go.ladders import MAX_OPTIONS, READER, is_caught_after, list_rescues
from valuenet.go.position import Position
from valuenet.go.rules import add_once, find_liberties, is_own_eye, new_chain_beside

FEATURE_VERSION = 1  # model files record it; raise it when any plane changes meaning

# The first plane of each feature.
OWN_STONE, ENEMY_STONE, EMPTY_POINT, ONES = 0, 1, 2, 3
TURNS_SINCE, LIBERTIES, CAPTURE_SIZE, SELF_ATARI_SIZE, LIBERTIES_AFTER = 4, 12, 20, 28, 36
LADDER_CAPTURE, LADDER_ESCAPE, SENSIBLE, ZEROS, BLACK_TO_MOVE = 44, 45, 46, 47, 48
PLANES = 49
BINS = 8

WORKSPACE = np.dtype(
    [
        ("reader", READER),
        ("liberties", np.int64, CELLS),  # of each chain, at its head; at most BINS
        # Passed as `found[:]`: to Numba a field is not a plain array, and would need more code.
        ("found", np.int64, MAX_OPTIONS),
    ],
    align=True,
)
Workspace: TypeAlias = Any  # one record of dtype WORKSPACE


def feature_planes(position: Position) -> np.ndarray:
    """(49, size, size) of float32, in the paper's order; row 0 is the top."""
    packed = packed_planes([position])[0]
    return ((packed >> np.arange(PLANES)[:, None, None]) & 1).astype(np.float32)


def packed_planes(positions: Sequence[Position]) -> np.ndarray:
    """(n, size, size) of int64, for positions of one size."""
    size = positions[0].size
    if any(position.size != size for position in positions):
        raise BadInput("the positions of one batch must have the same board size")
    packed = np.empty((len(positions), size * size), np.int64)
    workspace = np.empty(1, WORKSPACE)[0]
    for position, points in zip(positions, packed, strict=True):
        write_planes(position.board, position.legal_mask(), workspace, points)
    return packed.reshape(-1, size, size)


@kernel_not_inlined
def write_planes(board: Board, legal: np.ndarray, work: Workspace, packed: np.ndarray) -> None:
    """Fill `packed` (size*size,), given the board's `legal` moves (size*size + 1,)."""
    cells = range(cell_at(0, 0), cell_at(board.size, 0))
    for cell in cells:
        if board.head[cell] == cell:
            work.liberties[cell] = find_liberties(board, cell, work.found[:], BINS)

    everywhere = 1 << ONES | int(board.to_move == BLACK) << BLACK_TO_MOVE
    for row in range(board.size):
        for column in range(board.size):
            cell, index = cell_at(row, column), row * board.size + column
            if board.colour[cell] != EMPTY:
                bits = _stone_bits(board, cell, work)
            elif legal[index]:
                bits = 1 << EMPTY_POINT | _move_bits(board, cell, work)
            else:
                bits = 1 << EMPTY_POINT
            packed[index] = everywhere | bits

    for cell in cells:
        if board.head[cell] == cell:
            _mark_ladders(board, cell, legal, work, packed)


@kernel
def _count_bit(first_plane: int, count: int) -> int:
    return 1 << (first_plane + min(count, BINS) - 1) if count > 0 else 0


@kernel
def _stone_bits(board: Board, cell: int, work: Workspace) -> int:
    side = OWN_STONE if board.colour[cell] == board.to_move else ENEMY_STONE
    age = board.move_number - board.played_at[cell] + 1
    liberties = work.liberties[board.head[cell]]
    return 1 << side | _count_bit(TURNS_SINCE, age) | _count_bit(LIBERTIES, liberties)


@kernel
def _move_bits(board: Board, cell: int, work: Workspace) -> int:
    """The planes that say what a legal move would do."""
    captured, stones = 0, 1
    liberties = _add_liberties(board, cell, cell, work.found[:], 0)
    for side in range(4):
        enemy = new_chain_beside(board, cell, side, opponent(board.to_move))
        if enemy != NOWHERE and in_atari(board, enemy):
            captured += board.stones[enemy]
        stone = new_chain_beside(board, cell, side, board.to_move)
        if stone != NOWHERE:
            stones += board.stones[stone]
            for _ in range(board.stones[stone]):
                if liberties >= BINS:
                    break
                liberties = _add_liberties(board, stone, cell, work.found[:], liberties)
                stone = board.next_stone[stone]
    return (
        _count_bit(CAPTURE_SIZE, captured)
        | _count_bit(SELF_ATARI_SIZE, stones if liberties == 1 else 0)
        | _count_bit(LIBERTIES_AFTER, liberties)
        | int(not is_own_eye(board, cell)) << SENSIBLE
    )


@kernel
def _add_liberties(board: Board, stone: int, move: int, found: np.ndarray, count: int) -> int:
    """Add to `found[:count]` the cells beside `stone` that will be empty after `move`."""
    for step in NEIGHBOURS:
        cell = stone + step
        if board.colour[cell] == opponent(board.to_move):
            head = board.head[cell]  # captured if all its contacts are with the move's cell
            free = in_atari(board, head) and board.contact_sum[head] == move * board.contacts[head]
        else:
            free = board.colour[cell] == EMPTY and cell != move
        if free:
            count = add_once(found, count, cell)
    return count


@kernel_not_inlined
def _mark_ladders(
    board: Board, head: int, legal: np.ndarray, work: Workspace, packed: np.ndarray
) -> None:
    """Mark the moves that save this chain from a ladder or, if it is the enemy's, catch it."""
    hunting = board.colour[head] != board.to_move
    moves = work.found[:]
    if hunting and work.liberties[head] == 2:
        plane, count = LADDER_CAPTURE, find_liberties(board, head, moves, 2)
    elif not hunting and work.liberties[head] == 1:
        plane, count = LADDER_ESCAPE, list_rescues(board, head, moves)
    else:
        return
    for option in range(count):
        move = moves[option]
        index = index_of(move, board.size)
        if legal[index] and is_caught_after(board, move, head, work.reader, False) == hunting:
            packed[index] |= 1 << plane
