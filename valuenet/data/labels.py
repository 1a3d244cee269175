"""A teacher's answers as labels, and the datasets that hold them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from valuenet.data.arrays import FULL_OWNERSHIP, UNKNOWN_OWNERSHIP
from valuenet.data.dataset import Dataset
from valuenet.go.game import Game

SETTLED = 0.85  # the mean size of a position's ownership, beyond which little is left to learn
SETTLED_ONE_IN = 5  # of such positions are examples; odd, so that both colours are


class Labels(NamedTuple):
    """For the side to move, in the small types that a dataset stores."""

    values: np.ndarray  # (n,) of float32; NaN from a teacher that has none
    policies: np.ndarray  # (n, size*size + 1) of float16
    ownership: np.ndarray  # (n, size*size) of int8, in units of 1 / FULL_OWNERSHIP
    leads: np.ndarray  # (n,) of float32; likewise NaN

    @classmethod
    def of(
        cls, values: np.ndarray, policies: np.ndarray, ownership: np.ndarray, leads: np.ndarray
    ) -> Self:
        """From floats, with NaN for what is unknown. Ownership that gives no lead is unknown."""
        ownership = np.where(np.isnan(leads)[:, None], np.nan, ownership.reshape(len(leads), -1))
        units = np.nan_to_num(np.round(ownership * FULL_OWNERSHIP), nan=UNKNOWN_OWNERSHIP)
        return cls(
            values.astype(np.float32),
            policies.astype(np.float16),
            units.astype(np.int8),
            leads.astype(np.float32),
        )

    @classmethod
    def blank(cls, size: int, *shape: int) -> Self:
        return cls(
            np.zeros(shape, np.float32),
            np.zeros((*shape, size**2 + 1), np.float16),
            np.zeros((*shape, size**2), np.int8),
            np.zeros(shape, np.float32),
        )


def labelled_games(games: Sequence[Game], labels: Sequence[Labels]) -> Dataset:
    """Games with labels for every move. Most of each settled ending is left out of the examples."""
    data = Dataset.numbered(games, duplicates=True)[0]
    data = with_labels(data, labels)
    settled = np.abs(data.search_ownership).mean(1) > SETTLED * FULL_OWNERSHIP
    return data.select(~settled | (data.examples % SETTLED_ONE_IN == 0))


def with_stretched_leads(data: Dataset, stretch: float) -> Dataset:
    """Multiply each lead by 1 + `stretch` on an empty board, falling to 1 on a settled one.

    It is for a teacher that understates a lead while fights remain. Games with set-up stones are
    left alone, since it knows well what a handicap is worth.
    """
    if not stretch:
        return data
    ownership = data.search_ownership  # (labels, points)
    squares = np.einsum("lp,lp->l", ownership, ownership, dtype=np.int32)
    unsettled = 1 - squares / (FULL_OWNERSHIP * data.size) ** 2
    is_even = data.handicaps()[data.games_of(data.searched)] == 0
    leads = data.search_leads * (1 + stretch * unsettled * is_even)
    return replace(data, search_leads=leads.astype(np.float32))


def with_labels(data: Dataset, parts: Sequence[Labels]) -> Dataset:
    values, policies, ownership, leads = map(np.concatenate, zip(*parts, strict=True))
    return replace(
        data,
        searched=data.examples,
        search_values=values,
        search_policies=policies,
        search_ownership=ownership,
        search_leads=leads,
    )
