"""`valuenet gpu-check`: does a device give the CPU's answers?"""

import itertools
import tempfile

import numpy as np
import torch
from torch import nn

from valuenet.data.batches import Batch, make_batch
from valuenet.data.dataset import Dataset
from valuenet.nets.adapter import Adapter
from valuenet.nets.alphago import PolicyNetwork, ValueNetwork
from valuenet.nets.any_module import copy_of
from valuenet.nets.devices import choose_device, device_name, precision
from valuenet.nets.inputs import run
from valuenet.nets.loading import load_model
from valuenet.nets.traits import traits_of
from valuenet.records.files import bundled_games
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings
from valuenet.selfplay.search_games import SelfPlaySettings, search_games, searched_dataset
from valuenet.training.losses import batch_sums, total_loss
from valuenet.training.settings import Settings
from valuenet.training.trainer import train

CPU = torch.device("cpu")
GAMES = 300

# 16-bit numbers keep two or three digits. A wrong plane or layout is off by about 1.
MAX_OUTPUT_ERROR = 0.1
MIN_GRADIENT_COSINE = 0.95
LOSS_SCALE = 256.0  # keeps small gradients from vanishing in fp16


def check_device(name: str) -> bool:
    """Print each check. True if every check passed."""
    device = choose_device(name)
    print(f"{device_name(device)}, {precision(device)}, torch {torch.__version__}")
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
        as_in_training = Adapter(copy_of(network).to(device), is_fast=True)
        error, cosine = compare(network, as_in_training, batch)
        passed.append(error <= MAX_OUTPUT_ERROR and cosine >= MIN_GRADIENT_COSINE)
        _report(passed[-1], f"{label}: output error {error:.4f}, gradient cosine {cosine:.4f}")
    passed.append(_trains_and_reloads(data, device))
    _report(passed[-1], "a short run learns, and its model gives the same values on the CPU")

    difference = _searches_alike(device)
    passed.append(difference <= MAX_OUTPUT_ERROR)
    _report(passed[-1], f"search: its values differ from the CPU's by {difference:.4f}")
    passed.append(_plays_whole_games(device))
    _report(passed[-1], "self-play: games end in a count, and their labels are numbers")
    return all(passed)


def compare(reference: nn.Module, other: nn.Module, batch: Batch) -> tuple[float, float]:
    """The outputs' worst error, relative to their size, and the cosine between the gradients."""
    outputs, gradients = [], []
    for network in (reference.eval(), other.eval()):
        with torch.no_grad():
            heads = run(network, batch.inputs)
        if heads.policy is not None and not traits_of(network, 9).can_pass:
            heads = heads._replace(policy=heads.policy[:, :-1])
        outputs.append([head.cpu() for head in heads.tensors()])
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


def _searches_alike(device: torch.device) -> float:
    """The mean difference between the values that a search finds on the CPU and on the device."""
    positions = next(bundled_games()).positions()[:60]
    settings = SearchSettings(simulations=16)
    on_cpu, here = (Search(load_model("go9", d), settings).run(positions) for d in (CPU, device))
    return float(np.abs(on_cpu.value - here.value).mean())


def _plays_whole_games(device: torch.device) -> bool:
    count = 4 if device.type == "cpu" else 512  # enough for the worker threads to be used
    settings = SelfPlaySettings(simulations=4, games_at_once=count)
    data = searched_dataset(search_games(load_model("go9", device), range(count), settings))
    return bool(data.played_out.mean() > 0.9 and np.isfinite(data.search_values).all())


def _report(passed: bool, text: str) -> None:
    print(f"{'ok  ' if passed else 'FAIL'} {text}", flush=True)
