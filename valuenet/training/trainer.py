"""Training a network on a dataset, with validation and the best weights kept."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from valuenet import _html
from valuenet.data.dataset import VALIDATION_ONE_IN, Dataset
from valuenet.errors import BadInput
from valuenet.nets.any_module import check_module, copy_of
from valuenet.nets.devices import choose_device
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.inputs import place, reads_komi
from valuenet.nets.model import Model, as_tensors, is_trained, mark_trained, weights_digest
from valuenet.nets.traits import description, fixed_size, traits_of
from valuenet.storage import expanded
from valuenet.training import distributed
from valuenet.training.batches import training_batches
from valuenet.training.curves import History
from valuenet.training.learner import Learner
from valuenet.training.loop import Loop, Row
from valuenet.training.run_folder import RunFolder, holding, stored_origin
from valuenet.training.settings import Settings

FROM_NOTHING = "random weights"

log = logging.getLogger(__name__)


class TrainingResult(NamedTuple):
    model: Model  # with the weights that validated best
    best: dict[str, float]  # their row of the history
    history: list[dict[str, float]]  # step, seconds, and train_ and validation_ metrics

    def _repr_html_(self) -> str:
        steps = f"{self.best['step']:,.0f} of {self.history[-1]['step']:,.0f}"
        return _html.facts(
            "Training", {"Best step": steps, "Validation": summary(self.best)} | self.model.facts()
        )


def train(
    network: nn.Module | Model,
    data: Dataset,
    settings: Settings | None = None,
    *,
    folder: str | Path | None = None,
    device: str | torch.device = "auto",
    progress_bar: bool = True,
    watch: Callable[[History], object] | None = None,
) -> TrainingResult:
    """Train any module on the training games of `data`, and leave it with its best weights.

    One that was trained before competes as step 0, so it never ends worse than it began. Given as a
    `Model`, it also keeps the komi and handicap that it knew.
    With a `folder`, every validation saves a checkpoint, and the same call resumes from it.
    The progress bar comes with live curves in a notebook. `watch` is given each new history.
    """
    start = network if isinstance(network, Model) else None
    network = network.network if isinstance(network, Model) else network
    check_module(network)
    settings, path = settings or Settings(), None if folder is None else expanded(folder)
    with holding(path) if path else nullcontext():
        training, validation = data.split()
        _check(place(network, device := choose_device(device)), training, validation, settings)
        validation = validation.sample(settings.validation_positions)
        komi = _komi_range(training, settings)
        taught = Model(network, data.size, komi, most_handicap=most_handicap(training))

        def best_model() -> Model:
            knows = taught
            if start and data.size in start.sizes:
                knows = merge_ranges(start, taught) if loop.progress.best["step"] else start
            best = replace(knows, network=copy_of(taught.network).eval(), name=taught.name)
            best.network.load_state_dict(as_tensors(loop.progress.best_weights))
            mark_trained(best.network)
            return best

        def validate(row: Row) -> None:
            row = loop.validated(row, inference_copy(taught.network), validation=validation)
            loop.record(row, best_model, summary(row))

        run = RunFolder(path, _recipe(network, data, settings, path)) if path else None
        learner = Learner(network, settings, device)
        with Loop(learner, run, keeps_best=True, show=progress_bar, watch=watch) as loop:
            if loop.step and distributed.is_first():
                log.warning("Resuming %s from step %d of %d", folder, loop.step, settings.steps)
            if is_trained(network) and not loop.progress.history:
                validate({})
            batches = training_batches(training, settings, loop.step, learner.num_workers)
            patience = settings.patience or np.inf
            while loop.step < settings.steps and loop.progress.validations_since_best < patience:
                until = min(loop.step + settings.validate_every, settings.steps)
                validate(loop.learn(batches, until))
        model = best_model()
        if run:
            run.publish(model, loop.progress.history)
    network.load_state_dict(model.network.state_dict())
    mark_trained(network.eval())
    return TrainingResult(model, loop.progress.best, loop.progress.history)


def _recipe(network: nn.Module, data: Dataset, settings: Settings, folder: Path) -> dict[str, Any]:
    """A run resumes from its own checkpoint, so where it started is recorded but never compared."""
    origin = f"weights {weights_digest(network)}" if is_trained(network) else FROM_NOTHING
    run = {"origin": stored_origin(folder) or origin, "data": data.digest()}
    return description(network) | run | asdict(settings)


def summary(row: dict[str, float], of: str = "validation") -> str:
    """A history row's main metrics with that prefix, in one line."""
    parts = []
    if f"{of}_mse" in row:
        parts.append(f"MSE {row[f'{of}_mse']:.3f} (constant {row[f'{of}_constant_mse']:.3f})")
    for name, label in (("sign_accuracy", "winner"), ("move_accuracy", "move")):
        if f"{of}_{name}" in row:
            parts.append(f"{label} {row[f'{of}_{name}']:.1%}")
    return " ".join(parts)


def most_handicap(training: Dataset) -> int:
    """The most stones set up in a game. As with komi, the rarest 1% are too few to count."""
    handicaps = training.handicaps()[training.games_of(training.sample(100_000).examples)]
    return int(np.quantile(handicaps, 0.99, method="nearest"))


def merge_ranges(start: Model, taught: Model) -> Model:
    """More training adds to a model's range of komi, unless that would span a gap."""
    (low, high), (new_low, new_high) = start.komi_range, taught.komi_range
    if new_low > high + 1 or new_high < low - 1:
        return taught
    komi = min(low, new_low), max(high, new_high)
    handicap = max(start.most_handicap or 0, taught.most_handicap or 0)
    others = tuple(size for size in start.sizes if size != taught.board_size)
    return replace(
        taught,
        komi_range=komi,
        most_handicap=handicap,
        other_sizes=others,
        fair_komi=start.usual_komi,
    )


def _check(network: nn.Module, training: Dataset, validation: Dataset, settings: Settings) -> None:
    if (size := fixed_size(network)) not in (None, training.size):
        raise BadInput(
            f"the network is for size {size}, but the games are {training.size}x{training.size}"
        )
    if settings.komi_spread and not reads_komi(network):
        raise BadInput("komi_spread needs a network that reads komi, such as the dual-head one")
    has_value = traits_of(network, training.size).has_value
    for name, part in (("training", training), ("validation", validation)):
        if not len(part):
            raise BadInput(
                f"too few games: none is left for {name} (1 in {VALIDATION_ONE_IN} validates)"
            )
        has_results = ~np.isnan(part.results[part.games_of(part.sample(100_000).examples)])
        if has_value and not has_results.any():
            raise BadInput(f"no {name} game has a result, so there is no value to learn")


def _komi_range(training: Dataset, settings: Settings) -> tuple[float, float]:
    """The komi that training covers. The rarest 1% at each end is too little to count."""
    games = training.games_of(training.sample(100_000).examples)
    komi, spread = training.komi[games], settings.komi_spread * training.played_out[games]
    lowest = np.quantile(komi - spread, 0.01, method="nearest")
    return float(lowest), float(np.quantile(komi + spread, 0.99, method="nearest"))
