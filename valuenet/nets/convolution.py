"""A convolution that trains twice as fast on recent Arm CPUs. The trainer swaps it in.

There torch has a quick bf16 convolution, but its bf16 gradients are 60 times slower than fp32.
So the gradients are written out here: one is a convolution itself, and one a matrix product.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.nets.any_module import is_altered
from valuenet.nets.devices import cpu_has_fast_bf16

MIN_BF16_CHANNELS = 16  # in narrower layers, converting costs more than it saves


@contextmanager
def fast_convolutions(network: nn.Module) -> Iterator[None]:
    """While it lasts, the network's ordinary `nn.Conv2d` layers use `InBfloat16`, if that helps."""
    layers: list[Any] = [layer for layer in network.modules() if _would_gain(layer)]
    for layer in layers:
        layer.forward = partial(_forward, layer)
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward


def _would_gain(layer: nn.Module) -> bool:
    if type(layer) is not nn.Conv2d or is_altered(layer) or not cpu_has_fast_bf16():
        return False
    width = layer.kernel_size[0]
    keeps_size = layer.padding in ("same", (width // 2, width // 2)) and width % 2 == 1
    is_ordinary = (
        layer.kernel_size == (width, width)
        and layer.stride == layer.dilation == (1, 1)
        and (layer.groups, layer.padding_mode, layer.weight.dtype) == (1, "zeros", torch.float32)
    )
    is_large = width > 1 and max(layer.in_channels, layer.out_channels) >= MIN_BF16_CHANNELS
    return keeps_size and is_ordinary and is_large and layer.weight.is_cpu


def _forward(layer: nn.Conv2d, features: Tensor) -> Tensor:
    if features.ndim != 4 or not torch.is_grad_enabled():
        return nn.Conv2d.forward(layer, features)
    result = InBfloat16.apply(features, layer.weight)
    return result if layer.bias is None else result + layer.bias[:, None, None]


class InBfloat16(torch.autograd.Function):
    """features (n, inputs, size, size), weight (outputs, inputs, width, width)."""

    @staticmethod
    def forward(context: Any, features: Tensor, weight: Tensor) -> Tensor:
        context.save_for_backward(features, weight)  # unrounded, or second derivatives are lost
        return F.conv2d(features.bfloat16(), weight.bfloat16(), padding="same").to(features.dtype)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor]:
        features, weight = (tensor.bfloat16() for tensor in context.saved_tensors)
        gradient, padding = gradients[0].bfloat16(), weight.shape[-1] // 2
        for_features = None
        if context.needs_input_grad[0]:
            for_features = F.conv2d(gradient, _swapped(weight.flip(2, 3)), padding=padding)
        return for_features, _weight_gradient(features, gradient, weight.shape[-1])


def _swapped(tensor: Tensor) -> Tensor:
    return tensor.transpose(0, 1).contiguous(memory_format=torch.channels_last)


def _weight_gradient(features: Tensor, gradient: Tensor, width: int) -> Tensor:
    """A weight's gradient sums, over all points, an output's gradient times a nearby input.

    Lay each channel's boards out in one line, with zeros between the rows. A step on the board is
    then a shift of the line, and all the sums are one product of two matrices.
    """
    reach = width // 2
    row = features.shape[-1] + reach

    def shifted(tensor: Tensor, step: int) -> Tensor:
        """(width * channels, points)"""
        spaced = F.pad(tensor.permute(0, 2, 3, 1), (0, 0, 0, reach, 0, reach)).flatten(0, 2)
        lines = F.pad(spaced, (0, 0, reach * step, reach * step)).T.contiguous()
        return torch.cat([lines[:, n * step : n * step + len(spaced)] for n in range(width)])

    sums = shifted(gradient, row) @ shifted(features, 1).T
    # Shifting the gradient down is shifting the input up, so the rows come out reversed.
    return sums.view(width, -1, width, features.shape[1]).flip(0).permute(1, 3, 0, 2)
