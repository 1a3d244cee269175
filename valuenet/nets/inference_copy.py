"""A faster copy of a network, for inference alone."""

import itertools
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from valuenet.go.position import Position
from valuenet.nets.any_module import Module, copy_of
from valuenet.nets.devices import cpu_has_fast_bf16, device_of, precision
from valuenet.nets.inference import infer_positions
from valuenet.nets.katago.transformer import OnTokens
from valuenet.nets.traits import fixed_size, is_stock

# How far a value or a probability may move. Folding changes only the rounding.
IN_32_BITS, IN_16_BITS = 1e-3, 0.1


def inference_copy(network: Module) -> Module:
    """One of our networks has its batch norms folded into their convolutions, and 16 bits where
    that is faster. Each step is kept only if the answers stay the same. Any other is just copied.
    """
    plain = copy_of(network).eval()
    if not is_stock(network):
        return plain
    device, expected, folded = device_of(plain), _answers(plain), _folded(copy_of(plain))
    tolerance = IN_32_BITS if precision(device) == torch.float32 else IN_16_BITS
    if not np.allclose(_answers(folded), expected, rtol=0, atol=tolerance):
        return plain
    dtype = torch.bfloat16 if device.type == "cpu" and cpu_has_fast_bf16() else precision(device)
    short = _shortened(copy_of(folded), dtype)
    return short if np.allclose(_answers(short), expected, rtol=0, atol=IN_16_BITS) else folded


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


def _answers(network: nn.Module) -> np.ndarray:
    """Its values and policies for two positions, in one row."""
    start = Position(fixed_size(network) or 9, 7)
    value, policy, _ = infer_positions(network, [start, start.play(start.size**2 // 2).play(1)])
    return np.concatenate([head.ravel() for head in (value, policy) if head is not None])
