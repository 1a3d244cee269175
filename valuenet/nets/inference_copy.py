"""A faster copy of a network, for inference alone."""

import itertools
from typing import Any

import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from valuenet.nets.adapter import Adapter, unadapted
from valuenet.nets.agreement import agrees
from valuenet.nets.any_module import Module, copy_of
from valuenet.nets.devices import cpu_has_fast_bf16, device_of, layout, precision
from valuenet.nets.inference import infer_positions
from valuenet.nets.katago.transformer import OnTokens
from valuenet.nets.probing import fastest_adapter, fitting_size
from valuenet.nets.sample_positions import sample_positions

FOLDING_SLACK = 0.02  # of the usual tolerances, since folding changes only the rounding
MIN_WEIGHTS = 10_000  # in convolutions. A smaller network would gain nothing
CHECKED_GAMES, PER_GAME = range(4), 3


def inference_copy(network: nn.Module) -> Adapter:
    """Batch norms are folded into their convolutions, and weights have 16 bits where that is
    faster. Each step is kept only if the answers stay the same.
    """
    plain = copy_of(unadapted(network)).eval()
    if convolution_weights(plain) < MIN_WEIGHTS:
        return Adapter(plain)
    size, device = fitting_size(plain), device_of(plain)
    if size is None or not fastest_adapter(plain).is_fast:
        return Adapter(plain)
    positions = sample_positions(size, CHECKED_GAMES, PER_GAME)
    expected = infer_positions(plain, positions)

    folded = Adapter(_folded(copy_of(plain)), is_fast=True)
    folded.to(memory_format=layout(device))  # type: ignore[call-overload]
    slack = FOLDING_SLACK if precision(device) == torch.float32 else 1
    if not agrees(folded, positions, expected, slack):
        return Adapter(plain)
    dtype = torch.bfloat16 if device.type == "cpu" and cpu_has_fast_bf16() else precision(device)
    if dtype == torch.float32:
        return folded
    short = _shortened(copy_of(folded), dtype)
    return short if agrees(short, positions, expected) else folded


def convolution_weights(network: nn.Module) -> int:
    return sum(each.weight.numel() for each in network.modules() if isinstance(each, nn.Conv2d))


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
