"""A teacher's answers for the positions of records, blended with what really happened."""

from functools import partial

import numpy as np
import torch
from torch import nn

from valuenet.data.batches import Targets, make_batch, replayed
from valuenet.data.dataset import Dataset
from valuenet.data.labels import Labels, with_labels
from valuenet.go.symmetry import SYMMETRIES
from valuenet.nets.devices import device_of
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.inputs import run
from valuenet.nets.threads import num_workers_for, prefetch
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
    num_workers = getattr(teacher, "num_workers", 0)
    parts = _in_batches(data, num_workers)
    views = (random.integers(SYMMETRIES, size=len(part)) for part in parts)
    jobs = (partial(_leaves, data, *both) for both in zip(parts, views, strict=True))
    labels = [
        _blend(teacher, *each, move_share, result_share) for each in prefetch(jobs, num_workers)
    ]
    return with_labels(data, labels)


@torch.inference_mode()
def ownership_errors(student: nn.Module, data: Dataset) -> np.ndarray:
    """(examples,): the squared error of its ownership, over the board. NaN if either has none."""
    network, num_workers, errors = inference_copy(student), num_workers_for(device_of(student)), []
    jobs = (partial(make_batch, data, part) for part in _in_batches(data, num_workers))
    for inputs, targets in prefetch(jobs, num_workers):
        ownership = run(network, inputs).ownership
        if ownership is None:
            return np.full(len(data), np.nan)
        errors.append(np.square(ownership.tanh().cpu().numpy() - targets.ownership).sum((1, 2)))
    return np.concatenate(errors).astype(np.float64)


def _in_batches(data: Dataset, num_workers: int) -> list[np.ndarray]:
    count = (GPU_POINTS if num_workers else CPU_POINTS) // data.size**2
    return np.split(data.examples, range(count, len(data), count))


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
    policies = real.policy_target if answers.policy is None else answers.policy
    policies = policies + move_share * (real.policy_target - policies)
    ownership = real.ownership if answers.ownership is None else answers.ownership
    return Labels.of(values, policies, ownership, unknown if answers.lead is None else answers.lead)
