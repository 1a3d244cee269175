"""Which device to compute on, at what precision, and in which memory layout."""

import platform
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import torch

from valuenet.errors import BadInput

_ONEDNN_SWITCH = threading.RLock()  # the switch is global, and must be put back as it was


def choose_device(name: str | torch.device = "auto") -> torch.device:
    """The named device. For "auto", CUDA or Apple's MPS when there is one, or else the CPU."""
    if name == "auto":
        others = "mps" if torch.backends.mps.is_available() else "cpu"
        return torch.device("cuda" if torch.cuda.is_available() else others)
    kind, _, number = str(name).partition(":")
    if not re.fullmatch(r"cpu|mps(:0)?|cuda(:[1-9]?\d)?", str(name)):
        raise BadInput(f"unknown device {str(name)!r}: use auto, cpu, mps, cuda or cuda:N")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise BadInput(f"there is no device {name}: torch sees {torch.cuda.device_count()} GPU(s)")
    if kind == "mps" and not torch.backends.mps.is_available():
        raise BadInput(f"there is no device {name}: it needs a Mac with Apple silicon")
    return torch.device(name)


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{platform.machine()} {device.type.upper()}"


def device_of(module: torch.nn.Module) -> torch.device:
    return next(module.parameters(), torch.empty(0)).device


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Torch draws from this seed inside the block, and afterwards goes on as if it had not run."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        yield


def to_device(array: np.ndarray | torch.Tensor, device: torch.device) -> torch.Tensor:
    """From pinned memory, a copy to a GPU joins its queue instead of waiting for it to empty."""
    tensor = torch.as_tensor(array)
    if device.type == "cuda" and tensor.is_cpu:
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def precision(device: torch.device) -> torch.dtype:
    """The fastest type that the device handles well.

    GPUs have fast bf16 from compute capability 8, and fast fp16 from 7 (a T4 is 7.5). The rest
    stay in fp32: on many CPUs, training in 16 bits is far slower. But see `convolution`.
    """
    generation = torch.cuda.get_device_capability(device)[0] if device.type == "cuda" else 0
    if generation >= 8:
        return torch.bfloat16
    return torch.float16 if generation == 7 else torch.float32


def layout(device: torch.device) -> torch.memory_format:
    """How to store planes and filters. Convolutions prefer each point's channels side by side.

    But on MPS, in some releases of torch, batch norm then crashes or gives wrong gradients.
    """
    return torch.contiguous_format if device.type == "mps" else torch.channels_last


@cache
def cpu_has_fast_bf16() -> bool:
    """True for an Arm CPU with bf16 instructions, and a torch that is built to use them."""
    return torch.backends.mkldnn.is_acl_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


@contextmanager
def for_one_position() -> Iterator[None]:
    """On Arm, oneDNN takes longer to plan a product with one row than torch takes to do it."""
    if not torch.backends.mkldnn.is_acl_available():
        yield
        return
    backend: Any = torch.backends.mkldnn
    with _ONEDNN_SWITCH:
        was_enabled = backend.enabled
        backend.enabled = False
        try:
            yield
        finally:
            backend.enabled = was_enabled


def mixed_precision(device: torch.device) -> torch.autocast:
    dtype = precision(device)
    if dtype == torch.float32:
        return torch.autocast(device.type, enabled=False)
    return torch.autocast(device.type, dtype)
