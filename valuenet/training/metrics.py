"""A network's mean metrics, over the batches of a run or over a whole dataset."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import nn

from valuenet.data.batches import Batch, make_batch, replayed
from valuenet.data.dataset import Dataset
from valuenet.errors import BadInput
from valuenet.nets.adapter import adapted, reads_katago_planes
from valuenet.nets.any_module import evaluating
from valuenet.nets.devices import device_of
from valuenet.nets.inputs import inputs_for
from valuenet.nets.model import BATCH_SIZE, Model
from valuenet.nets.threads import num_workers_for, prefetch
from valuenet.training.losses import OwnLoss, Sums, batch_sums, stacked, total_loss
from valuenet.training.settings import Settings
from valuenet.training.splits import as_dataset


class MetricSums:
    """Sums over many batches. They stay on the device until `compute` is called."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._sums = torch.tensor(0.0)

    def add(self, sums: Sums) -> None:
        if self._names and list(sums) != self._names:
            raise BadInput("a loss must return the same metrics for every batch")
        more = stacked(sums)
        self._names = list(sums)
        self._sums = self._sums + (more if more.is_mps else more.double())  # MPS has no float64

    def compute(self, settings: Settings) -> dict[str, float]:
        if not self._names:
            return {}
        sums = {name: (t, c) for name, (t, c) in zip(self._names, self._sums.cpu(), strict=True)}
        means = {name: float(total / count) for name, (total, count) in sums.items() if count}
        return {"loss": float(total_loss(sums, settings)), **means}


@torch.no_grad()
def measure(
    network: nn.Module | Model,
    data: Dataset | Sequence[Dataset],
    settings: Settings | None = None,
    *,
    loss: OwnLoss | None = None,
) -> dict[str, float]:
    """A network's mean errors and accuracies on every example of `data`, by name.

    loss: your own, as `train` takes it.
    """
    network = adapted(network.network if isinstance(network, Model) else network)
    makers = [
        partial(_upright_batch, network, each, each.examples[start : start + BATCH_SIZE])
        for each in map(as_dataset, data if isinstance(data, Sequence) else [data])
        for start in range(0, len(each), BATCH_SIZE)
    ]
    if not makers:
        raise BadInput("there are no positions to measure on")
    # KataGo's planes are made by the same workers, so a worker cannot wait for them.
    num_workers = 0 if reads_katago_planes(network) else num_workers_for(device_of(network))
    metrics = MetricSums()
    with evaluating(network):
        for batch in prefetch(makers, num_workers):
            metrics.add(batch_sums(network, batch, loss))
    return metrics.compute(settings or Settings())


def _upright_batch(network: nn.Module, data: Dataset, examples: np.ndarray) -> Batch:
    batch = make_batch(data, examples)
    if not reads_katago_planes(network):
        return batch
    boards, legal = replayed(data, examples)
    return batch._replace(inputs=inputs_for(network, batch.inputs, lambda: boards, legal))
