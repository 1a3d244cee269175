"""The capstone's rules and games, and training a design until its budget is spent."""

import inspect
import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import nn

from valuenet.analysis.cache import cached
from valuenet.analysis.experiments.bench import one_per_game
from valuenet.data.batches import make_batch
from valuenet.data.dataset import Dataset
from valuenet.display.language import t
from valuenet.display.numerals import number
from valuenet.errors import BadInput
from valuenet.nets.adapter import reads_komi
from valuenet.nets.any_module import evaluating
from valuenet.nets.inputs import run
from valuenet.nets.model import BATCH_SIZE
from valuenet.nets.traits import traits_of
from valuenet.records.files import bundled_games
from valuenet.training.batches import training_batches
from valuenet.training.learner import Learner
from valuenet.training.settings import Settings

SIZE, KOMI = 9, 7  # of the expert games
SCHEDULE_STEPS = 1000  # the learning rate's schedule is stretched over the budget in this many
TRIAL_POSITIONS = 20_000
TRIAL_POSITIONS_PER_GAME = 8  # of each validation game
CURVE_POINTS = 10

Build = Callable[[], nn.Module]


@dataclass(frozen=True, kw_only=True)
class Rules:
    parameters: int = 50_000
    minutes: float = 1  # of CPU time, on one thread
    games: int = 6000  # the first of the expert games: 1 in 20 validates, and the rest train
    held_out_games: int = 2000  # the next ones
    positions_per_game: int = 4  # of each held-out game
    match_games: int = 60
    simulations: int = 16


RULES = Rules()


class Training(NamedTuple):
    positions: int
    seconds: float  # of CPU time
    errors: list[float]  # the MSE of each step's batch


@cache
def expert_games(games: int, held_out_games: int = 0) -> tuple[Dataset, Dataset, Dataset]:
    """The training, validation and held-out positions. No game is in two of them."""
    data = Dataset.from_games(itertools.islice(bundled_games("expert"), games + held_out_games))
    is_held_out = data.games_of(data.examples) >= games
    return *data.select(~is_held_out).split(), data.select(is_held_out)


def parameter_count(network: nn.Module) -> int:
    return sum(weight.numel() for weight in network.parameters())


def built(build: Build, settings: Settings, rules: Rules = RULES) -> nn.Module:
    """A new network from the settings' seed, unless the design breaks a rule."""
    if not isinstance(settings, Settings):
        raise BadInput(t("training_settings must return a vn.Settings."))
    torch.manual_seed(settings.seed)
    network = build() if _needs_no_arguments(build) else None
    if not isinstance(network, nn.Module):
        raise BadInput(t("Design(), with no arguments, must make an nn.Module."))
    try:
        has_value = traits_of(network, SIZE).has_value  # a pass also gives lazy layers their size
    except NotImplementedError:
        raise
    except BadInput as error:
        raise BadInput(about_the_heads()) from error
    except RuntimeError as error:
        raise BadInput(t("The network fails on a 9×9 board: {error}", error=error)) from error
    if not has_value:
        raise BadInput(t("The network must return a value for each position."))
    count = parameter_count(network)
    if count > rules.parameters:
        counts = {"count": number(count, ","), "most": number(rules.parameters, ",")}
        raise BadInput(t("The network has {count} parameters, and the budget is {most}.", **counts))
    if settings.komi_spread and not reads_komi(network):
        raise BadInput(t("komi_spread needs a network whose forward takes komi and passed."))
    return network


def about_the_heads() -> str:
    return t(
        "forward must return values of shape (n,), from -1 to 1: is a tanh missing? "
        "A policy has shape (n, 81), and ownership (n, 9, 9)."
    )


def _needs_no_arguments(build: Build) -> bool:
    try:
        inspect.signature(build).bind()
    except TypeError:
        return False
    return not isinstance(build, nn.Module)


@contextmanager
def one_thread() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def train_within(
    network: nn.Module,
    settings: Settings,
    data: Dataset,
    *,
    seconds: float = np.inf,
    positions: float = np.inf,
) -> Training:
    """Train on one CPU thread until either limit is reached, and keep the last weights.

    The schedule follows the share of the limit that is spent, so it ends on any machine.
    It stops early if the error is NaN: see `check_finite`.
    """
    learner = Learner(network, replace(settings, steps=SCHEDULE_STEPS), torch.device("cpu"))
    batches = training_batches(data, settings)
    batch = next(batches)  # before the clock starts, since the first one may compile kernels
    seen, errors = 0, []
    started = time.process_time()
    with one_thread():
        while True:
            spent = max((time.process_time() - started) / seconds, seen / positions)
            if spent >= 1:
                break
            total, count = learner.step(batch, int(spent * SCHEDULE_STEPS))["mse"]
            errors.append(float(total.detach() / count))
            if not np.isfinite(errors[-1]):
                break
            seen += len(batch.inputs.planes)
            batch = next(batches)
    network.eval()
    return Training(seen, time.process_time() - started, errors)


def check_finite(errors: ArrayLike) -> None:
    if not np.isfinite(errors).all():
        raise BadInput(t("The loss became NaN or infinite: lower the learning rate."))


@torch.no_grad()
def game_errors(network: nn.Module, data: Dataset, positions_per_game: int) -> np.ndarray:
    """(games,): the MSE on each game, from the same few positions of it every time."""
    random = np.random.default_rng(0)
    draws = [one_per_game(data, random).examples for _ in range(positions_per_game)]
    examples, errors = np.concatenate(draws), []
    with evaluating(network):
        for start in range(0, len(examples), BATCH_SIZE):
            inputs, targets = make_batch(data, examples[start : start + BATCH_SIZE])
            value = run(network, inputs).value
            assert value is not None
            errors.append((value.tanh().cpu().numpy() - targets.value) ** 2)
    return np.concatenate(errors).reshape(positions_per_game, -1).mean(0, dtype=float)


class AlwaysZero(nn.Module):
    def forward(self, planes: torch.Tensor) -> torch.Tensor:
        return planes.new_zeros(len(planes))


def trial(
    build: Build, settings: Settings, seconds: float | None = None, rules: Rules = RULES
) -> dict[str, Any]:
    """Train on 20,000 positions, or for `seconds`, and measure on the validation games alone.

    errors, always_zero: (games,), the MSE of the network and of the constant on each of them.
    curve_positions, curve: (10,), the training MSE as it went on.
    positions, seconds: what the training used.
    """
    if seconds is not None and not 0 < seconds < np.inf:
        raise BadInput(t("A trial must last more than 0 seconds."))
    built(build, settings, rules)
    run_trial = cached(_trial) if seconds is None else _trial
    result = run_trial(build, settings, seconds, rules.games)
    check_finite(result["curve"])
    return result


def _trial(build: Build, settings: Settings, seconds: float | None, games: int) -> dict[str, Any]:
    """It reaches no translated text, so that every edition shares one cached result."""
    torch.manual_seed(settings.seed)
    network = build()
    training, validation, _ = expert_games(games)
    limit = {"positions": TRIAL_POSITIONS} if seconds is None else {"seconds": seconds}
    done = train_within(network, settings, training, **limit)
    parts = np.array_split(done.errors, min(CURVE_POINTS, len(done.errors)))
    return {
        "errors": game_errors(network, validation, TRIAL_POSITIONS_PER_GAME),
        "always_zero": game_errors(AlwaysZero(), validation, TRIAL_POSITIONS_PER_GAME),
        "curve_positions": np.linspace(0, done.positions, len(parts) + 1)[1:],
        "curve": np.array([part.mean() for part in parts]),
        "positions": done.positions,
        "seconds": done.seconds,
    }
