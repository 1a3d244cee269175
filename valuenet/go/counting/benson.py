"""Benson's rule (1976): the chains that cannot be captured even if their owner always passes.

A colour's stones cut the rest of the board into *regions*, of empty points and enemy stones. A
region is *vital* to a chain if each of its empty points is a liberty of that chain. Strike out the
chains with under two vital regions, and the regions that touch such a chain, until nothing changes.
"""

import numpy as np

from valuenet.go.board import BLACK, CELLS, EDGE, EMPTY, NEIGHBOURS, NOWHERE, WHITE, Board
from valuenet.go.compiled import kernel
from valuenet.go.rules import new_chain_beside

REGION = np.dtype(
    [
        ("start", np.int64),  # its cells are a slice of one shared list
        ("end", np.int64),
        ("inner_points", np.int64),  # that touch none of the colour's stones
        ("vital_to", np.int64, 4),  # heads of chains, or NOWHERE
        ("is_safe", np.bool_),  # no chain around it has been struck out
    ],
    align=True,
)


@kernel
def mark_safe_areas(board: Board, owner: np.ndarray, with_suicide: bool = False) -> None:
    """In `owner` (CELLS,), set the colour of each living chain and each region it owns outright.

    A region is owned outright if its chains live, and it has no room for two enemy eyes.

    with_suicide: enemy stones can then take themselves off, so they count as empty points.
    """
    regions, cells = np.empty(CELLS, REGION), np.empty(CELLS, np.int64)
    for colour in (BLACK, WHITE):
        found = regions[: _find_regions(board, colour, with_suicide, regions, cells)]
        alive = _living_chains(board, colour, found, cells)
        if not alive.any():
            continue
        for cell in range(CELLS):
            if alive[board.head[cell]]:
                owner[cell] = colour
        for region in found:
            if region.is_safe and region.inner_points < 2:
                for cell in cells[region.start : region.end]:
                    owner[cell] = colour


@kernel
def _find_regions(
    board: Board, colour: int, with_suicide: bool, regions: np.ndarray, cells: np.ndarray
) -> int:
    """Flood each region from one of its empty points. Returns how many there are."""
    seen, count, end = np.zeros(CELLS, np.bool_), 0, 0
    for first in board.empties[: board.empty_count]:
        if seen[first]:
            continue
        region = regions[count]
        region.start, region.inner_points, region.is_safe = end, 0, True
        for side in range(4):
            region.vital_to[side] = new_chain_beside(board, first, side, colour)
        cells[end], seen[first] = first, True
        at, end = end, end + 1
        while at < end:
            cell, is_inner = cells[at], True
            for step in NEIGHBOURS:
                if board.colour[cell + step] == colour:
                    is_inner = False
                elif board.colour[cell + step] != EDGE and not seen[cell + step]:
                    cells[end], seen[cell + step] = cell + step, True
                    end += 1
            region.inner_points += is_inner
            if board.colour[cell] == EMPTY or with_suicide:
                _keep_chains_beside(board, cell, region.vital_to)
            at += 1
        region.end = end
        count += 1
    return count


@kernel
def _keep_chains_beside(board: Board, cell: int, heads: np.ndarray) -> None:
    for n in range(len(heads)):
        touches = False
        for step in NEIGHBOURS:
            touches |= board.head[cell + step] == heads[n]
        heads[n] = heads[n] if touches else NOWHERE


@kernel
def _living_chains(board: Board, colour: int, regions: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """(CELLS,) of bool, true at the heads of living chains. It also marks the unsafe regions."""
    alive, changed = np.zeros(CELLS, np.bool_), True
    while changed:
        vital_regions, changed = np.zeros(CELLS, np.int64), False
        for region in regions:
            for head in region.vital_to:
                vital_regions[head] += region.is_safe and head != NOWHERE
        alive = vital_regions >= 2
        for region in regions:
            for cell in cells[region.start : region.end]:
                if not region.is_safe:
                    break
                for step in NEIGHBOURS:
                    if board.colour[cell + step] == colour and not alive[board.head[cell + step]]:
                        region.is_safe, changed = False, True
    return alive
