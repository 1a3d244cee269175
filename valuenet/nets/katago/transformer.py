"""The layers of KataGo's transformers, in which each point of the board is a token.

They take and give (n, channels, size, size), so that they mix with convolutions. With the channels
last in memory, that is the same array as the tokens (n, size, size, channels).
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.go.board import MAX_SIZE
from valuenet.nets.katago.tables import look_up_, suits_tables

CPU_POINTS = 24_000  # at a time. More would take memory, and save no time
LARGEST_TOTAL = 1e30  # bf16 reaches 3e38


def linear(weight: Tensor) -> nn.Linear:
    """The layer that multiplies by `weight` (outputs, inputs)."""
    layer = nn.Linear(weight.shape[1], len(weight), bias=False, device="meta")
    layer.weight = nn.Parameter(weight.detach().contiguous())
    return layer


class OnTokens(nn.Module):
    """A norm and a layer that expect the channels on the last axis."""

    def __init__(self, norm: nn.RMSNorm, layer: "Attention | FeedForward") -> None:
        super().__init__()
        self.norm, self.layer = norm, layer

    def forward(self, features: Tensor) -> Tensor:
        at_once = CPU_POINTS // features.shape[-1] ** 2
        if features.is_cpu and len(features) > at_once:
            return torch.cat([self(part) for part in features.split(at_once)])
        tokens = self.norm(features.permute(0, 2, 3, 1).to(self.norm.weight.dtype))
        return self.layer(tokens).to(features.dtype).permute(0, 3, 1, 2)


class Rotation(nn.Module):
    """Rotary position embedding: each pair of channels turns by an angle that depends on the point.

    A query and a key then meet at an angle that depends only on the step from one to the other.

    frequencies: (pairs, 2), the angle for each column and for each row.
    """

    turns: Tensor  # (19, 19, 2 * pairs): the cosine and the sine of each angle

    def __init__(self, frequencies: Tensor) -> None:
        super().__init__()
        lines, (per_column, per_row) = torch.arange(MAX_SIZE), frequencies.T
        angles = lines[:, None, None] * per_row + lines[:, None] * per_column
        self.register_buffer("turns", torch.stack([angles.cos(), angles.sin()], dim=-1).flatten(2))

    def forward(self, vectors: Tensor) -> Tensor:
        """(n, size, size, 2 * pairs) -> the same in fp32. Multiplying turns a complex number."""
        size = vectors.shape[1]
        turned = _as_complex(vectors) * _as_complex(self.turns[:size, :size])
        return torch.view_as_real(turned).flatten(-2)


def _as_complex(pairs: Tensor) -> Tensor:
    return torch.view_as_complex(pairs.float().unflatten(-1, (-1, 2)))


def fixed_frequencies(width: int, theta: float) -> Tensor:
    """(width / 2, 2): half of the pairs turn with the row, and half with the column."""
    falling = theta ** (-4 * torch.arange(width // 4) / width)
    still = torch.zeros_like(falling)
    return torch.stack([torch.cat([still, falling]), torch.cat([falling, still])], dim=1)


class Attention(nn.Module):
    """Every point attends to every other. Consecutive heads share one of the `key_heads`.

    matrices: to the queries, the keys and the values, and from the mixed values to the output.
    rotation: turns the queries and the keys, side by side.
    """

    def __init__(
        self, heads: int, key_heads: int, matrices: list[nn.Linear], rotation: nn.Module
    ) -> None:
        super().__init__()
        self.heads, self.key_heads, self.rotation = heads, key_heads, rotation
        to_queries, to_keys, self.to_values, self.to_output = matrices
        self.width = to_queries.out_features // heads  # of a query or a key
        scaled = to_queries.weight * self.width**-0.5
        self.to_queries_and_keys = linear(torch.cat([scaled, to_keys.weight]))

    def roundable(self) -> list[nn.Module]:
        """The matrices that may have 16 bits. An exponential would magnify the other's errors."""
        return [self.to_values, self.to_output]

    def forward(self, tokens: Tensor) -> Tensor:
        """(n, size, size, channels) -> the same."""
        values = _by_head(self.to_values(tokens.to(self.to_values.weight.dtype)), self.key_heads)
        turned = self.rotation(self.to_queries_and_keys(tokens)).to(values.dtype)
        keys_start = self.heads * self.width
        keys = _by_head(turned[..., keys_start:], self.key_heads)
        # Heads that share keys are one head with several queries for each point.
        queries = _by_head(turned[..., :keys_start], self.key_heads)
        mixed = attend(queries.unflatten(3, (-1, self.width)).flatten(2, 3), keys, values)
        by_point = mixed.unflatten(2, (keys.shape[2], -1)).transpose(1, 2)
        return self.to_output(by_point.reshape(*tokens.shape[:3], -1))


def _by_head(vectors: Tensor, heads: int) -> Tensor:
    """(n, size, size, heads * width) -> (n, heads, points, width)."""
    return vectors.flatten(1, 2).unflatten(2, (heads, -1)).transpose(1, 2)


def attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """softmax(queries @ keys.mT) @ values. Each is (n, heads, points, width)."""
    if suits_tables(queries):
        weights = look_up_(torch.exp, queries @ keys.contiguous().mT)
        totals = weights.sum(3, keepdim=True)
        # A softmax first subtracts the largest score, but only to stay in range.
        if float(totals.min()) > 1 / LARGEST_TOTAL and float(totals.max()) < LARGEST_TOTAL:
            return weights @ values / totals
    # On a CPU, torch's own attention is 150 times slower in bf16 than in fp32.
    dtype = torch.float32 if values.is_cpu else values.dtype
    mixed = F.scaled_dot_product_attention(
        queries.to(dtype), keys.to(dtype), values.to(dtype), scale=1
    )
    return mixed.to(values.dtype)


class FeedForward(nn.Module):
    def __init__(self, to_hidden: nn.Linear, gate: nn.Linear | None, to_output: nn.Linear) -> None:
        super().__init__()
        self.to_hidden, self.gate, self.to_output = to_hidden, gate, to_output

    def roundable(self) -> list[nn.Module]:
        return [self]

    def forward(self, tokens: Tensor) -> Tensor:
        tokens = tokens.to(self.to_hidden.weight.dtype)
        hidden = self.to_hidden(tokens)
        hidden = look_up_(F.silu, hidden) if suits_tables(hidden) else F.silu(hidden)
        return self.to_output(hidden if self.gate is None else hidden * self.gate(tokens))


class LastNorm(nn.Module):
    """An RMS norm with a bias: over each point's channels, or if `spatial` over the whole board."""

    def __init__(self, gains: Tensor, biases: Tensor, epsilon: float, spatial: bool) -> None:
        super().__init__()
        self.gains, self.biases = nn.Parameter(gains), nn.Parameter(biases)
        self.epsilon, self.axes = epsilon, (1, 2, 3) if spatial else (1,)

    def forward(self, features: Tensor) -> Tensor:
        mean_square = features.float().square().mean(self.axes, keepdim=True)
        normalised = features * (mean_square + self.epsilon).rsqrt().to(features.dtype)
        return normalised * self.gains[:, None, None] + self.biases[:, None, None]
