"""The layers of KataGo's transformers, in which each point of the board is a token.

They take and give (n, channels, size, size), so that they mix with convolutions. With the channels
last in memory, that is the same array as the tokens (n, size, size, channels).
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.go.board import MAX_SIZE


class OnTokens(nn.Sequential):
    """Layers that expect the channels on the last axis."""

    def forward(self, features: Tensor) -> Tensor:
        return super().forward(features.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)


class Rotation(nn.Module):
    """Rotary position embedding: each pair of channels turns by an angle that depends on the point.

    A query and a key then meet at an angle that depends only on the step from one to the other.

    frequencies: (heads or 1, pairs, 2), the angle for each column and for each row.
    """

    cos: Tensor
    sin: Tensor

    def __init__(self, frequencies: Tensor) -> None:
        super().__init__()
        lines = torch.arange(MAX_SIZE)
        per_column, per_row = frequencies.unbind(2)
        angles = lines[:, None, None, None] * per_row + lines[:, None, None] * per_column
        # A pair (x, y) becomes (x cos - y sin, y cos + x sin). Each table is (19, 19, channels).
        self.register_buffer("cos", torch.stack([angles.cos(), angles.cos()], dim=-1).flatten(2))
        self.register_buffer("sin", torch.stack([-angles.sin(), angles.sin()], dim=-1).flatten(2))

    def forward(self, vectors: Tensor) -> Tensor:
        """(n, size, size, heads, width) -> the same."""
        _, size, _, _, width = vectors.shape
        cos, sin = (t[:size, :size].unflatten(2, (-1, width)) for t in (self.cos, self.sin))
        swapped = vectors.unflatten(-1, (-1, 2)).flip(-1).flatten(-2)
        return torch.addcmul(vectors * cos, swapped, sin).to(vectors.dtype)


def fixed_frequencies(width: int, theta: float) -> Tensor:
    """(1, width / 2, 2): half of the pairs turn with the row, and half with the column."""
    falling = theta ** (-4 * torch.arange(width // 4) / width)
    still = torch.zeros_like(falling)
    return torch.stack([torch.cat([still, falling]), torch.cat([falling, still])], dim=1)[None]


class Attention(nn.Module):
    """Every point attends to every other. Consecutive heads share one of the `key_heads`."""

    def __init__(
        self, heads: int, key_heads: int, matrices: list[nn.Linear], rotation: nn.Module
    ) -> None:
        super().__init__()
        self.heads, self.key_heads, self.rotation = heads, key_heads, rotation
        self.to_queries, self.to_keys, self.to_values, self.to_output = matrices

    def forward(self, tokens: Tensor) -> Tensor:
        """(n, size, size, channels) -> the same."""
        queries = self.to_queries(tokens).unflatten(-1, (self.heads, -1))
        keys, values = (self._for_each_head(to(tokens)) for to in (self.to_keys, self.to_values))
        parts = self.rotation(queries), self.rotation(keys), values
        mixed = attend(*(part.flatten(1, 2).transpose(1, 2) for part in parts))
        return self.to_output(mixed.transpose(1, 2).reshape(*tokens.shape[:3], -1))

    def _for_each_head(self, shared: Tensor) -> Tensor:
        shared = shared.unflatten(-1, (self.key_heads, -1))
        sharers = self.heads // self.key_heads
        return shared if sharers == 1 else shared.repeat_interleave(sharers, dim=-2)


def attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """Each is (n, heads, points, width)."""
    if queries.is_cpu:  # where torch's attention is 150 times slower in bf16
        mixed = F.scaled_dot_product_attention(queries.float(), keys.float(), values.float())
        return mixed.to(values.dtype)
    return F.scaled_dot_product_attention(queries, keys, values)


class FeedForward(nn.Module):
    def __init__(self, to_hidden: nn.Linear, gate: nn.Linear | None, to_output: nn.Linear) -> None:
        super().__init__()
        self.to_hidden, self.gate, self.to_output = to_hidden, gate, to_output

    def forward(self, tokens: Tensor) -> Tensor:
        hidden = F.silu(self.to_hidden(tokens))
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
