"""NumPy's random numbers for the closings of a territory count, which the page cannot draw."""

import numpy as np

from valuenet.go.board import MAX_SIZE, on_grid
from valuenet.go.counting.closing import CLOSINGS, Closing
from valuenet.go.position import Position

_closings = (
    Closing.start(Position(MAX_SIZE), np.zeros((MAX_SIZE, MAX_SIZE), bool), seed)
    for seed in range(CLOSINGS)
)
LUCK = np.array([on_grid(closing.luck, MAX_SIZE) for closing in _closings])  # (CLOSINGS, 19, 19)
