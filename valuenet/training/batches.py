"""The batches of a training run: shuffled, in random views, and the same when it resumes."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from valuenet.data.batches import Batch, make_batch
from valuenet.data.dataset import Dataset
from valuenet.go.symmetry import SYMMETRIES
from valuenet.nets.threads import prefetch
from valuenet.training import distributed
from valuenet.training.settings import Settings


def random_batch(
    data: Dataset, examples: np.ndarray, settings: Settings, random: np.random.Generator
) -> Batch:
    """These examples, in random views and at random komi, as far as the settings ask.

    Each rank of a shared run draws alike, and makes only its own part of the batch.
    """
    count, half_points = len(examples), 2 * settings.komi_spread
    views = random_views(count, settings, random)
    shifts = random.integers(-half_points, half_points + 1, count) / 2
    shifts[random.random(count) < 0.5] = 0  # half stay at the komi that was played
    return make_batch(data, *map(distributed.shard, (examples, views, shifts)))


def training_batches(
    data: Dataset, settings: Settings, first_step: int = 0, num_workers: int = 0
) -> Iterator[Batch]:
    """Shuffled batches without end. Each depends only on the seed and its step, so runs resume."""
    jobs = (
        partial(random_batch, data, data.examples[rows], settings, random)
        for rows, random in shuffled_rows(len(data), settings, first_step)
    )
    return prefetch(jobs, num_workers)


def shuffled_rows(
    examples: int, settings: Settings, first_step: int
) -> Iterator[tuple[np.ndarray, np.random.Generator]]:
    """For each step, which of so many examples it takes, and a generator for its augmentation."""
    count = min(settings.batch_size, examples)
    steps_per_epoch = examples // count
    epoch, first_slot = divmod(first_step, steps_per_epoch)
    while True:
        order = np.random.default_rng([settings.seed, 0, epoch]).permutation(examples)
        for slot in range(first_slot, steps_per_epoch):
            random = np.random.default_rng([settings.seed, 1, epoch, slot])
            yield order[slot * count : (slot + 1) * count], random
        epoch, first_slot = epoch + 1, 0


def random_views(count: int, settings: Settings, random: np.random.Generator) -> np.ndarray:
    return random.integers(SYMMETRIES if settings.symmetries else 1, size=count)
