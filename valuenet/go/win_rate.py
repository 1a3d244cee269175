"""The one place where a value, which speaks for the side to move, becomes Black's win rate."""

import numpy as np
from numpy.typing import ArrayLike

from valuenet.go.board import sign_of


def black_win_rate(value: ArrayLike, to_move: ArrayLike) -> np.ndarray:
    """From 0 to 1, with a draw as half a win. The arguments are numbers, or arrays of one shape."""
    for_black = sign_of(np.asarray(to_move)) * np.asarray(value)
    return (for_black + 1) / 2
