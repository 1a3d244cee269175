"""Networks as a reader might write them, with nothing of the library in them."""

import torch
from torch import nn


class Unusual(nn.Module):
    """Attention, GELU, dropout, a norm after the activation, and a weight with no dimensions."""

    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(49, 8, 3, padding=1), nn.GELU(), nn.BatchNorm2d(8))
        self.attention = nn.MultiheadAttention(8, 2, dropout=0.1, batch_first=True)
        self.to_moves, self.to_rest = nn.Linear(8, 1), nn.Linear(8 + 2, 2)
        self.scale = nn.Parameter(torch.tensor(1.0))

    def forward(self, planes, komi, passed):
        features = self.stem(planes)
        points = features.view(features.shape[0], 8, -1).transpose(1, 2)  # (n, points, 8)
        points = points + self.attention(points, points, points, need_weights=False)[0]
        whole = torch.cat([points.mean(1), komi[:, None] / 10, passed[:, None]], dim=1)
        value, passing = self.to_rest(whole).unbind(1)
        logits = torch.cat([self.to_moves(points)[..., 0], passing[:, None]], dim=1)
        return logits, torch.tanh(self.scale * value)


class OnlyValue(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Conv2d(49, 2, 1), nn.Flatten(), nn.LazyLinear(1), nn.Tanh())


class OnlyPoints(nn.Sequential):
    """A policy with no pass."""

    def __init__(self):
        super().__init__(nn.Conv2d(49, 1, 3, padding=1), nn.Flatten())
