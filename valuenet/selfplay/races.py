"""Capturing races to start games from. Play seldom reaches one, and a seki more seldom still."""

import numpy as np

from valuenet.go.board import BLACK, EMPTY, WHITE
from valuenet.go.position import SYMBOLS, Position

SMALLEST = 9  # a board with room for a race
BOTH = BLACK + WHITE  # less one colour, it is the other


def race_position(size: int, komi: float, random: np.random.Generator) -> Position:
    """Two walled-in chains on an edge that share liberties. Their counts decide, or make a seki.

    O O O O X X X
    O O X X O . X
    O . X . O . X
    O . X . O X X
    """
    height = int(random.integers(3, 5))
    widths = random.choice([1, 2, 2, 2, 2, 3], 2)
    while widths.sum() + 5 > size:
        widths[widths.argmax()] -= 1
    shared = np.full((height + 1, 1), BLACK)
    liberties = min(int(random.choice([1, 2, 2, 2, 3])), height - 1)
    shared[0], shared[-liberties:] = WHITE, EMPTY
    outside = random.integers(height - 1) + (random.random(2) < 0.25)  # so the race is close
    black = _walled_in(BLACK, height, widths[0], outside[0])
    white = _walled_in(WHITE, height, widths[1], outside[1])
    race = np.hstack([black, shared, np.fliplr(white)])

    stones = np.full((size, size), EMPTY)
    left = random.integers(size - race.shape[1] + 1)
    stones[-len(race) :, left : left + race.shape[1]] = race
    if random.random() < 0.5:
        stones = np.where(stones == EMPTY, EMPTY, BOTH - stones)
    diagram = "\n".join("".join(SYMBOLS[colour] for colour in row) for row in stones)
    return Position.from_diagram(diagram, to_move=int(random.choice([BLACK, WHITE])), komi=komi)


def _walled_in(colour: int, height: int, width: int, outside_liberties: int) -> np.ndarray:
    """(height + 1, width + 2): a chain, with the enemy's wall above it and to its left."""
    stones = np.full((height + 1, width + 2), BOTH - colour)
    stones[1:, 2:] = colour
    stones[len(stones) - outside_liberties :, 1] = EMPTY
    if width == 3:
        stones[-1, 3] = EMPTY  # an eye
    return stones
