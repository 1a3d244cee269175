"""A faster copy of a network, for inference alone."""

import itertools
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from valuenet.go.position import Position
from valuenet.nets.adapter import Adapter, unadapted
from valuenet.nets.any_module import Module, copy_of
from valuenet.nets.devices import cpu_has_fast_bf16, device_of, layout, precision
from valuenet.nets.inference import infer_positions
from valuenet.nets.katago.transformer import OnTokens
from valuenet.nets.probing import fastest_adapter, fitting_size

# How far a value or a probability may move. Folding changes only the rounding.
IN_32_BITS, IN_16_BITS = 1e-3, 0.1
MIN_WEIGHTS = 10_000  # in convolutions. A smaller network would gain nothing


def inference_copy(network: nn.Module) -> Adapter:
    """Batch norms are folded into their convolutions, and weights have 16 bits where that is
    faster. Each step is kept only if the answers stay the same.
    """
    plain = copy_of(unadapted(network)).eval()
    convolutions = [layer for layer in plain.modules() if isinstance(layer, nn.Conv2d)]
    if sum(layer.weight.numel() for layer in convolutions) < MIN_WEIGHTS:
        return Adapter(plain)
    size, device = fitting_size(plain), device_of(plain)
    if size is None or not fastest_adapter(plain).is_fast:
        return Adapter(plain)
    expected = _answers(plain, size)

    def agrees(copy: Adapter, tolerance: float) -> bool:
        try:
            return np.allclose(_answers(copy, size), expected, rtol=0, atol=tolerance)
        except (RuntimeError, ValueError):  # such as a tensor that it makes in 32 bits
            return False

    folded = Adapter(_folded(copy_of(plain)), is_fast=True)
    folded.to(memory_format=layout(device))  # type: ignore[call-overload]
    if not agrees(folded, IN_32_BITS if precision(device) == torch.float32 else IN_16_BITS):
        return Adapter(plain)
    dtype = torch.bfloat16 if device.type == "cpu" and cpu_has_fast_bf16() else precision(device)
    short = _shortened(copy_of(folded), dtype)
    return short if agrees(short, IN_16_BITS) else folded


def _folded(network: Module) -> Module:
    sequences: list[Any] = [each for each in network.modules() if type(each) is nn.Sequential]
    for layers in sequences:
        for at, (first, second) in reversed(list(enumerate(itertools.pairwise(layers)))):
            if isinstance(first, nn.Conv2d) and isinstance(second, nn.BatchNorm2d):
                layers[at] = fuse_conv_bn_eval(first, second)
                del layers[at + 1]
    return network


def _shortened(network: Module, dtype: torch.dtype) -> Module:
    """Of a transformer, only most of its matrices: to round the rest would double its error."""
    blocks = [each for each in network.modules() if isinstance(each, OnTokens)]
    for part in [each for block in blocks for each in block.layer.roundable()] or [network]:
        part.to(dtype)
    return network


def _answers(network: nn.Module, size: int) -> np.ndarray:
    """Its values and policies for two positions, in one row."""
    start = Position(size, 7)
    value, policy, _ = infer_positions(network, [start, start.play(start.size**2 // 2).play(1)])
    return np.concatenate([head.ravel() for head in (value, policy) if head is not None])
