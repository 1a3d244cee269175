"""Counting a game as people do: dead stones come off, and a gap in a wall is overlooked."""

from typing import NamedTuple

import numpy as np

from valuenet.go.board import BLACK, EMPTY, WHITE, sign_of
from valuenet.go.counting import life
from valuenet.go.counting.endgame import SURE, dead_stones, without_stones
from valuenet.go.counting.regions import beside, regions
from valuenet.go.counting.seki import seki_stones
from valuenet.go.position import Position

FEWEST_BEHIND_A_GAP = 3  # points; fewer are just a pocket among the neutral ones


class Count(NamedTuple):
    """Each array is (size, size)."""

    dead: np.ndarray  # of bool
    area: np.ndarray  # +1 for Black's points, -1 for White's, 0 for neither's
    gaps: np.ndarray  # of bool: where a border is open, so that the area behind it is a guess
    margin: float  # Black's, after komi


def count(position: Position, for_black: np.ndarray, dead: np.ndarray | None = None) -> Count:
    """`for_black` (size, size) is a guess at ownership. It gives the `dead`, unless people have."""
    if dead is None:
        dead = dead_stones(position.with_turn(BLACK), for_black)
    cleared = without_stones(position, dead)
    area, empty = cleared.area(), cleared.stones == EMPTY
    nearest = _nearest(np.where(empty, 0, area), empty)
    # A point of no man's land goes to the nearer side, unless the guess is against that.
    expected = np.sign(for_black).astype(area.dtype)
    is_given = (nearest == expected) | ((nearest == -expected) & (np.abs(for_black) > SURE))
    given = np.where(area == 0, expected * is_given, area)
    border = (given == 0) | np.where(given > 0, beside(given < 0), beside(given > 0))
    gaps = np.zeros_like(empty)
    for region in regions(area == 0):
        if (region & ~border).sum() >= FEWEST_BEHIND_A_GAP:
            gaps |= region & border
    return Count(dead, given, gaps, float(given.sum() - position.komi))


def _nearest(owners: np.ndarray, empty: np.ndarray) -> np.ndarray:
    """Spread both colours over the empty points. One that both reach at once stops them."""
    owners, free = owners.copy(), empty.copy()
    while True:
        black, white = (free & beside(owners == sign) for sign in (1, -1))
        if not (black | white).any():
            return owners
        owners += black.astype(owners.dtype) - white
        free &= ~(black | white)


def read_out(position: Position, for_black: np.ndarray) -> np.ndarray:
    """A guess at ownership (size, size), put right wherever a group's fate can be read."""
    stones, known = position.stones, for_black.copy()
    own = sign_of(stones) * (stones != EMPTY)
    for room in [*life.rooms(position, BLACK), *life.rooms(position, WHITE)]:
        sign = sign_of(room.colour)
        walls = (position.chains == chain for chain in np.unique(position.chains[room.wall]))
        if any(sign * for_black[chain].mean() > 0 for chain in walls):
            continue  # the wall itself may be dead
        match life.fate(position, room):
            case life.DEAD:
                known[room.inside] = -sign
            case life.SEKI:
                known[room.inside] = own[room.inside]
            case life.ALIVE:
                known[room.group] = sign
    return known


def in_seki(position: Position, dead: np.ndarray) -> np.ndarray:
    """(size, size) of bool: the stones that live only because neither side can attack."""
    cleared = without_stones(position, dead)
    found, stones = seki_stones(cleared), cleared.stones
    for room in [*life.rooms(cleared, BLACK), *life.rooms(cleared, WHITE)]:
        if {BLACK, WHITE} <= set(stones[room.inside]) and life.fate(cleared, room) == life.SEKI:
            found |= room.inside & (stones != EMPTY)
    return found
