"""Moves that only run a dead ladder, which is too long for a network or a short search to read."""

import numpy as np

from valuenet.go.board import cell_of, index_of
from valuenet.go.ladders import READER, is_caught_after
from valuenet.go.position import Position
from valuenet.go.rules import find_liberties

FEWEST_RUNS = 3  # to add a stone or two, and give them all up, can be good play


def dead_ladder_moves(position: Position) -> np.ndarray:
    """(size*size + 1,) of bool: the moves that extend a chain in atari along a ladder it loses."""
    is_dead = np.zeros(position.size**2 + 1, np.bool_)
    for head in np.unique(position.chains[position.stones == position.to_move]).tolist():
        liberties = _liberties(position, head)
        if len(liberties) == 1 and _runs_and_dies(position, head, FEWEST_RUNS):
            is_dead[liberties] = True
    return is_dead


def chasing_moves(position: Position, prey: int) -> list[int]:
    """The ataris that catch in a ladder the opponent's chain on the point `prey`. By move index."""
    return _catching_ataris(position, cell_of(prey, position.size))


def _runs_and_dies(position: Position, prey: int, runs: int) -> bool:
    """Is the mover's chain on cell `prey`, in atari, caught only after it extends so many times?"""
    if runs == 0:
        return True
    (running,) = _liberties(position, prey)
    if not position.legal_mask()[running]:
        return False
    after = position.play(running)
    captures = np.count_nonzero(after.stones) <= np.count_nonzero(position.stones)
    ataris = [] if captures else _catching_ataris(after, prey)
    return any(_runs_and_dies(after.play(atari), prey, runs - 1) for atari in ataris)


def _catching_ataris(position: Position, prey: int) -> list[int]:
    liberties, reader = _liberties(position, prey), np.empty(1, READER)[0]
    if len(liberties) != 2:
        return []
    legal = position.legal_mask()
    return [
        move
        for move in liberties
        if legal[move]
        and is_caught_after(position.board, cell_of(move, position.size), prey, reader, True)
    ]


def _liberties(position: Position, cell: int) -> list[int]:
    """Up to three liberties of the chain on a cell, by move index."""
    board, found = position.board, np.empty(3, np.int64)
    count = find_liberties(board, int(board["head"][cell]), found, len(found))
    return [index_of(liberty, position.size) for liberty in found[:count].tolist()]
