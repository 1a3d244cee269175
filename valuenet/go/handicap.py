"""Where handicap stones go, as the Go Text Protocol fixes it."""

from collections.abc import Iterable

from valuenet.go.board import BLACK, WHITE
from valuenet.go.coordinates import COLUMNS
from valuenet.go.game import Game, SetUp
from valuenet.go.position import Position


def handicap_position(size: int, komi: float, stones: Iterable[str]) -> Position:
    """Black's stones on these vertices, and White to move."""
    setup = tuple(SetUp(0, BLACK, vertex) for vertex in stones)
    return Game(size, komi, (), (WHITE,), setup).position()


def most_fixed_stones(size: int) -> int:
    """A board with no middle line, or no room on it, has only its corners."""
    if size < 7:
        return 0
    return 9 if size % 2 and size > 7 else 4


def fixed_handicap(size: int, stones: int) -> list[str]:
    """The vertices of 2 or more stones."""
    if not 2 <= stones <= most_fixed_stones(size):
        raise ValueError("invalid number of stones")
    low = 3 if size >= 13 else 2
    middle, high = size // 2, size - 1 - low
    corners = [(low, low), (high, high), (low, high), (high, low)]
    sides = [(low, middle), (high, middle), (middle, low), (middle, high)]
    centre = [(middle, middle)] if stones > 4 and stones % 2 else []
    points = (corners + sides)[: stones - len(centre)] + centre
    return [f"{COLUMNS[column]}{row + 1}" for column, row in points]
