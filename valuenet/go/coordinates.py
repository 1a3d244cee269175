"""The ways to name a move. On a 9×9 board:

| Name   | Top left | Bottom right | Pass   | Used by                           |
|--------|----------|--------------|--------|-----------------------------------|
| vertex | "A9"     | "J1"         | "pass" | people and GTP; there is no "I"   |
| index  | 0        | 80           | 81     | policies; row * size + column     |
| SGF    | "aa"     | "ii"         | ""     | game records; column, then row    |

Compiled code also has *cells*: see `board`.
"""

from functools import cache
from string import ascii_lowercase

import numpy as np

from valuenet.errors import BadInput

COLUMNS = "ABCDEFGHJKLMNOPQRST"


@cache
def vertices(size: int) -> tuple[str, ...]:
    """Every move's vertex, by index."""
    points = (f"{column}{size - row}" for row in range(size) for column in COLUMNS[:size])
    return (*points, "pass")


def to_vertex(index: int, size: int) -> str:
    if not 0 <= index <= size * size:
        raise BadInput(f"move index {index} is not on a {size}x{size} board")
    return vertices(size)[index]


def vertices_of(points: np.ndarray) -> str:
    """The points of (size, size) of bool, between spaces."""
    return " ".join(vertices(len(points))[index] for index in np.flatnonzero(points))


def from_vertex(vertex: str, size: int) -> int:
    try:
        return _vertex_indices(size)[vertex.strip().upper()]
    except KeyError:
        raise BadInput(
            f"{vertex!r} is not a move on a {size}x{size} board: "
            f"use A1 to {COLUMNS[size - 1]}{size} (there is no column I), or 'pass'"
        ) from None


def to_sgf(index: int, size: int) -> str:
    row, column = divmod(index, size)
    return "" if row == size else ascii_lowercase[column] + ascii_lowercase[row]


def from_sgf(point: str, size: int) -> int:
    try:
        return _sgf_indices(size)[point.strip()]
    except KeyError:
        raise BadInput(f"{point[:20]!r} is not a point of a {size}x{size} board") from None


@cache
def _vertex_indices(size: int) -> dict[str, int]:
    return {vertex.upper(): index for index, vertex in enumerate(vertices(size))}


@cache
def _sgf_indices(size: int) -> dict[str, int]:
    indices = {to_sgf(index, size): index for index in range(size * size + 1)}
    return indices | {"tt": size * size}  # older records write a pass as "tt"
