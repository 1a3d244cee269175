"""A teacher's answers for the positions of records, blended with what really happened."""

from functools import partial

import numpy as np

from valuenet.data.batches import Targets, make_batch, replayed
from valuenet.data.dataset import Dataset
from valuenet.data.labels import Labels, with_labels
from valuenet.go.symmetry import SYMMETRIES
from valuenet.nets.threads import ahead
from valuenet.search.evaluators import Evaluator, Leaves

CPU_POINTS, GPU_POINTS = 20_000, 400_000  # in a batch: its positions × their points


def labelled_records(
    teacher: Evaluator,
    data: Dataset,
    random: np.random.Generator,
    move_share: float = 0.0,
    result_share: float = 0.0,
) -> Dataset:
    """Label each example. Those shares of its policy and its value are what really happened."""
    helpers = getattr(teacher, "helpers", 0)
    count = (GPU_POINTS if helpers else CPU_POINTS) // data.size**2
    parts = np.split(data.examples, range(count, len(data), count))
    views = (random.integers(SYMMETRIES, size=len(part)) for part in parts)
    jobs = (partial(_leaves, data, *both) for both in zip(parts, views, strict=True))
    labels = [_blend(teacher, *each, move_share, result_share) for each in ahead(jobs, helpers)]
    return with_labels(data, labels)


def _leaves(data: Dataset, examples: np.ndarray, views: np.ndarray) -> tuple[Leaves, Targets]:
    inputs, real = make_batch(data, examples)
    (boards, legal), komi = replayed(data, examples), data.komi[data.games_of(examples)]
    positions = partial(data.positions, examples)
    return Leaves(inputs, legal, komi, views, positions, lambda: boards), real


def _blend(
    teacher: Evaluator, leaves: Leaves, real: Targets, move_share: float, result_share: float
) -> Labels:
    """Where only the teacher or only the record has an answer, that one is the whole label."""
    answers, unknown = teacher(leaves), np.full(len(leaves), np.nan)
    values = real.value if answers.value is None else answers.value
    values = np.where(np.isnan(real.value), values, values + result_share * (real.value - values))
    policies = real.taught_policy if answers.policy is None else answers.policy
    policies = policies + move_share * (real.taught_policy - policies)
    ownership = real.ownership if answers.ownership is None else answers.ownership
    return Labels.of(values, policies, ownership, unknown if answers.lead is None else answers.lead)
