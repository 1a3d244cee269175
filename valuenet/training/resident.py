"""Batches made on the GPU, from examples that stay in its memory.

Replaying a game and making its planes takes a core longer than a fast GPU takes to learn from
them. Here that is done once for each example, and not in every epoch. One of 19×19 takes 4.3 kB.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from valuenet.data.batches import Batch, Targets, make_batch
from valuenet.data.dataset import Dataset
from valuenet.data.inputs import Inputs
from valuenet.nets.devices import to_device
from valuenet.nets.inference import move_table_on, scattered
from valuenet.nets.threads import num_workers_for, prefetch
from valuenet.training.batches import random_views, shuffled_rows
from valuenet.training.settings import Settings

AT_ONCE = 4096  # examples that one worker makes
IN_16_BITS = ("ownership", "policy_target")


def resident_batches(
    data: Dataset, settings: Settings, first_step: int, device: torch.device
) -> Iterator[Batch]:
    """The same batches as `training_batches` with no `komi_spread`, but as tensors."""
    upright = _upright_examples(data, device)
    table = move_table_on(data.size, device)

    def batch_of(rows: np.ndarray, views: np.ndarray) -> Batch:
        chosen = to_device(rows, device)
        part: dict[str, Any] = {name: column[chosen] for name, column in upright.items()}
        moved = table[to_device(views, device)]  # (n, size*size + 1): where each move goes
        part["move"] = moved.gather(1, part["move"][:, None])[:, 0]
        for name in ("planes", *IN_16_BITS):
            flat = part[name].flatten(1)
            turned = scattered(flat, moved[:, : flat.shape[1]])
            part[name] = (turned.float() if name in IN_16_BITS else turned).view_as(part[name])
        inputs = Inputs._make(part[name] for name in Inputs._fields)
        return Batch(inputs, Targets._make(part[name] for name in Targets._fields))

    draws = shuffled_rows(len(data), settings, first_step)
    return (batch_of(rows, random_views(len(rows), settings, random)) for rows, random in draws)


def _upright_examples(data: Dataset, device: torch.device) -> dict[str, Tensor]:
    """Each field of a batch, with a row for every example."""

    def fields(rows: slice) -> dict[str, Tensor]:
        inputs, targets = make_batch(data, data.examples[rows])
        arrays = inputs._asdict() | targets._asdict()
        tensors = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
        return tensors | {name: tensors[name].half() for name in IN_16_BITS}

    def fill(rows: slice) -> None:
        for name, tensor in fields(rows).items():
            whole[name][rows] = tensor

    whole = {
        name: first.new_empty(len(data), *first.shape[1:])
        for name, first in fields(slice(1)).items()
    }
    jobs = (partial(fill, slice(at, at + AT_ONCE)) for at in range(0, len(data), AT_ONCE))
    list(prefetch(jobs, num_workers_for(device)))
    return whole
