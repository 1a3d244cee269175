"""Ladder reading: can a chain be chased by one atari after another until it is captured?

The hunter tries both liberties of a prey that has two. The prey, in atari, tries to extend and to
capture each neighbour that is itself in atari. With three liberties it has escaped. Kos can make
the chase go round in circles, so reading has a budget, and a prey that outlasts it has escaped.
"""

from typing import Any, TypeAlias

import numpy as np

from valuenet.go.board import (
    BOARD,
    NEIGHBOURS,
    NOWHERE,
    Board,
    in_atari,
    last_liberty,
    opponent,
    play,
)
from valuenet.go.compiled import kernel, kernel_not_inlined
from valuenet.go.rules import add_once, find_liberties, is_playable

MAX_DEPTH = 200  # corner to corner on 19×19 is about 70 moves
MAX_STEPS = 2000
MAX_OPTIONS = 16
WON = -1

# Working memory, reused from one reading to the next: the line of play being read.
READER = np.dtype(
    [
        ("boards", BOARD, MAX_DEPTH),
        ("board_at", np.int64, MAX_DEPTH),  # which of them each depth plays on
        ("options", np.int64, (MAX_DEPTH, MAX_OPTIONS)),  # the moves worth trying at each depth
        ("untried", np.int64, MAX_DEPTH),  # how many are left, or WON for the side to move
    ],
    align=True,
)
Reader: TypeAlias = Any  # one record of dtype READER


@kernel_not_inlined
def is_caught_after(board: Board, move: int, prey: int, reader: Reader, kos_fail: bool) -> bool:
    """After the mover plays `move`, is the chain on cell `prey` lost in a ladder?

    kos_fail: the prey escapes as soon as the hunter takes a ko, as in KataGo's planes.
    """
    reader.boards[0] = board
    play(reader.boards[0], move)
    hunter_replies = board.colour[prey] == board.to_move
    depth = reader.board_at[0] = 0
    reader.untried[0] = _list_options(reader.boards[0], prey, reader.options[0], kos_fail)

    for _ in range(MAX_STEPS):
        if reader.untried[depth] > 0:
            if depth + 1 == MAX_DEPTH:
                break
            reader.untried[depth] -= 1
            option = reader.options[depth, reader.untried[depth]]
            at = reader.board_at[depth]
            if reader.untried[depth] > 0:  # else nothing comes back here, and the copy is saved
                reader.boards[at + 1] = reader.boards[at]
                at += 1
            depth += 1
            reader.board_at[depth] = at
            play(reader.boards[at], option)
            options = reader.options[depth]
            reader.untried[depth] = _list_options(reader.boards[at], prey, options, kos_fail)
            continue

        mover_wins = reader.untried[depth] == WON
        if depth == 0:
            return mover_wins == hunter_replies
        depth -= 1
        if not mover_wins:  # so the move that led here wins
            reader.untried[depth] = WON
    return False


@kernel
def list_rescues(board: Board, head: int, options: np.ndarray) -> int:
    """Put in `options` the playable moves that may lift an atari, and return how many."""
    count = _add_if_playable(board, last_liberty(board, head), options, 0)
    stone = head
    for _ in range(board.stones[head]):
        for step in NEIGHBOURS:
            neighbour = board.head[stone + step]
            is_enemy = board.colour[stone + step] == opponent(board.to_move)
            if is_enemy and in_atari(board, neighbour) and count < len(options):
                count = _add_if_playable(board, last_liberty(board, neighbour), options, count)
        stone = board.next_stone[stone]
    return count


@kernel
def _list_options(board: Board, prey: int, options: np.ndarray, kos_fail: bool) -> int:
    """Put the mover's ladder moves in `options`. Returns how many, or WON if it needs none."""
    head = board.head[prey]
    if board.to_move == board.colour[prey]:
        is_free = not in_atari(board, head) or (kos_fail and board.ko != NOWHERE)
        return WON if is_free else list_rescues(board, head, options)
    if in_atari(board, head):
        return WON if kos_fail or last_liberty(board, head) != board.ko else 0
    if find_liberties(board, head, options, 3) == 3:
        return 0
    first, second = options[0], options[1]
    return _add_if_playable(board, second, options, _add_if_playable(board, first, options, 0))


@kernel
def _add_if_playable(board: Board, cell: int, options: np.ndarray, count: int) -> int:
    return add_once(options, count, cell) if is_playable(board, cell) else count
