"""Trying a copy of a network on a few fixed inputs, to learn what no signature says."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from valuenet.data.inputs import Inputs
from valuenet.go.board import MAX_SIZE, MIN_SIZE
from valuenet.go.planes import PLANES
from valuenet.nets.adapter import Adapter, unadapted
from valuenet.nets.any_module import copy_of, is_altered
from valuenet.nets.devices import device_of, seeded
from valuenet.nets.inputs import network_inputs, run
from valuenet.nets.traits import fixed_size

SIZES = (9, *range(MAX_SIZE, MIN_SIZE - 1, -1))  # the likeliest first


def probe_inputs(size: int) -> Inputs:
    """Two boards of random bits, so that every plane has a say. They are always the same."""
    bits = np.random.RandomState(0).rand(2, size, size, PLANES) < 0.2
    planes = (bits.astype(np.int64) << np.arange(PLANES)).sum(-1)
    return Inputs(planes, np.array([7, -0.5], np.float32), np.array([0, 1], np.float32))


def fitting_size(network: nn.Module) -> int | None:
    """A board that the network runs on, if there is one."""
    if fixed_size(network):
        return fixed_size(network)
    for size in SIZES:
        # A module that does not fit may raise anything.
        with suppress(Exception), _trial(network) as copy:
            run(copy.eval(), probe_inputs(size))
            return size
    return None


def fastest_adapter(network: nn.Module) -> Adapter:
    """The fast adapter, unless the network fails in it, as `view` does with channels last.

    A network with hooks gets the plain one, since they would see the trial.
    """
    if any(map(is_altered, network.modules())):
        return Adapter(network)
    size = fitting_size(network)
    if size is None:
        return Adapter(network)
    try:
        with _trial(network) as copy:
            heads = run(Adapter(copy, is_fast=True).train(), probe_inputs(size))
    except (RuntimeError, ValueError):
        return Adapter(network)
    return Adapter(network, is_fast=all(head.isfinite().all() for head in heads.tensors()))


def fingerprint(network: nn.Module) -> list[float]:
    """Some of its outputs. They change if its code does, even with the same weights."""
    size = fitting_size(network)
    if size is None:
        return []
    # Without cuDNN a GPU keeps all 32 bits, and so agrees with a CPU.
    with _trial(network) as copy, torch.backends.cudnn.flags(enabled=False):
        heads = run(copy.eval(), probe_inputs(size))
    return [number for head in heads.tensors() for number in head.flatten()[:32].tolist()]


def behaviour_digest(network: nn.Module, size: int) -> str:
    """It changes with any weight, and with any edit to the code that runs.

    Outputs alone would miss an edit that only matters in other positions, such as a clamp. So it
    also covers each torch function that is called, with the numbers in its arguments.
    """
    with _trial(network) as copy:
        adapter = Adapter(copy.eval())
        inputs = network_inputs(adapter, probe_inputs(size))
        with _Recorder() as recorder:
            heads = adapter(*inputs)
        recorder.add([*copy.state_dict().values(), *heads.tensors()])
    return recorder.digest.hexdigest()


class _Recorder(TorchFunctionMode):
    """Adds to a digest each torch function that is called while it is active."""

    def __init__(self) -> None:
        super().__init__()
        self.digest = hashlib.sha256()

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        self.add([function.__name__, args, kwargs])
        return function(*args, **(kwargs or {}))

    def add(self, value: Any) -> None:
        if isinstance(value, Tensor):
            octets = value.detach().flatten().contiguous().view(torch.uint8)
            self.digest.update(octets.numpy().tobytes())
        elif isinstance(value, list | tuple | dict):
            for part in value.items() if isinstance(value, dict) else value:
                self.add(part)
        else:
            self.digest.update(repr(value).encode())


@contextmanager
def _trial(network: nn.Module) -> Iterator[nn.Module]:
    """A copy, whose use leaves no trace: no batch statistics, and no random number drawn."""
    with seeded(0, device_of(network)), torch.no_grad():
        yield copy_of(unadapted(network))
