"""A convolution that keeps the board's size, and trains twice as fast on recent Arm CPUs.

There torch has a quick bf16 convolution, but its bf16 gradients are 60 times slower than fp32.
So the gradients are written out here: one is a convolution itself, and one a matrix product.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.nets.devices import cpu_has_fast_bf16

MIN_BF16_CHANNELS = 16  # in narrower layers, converting costs more than it saves


class Convolution(nn.Conv2d):
    def __init__(self, inputs: int, outputs: int, width: int, bias: bool = True) -> None:
        super().__init__(inputs, outputs, width, padding=width // 2, bias=bias)

    def forward(self, features: Tensor) -> Tensor:
        channels = max(self.in_channels, self.out_channels)
        worthwhile = self.kernel_size != (1, 1) and channels >= MIN_BF16_CHANNELS
        learning = self.training and torch.is_grad_enabled()
        if not (worthwhile and learning and features.is_cpu and cpu_has_fast_bf16()):
            return super().forward(features)
        result = InBfloat16.apply(features, self.weight)
        return result if self.bias is None else result + self.bias[:, None, None]


class InBfloat16(torch.autograd.Function):
    """features (n, inputs, size, size), weight (outputs, inputs, width, width)."""

    @staticmethod
    def forward(context: Any, features: Tensor, weight: Tensor) -> Tensor:
        short_features, short_weight = features.bfloat16(), weight.bfloat16()
        context.save_for_backward(short_features, short_weight)
        return F.conv2d(short_features, short_weight, padding="same").to(features.dtype)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor]:
        features, weight = context.saved_tensors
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
