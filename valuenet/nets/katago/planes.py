"""The inputs of KataGo's networks (Wu 2019, model versions 8 to 17), under this library's rules.

They are packed like AlphaGo's planes: bit k of a point is plane k. Planes 7, 8, 20 and 21 serve
other rules, and stay empty. Five more planes follow KataGo's 22, for the passes that it takes as
global inputs: each is all ones if that one of the last five moves was a pass.
"""

import numpy as np

from valuenet.go.board import (
    BLACK,
    BOARD,
    CELLS,
    EMPTY,
    NOWHERE,
    PASS,
    WHITE,
    Board,
    cell_of,
    index_of,
    opponent,
    recent_move,
    take_back,
)
from valuenet.go.compiled import kernel
from valuenet.go.counting.benson import mark_safe_areas
from valuenet.go.ladders import is_caught_after, list_rescues
from valuenet.go.planes import WORKSPACE, Workspace
from valuenet.go.rules import find_liberties, is_playable, is_suicide, owners

# The first plane of each feature.
ON_BOARD, OWN_STONE, ENEMY_STONE, LIBERTIES, KO_BAN, RECENT_MOVES = 0, 1, 2, 3, 6, 9
LADDERED, LADDER_START, OWN_AREA, ENEMY_AREA, RECENT_PASSES = 14, 17, 18, 19, 22
PLANES, HISTORY, LADDER_BOARDS = 22, 5, 3


@kernel
def katago_planes(boards: np.ndarray, legal: np.ndarray, suicide_in_areas: bool) -> np.ndarray:
    """(n, size, size) of int64, for `boards` (n,) and their `legal` moves (n, size*size + 1)."""
    size = boards[0].size
    packed = np.zeros((len(boards), size * size), np.int64)
    workspaces, scratch = np.empty(1, WORKSPACE), np.empty(1, BOARD)
    for n in range(len(boards)):
        scratch[0] = boards[n]
        board, work = scratch[0], workspaces[0]
        _mark_points(board, legal[n], suicide_in_areas, work, packed[n])
        _mark_history(board, packed[n])
        for moves_ago in range(LADDER_BOARDS):
            _mark_ladders(board, moves_ago, work, packed[n])
            if board.move_number > board.in_turn_since:
                take_back(board)
    return packed.reshape(len(boards), size, size)


@kernel
def _mark_points(
    board: Board, legal: np.ndarray, suicide_in_areas: bool, work: Workspace, packed: np.ndarray
) -> None:
    safe_owner, counted = np.zeros(CELLS, np.uint8), owners(board).ravel()
    mark_safe_areas(board, safe_owner, suicide_in_areas)
    for cell in range(1, CELLS):
        if board.head[cell] == cell:
            work.liberties[cell] = find_liberties(board, cell, work.found, 4)

    for index in range(len(packed)):
        cell, bits = cell_of(index, board.size), 1 << ON_BOARD
        if board.colour[cell] != EMPTY:
            bits |= 1 << (OWN_STONE if board.colour[cell] == board.to_move else ENEMY_STONE)
            liberties = work.liberties[board.head[cell]]
            bits |= int(liberties < 4) << (LIBERTIES + liberties - 1)
        elif not legal[index] and not is_suicide(board, cell):
            bits |= 1 << KO_BAN
        owner = safe_owner[cell]
        if owner == EMPTY and counted[index]:
            owner = BLACK if counted[index] > 0 else WHITE
        if owner != EMPTY:
            bits |= 1 << (OWN_AREA if owner == board.to_move else ENEMY_AREA)
        packed[index] = bits


@kernel
def _mark_history(board: Board, packed: np.ndarray) -> None:
    for moves_ago in range(min(HISTORY, board.move_number - board.in_turn_since)):
        cell = recent_move(board, moves_ago)
        if cell == PASS:
            packed |= 1 << (RECENT_PASSES + moves_ago)
        else:
            packed[index_of(cell, board.size)] |= 1 << (RECENT_MOVES + moves_ago)


@kernel
def _mark_ladders(board: Board, moves_ago: int, work: Workspace, packed: np.ndarray) -> None:
    """Mark the chains of both colours that a ladder catches, whoever is really to move."""
    mover, ko = board.to_move, board.ko
    for head in range(1, CELLS):
        if board.head[head] != head:
            continue
        count, colour = find_liberties(board, head, work.found, 3), board.colour[head]
        if count == 3:
            continue
        # With one liberty the prey moves first, and every try must fail. With two, the hunter does.
        hunting = count == 2
        board.to_move, board.ko = (opponent(colour), ko) if hunting else (colour, NOWHERE)
        count = count if hunting else list_rescues(board, head, work.found)
        catches = 0
        for move in work.found[:count]:
            if is_playable(board, move) and is_caught_after(board, move, head, work.reader, True):
                catches += 1
                if hunting and moves_ago == 0 and colour != mover:
                    packed[index_of(move, board.size)] |= 1 << LADDER_START
        if catches > 0 if hunting else catches == count:
            stone = head
            for _ in range(board.stones[head]):
                packed[index_of(stone, board.size)] |= 1 << (LADDERED + moves_ago)
                stone = board.next_stone[stone]
    board.to_move, board.ko = mover, ko
