"""Calibration: of the positions given a value, do the results average that value?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

BINS = 10


class Reliability(NamedTuple):
    """Positions sorted into equal bins of value, from -1 to +1. An empty bin's means are NaN."""

    said: np.ndarray  # (bins,): the mean value
    happened: np.ndarray  # (bins,): the mean result
    counts: np.ndarray  # (bins,)

    @property
    def error(self) -> float:
        """The mean gap between the two, with each bin weighted by its positions."""
        return float(np.nansum(self.counts * np.abs(self.said - self.happened)) / self.counts.sum())


def reliability(values: np.ndarray, results: ArrayLike, bins: int = BINS) -> Reliability:
    """`values` and `results` are (n,), for the side to move."""
    places = np.minimum((values + 1) / 2 * bins, bins - 1).astype(int)
    said = mean_by_bin(values, places, bins)
    happened = mean_by_bin(np.broadcast_to(results, values.shape), places, bins)
    return Reliability(said, happened, np.bincount(places, minlength=bins))


def mean_by_bin(numbers: np.ndarray, places: np.ndarray, bins: int) -> np.ndarray:
    """(bins,): the mean of the `numbers` (n,) whose place (n,) is each bin."""
    with np.errstate(invalid="ignore"):
        return np.bincount(places, numbers, bins) / np.bincount(places, minlength=bins)
