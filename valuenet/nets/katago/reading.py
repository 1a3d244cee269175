"""KataGo's network files: a gzip of words and arrays, which lists the layers in order."""

import gzip
import math
import re
import zlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from valuenet.nets.katago.network import (
    GLOBAL_INPUTS,
    KataGoNetwork,
    PolicyHead,
    Residual,
    ValueHead,
    WholeBoardBias,
)
from valuenet.nets.katago.planes import HISTORY, PLANES
from valuenet.storage import StorageError

VERSION = 8
HEADER_BYTES = 1024
MAX_BYTES = 2**30  # unpacked; the largest network of this version, as text, is about half that
WORD = re.compile(rb"\S+")
BINARY = re.compile(rb"\s*@BIN@")
CUT_SHORT = "it is cut short, or claims more weights than it holds"
NOT_A_NETWORK = "it is damaged, or not a KataGo network"


def read_katago(path: Path) -> KataGoNetwork:
    """The network of a `.bin.gz` or `.txt.gz` file. Nothing is allocated on a header's word."""
    try:
        with gzip.open(path) as file:
            _Reader(file.read(HEADER_BYTES)).header()  # before the rest is unpacked
            file.seek(0)
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise StorageError(f"unpacked, it is over the limit of {MAX_BYTES >> 30} GiB")
        network = _Reader(data).network().eval()
        _try_out(network)
    except EOFError:
        raise StorageError(f"{path}: {CUT_SHORT}") from None
    except StorageError as error:
        raise StorageError(f"{path}: {error}") from None
    except (gzip.BadGzipFile, zlib.error, ValueError, RuntimeError, IndexError):
        raise StorageError(f"{path}: {NOT_A_NETWORK}") from None
    return network


@torch.no_grad()
def _try_out(network: KataGoNetwork) -> None:
    """One pass on a tiny board shows whether the layers fit together."""
    heads = network(torch.ones(1, PLANES + HISTORY, 3, 3), torch.zeros(1), torch.zeros(1))
    shapes = [tuple(head.shape) for head in heads if head.isfinite().all()]
    if shapes != [(1,), (1, 10), (1, 3, 3), (1,)]:
        raise StorageError(NOT_A_NETWORK)


class _Reader:
    """Each method takes one item off the front of the data. Every layer starts with its name."""

    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def header(self) -> None:
        (version,) = self.named_counts(1)
        if version != VERSION:
            raise StorageError(f"it is KataGo model version {version}, and only {VERSION} is read")
        if (int(self.word()), int(self.word())) != (PLANES, GLOBAL_INPUTS):
            raise StorageError(NOT_A_NETWORK)

    def network(self) -> KataGoNetwork:
        self.header()
        depth, *_widths = self.named_counts(6)
        from_planes, from_globals = self.convolution(), self.matrix()
        trunk = nn.Sequential(*(self.block() for _ in range(depth)), self.norm(), self.relu())
        return KataGoNetwork(from_planes, from_globals, trunk, self.policy(), self.value())

    def block(self) -> Residual:
        kind, _name = self.word(), self.word()
        if kind not in (b"ordinary_block", b"gpool_block"):
            raise StorageError(NOT_A_NETWORK)
        first = self.norm(), self.relu()
        if kind == b"ordinary_block":
            return Residual(*first, self.activated_convolution(), self.convolution())
        return Residual(*first, self.biased(), self.norm(), self.relu(), self.convolution())

    def policy(self) -> PolicyHead:
        self.word()
        features = self.biased()
        to_moves = nn.Sequential(self.norm(), self.relu(), self.convolution())
        return PolicyHead(features, to_moves, self.matrix())

    def value(self) -> ValueHead:
        self.word()
        features = self.activated_convolution()
        hidden = nn.Sequential(self.matrix_and_bias(), self.relu())
        outputs = self.matrix_and_bias(), self.matrix_and_bias(), self.convolution()
        return ValueHead([features, hidden, *outputs])

    def biased(self) -> WholeBoardBias:
        return WholeBoardBias(self.convolution(), self.activated_convolution(), self.matrix())

    def activated_convolution(self) -> nn.Module:
        """A convolution and its norm are a pair of their own, which a search folds into one."""
        return nn.Sequential(nn.Sequential(self.convolution(), self.norm()), self.relu())

    def convolution(self) -> nn.Conv2d:
        height, width, inputs, outputs, *dilations = self.named_counts(6)
        if dilations != [1, 1]:
            raise StorageError("its convolutions are dilated, which is not supported")
        weight = self.array(height, width, inputs, outputs).permute(3, 2, 0, 1)
        shape, padding = (height, width), (height // 2, width // 2)
        layer = nn.Conv2d(inputs, outputs, shape, padding=padding, bias=False, device="meta")
        layer.weight = nn.Parameter(weight.contiguous())
        return layer

    def matrix(self) -> nn.Linear:
        inputs, outputs = self.named_counts(2)
        weight = self.array(inputs, outputs).T
        layer = nn.Linear(inputs, outputs, bias=False, device="meta")
        layer.weight = nn.Parameter(weight.contiguous())
        return layer

    def matrix_and_bias(self) -> nn.Linear:
        layer = self.matrix()
        layer.bias = nn.Parameter(self.array(*self.named_counts(1)))
        return layer

    def norm(self) -> nn.BatchNorm2d:
        (channels,), epsilon = self.named_counts(1), float(self.word())
        has_scale, has_bias = int(self.word()), int(self.word())
        mean, variance = self.array(channels), self.array(channels)
        layer = nn.BatchNorm2d(channels, epsilon)
        layer.running_mean, layer.running_var = mean, variance
        if has_scale:
            layer.weight = nn.Parameter(self.array(channels))
        if has_bias:
            layer.bias = nn.Parameter(self.array(channels))
        return layer

    def relu(self) -> nn.ReLU:
        self.word()
        return nn.ReLU(inplace=True)

    def named_counts(self, count: int) -> list[int]:
        self.word()
        numbers = [int(self.word()) for _ in range(count)]
        if min(numbers) < 0:
            raise StorageError(NOT_A_NETWORK)
        return numbers

    def word(self) -> bytes:
        if not (found := WORD.search(self.data, self.at)):
            raise EOFError
        self.at = found.end()
        return found[0]

    def array(self, *shape: int) -> Tensor:
        count, mark = math.prod(shape), BINARY.match(self.data, self.at)
        if count * (4 if mark else 2) > len(self.data) - (mark.end() if mark else self.at):
            raise EOFError
        if mark:
            numbers = np.frombuffer(self.data, "<f4", count, mark.end())
            self.at = mark.end() + numbers.nbytes
        elif words := re.compile(rb"(?:\s*+\S++){%d}+" % count).match(self.data, self.at):
            numbers, self.at = np.fromstring(words[0], "f4", sep=" "), words.end()
        else:
            raise EOFError
        if not (count and np.isfinite(numbers).all()):
            raise StorageError(NOT_A_NETWORK)
        return torch.tensor(numbers).view(shape)
