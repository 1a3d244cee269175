"""`valuenet gpu-check`: does a device give the CPU's answers, and how fast is it?"""

import copy
import itertools
import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from valuenet.go.records import bundled_games
from valuenet.nets.alphago import PolicyNetwork, ValueNetwork
from valuenet.nets.devices import choose_device, precision
from valuenet.nets.inputs import place, run
from valuenet.nets.model import load_model
from valuenet.nets.network import Network
from valuenet.training.batches import Batch, make_batch, training_batches
from valuenet.training.dataset import Dataset
from valuenet.training.learner import Learner
from valuenet.training.losses import batch_sums, total_loss
from valuenet.training.settings import Settings
from valuenet.training.trainer import train

CPU = torch.device("cpu")
GAMES = 300

# 16-bit numbers keep two or three digits. A wrong plane or layout is off by about 1.
MAX_OUTPUT_ERROR = 0.1
MIN_GRADIENT_COSINE = 0.95
LOSS_SCALE = 256.0  # keeps small gradients from vanishing in fp16


def check_device(name: str, seconds: float) -> bool:
    """Print each check and rate. True if every check passed."""
    device = choose_device(name)
    label = torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"
    print(f"{label}, {precision(device)}, torch {torch.__version__}")
    data = Dataset.from_games(itertools.islice(bundled_games(), GAMES))
    batch = make_batch(data, data.sample(32).examples)
    torch.manual_seed(0)
    networks = {
        "go9": load_model("go9", CPU).network,
        "ValueNetwork": ValueNetwork(board_size=9),
        "PolicyNetwork": PolicyNetwork(board_size=9),
    }

    passed = []
    for label, network in networks.items():
        error, cosine = compare(network, place(copy.deepcopy(network), device), batch)
        passed.append(error <= MAX_OUTPUT_ERROR and cosine >= MIN_GRADIENT_COSINE)
        _report(passed[-1], f"{label}: output error {error:.4f}, gradient cosine {cosine:.4f}")
    passed.append(_trains_and_reloads(data, device))
    _report(passed[-1], "a short run learns, and its model gives the same values on the CPU")

    settings = Settings(batch_size=32 if device.type == "cpu" else 1024)
    print(f"Positions per second on 9x9, in batches of {settings.batch_size}:")
    for label, network in networks.items():
        rates = _rates(Learner(network, settings, device), data, device, seconds)
        print(f"  {label}: " + ", ".join(f"{kind} {rate:,.0f}" for kind, rate in rates.items()))
    return all(passed)


def compare(reference: Network, other: Network, batch: Batch) -> tuple[float, float]:
    """The outputs' worst error, relative to their size, and the cosine between the gradients."""
    outputs, gradients = [], []
    for network in (reference.eval(), other.eval()):
        with torch.no_grad():
            heads = run(network, batch.inputs)
        if heads.policy is not None and not network.can_pass:
            heads = heads._replace(policy=heads.policy[:, :-1])
        outputs.append([head.cpu() for head in heads if head is not None])
        loss = LOSS_SCALE * total_loss(batch_sums(network, batch), Settings())
        parts = torch.autograd.grad(loss, list(network.parameters()))
        gradients.append(torch.cat([part.flatten() for part in parts]).cpu().double())
    errors = torch.stack([(b - a).norm() / a.norm() for a, b in zip(*outputs, strict=True)])
    return float(errors.max()), float(torch.cosine_similarity(gradients[0], gradients[1], dim=0))


def _trains_and_reloads(data: Dataset, device: torch.device) -> bool:
    network = ValueNetwork(num_filters=16, num_layers=3, board_size=9)
    settings = Settings(steps=150, batch_size=64, validate_every=50, validation_positions=256)
    positions = next(bundled_games()).positions()
    with tempfile.TemporaryDirectory() as folder:
        result = train(network, data, settings, folder=folder, device=device, progress_bar=False)
        here, on_cpu = (
            m.evaluate(positions).value for m in (result.model, load_model(folder, CPU))
        )
    assert here is not None and on_cpu is not None
    learnt = result.history[-1]["train_mse"] < result.history[0]["train_mse"]
    return learnt and bool(np.abs(here - on_cpu).max() <= MAX_OUTPUT_ERROR)


def _rates(
    learner: Learner, data: Dataset, device: torch.device, seconds: float
) -> dict[str, float]:
    batches = training_batches(data, learner.settings)
    batch = next(batches)
    rate = partial(_rate, len(batch.targets.move), device, seconds)
    with torch.no_grad():
        inference = rate(lambda: run(learner.network.eval(), batch.inputs))
    return {
        "inference": inference,
        "training on one batch": rate(lambda: learner.step(batch, 0)),
        "training from records": rate(lambda: learner.step(next(batches), 0)),
    }


def _rate(
    positions: int, device: torch.device, seconds: float, work: Callable[[], object]
) -> float:
    def finish() -> None:
        if device.type == "cuda":
            torch.cuda.synchronize(device)

    work()  # the first call chooses algorithms
    finish()
    started, calls = time.perf_counter(), 0
    while calls == 0 or time.perf_counter() - started < seconds:
        work()
        calls += 1
    finish()
    return calls * positions / (time.perf_counter() - started)


def _report(passed: bool, text: str) -> None:
    print(f"{'ok  ' if passed else 'FAIL'} {text}", flush=True)
