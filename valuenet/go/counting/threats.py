"""Threats along a border: the ataris that would really win stones.

`living` (CELLS,) of bool marks the stones that both players take to be alive.
"""

import numpy as np

from valuenet.go.board import (
    BOARD,
    CELLS,
    DIAGONALS,
    NEIGHBOURS,
    NOWHERE,
    ROW,
    Board,
    give_turn,
    in_atari,
    opponent,
    play,
)
from valuenet.go.compiled import kernel, kernel_not_inlined
from valuenet.go.ladders import MAX_OPTIONS, Reader, is_caught_after, list_rescues
from valuenet.go.rules import find_liberties, is_playable

REACH = 3  # steps from a move to the chains that it may have put at risk


@kernel_not_inlined
def find_threats(
    start: Board, living: np.ndarray, side: int, near: int, reader: Reader
) -> np.ndarray:
    """(CELLS,) of bool: where the opponent could win living stones of `side`.

    near: look only at the chains around this cell, or at all for NOWHERE.
    """
    boards, liberties = np.empty(1, BOARD), np.empty(3, np.int64)
    boards[0] = start
    give_turn(boards[0], opponent(side))
    boards[0].ko = NOWHERE
    at_stake, threats = _on_a_border(start, living, side), np.zeros(CELLS, np.bool_)
    for stone in _chains_near(start, at_stake, near, REACH):
        count = find_liberties(start, start.head[stone], liberties, 3)
        if count == 1:
            threats[liberties[0]] |= _can_catch(boards[0], stone, reader)
        elif count == 2:
            for cell in liberties[:2]:
                threats[cell] |= _atari_wins(boards[0], cell, stone, at_stake, reader)
    return threats


@kernel_not_inlined
def _atari_wins(board: Board, cell: int, stone: int, at_stake: np.ndarray, reader: Reader) -> bool:
    """After an atari on `stone`'s chain, is it or a neighbour caught, whatever the answer?"""
    if not is_playable(board, cell):
        return False
    boards, rescues = np.empty(2, BOARD), np.empty(MAX_OPTIONS, np.int64)
    boards[0] = board
    play(boards[0], cell)
    targets = [stone, *_chains_near(boards[0], at_stake, cell, 1)]
    for rescue in rescues[: list_rescues(boards[0], boards[0].head[stone], rescues)]:
        boards[1] = boards[0]
        play(boards[1], rescue)
        if sum([_can_catch(boards[1], target, reader) for target in targets]) == 0:
            return False
    return True


@kernel_not_inlined
def _can_catch(board: Board, stone: int, reader: Reader) -> bool:
    """Can the mover take the chain on `stone`, at once or in a ladder? A snapback is no catch."""
    boards, liberties = np.empty(1, BOARD), np.empty(3, np.int64)
    count = find_liberties(board, board.head[stone], liberties, 3)
    for cell in liberties[: count if count < 3 else 0]:
        if not is_playable(board, cell):
            continue
        if count == 1:
            boards[0] = board
            play(boards[0], cell)
            head = boards[0].head[cell]
            is_snapback = in_atari(boards[0], head) and boards[0].stones[head] > 1
            return not is_snapback or board.stones[board.head[stone]] > 1
        if is_caught_after(board, cell, stone, reader, False):
            return True
    return False


@kernel
def _on_a_border(board: Board, living: np.ndarray, side: int) -> np.ndarray:
    """(CELLS,) of bool: living chains near a living enemy. Not, say, a stone inside a dead eye."""
    heads = np.zeros(CELLS, np.bool_)
    for cell in np.flatnonzero(living):
        for step in NEIGHBOURS + DIAGONALS:
            if living[cell + step] and board.colour[cell + step] != side:
                heads[board.head[cell]] |= board.colour[cell] == side
    return living & heads[board.head]


@kernel
def _chains_near(board: Board, stones: np.ndarray, near: int, reach: int) -> list[int]:
    """One of the `stones` (CELLS,) from each chain that comes within `reach` steps of a cell."""
    seen, found = np.zeros(CELLS, np.bool_), []
    for cell in np.flatnonzero(stones):
        steps = abs(cell // ROW - near // ROW) + abs(cell % ROW - near % ROW)
        if (near == NOWHERE or steps <= reach) and not seen[board.head[cell]]:
            seen[board.head[cell]] = True
            found.append(int(cell))
    return found
