"""The mutable board that compiled code plays on. `Position` is its immutable face.

Points are *cells* of a flat array, 20 to a row, with EDGE cells all round the board. A cell's
neighbours are then always at the same four offsets, whatever the board's size.

A *chain* is a connected set of stones. Its stones form a ring through `next_stone`, and one of
them, the *head*, holds the chain's totals.

Exact liberties are slow to keep up to date, so a chain counts *contacts*: pairs of one of its
stones and an empty neighbour. No contacts means captured. The chain also sums the contacts'
empty cells and their squares. If those cells have no variance they are all the same cell: the
chain has one liberty (it is in *atari*), and their mean says where.
"""

from typing import Any, TypeAlias

import numpy as np
from numba.extending import register_jitable

from valuenet.go.compiled import kernel

MIN_SIZE, MAX_SIZE = 2, 19
EMPTY, BLACK, WHITE, EDGE = 0, 1, 2, 3

ROW = MAX_SIZE + 1
CELLS = ROW * (MAX_SIZE + 2) + 1
NEIGHBOURS = (-ROW, -1, 1, ROW)
DIAGONALS = (-ROW - 1, -ROW + 1, ROW - 1, ROW + 1)
PASS = NOWHERE = 0  # cell 0 is off every board
LONG_AGO = -1000  # when a set-up stone counts as played
RECENT = 8  # moves that a board remembers

BOARD = np.dtype(
    [
        ("hash", np.uint64),  # of the stones alone, for superko
        ("size", np.int64),
        ("to_move", np.int64),
        ("move_number", np.int64),  # moves played, passes included
        ("passes", np.int64),  # in a row, just before this turn
        ("ko", np.int64),  # the cell that may not be retaken now, or NOWHERE
        ("last_move", np.int64),  # a cell, or PASS
        ("in_turn_since", np.int64),  # the move number from which the sides have simply alternated
        ("empty_count", np.int64),
        ("recent", np.uint16, RECENT),  # the latest moves, each at its number modulo RECENT
        ("colour", np.uint8, CELLS),
        ("played_at", np.int32, CELLS),
        ("captured_at", np.uint16, CELLS),  # the last move that took a stone from the cell
        ("head", np.uint16, CELLS),  # NOWHERE for a cell with no stone
        ("next_stone", np.uint16, CELLS),
        ("stones", np.uint16, CELLS),  # this and the next three are valid at heads
        ("contacts", np.uint16, CELLS),
        ("contact_sum", np.int32, CELLS),
        ("contact_squares", np.int32, CELLS),
        ("empties", np.uint16, CELLS),  # the empty cells, in no order
        ("empty_slot", np.uint16, CELLS),  # where each is in `empties`
    ],
    align=True,
)
Board: TypeAlias = Any  # one record of dtype BOARD

# Zobrist hashing: a board's hash is the XOR of one random number per stone.
STONE_HASH = np.random.default_rng(0).integers(2**64, size=(3, CELLS), dtype=np.uint64)


@register_jitable
def sign_of(colour: Any) -> Any:
    """+1 for Black and -1 for White, for one colour or an array of them.

    Times the mover's sign, a number for Black becomes one for the mover, and the other way round.
    A value that has missed this looks sound, and is wrong on every other move.
    """
    return 1 - 2 * (colour == WHITE)


def on_grid(cells: np.ndarray, size: int) -> np.ndarray:
    """(size, size): a view of the board's part of an array (CELLS,)."""
    return cells[:-1].reshape(-1, ROW)[1 : size + 1, 1 : size + 1]


@kernel
def opponent(colour: int) -> int:
    return BLACK + WHITE - colour


@kernel
def cell_at(row: int, column: int) -> int:
    return (row + 1) * ROW + column + 1


@kernel
def cell_of(index: int, size: int) -> int:
    """The cell of a move index (see `coordinates`)."""
    return PASS if index == size * size else cell_at(index // size, index % size)


@kernel
def index_of(cell: int, size: int) -> int:
    """The move index of a cell."""
    return size * size if cell == PASS else (cell // ROW - 1) * size + cell % ROW - 1


@kernel
def clear(board: Board, size: int) -> None:
    """Make `board` an empty board with Black to move."""
    board.hash = 0
    board.size = size
    board.to_move = BLACK
    board.move_number = board.in_turn_since = board.passes = board.empty_count = 0
    board.ko = board.last_move = NOWHERE
    for cell in range(CELLS):
        board.colour[cell] = EDGE
        board.captured_at[cell] = 0
        board.head[cell] = NOWHERE
    for row in range(size):
        for column in range(size):
            _mark_empty(board, cell_at(row, column))


@kernel
def in_atari(board: Board, head: int) -> bool:
    total = np.int64(board.contact_sum[head])
    return np.int64(board.contacts[head]) * board.contact_squares[head] == total * total


@kernel
def last_liberty(board: Board, head: int) -> int:
    """The only liberty of a chain in atari."""
    return board.contact_sum[head] // board.contacts[head]


@kernel
def play(board: Board, cell: int) -> None:
    """Play on an empty cell, or PASS. Nothing is checked; a suicide removes its own chain."""
    colour = board.to_move
    board.to_move = opponent(colour)
    board.move_number += 1
    board.ko = NOWHERE
    board.last_move = board.recent[board.move_number % RECENT] = cell
    if cell == PASS:
        board.passes += 1
        return
    board.passes = 0
    board.played_at[cell] = board.move_number
    _add_stone(board, cell, colour)

    captured, captured_cell = 0, NOWHERE
    for step in NEIGHBOURS:
        head = board.head[cell + step]
        if (board.contacts[head] == 0) & (board.colour[cell + step] == opponent(colour)):
            captured += _capture(board, head)
            captured_cell = cell + step

    head = board.head[cell]
    if board.contacts[head] == 0:
        _remove_chain(board, head)
        board.in_turn_since = board.move_number
    elif captured == 1 and board.stones[head] == 1 and board.contacts[head] == 1:
        board.ko = captured_cell


@kernel
def give_turn(board: Board, colour: int) -> None:
    """Let `colour` move next, even if it has just moved."""
    if colour != board.to_move:
        board.to_move = colour
        board.ko = NOWHERE
        board.passes = 0
        board.in_turn_since = board.move_number


@kernel
def recent_move(board: Board, moves_ago: int) -> int:
    """The cell of the last move (0), or of one before it."""
    return board.recent[(board.move_number - moves_ago) % RECENT]


@kernel
def take_back(board: Board) -> None:
    """Restore the stones and the turn from before the last move, but no ko, passes or ages.

    It is right for up to two moves, all played since `in_turn_since`.
    """
    cell, number, since = recent_move(board, 0), board.move_number, board.in_turn_since
    if cell != PASS:
        set_up(board, cell, EMPTY)
        for stone in np.flatnonzero(board.captured_at == number):
            set_up(board, int(stone), board.to_move)
    board.to_move, board.ko = opponent(board.to_move), NOWHERE
    board.move_number, board.in_turn_since = number - 1, since


@kernel
def set_up(board: Board, cell: int, colour: int) -> None:
    """Put a stone (or EMPTY) on any point, as an editor does: no turn passes, nothing is taken."""
    board.ko = NOWHERE
    board.in_turn_since = board.move_number
    old_colour = board.colour[cell]
    if old_colour != EMPTY:
        # Taking one stone out may split its chain, so lift them all and put the others back.
        ring = board.next_stone.copy()
        _remove_chain(board, board.head[cell])
        stone = ring[cell]
        while stone != cell:
            _add_stone(board, stone, old_colour)
            stone = ring[stone]
    if colour != EMPTY:
        board.played_at[cell] = LONG_AGO
        _add_stone(board, cell, colour)


@kernel
def swap_empties(board: Board, slot: int, other_slot: int) -> None:
    cell, other = board.empties[slot], board.empties[other_slot]
    board.empties[slot], board.empties[other_slot] = other, cell
    board.empty_slot[cell], board.empty_slot[other] = other_slot, slot


@kernel
def _mark_empty(board: Board, cell: int) -> None:
    board.colour[cell] = EMPTY
    board.head[cell] = NOWHERE
    board.empties[board.empty_count] = cell
    board.empty_slot[cell] = board.empty_count
    board.empty_count += 1


@kernel
def _add_contacts(board: Board, head: int, empty_cell: int, count: int) -> None:
    # Callers need not test for a stone: the totals at NOWHERE mean nothing.
    board.contacts[head] += count
    board.contact_sum[head] += count * empty_cell
    board.contact_squares[head] += count * empty_cell * empty_cell


@kernel
def _add_stone(board: Board, cell: int, colour: int) -> None:
    board.empty_count -= 1
    swap_empties(board, board.empty_slot[cell], board.empty_count)
    board.hash ^= STONE_HASH[colour, cell]
    board.colour[cell] = colour
    board.head[cell] = board.next_stone[cell] = cell
    board.stones[cell] = 1
    board.contacts[cell] = board.contact_sum[cell] = board.contact_squares[cell] = 0
    for step in NEIGHBOURS:
        _add_contacts(board, cell, cell + step, int(board.colour[cell + step] == EMPTY))
        _add_contacts(board, board.head[cell + step], cell, -1)
    for step in NEIGHBOURS:
        head, other = board.head[cell], board.head[cell + step]
        if (board.colour[cell + step] == colour) & (head != other):
            _merge(board, head, other)


@kernel
def _merge(board: Board, head: int, other: int) -> None:
    if board.stones[head] < board.stones[other]:
        head, other = other, head  # relabel the smaller chain
    stone = other
    for _ in range(board.stones[other]):
        board.head[stone] = head
        stone = board.next_stone[stone]
    ring = board.next_stone
    ring[head], ring[other] = ring[other], ring[head]  # two rings become one
    board.stones[head] += board.stones[other]
    board.contacts[head] += board.contacts[other]
    board.contact_sum[head] += board.contact_sum[other]
    board.contact_squares[head] += board.contact_squares[other]


@kernel
def _capture(board: Board, head: int) -> int:
    stone = head
    for _ in range(board.stones[head]):
        board.captured_at[stone] = board.move_number
        stone = board.next_stone[stone]
    return _remove_chain(board, head)


@kernel
def _remove_chain(board: Board, head: int) -> int:
    """Take a chain off the board and return its number of stones."""
    count, stone = board.stones[head], head
    for _ in range(count):
        board.hash ^= STONE_HASH[board.colour[stone], stone]
        _mark_empty(board, stone)
        for step in NEIGHBOURS:
            _add_contacts(board, board.head[stone + step], stone, 1)
        stone = board.next_stone[stone]
    return count
