"""The one training loop. Each way of learning gives it batches and a loss."""

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, Self

import numpy as np
from torch import Tensor, nn
from tqdm.auto import tqdm

from valuenet.data.dataset import Dataset
from valuenet.nets import devices
from valuenet.nets.devices import device_of
from valuenet.nets.model import Model
from valuenet.nets.weights import weights_of
from valuenet.training import distributed
from valuenet.training.curves import History, LiveCurves
from valuenet.training.learner import Learner
from valuenet.training.metrics import MetricSums, measure
from valuenet.training.run_folder import Progress, RunFolder

Row = dict[str, float]

UNKNOWN_LABELS = "An unknown label is NaN, so a loss of your own must leave those out"


class Loop:
    """Within `with Loop(...) as loop`, call `learn`, `validated` and `record` until it `is_done`.

    folder:     it resumes from there, and saves there after each row.
    keeps_best: `progress` holds the weights that had the lowest validation loss.
    seconds:    the run lasts this long, however many steps that is.
    show:       a progress bar and, in a notebook, the curves.
    watch:      is given the history after each row, and ends the run by returning True.
    """

    def __init__(
        self,
        learner: Learner,
        folder: RunFolder | None = None,
        *,
        keeps_best: bool = False,
        seconds: float | None = None,
        show: bool = False,
        watch: Callable[[History], object] | None = None,
    ) -> None:
        self.learner, self.folder, self.keeps_best = learner, folder, keeps_best
        self.seconds, self.watch = seconds, watch
        self.progress = folder.resume(learner) if folder else Progress()
        self.step = self.progress.step
        self._is_stopped = False
        show = show and distributed.is_first()
        self._bar = tqdm(total=self._total, initial=self.step, unit="step", disable=not show)
        self._curves = LiveCurves() if show else None
        self._row_started = time.perf_counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    @property
    def _total(self) -> int | None:
        return None if self.seconds else self.learner.settings.steps

    @property
    def last_step(self) -> int:
        return self._total or sys.maxsize

    @property
    def is_done(self) -> bool:
        return self._is_stopped or self._scheduled_step() >= self.learner.settings.steps

    def _scheduled_step(self) -> float:
        """Where the learning rate's schedule stands. With a time limit, it follows the clock."""
        if not self.seconds or not self.step:
            return self.step
        spent = self.progress.seconds + time.perf_counter() - self._row_started
        return distributed.from_first(spent) / self.seconds * self.learner.settings.steps

    def learn(
        self,
        batches: Iterator[Any],
        until: int,
        loss: Callable[[Any], Tensor] | None = None,
        *,
        seeded: bool = True,
    ) -> Row:
        """Take a step on each batch up to that step. The row has the means of their metrics.

        loss:   of a batch of any kind. By default it is a `Batch`, for `Learner.step`.
        seeded: dropout follows from the seed and the step, so that it resumes too.
        """
        learner, metrics = self.learner, MetricSums()
        self._bar.total = self._total
        seed = hash((learner.settings.seed, self.step)) + distributed.rank()
        with devices.seeded(seed, device_of(learner.network)) if seeded else nullcontext():
            while self.step < until:
                scheduled = self._scheduled_step()
                if loss is None:
                    metrics.add(learner.step(next(batches), scheduled))
                else:
                    learner.step_on(loss, next(batches), scheduled)
                self.step += 1
                self._bar.update()
                if self.seconds and self.is_done:
                    break
        learner.sync_buffers()
        return {"step": float(self.step)} | _prefixed("train", metrics.compute(learner.settings))

    def validated(
        self, row: Row, network: nn.Module, **held_out: Dataset | Sequence[Dataset] | None
    ) -> Row:
        """The row with the network's metrics on each set that has positions, under its name."""
        settings, own_loss = self.learner.settings, self.learner.own_loss
        for label, data in held_out.items():
            if data:
                row = row | _prefixed(label, measure(network, data, settings, loss=own_loss))
        if not all(math.isfinite(metric) for name, metric in row.items() if name.endswith("loss")):
            raise FloatingPointError(
                f"the loss became NaN or infinite by step {self.step}: lower the learning rate"
                + (f". {UNKNOWN_LABELS}" if own_loss else "")
            )
        return row

    def record(self, row: Row, model: Callable[[], Model], remark: str = "") -> None:
        """Add a row to the history, and save a checkpoint and the `model` for people to use."""
        seconds = time.perf_counter() - self._row_started
        row = row | {"step": float(self.step), "seconds": seconds}
        self.progress.history.append(distributed.from_first(row))
        if self.keeps_best and self.progress.best is self.progress.history[-1]:
            self.progress.best_weights = weights_of(self.learner.network)
        if self.folder:
            self.folder.save_checkpoint(self.learner, self.progress)
            self.folder.publish(model(), self.progress.history)
        self._bar.set_postfix_str(remark)
        if self._curves:
            self._curves(self.progress.history)
        if self.watch:
            answer = self.watch(self.progress.history)
            is_true = isinstance(answer, bool | np.bool_) and bool(answer)
            self._is_stopped = any(distributed.gather(is_true))
        self._row_started = time.perf_counter()


def _prefixed(label: str, metrics: Row) -> Row:
    return {f"{label}_{name}": metric for name, metric in metrics.items()}
