"""Training a network on a dataset, with validation and the best weights kept."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import nn

from valuenet import _html
from valuenet.data.batches import Batch, make_batch
from valuenet.data.dataset import VALIDATION_ONE_IN, Dataset
from valuenet.errors import BadInput
from valuenet.nets.adapter import reads_komi
from valuenet.nets.any_module import bare, copy_of, evaluating
from valuenet.nets.devices import choose_device, device_of, seeded
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.inputs import run
from valuenet.nets.model import Model
from valuenet.nets.probing import fingerprint
from valuenet.nets.residual_value import rolled_up, unroll_into
from valuenet.nets.traits import description, fixed_size, is_stock, traits_of
from valuenet.nets.weights import as_tensors, is_trained, mark_trained, weights_digest
from valuenet.storage import expanded
from valuenet.training import distributed, splits
from valuenet.training.batches import training_batches
from valuenet.training.curves import History
from valuenet.training.learner import Learner
from valuenet.training.loop import UNKNOWN_LABELS, Loop, Row
from valuenet.training.losses import OwnLoss, compare, total_loss
from valuenet.training.optimizers import OwnOptimizer, describe
from valuenet.training.run_folder import Progress, RunFolder, holding, stored_recipe
from valuenet.training.settings import Settings

FROM_NOTHING = "random weights"
TRIAL_EXAMPLES = 16
# Steps. Adam's first ones move every weight by the whole learning rate, whatever its gradient.
FINE_TUNING_WARM_UP = 200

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
    network: nn.Module | Model | Callable[[], nn.Module],
    data: Dataset,
    settings: Settings | None = None,
    *,
    loss: OwnLoss | None = None,
    optimizer: OwnOptimizer | None = None,
    validation: Dataset | None = None,
    seconds: float | None = None,
    folder: str | Path | None = None,
    device: str | torch.device = "auto",
    progress_bar: bool = True,
    watch: Callable[[History], object] | None = None,
) -> TrainingResult:
    """Train any module, and leave it with the weights that had the lowest validation loss.

    network:    a module, or a class or function that makes one. Only then does `settings.seed`
                draw the first weights too. One that was trained before competes as step 0.
                Given as a `Model`, it also keeps the komi and handicap that it knew.
    loss:       `loss(outputs, batch)`, in place of the usual one. Both are dicts of tensors.
    optimizer:  a class, or a function from the parameters to an optimizer.
    validation: its games are left out of `data`. By default, 1 game in 20.
    seconds:    train for this long, in place of `settings.steps`.
    folder:     every validation saves a checkpoint there, and the same call resumes from it.
    watch:      is given the history after each validation, and stops the run by returning True.
    """
    settings, device = settings or Settings(), choose_device(device)
    if seconds is not None and not 0 < seconds < math.inf:
        raise BadInput(f"seconds must be above 0, not {seconds}")
    data = splits.as_dataset(data)
    own_validation = None if validation is None else splits.as_dataset(validation)
    path = None if folder is None else expanded(folder)
    start = network if isinstance(network, Model) else None

    with ExitStack() as stack:
        if path:
            stack.enter_context(holding(path))
        given = _module(network, settings.seed, device)
        module = _form_to_train(given, path).to(device)

        training, validation = _examples(module, data, own_validation, settings, start)
        komi, handicap = splits.komi_range(training, settings), splits.most_handicap(training)
        trained = Model(module, data.size, komi, most_handicap=handicap)
        learner = Learner(module, settings, device, loss=loss, optimizer=optimizer)
        trial = make_batch(validation, validation.examples[:TRIAL_EXAMPLES])
        _trial_loss(learner, trial)

        def fingerprint_with_loss(network: nn.Module) -> list[float]:
            return [*fingerprint(network), _trial_loss(learner, trial)]

        origin = _origin(module, path)
        if origin != FROM_NOTHING:
            learner.min_warm_up = FINE_TUNING_WARM_UP
        run_folder = None
        if path:
            recipe = _recipe(learner, data, optimizer is not None) | {"origin": origin}
            recipe["validation"] = None if own_validation is None else own_validation.digest()
            recipe["seconds"] = seconds
            run_folder = RunFolder(path, recipe, fingerprint_with_loss if loss else fingerprint)

        stack.enter_context(_restored_on_failure(module))
        loop = Loop(
            learner, run_folder, keeps_best=True, seconds=seconds, show=progress_bar, watch=watch
        )
        best_model = partial(_best_model, trained, start, loop.progress)
        with loop:
            _fit(loop, training, validation, best_model)
        model = best_model()
        if run_folder:
            run_folder.publish(model, loop.progress.history)

    module.load_state_dict(model.network.state_dict())
    if module is not given:
        unroll_into(given, module)
    mark_trained(given.eval())
    return TrainingResult(model, loop.progress.best, loop.progress.history)


def _fit(
    loop: Loop, training: Dataset, validation: Dataset, best_model: Callable[[], Model]
) -> None:
    """Learn and validate in turn, until the run is done or has stopped improving."""
    learner, settings = loop.learner, loop.learner.settings

    def validate(row: Row) -> None:
        row = loop.validated(row, inference_copy(learner.network), validation=validation)
        loop.record(row, best_model, summary(row))

    if loop.folder and loop.step and distributed.is_first():
        log.warning("Resuming %s from step %d", loop.folder.path, loop.step)
    if is_trained(learner.network) and not loop.progress.history:
        validate({})
    batches = training_batches(training, settings, loop.step, learner.num_workers)
    patience = settings.patience or math.inf
    while not loop.is_done and loop.progress.validations_since_best < patience:
        until = min(loop.step + settings.validate_every, loop.last_step)
        validate(loop.learn(batches, until))


def _module(network: Any, seed: int, device: torch.device) -> nn.Module:
    if isinstance(network, Model):
        return network.network
    if callable(network) and not isinstance(network, nn.Module):
        with seeded(seed, device):
            return bare(network())
    return bare(network)


def _form_to_train(network: nn.Module, folder: Path | None) -> nn.Module:
    """An unrolled network's weights cancel each other finely, and any step would ruin that.
    So it trains in the residual form that it came from, unless its run began in the plain one.
    """
    began_plain = folder is not None and stored_recipe(folder).get("network") == "value"
    residual = rolled_up(network) if is_stock(network) and not began_plain else None
    if residual is None:
        return network
    mark_trained(residual)
    return residual


def _examples(
    network: nn.Module,
    data: Dataset,
    validation: Dataset | None,
    settings: Settings,
    start: Model | None,
) -> tuple[Dataset, Dataset]:
    """Those to train on, and those to validate on."""
    size = fixed_size(network)
    if size not in (None, data.size):
        raise BadInput(f"the network is for size {size}, but the games are {data.size}x{data.size}")
    if settings.komi_spread and not reads_komi(network):
        raise BadInput("komi_spread needs a network that reads komi, such as the dual-head one")
    with seeded(settings.seed, device_of(network)):  # a lazy layer draws its weights now
        has_value = traits_of(network, data.size).has_value

    komi = None
    if has_value and not reads_komi(network) and len(data):
        # One position has another value at another komi, and this network could not tell.
        komi, games = splits.single_komi(data, start), data.game_count
        data = splits.at_komi(data, komi)
        if data.game_count < games and distributed.is_first():
            message = "%s cannot read komi, so it learns the %s of %s games that have komi %g"
            log.warning(message, type(network).__name__, f"{data.game_count:,}", f"{games:,}", komi)
        if validation is not None:
            validation = splits.at_komi(validation, komi)
            if not len(validation):
                raise BadInput(f"no validation game has komi {komi:g}, which the network learns")

    parts = splits.split(data, validation)
    for name, part in zip(("training", "validation"), parts, strict=True):
        if not len(part):
            rule = f"1 in {VALIDATION_ONE_IN} validates"
            if validation is not None:
                rule = "no validation game is trained on"
            raise BadInput(f"too few games: none is left for {name} ({rule})")
        if has_value and not splits.has_results(part):
            raise BadInput(f"no {name} game has a result, so there is no value to learn")
    return parts[0], parts[1].sample(settings.validation_positions)


@torch.no_grad()
def _trial_loss(learner: Learner, batch: Batch) -> float:
    """The loss on one batch, without learning. It finds the faults that no learning rate causes."""
    network, name = learner.network, type(learner.network).__name__
    with evaluating(network), seeded(0, device_of(network)):
        heads = run(network, batch.inputs)
        loss = float(total_loss(compare(heads, batch, learner.own_loss), learner.settings))
    for head, output in heads.outputs().items():
        if output.isnan().any():
            raise BadInput(f"{name} returned NaN for the {head}, before any training")
    if heads.extra and learner.own_loss is None:
        raise BadInput(f"no usual loss trains {', '.join(heads.extra)}: give vn.train a loss")
    if not math.isfinite(loss):
        raise BadInput(f"the loss is {loss} before any training. {UNKNOWN_LABELS}")
    return loss


def _origin(network: nn.Module, folder: Path | None) -> str:
    """What the run began from. One that resumes keeps its own, whatever it is given now."""
    stored = stored_recipe(folder).get("origin") if folder else None
    return stored or (f"weights {weights_digest(network)}" if is_trained(network) else FROM_NOTHING)


def _recipe(learner: Learner, data: Dataset, has_own_optimizer: bool) -> dict[str, Any]:
    """What must be the same for a run to resume."""
    facts = {
        "data": data.digest(),
        "own loss": learner.own_loss is not None,
        "own optimizer": describe(learner.optimizer) if has_own_optimizer else None,
    }
    return description(learner.network) | facts | asdict(learner.settings)


@contextmanager
def _restored_on_failure(network: nn.Module) -> Iterator[None]:
    """A run that diverges, or is refused, leaves the caller the weights that they came with."""
    before = {name: weight.clone() for name, weight in network.state_dict().items()}
    try:
        yield
    except (FloatingPointError, BadInput):
        network.load_state_dict(before)
        raise


def _best_model(trained: Model, start: Model | None, progress: Progress) -> Model:
    knows = trained
    if start and trained.board_size in start.sizes:
        if not progress.best["step"]:
            knows = start
        elif reads_komi(start.network) or not trained.traits.has_value:
            knows = splits.merge_ranges(start, trained)
        else:  # its value is now for the new komi alone
            merged = splits.merge_ranges(start, trained)
            knows = replace(merged, komi_range=trained.komi_range, fair_komi=None)
    best = replace(knows, network=copy_of(trained.network).eval(), name=trained.name)
    best.network.load_state_dict(as_tensors(progress.best_weights))
    mark_trained(best.network)
    return best


def summary(row: dict[str, float], of: str = "validation") -> str:
    """A history row's main metrics with that prefix, in one line."""
    parts = []
    if f"{of}_mse" in row:
        parts.append(f"MSE {row[f'{of}_mse']:.3f} (constant {row[f'{of}_constant_mse']:.3f})")
    for name, label in (("sign_accuracy", "winner"), ("move_accuracy", "move")):
        if f"{of}_{name}" in row:
            parts.append(f"{label} {row[f'{of}_{name}']:.1%}")
    return " ".join(parts)
