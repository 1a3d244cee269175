"""Is a newly trained network better than the one that it would replace?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import nn

from valuenet.analysis.intervals import paired_difference
from valuenet.data.dataset import VALIDATION_ONE_IN, Dataset
from valuenet.nets.inference_copy import inference_copy
from valuenet.training.metrics import measure

GROUPS = 40  # of whole games. Positions of one game are alike, but the groups are independent
METRICS = {"taught_mse": "value", "lead_mse": "lead", "policy_loss": "policy"}


class Change(NamedTuple):
    """Of one error, from the old network to the new."""

    old: float
    new: float
    margin: float  # half the width of the difference's paired 95% interval

    def __str__(self) -> str:
        return f"{self.old:.3f} to {self.new:.3f} ({self.new - self.old:+.3f} ± {self.margin:.3f})"


def changes(old: nn.Module, new: nn.Module, held_out: Sequence[Dataset]) -> dict[str, Change]:
    """The change in the error of each head that both have, on games that neither has learned."""
    old, new = inference_copy(old), inference_copy(new)
    grouped = [(data, _groups(data)) for data in held_out]
    rows = []  # for each group, the old network's metrics and the new one's
    for group in range(GROUPS):
        parts = [data.select(groups == group) for data, groups in grouped]
        parts = [part for part in parts if len(part)]
        if parts:
            rows.append((measure(old, parts), measure(new, parts)))

    found = {}
    for metric, head in METRICS.items():
        pairs = [(a[metric], b[metric]) for a, b in rows if metric in a and metric in b]
        if len(pairs) > 1:
            old_errors, new_errors = np.transpose(pairs)
            _, margin = paired_difference(new_errors, old_errors)
            found[head] = Change(old_errors.mean(), new_errors.mean(), margin)
    return found


def is_better(found: dict[str, Change]) -> bool:
    """Some head's error has surely fallen, and none has surely risen."""
    fell = any(change.new < change.old - change.margin for change in found.values())
    rose = any(change.new > change.old + change.margin for change in found.values())
    return fell and not rose


def _groups(data: Dataset) -> np.ndarray:
    """(examples,). The keys of all held-out games are multiples of one number."""
    return (data.keys // VALIDATION_ONE_IN % GROUPS)[data.games_of(data.examples)]
