"""A game as an array of small integers, and its replay in compiled code.

An *action* is a move or a set-up stone: `kind * KIND + move index`.
"""

import numpy as np

from valuenet.go.board import (
    BOARD,
    EMPTY,
    PASS,
    Board,
    cell_of,
    clear,
    give_turn,
    opponent,
    play,
    set_up,
)
from valuenet.go.compiled import kernel, kernel_not_inlined
from valuenet.go.rules import has_chain_without_liberties

KIND = 512
SET_UP, MOVE = 0, 4  # the kind is one of these plus a colour (EMPTY erases a stone)
FIRST_MOVE_ACTION = MOVE * KIND


@kernel
def mover_of(action: int) -> int:
    return action // KIND - MOVE


@kernel_not_inlined
def replay(board: Board, size: int, actions: np.ndarray, history: np.ndarray) -> tuple[int, int]:
    """Replay `actions` (n,) from an empty board, as they were played, whatever the rules say.

    Stops early at a move onto a stone, or a set-up that leaves stones with no liberty.
    `history` (n + 1,) receives the boards' hashes since the last set-up.
    Returns the number of actions done and the number of hashes.
    """
    clear(board, size)
    history[0], hashes = board.hash, 1
    for done, action in enumerate(actions):
        cell = cell_of(action % KIND, size)
        if action >= FIRST_MOVE_ACTION:
            if cell != PASS and board.colour[cell] != EMPTY:
                return done, hashes
            give_turn(board, mover_of(action))
            play(board, cell)
        else:
            set_up(board, cell, action // KIND - SET_UP)
            complete = done + 1 == len(actions) or actions[done + 1] >= FIRST_MOVE_ACTION
            if complete and has_chain_without_liberties(board):
                return done, hashes
            hashes = 0
        history[hashes] = board.hash
        hashes += 1
    return len(actions), hashes


@kernel
def stones_lost(size: int, actions: np.ndarray) -> np.ndarray:
    """(3,), by colour: the stones that were captured in `actions` (n,), or lost by suicide."""
    boards, lost = np.zeros(1, BOARD), np.zeros(3, np.int64)
    clear(boards[0], size)
    for action in actions:
        board, cell = boards[0], cell_of(action % KIND, size)
        if action < FIRST_MOVE_ACTION:
            set_up(board, cell, action // KIND - SET_UP)
        elif cell != PASS and board.colour[cell] == EMPTY:
            mover, empty_before = mover_of(action), board.empty_count
            give_turn(board, mover)
            play(board, cell)
            loser = mover if board.colour[cell] == EMPTY else opponent(mover)
            lost[loser] += board.empty_count - (empty_before - 1)
    return lost
