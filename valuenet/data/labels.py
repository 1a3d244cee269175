"""A teacher's answers as labels, and the datasets that hold them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from valuenet.data.dataset import FULL_OWNERSHIP, UNKNOWN_OWNERSHIP, Dataset
from valuenet.go.game import Game
from valuenet.go.symmetry import SYMMETRIES
from valuenet.nets.threads import ahead
from valuenet.search.evaluators import Evaluator, Leaves
from valuenet.training.batches import Targets, make_batch, replayed

SETTLED = 0.85  # the mean size of a position's ownership, beyond which little is left to learn
SETTLED_ONE_IN = 5  # of such positions are examples; odd, so that both colours are
CPU_POINTS, GPU_POINTS = 20_000, 400_000  # in a batch: its positions × their points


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
    data = _with_labels(data, labels)
    settled = np.abs(data.search_ownership).mean(1) > SETTLED * FULL_OWNERSHIP
    return data.select(~settled | (data.examples % SETTLED_ONE_IN == 0))


def labelled_records(
    teacher: Evaluator, data: Dataset, real_share: float, random: np.random.Generator
) -> Dataset:
    """Label each example. A `real_share` of its policy and value is what really happened."""
    helpers = getattr(teacher, "helpers", 0)
    count = (GPU_POINTS if helpers else CPU_POINTS) // data.size**2
    parts = np.split(data.examples, range(count, len(data), count))
    views = (random.integers(SYMMETRIES, size=len(part)) for part in parts)
    jobs = (partial(_leaves, data, *both) for both in zip(parts, views, strict=True))
    labels = [_blend(teacher, leaves, real, real_share) for leaves, real in ahead(jobs, helpers)]
    return _with_labels(data, labels)


def _leaves(data: Dataset, examples: np.ndarray, views: np.ndarray) -> tuple[Leaves, Targets]:
    inputs, real = make_batch(data, examples)
    (boards, legal), komi = replayed(data, examples), data.komi[data.games_of(examples)]
    positions = partial(data.positions, examples)
    return Leaves(inputs, legal, komi, views, positions, lambda: boards), real


def _blend(teacher: Evaluator, leaves: Leaves, real: Targets, share: float) -> Labels:
    """Where only the teacher or only the record has an answer, that one is the whole label."""
    answers, unknown = teacher(leaves), np.full(len(leaves), np.nan)
    values = real.value if answers.value is None else answers.value
    values = np.where(np.isnan(real.value), values, values + share * (real.value - values))
    policies = real.taught_policy if answers.policy is None else answers.policy
    policies = policies + share * (real.taught_policy - policies)
    ownership = real.ownership if answers.ownership is None else answers.ownership
    return Labels.of(values, policies, ownership, unknown if answers.lead is None else answers.lead)


def _with_labels(data: Dataset, parts: Sequence[Labels]) -> Dataset:
    values, policies, ownership, leads = map(np.concatenate, zip(*parts, strict=True))
    return replace(
        data,
        searched=data.examples,
        search_values=values,
        search_policies=policies,
        search_ownership=ownership,
        search_leads=leads,
    )
