"""The one training loop. Each way of learning gives it batches and a loss."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, Self

import torch
from torch import nn
from tqdm.auto import tqdm

from valuenet.data.dataset import Dataset
from valuenet.nets.devices import device_of
from valuenet.nets.model import Model, weights_of
from valuenet.training import distributed
from valuenet.training.curves import History, LiveCurves
from valuenet.training.learner import Learner, Loss
from valuenet.training.losses import MetricSums, measure
from valuenet.training.run_folder import Progress, RunFolder

Row = dict[str, float]


class Loop:
    """Within `with Loop(...) as loop`, call `learn`, `validated` and `record` until it is done.

    folder:     it resumes from there, and saves there after each row.
    keeps_best: `progress` holds the weights that had the lowest validation loss.
    show:       a progress bar and, in a notebook, the curves.
    watch:      is given the history after each row.
    """

    def __init__(
        self,
        learner: Learner,
        folder: RunFolder | None = None,
        *,
        keeps_best: bool = False,
        show: bool = False,
        watch: Callable[[History], object] | None = None,
    ) -> None:
        self.learner, self.folder, self.keeps_best = learner, folder, keeps_best
        self.progress = folder.resume(learner) if folder else Progress()
        self.step, self._started = self.progress.step, time.perf_counter()
        show = show and distributed.is_first()
        self._bar = tqdm(
            total=learner.settings.steps, initial=self.step, unit="step", disable=not show
        )
        self._watchers = [each for each in (watch, LiveCurves() if show else None) if each]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def learn(
        self, batches: Iterator[Any], until: int, loss: Loss | None = None, *, seeded: bool = True
    ) -> Row:
        """Take a step on each batch up to that step. The row has the means of their metrics.

        seeded: dropout follows from the seed and the step, so that it resumes too.
        """
        learner, tally, device = self.learner, MetricSums(), device_of(self.learner.network)
        self._bar.total = learner.settings.steps
        gpus = [device] if device.type == "cuda" else []
        with torch.random.fork_rng(gpus) if seeded else nullcontext():
            if seeded:
                torch.manual_seed(hash((learner.settings.seed, self.step)) + distributed.rank())
            for step in range(self.step, until):
                if sums := learner.step(next(batches), step, loss):
                    tally.add(sums)
                self._bar.update()
        learner.sync_buffers()
        self.step = until
        return {"step": float(until)} | _prefixed("train", tally.compute(learner.settings))

    def validated(
        self, row: Row, network: nn.Module, **held_out: Dataset | Sequence[Dataset] | None
    ) -> Row:
        """The row with the network's metrics on each set that has positions, under its name."""
        for label, data in held_out.items():
            if data:
                row = row | _prefixed(label, measure(network, data, self.learner.settings))
        if not all(math.isfinite(metric) for name, metric in row.items() if name.endswith("loss")):
            raise FloatingPointError(
                f"the loss stopped being a number by step {self.step}: lower the learning rate"
            )
        return row

    def record(self, row: Row, model: Callable[[], Model], remark: str = "") -> None:
        """Add a row to the history, and save a checkpoint and the `model` for people to use."""
        row = row | {"step": float(self.step), "seconds": time.perf_counter() - self._started}
        self.progress.history.append(distributed.from_first(row))
        if self.keeps_best and self.progress.best is self.progress.history[-1]:
            self.progress.best_weights = weights_of(self.learner.network)
        if self.folder:
            self.folder.save_checkpoint(self.learner, self.progress)
            self.folder.publish(model(), self.progress.history)
        self._bar.set_postfix_str(remark)
        for watch in self._watchers:
            watch(self.progress.history)
        self._started = time.perf_counter()


def _prefixed(label: str, metrics: Row) -> Row:
    return {f"{label}_{name}": metric for name, metric in metrics.items()}
