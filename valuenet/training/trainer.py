"""The training loop, for all three networks."""

import copy
import itertools
import logging
import time
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tqdm.auto import tqdm

from valuenet.nets.devices import choose_device
from valuenet.nets.model import Model, as_tensors, weights_of
from valuenet.nets.network import Network
from valuenet.search.evaluators import playing_copy
from valuenet.training import ranks
from valuenet.training.batches import training_batches
from valuenet.training.dataset import VALIDATION_ONE_IN, Dataset
from valuenet.training.learner import Learner
from valuenet.training.losses import Tally, measure
from valuenet.training.run_folder import Progress, RunFolder
from valuenet.training.settings import Settings

log = logging.getLogger(__name__)


class TrainingResult(NamedTuple):
    model: Model  # with the weights that validated best
    best: dict[str, float]  # their row of the history
    history: list[dict[str, float]]  # step, seconds, and train_ and validation_ figures


def train(
    network: Network,
    data: Dataset,
    settings: Settings | None = None,
    *,
    folder: str | Path | None = None,
    device: str | torch.device = "auto",
    progress_bar: bool = True,
    origin: str = "random weights",
) -> TrainingResult:
    """Train `network` on the training games of `data`, and leave it with its best weights.

    With a `folder`, every validation saves a checkpoint, and the same call resumes from it.
    `origin` names the starting weights: a folder whose run had another origin is refused.
    """
    settings = settings or Settings()
    training, validation = data.split()
    _check(network, training, validation, settings)
    validation = validation.sample(settings.validation_positions)
    komi_range, handicap = _komi_range(training, settings), most_handicap(training)
    device = choose_device(device)
    learner = Learner(network, settings, device)

    recipe = {"network": network.architecture, **network.config}
    recipe |= {"origin": origin, "data": data.digest(), **asdict(settings)}
    run = RunFolder(Path(folder).expanduser(), recipe) if folder is not None else None
    progress = run.resume(learner) if run else Progress()

    def publish() -> Model:
        best = Model(copy.deepcopy(network).eval(), data.size, komi_range, most_handicap=handicap)
        best.network.load_state_dict(as_tensors(progress.best_weights))
        if run:
            run.publish(best, progress.history)
        return best

    if progress.step and ranks.is_first():
        log.warning("Resuming %s from step %d of %d", folder, progress.step, settings.steps)
    batches = training_batches(training, settings, progress.step, learner.helpers)
    quiet = not (progress_bar and ranks.is_first())
    bar = tqdm(total=settings.steps, initial=progress.step, unit="step", disable=quiet)
    with bar, torch.random.fork_rng([device] if device.type == "cuda" else []):
        while progress.step < settings.steps and not _out_of_patience(progress, settings):
            started, tally = time.perf_counter(), Tally()
            # Seeding here lets dropout resume too.
            torch.manual_seed(hash((settings.seed, progress.step)) + ranks.rank())
            steps = range(progress.step, settings.steps)
            for step in itertools.islice(steps, settings.validate_every):
                tally.add(learner.step(next(batches), step))
                bar.update()

            learner.agree()
            row = {"step": float(step + 1)}
            row |= {f"train_{name}": mean for name, mean in tally.figures(settings).items()}
            figures = measure(playing_copy(network), validation, settings)  # the quicker copy
            row |= {f"validation_{name}": mean for name, mean in figures.items()}
            row["seconds"] = time.perf_counter() - started
            progress.add(row := ranks.from_first(row))
            if progress.best is row:
                progress.best_weights = weights_of(network)
            bar.set_postfix_str(summary(row))
            if run:
                run.save_checkpoint(learner, progress)
                publish()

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


def _out_of_patience(progress: Progress, settings: Settings) -> bool:
    return 0 < settings.patience <= progress.validations_since_best


def _check(network: Network, training: Dataset, validation: Dataset, settings: Settings) -> None:
    if network.config.get("board_size", training.size) != training.size:
        raise ValueError(
            f"the network is for size {network.config['board_size']}, "
            f"but the games are {training.size}x{training.size}"
        )
    if settings.komi_spread and not network.reads_komi:
        raise ValueError("komi_spread needs a network that reads komi: the dual-head one")
    for name, part in (("training", training), ("validation", validation)):
        if not len(part):
            raise ValueError(
                f"too few games: none is left for {name} (1 in {VALIDATION_ONE_IN} validates)"
            )
        has_results = ~np.isnan(part.results[part.games_of(part.sample(100_000).examples)])
        if network.architecture != "policy" and not has_results.any():
            raise ValueError(f"no {name} game has a result, so there is no value to learn")


def _komi_range(training: Dataset, settings: Settings) -> tuple[float, float]:
    """The komi that training covers. The rarest 1% at each end is too little to count."""
    games = training.games_of(training.sample(100_000).examples)
    komi, spread = training.komi[games], settings.komi_spread * training.played_out[games]
    lowest = np.quantile(komi - spread, 0.01, method="nearest")
    return float(lowest), float(np.quantile(komi + spread, 0.99, method="nearest"))
