"""Which device to compute on, and at what precision."""

import re
from functools import cache

import torch


def choose_device(name: str | torch.device = "auto") -> torch.device:
    """The named device. For "auto", CUDA when there is one, and otherwise the CPU."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    kind, _, number = str(name).partition(":")
    if not re.fullmatch(r"cpu|cuda(:[1-9]?\d)?", str(name)):
        raise ValueError(f"unknown device {str(name)!r}: use auto, cpu, cuda or cuda:N")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise ValueError(
            f"there is no device {name}: torch sees {torch.cuda.device_count()} GPU(s)"
        )
    return torch.device(name)


def precision(device: torch.device) -> torch.dtype:
    """The fastest type that the device handles well.

    GPUs have fast bf16 from compute capability 8, and fast fp16 from 7 (a T4 is 7.5). CPUs stay
    in fp32: on many of them, training in 16 bits is far slower. But see `convolution`.
    """
    generation = torch.cuda.get_device_capability(device)[0] if device.type == "cuda" else 0
    if generation >= 8:
        return torch.bfloat16
    return torch.float16 if generation == 7 else torch.float32


@cache
def cpu_has_fast_bf16() -> bool:
    """True for an Arm CPU with bf16 instructions, and a torch that is built to use them."""
    return torch.backends.mkldnn.is_acl_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def mixed_precision(device: torch.device) -> torch.autocast:
    dtype = precision(device)
    if dtype == torch.float32:
        return torch.autocast(device.type, enabled=False)
    return torch.autocast(device.type, dtype)
