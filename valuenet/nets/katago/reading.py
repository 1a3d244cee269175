"""KataGo's network files: words and arrays, usually gzipped, which list the layers in order."""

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
    POINTS,
    KataGoNetwork,
    PolicyHead,
    Residual,
    ValueHead,
    WholeBoardBias,
)
from valuenet.nets.katago.planes import HISTORY, PLANES
from valuenet.nets.katago.transformer import (
    Attention,
    FeedForward,
    LastNorm,
    OnTokens,
    Rotation,
    fixed_frequencies,
    linear,
)
from valuenet.storage import StorageError

VERSIONS = range(8, 18)
KATAGO_ENDING = re.compile(r"\.(gz|bin|txt)( \(\d+\))?$", re.IGNORECASE)  # browsers number copies
GZIP_MARK = b"\x1f\x8b"
HEADER_BYTES = 1024
MAX_NESTING, MAX_WIDTH = 4, 8192  # blocks in blocks; all of a block's queries side by side
MAX_BYTES = 2**30  # unpacked; the largest networks, as text, are about half that
WORD = re.compile(rb"\S+")
BINARY = re.compile(rb"\s*@BIN@")
CUT_SHORT = "it is cut short, or claims more weights than it holds"
NOT_A_NETWORK = "it is damaged, or not a KataGo network"
ACTIVATIONS = {
    b"ACTIVATION_RELU": nn.ReLU,
    b"ACTIVATION_MISH": nn.Mish,
    b"ACTIVATION_SILU": nn.SiLU,
    b"ACTIVATION_IDENTITY": nn.Identity,
}


def read_katago(path: Path) -> KataGoNetwork:
    """The network of a `.bin` or `.txt` file, or their `.gz`. Nothing is allocated on a count."""
    try:
        with path.open("rb") as raw:
            # A browser may unpack a file as it downloads it, and still name it .gz.
            file = gzip.open(raw) if raw.peek().startswith(GZIP_MARK) else raw  # noqa: SIM115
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
    except (gzip.BadGzipFile, zlib.error, ValueError, RuntimeError, LookupError, ArithmeticError):
        raise StorageError(f"{path}: {NOT_A_NETWORK}") from None
    return network


def starts_as_network(path: Path) -> bool:
    """Does an unpacked file begin with a name and a version? A program may end in .bin too."""
    with path.open("rb") as file:
        return bool(re.match(rb"\S+\s+\d+\s", file.read(HEADER_BYTES)))


@torch.no_grad()
def _try_out(network: KataGoNetwork) -> None:
    """One pass on a tiny board shows whether the layers fit together."""
    heads = network(torch.ones(1, PLANES + HISTORY, 3, 3), torch.zeros(1), torch.zeros(1))
    shapes = [tuple(head.shape) for head in heads.tensors() if head.isfinite().all()]
    if shapes != [(1,), (1, 10), (1, 3, 3), (1,)]:
        raise StorageError(NOT_A_NETWORK)


class _Reader:
    """Each method takes one item off the front of the data. Every layer starts with its name."""

    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0
        self.version, self.lead_unit, self.suicide_in_areas = 0, POINTS, False

    def header(self) -> None:
        (self.version,) = self.named_counts(1)
        if self.version not in VERSIONS:
            known = f"{VERSIONS[0]} to {VERSIONS[-1]}"
            raise StorageError(f"it is KataGo model version {self.version}; only {known} are read")
        if self.counts(2) != [PLANES, GLOBAL_INPUTS]:
            raise StorageError(NOT_A_NETWORK)
        if self.version >= 13:
            units = [float(self.word()) for _ in range(7)]
            self.lead_unit = units[3]
        if self.version >= 15:
            is_human_style, suicide_in_areas, *_spare = self.counts(8)
            if is_human_style:
                raise StorageError(
                    "it is a human-style network, which needs the players' ranks and the date"
                )
            self.suicide_in_areas = suicide_in_areas == 1

    def network(self) -> KataGoNetwork:
        self.header()
        depth, *_widths = self.named_counts(6)
        ends_in_rms_norm = self.version >= 15 and self.counts(6)[0] == 1
        from_planes, from_globals = self.convolution(), self.matrix()
        blocks = [self.block() for _ in range(depth)]
        last_norm = self.last_norm() if ends_in_rms_norm else self.norm()
        trunk = nn.Sequential(*blocks, last_norm, self.activation())
        heads = self.policy(), self.value()
        return KataGoNetwork(from_planes, from_globals, trunk, *heads, self.suicide_in_areas)

    def block(self, nesting: int = 0) -> Residual:
        kind, _name = self.word(), self.word()
        if kind == b"ordinary_block":
            first = self.norm(), self.activation()
            return Residual(*first, self.activated_convolution(), self.convolution())
        if kind == b"gpool_block":
            first = self.norm(), self.activation()
            return Residual(*first, self.biased(), *self.normalised_convolution())
        if kind == b"nested_bottleneck_block" and nesting < MAX_NESTING:
            (depth,), narrowing = self.counts(1), self.normalised_convolution()
            inner = [self.block(nesting + 1) for _ in range(depth)]
            return Residual(*narrowing, *inner, *self.normalised_convolution())
        if kind == b"transformer_attention_block":
            return Residual(self.attention())
        if kind == b"transformer_ffn_block":
            return Residual(self.feed_forward())
        raise StorageError(NOT_A_NETWORK)

    def attention(self) -> OnTokens:
        heads, key_heads, width, value_width, rotates, is_learned = self.counts(6)
        norm, matrices = self.rms_norm(), [self.matrix() for _ in range(4)]
        claimed = [heads * width, key_heads * width, key_heads * value_width]
        found = [matrix.out_features for matrix in matrices[:3]]
        if found != claimed or heads % key_heads or heads * width > MAX_WIDTH:
            raise StorageError(NOT_A_NETWORK)
        rotation: nn.Module = nn.Identity()
        if rotates and is_learned:
            for_keys = self.array(*self.named_counts(3)).view(key_heads, width // 2, 2)
            for_queries = for_keys.repeat_interleave(heads // key_heads, dim=0)
            rotation = Rotation(torch.cat([for_queries, for_keys]).flatten(0, 1))
        elif rotates:
            _name, theta = self.word(), float(self.word())
            rotation = Rotation(fixed_frequencies(width, theta).repeat(heads + key_heads, 1))
        return OnTokens(norm, Attention(heads, key_heads, matrices, rotation))

    def feed_forward(self) -> OnTokens:
        _channels, _hidden_width, is_gated = self.counts(3)
        norm, to_hidden = self.rms_norm(), self.matrix()
        gate = self.matrix() if is_gated else None
        return OnTokens(norm, FeedForward(to_hidden, gate, self.matrix()))

    def policy(self) -> PolicyHead:
        self.named_counts(4 if self.version >= 17 else 0)
        features, to_moves = self.biased(), nn.Sequential(*self.normalised_convolution())
        if self.version < 15:
            return PolicyHead(features, to_moves, self.matrix())
        to_pass = nn.Sequential(self.matrix_and_bias(), self.activation(), self.matrix())
        return PolicyHead(features, to_moves, to_pass)

    def value(self) -> ValueHead:
        self.named_counts(3 if self.version >= 17 else 0)
        features = self.activated_convolution()
        hidden = nn.Sequential(self.matrix_and_bias(), self.activation())
        outputs = self.matrix_and_bias(), self.matrix_and_bias(), self.convolution()
        return ValueHead([features, hidden, *outputs], self.lead_unit)

    def normalised_convolution(self) -> list[nn.Module]:
        return [self.norm(), self.activation(), self.convolution()]

    def biased(self) -> WholeBoardBias:
        return WholeBoardBias(self.convolution(), self.activated_convolution(), self.matrix())

    def activated_convolution(self) -> nn.Module:
        """A convolution and its norm are a pair of their own, which a search folds into one."""
        return nn.Sequential(nn.Sequential(self.convolution(), self.norm()), self.activation())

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
        return linear(self.array(*self.named_counts(2)).T)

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

    def rms_norm(self) -> nn.RMSNorm:
        (channels,), epsilon = self.named_counts(1), float(self.word())
        gains = self.array(channels)
        layer = nn.RMSNorm(channels, epsilon)
        layer.weight = nn.Parameter(gains)
        return layer

    def last_norm(self) -> LastNorm:
        (channels,), epsilon = self.named_counts(1), float(self.word())
        is_spatial, group_size = self.counts(2)
        if group_size:
            raise StorageError("its last norm is by groups of channels, which is not supported")
        return LastNorm(self.array(channels), self.array(channels), epsilon, bool(is_spatial))

    def activation(self) -> nn.Module:
        self.word()
        kind = ACTIVATIONS[self.word()] if self.version >= 11 else nn.ReLU
        return kind(inplace=True)

    def named_counts(self, count: int) -> list[int]:
        self.word()
        return self.counts(count)

    def counts(self, count: int) -> list[int]:
        numbers = [int(self.word()) for _ in range(count)]
        if any(number < 0 for number in numbers):
            raise StorageError(NOT_A_NETWORK)
        return numbers

    def word(self) -> bytes:
        found = WORD.search(self.data, self.at)
        if not found:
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
