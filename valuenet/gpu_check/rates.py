"""`valuenet gpu-check`: how near do training, self-play and search come to the bare network?"""

import itertools
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.data.dataset import Dataset
from valuenet.go.planes import PLANES
from valuenet.nets.any_module import copy_of
from valuenet.nets.convolution import fast_convolutions
from valuenet.nets.devices import choose_device, device_of, layout, mixed_precision, precision
from valuenet.nets.dual_head import DualHeadNetwork
from valuenet.nets.inference import Evaluation
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.model import Model
from valuenet.pipelines.presets import ZERO
from valuenet.records.files import bundled_games
from valuenet.search.evaluators import Leaves, NetworkEvaluator
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings
from valuenet.selfplay.search_games import search_games
from valuenet.training.batches import training_batches
from valuenet.training.learner import Learner
from valuenet.training.metrics import MetricSums
from valuenet.training.settings import Settings

PLAN = ZERO["colab"]
CPU_BATCH = 32
TRAINING_TARGET, SELF_PLAY_TARGET = 0.9, 0.5
SEARCH = SearchSettings(simulations=400, leaves_at_once=12)


def report_rates(name: str, seconds: float, batch: int | None, at_once: int | None) -> None:
    device = choose_device(name)
    torch.manual_seed(0)
    network = DualHeadNetwork(num_filters=PLAN.filters, num_blocks=PLAN.blocks)
    on_cpu, model = device.type == "cpu", Model(network.to(device), 9, (0, 14))
    batch = batch or (CPU_BATCH if on_cpu else PLAN.training.batch_size)
    at_once = at_once or (CPU_BATCH if on_cpu else PLAN.selfplay.games_at_once)
    print(f"Positions per second for {PLAN.blocks} blocks of {PLAN.filters} filters, on 9x9:")

    def report(label: str, ours: float, bare: float, target: float = 0) -> None:
        verdict = f" (target {target:.0%})" if target else ""
        print(f"  {label}: {ours:,.0f}, bare {bare:,.0f}: {ours / bare:.0%}{verdict}", flush=True)

    def rate(positions: int, work: Callable[[], object]) -> float:
        return _rate(positions, device, seconds, work)

    ours = rate(batch, _training(copy_of(model.network), batch))
    bare = rate(batch, bare_training(copy_of(model.network), 9, batch))
    report(f"training, in batches of {batch}", ours, bare, TRAINING_TARGET)

    ours = _self_play_rate(model, at_once, seconds)
    bare = rate(at_once, bare_inference(model, at_once))
    report(f"self-play, {at_once} games at once", ours, bare, SELF_PLAY_TARGET)

    evaluator, start = NetworkEvaluator(model), next(bundled_games()).position(10)
    ours = rate(SEARCH.simulations, lambda: Search(evaluator, SEARCH).run([start]))
    leaves = SEARCH.batch_per_game
    report(f"search, {leaves} leaves at once", ours, rate(leaves, bare_inference(model, leaves)))


def bare_training(network: nn.Module, size: int, batch: int) -> Callable[[], None]:
    """A step of a dual-head network in plain torch, on one batch that is already on the device."""
    device = device_of(network)
    network = network.to(device, memory_format=layout(device)).train()  # type: ignore[call-overload]
    optimizer = torch.optim.AdamW(network.parameters(), fused=device.type == "cuda" or None)
    scaler = torch.GradScaler(device.type, enabled=precision(device) == torch.float16)
    planes = _random_planes(batch, size, device).to(precision(device))
    komi, passed, results = torch.rand(3, batch, device=device)
    moves = torch.randint(size * size, (batch,), device=device)
    areas = torch.rand(batch, size, size, device=device)

    def step() -> None:
        with mixed_precision(device), fast_convolutions(network):
            value, policy, ownership = network(planes, komi, passed)
            loss = F.mse_loss(value.tanh(), results) + F.cross_entropy(policy, moves)
            loss = loss + F.binary_cross_entropy_with_logits(ownership, areas)
        optimizer.zero_grad()
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()

    return step


def bare_inference(model: Model, batch: int) -> Callable[[], object]:
    """A pass of the copy that a search runs, likewise."""
    network = inference_copy(model.network)
    device, dtype = device_of(network), next(network.parameters()).dtype
    planes = _random_planes(batch, model.board_size, device).to(dtype)
    komi, passed = torch.zeros(2, batch, dtype=dtype, device=device)
    return torch.inference_mode()(lambda: network(planes, komi, passed))


def _random_planes(batch: int, size: int, device: torch.device) -> Tensor:
    planes = torch.rand(batch, PLANES, size, size, device=device) < 0.1
    return planes.contiguous(memory_format=layout(device))


def _training(network: nn.Module, batch: int) -> Callable[[], None]:
    """A step as `train` takes it, with batches made from the bundled games."""
    data = Dataset.from_games(itertools.islice(bundled_games(), 1000))
    settings, tally = Settings(batch_size=batch, komi_spread=7), MetricSums()
    learner = Learner(network, settings, device_of(network))
    batches = training_batches(data, settings, num_workers=learner.num_workers)
    return lambda: tally.add(learner.step(next(batches), 0))


class _Stopwatch(NetworkEvaluator):
    """Counts leaves for some seconds, after as long a warm-up, and then stops the games."""

    def __init__(self, model: Model, seconds: float) -> None:
        super().__init__(model)
        self.seconds, self.ticks = seconds, [(time.perf_counter(), 0)]

    def __call__(self, leaves: Leaves) -> Evaluation:
        answers, now = super().__call__(leaves), time.perf_counter()
        self.ticks.append((now, self.ticks[-1][1] + len(leaves)))
        if len(self.ticks) > 4 and now > self.ticks[1][0] + 2 * self.seconds:
            raise TimeoutError
        return answers

    @property
    def rate(self) -> float:
        warm = [tick for tick in self.ticks[:-1] if tick[0] >= self.ticks[1][0] + self.seconds]
        (started, before), (ended, after) = (warm or self.ticks)[0], self.ticks[-1]
        return (after - before) / (ended - started)


def _self_play_rate(model: Model, at_once: int, seconds: float) -> float:
    stopwatch = _Stopwatch(model, seconds)
    with suppress(TimeoutError):
        for _ in search_games(
            stopwatch, range(10**9), replace(PLAN.selfplay, games_at_once=at_once)
        ):
            pass
    return stopwatch.rate


def _rate(
    positions: int, device: torch.device, seconds: float, work: Callable[[], object]
) -> float:
    def finish() -> None:
        if device.type != "cpu":
            torch.accelerator.synchronize(device)

    work()  # the first call chooses algorithms
    finish()
    started, calls = time.perf_counter(), 0
    while calls == 0 or time.perf_counter() - started < seconds:
        work()
        calls += 1
    finish()
    return calls * positions / (time.perf_counter() - started)
