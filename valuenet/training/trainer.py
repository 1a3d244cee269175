"""The training loop, for all three networks."""

import copy
import itertools
import logging
import time
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tqdm.auto import tqdm

from valuenet.data.dataset import VALIDATION_ONE_IN, Dataset
from valuenet.errors import BadInput
from valuenet.nets.devices import choose_device
from valuenet.nets.model import Model, as_tensors, weights_digest, weights_of
from valuenet.nets.network import Network
from valuenet.search.evaluators import playing_copy
from valuenet.storage import expanded
from valuenet.training import processes
from valuenet.training.batches import training_batches
from valuenet.training.learner import Learner
from valuenet.training.losses import Tally, measure
from valuenet.training.run_folder import Progress, RunFolder, holding, stored_origin
from valuenet.training.settings import Settings

FROM_NOTHING = "random weights"

log = logging.getLogger(__name__)


class TrainingResult(NamedTuple):
    model: Model  # with the weights that validated best
    best: dict[str, float]  # their row of the history
    history: list[dict[str, float]]  # step, seconds, and train_ and validation_ figures


def train(
    network: Network | Model,
    data: Dataset,
    settings: Settings | None = None,
    *,
    folder: str | Path | None = None,
    device: str | torch.device = "auto",
    progress_bar: bool = True,
) -> TrainingResult:
    """Train `network` on the training games of `data`, and leave it with its best weights.

    One that was trained before competes as step 0, so it never ends worse than it began. Given as a
    `Model`, it also keeps the komi and handicap that it knew.
    With a `folder`, every validation saves a checkpoint, and the same call resumes from it.
    """
    path = None if folder is None else expanded(folder)
    with holding(path) if path else nullcontext():
        return _train(
            network, data, settings or Settings(), path, choose_device(device), progress_bar
        )


def _train(
    start: Network | Model,
    data: Dataset,
    settings: Settings,
    folder: Path | None,
    device: torch.device,
    progress_bar: bool,
) -> TrainingResult:
    network = start.network if isinstance(start, Model) else start
    training, validation = data.split()
    _check(network, training, validation, settings)
    validation = validation.sample(settings.validation_positions)
    taught = Model(
        network, data.size, _komi_range(training, settings), most_handicap=most_handicap(training)
    )
    learner = Learner(network, settings, device)

    # A run resumes from its own checkpoint, so where it started is recorded but never compared.
    origin = f"weights {weights_digest(network)}" if network.is_trained else FROM_NOTHING
    recipe = {"network": network.architecture, **network.config}
    recipe |= {"origin": (folder and stored_origin(folder)) or origin}
    recipe |= {"data": data.digest(), **asdict(settings)}
    run = RunFolder(folder, recipe) if folder else None
    progress = run.resume(learner) if run else Progress()

    def validate(row: dict[str, float], started: float) -> None:
        figures = measure(playing_copy(network), validation, settings)  # the quicker copy
        row |= {f"validation_{name}": mean for name, mean in figures.items()}
        progress.add(row := processes.from_first(row | {"seconds": time.perf_counter() - started}))
        if progress.best is row:
            progress.best_weights = weights_of(network)

    def publish() -> Model:
        knows = taught
        if isinstance(start, Model) and data.size in start.sizes:
            knows = _knowing_both(start, taught) if progress.best["step"] else start
        best = replace(knows, network=copy.deepcopy(network).eval(), name=taught.name)
        best.network.load_state_dict(as_tensors(progress.best_weights))
        if run:
            run.publish(best, progress.history)
        return best

    if network.is_trained and not progress.history:
        validate({"step": 0.0}, time.perf_counter())
    if progress.step and processes.is_first():
        log.warning("Resuming %s from step %d of %d", folder, progress.step, settings.steps)
    batches = training_batches(training, settings, progress.step, learner.helpers)
    quiet = not (progress_bar and processes.is_first())
    bar = tqdm(total=settings.steps, initial=progress.step, unit="step", disable=quiet)
    with bar, torch.random.fork_rng([device] if device.type == "cuda" else []):
        while progress.step < settings.steps and not _out_of_patience(progress, settings):
            started, tally = time.perf_counter(), Tally()
            # Seeding here lets dropout resume too.
            torch.manual_seed(hash((settings.seed, progress.step)) + processes.rank())
            steps = range(progress.step, settings.steps)
            for step in itertools.islice(steps, settings.validate_every):
                tally.add(learner.step(next(batches), step))
                bar.update()

            learner.agree()
            figures = {f"train_{name}": mean for name, mean in tally.figures(settings).items()}
            validate({"step": float(step + 1)} | figures, started)
            bar.set_postfix_str(summary(progress.history[-1]))
            if run:
                run.save_checkpoint(learner, progress)
                publish()

    network.is_trained = True
    model = publish()
    network.load_state_dict(model.network.state_dict())
    network.eval()
    return TrainingResult(model, progress.best, progress.history)


def summary(row: dict[str, float], of: str = "validation") -> str:
    """A history row's main figures with that prefix, in one line."""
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


def _knowing_both(start: Model, taught: Model) -> Model:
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


def _out_of_patience(progress: Progress, settings: Settings) -> bool:
    return 0 < settings.patience <= progress.validations_since_best


def _check(network: Network, training: Dataset, validation: Dataset, settings: Settings) -> None:
    if network.config.get("board_size", training.size) != training.size:
        raise BadInput(
            f"the network is for size {network.config['board_size']}, "
            f"but the games are {training.size}x{training.size}"
        )
    if settings.komi_spread and not network.reads_komi:
        raise BadInput("komi_spread needs a network that reads komi: the dual-head one")
    for name, part in (("training", training), ("validation", validation)):
        if not len(part):
            raise BadInput(
                f"too few games: none is left for {name} (1 in {VALIDATION_ONE_IN} validates)"
            )
        has_results = ~np.isnan(part.results[part.games_of(part.sample(100_000).examples)])
        if network.architecture != "policy" and not has_results.any():
            raise BadInput(f"no {name} game has a result, so there is no value to learn")


def _komi_range(training: Dataset, settings: Settings) -> tuple[float, float]:
    """The komi that training covers. The rarest 1% at each end is too little to count."""
    games = training.games_of(training.sample(100_000).examples)
    komi, spread = training.komi[games], settings.komi_spread * training.played_out[games]
    lowest = np.quantile(komi - spread, 0.01, method="nearest")
    return float(lowest), float(np.quantile(komi + spread, 0.99, method="nearest"))
