"""Seki: chains of both colours that live because whoever attacks first is captured.

Networks and rollouts both misjudge it, so the plain cases are found here from the rules alone.
"""

import numpy as np

from valuenet.go.board import BLACK, EMPTY, NEIGHBOURS, ROW, WHITE, Board, opponent
from valuenet.go.position import Position
from valuenet.go.rules import is_safe


def seki_stones(position: Position) -> np.ndarray:
    """(size, size) of bool: chains that share liberties, and have none that is safe to take."""
    board = position.board
    colour_of, head_of = board["colour"].tolist(), board["head"].tolist()
    turns = {colour: position.with_turn(colour).board for colour in (BLACK, WHITE)}
    beside = {  # each empty cell's chains
        cell: {head_of[cell + step] for step in NEIGHBOURS} - {0}
        for cell in board["empties"][: board["empty_count"]].tolist()
    }
    shared = {cell for cell, heads in beside.items() if len({colour_of[h] for h in heads}) == 2}
    locked = {head for cell in shared for head in beside[cell]}
    for cell, heads in beside.items():
        for head in heads & locked:
            attacker = turns[opponent(colour_of[head])]
            if is_safe(attacker, cell) or (
                cell in shared and _is_killing_sacrifice(attacker, cell)
            ):
                locked.remove(head)
    # A chain that shares a liberty with a free chain is free too.
    while loose := [heads for heads in beside.values() if heads & locked and heads - locked]:
        locked -= set().union(*loose)
    return np.isin(position.chains, list(locked)) & (position.stones != EMPTY)


def _is_killing_sacrifice(board: Board, cell: int) -> bool:
    """Would the mover's chain through `cell`, once captured, leave room for only one eye?

    So it is with up to three stones, and with any shape that has one point at its heart.
    """
    heads = [
        board["head"][cell + s] for s in NEIGHBOURS if board["colour"][cell + s] == board["to_move"]
    ]
    stones = {cell, *np.flatnonzero(np.isin(board["head"], heads)).tolist()}
    most_neighbours = max(sum(stone + step in stones for step in NEIGHBOURS) for stone in stones)
    has_square = any({stone + 1, stone + ROW, stone + ROW + 1} <= stones for stone in stones)
    return most_neighbours + has_square >= len(stones) - 1
