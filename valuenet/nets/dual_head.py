"""One residual trunk under policy, value and ownership heads.

The shared trunk is AlphaGo Zero's (Silver et al. 2017). Global pooling, the komi input and the
ownership head follow KataGo (Wu 2019). No layer's shape depends on the board's size.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from valuenet.errors import BadInput
from valuenet.nets.network import Heads, Network

HEAD_FILTERS = 32
VALUE_UNITS = 96
CONTEXT = 2  # komi, and whether the opponent just passed
POOLED = 3  # numbers per channel from `pool`
KOMI_SCALE = 10.0


class Outputs(NamedTuple):
    value: Tensor  # (n,)
    policy: Tensor  # (n, size*size + 1)
    ownership: Tensor  # (n, size, size)


def expected_lead(ownership: Tensor, komi: Tensor) -> Tensor:
    """(n,): count the board, taking each point for as much as it is expected to be the mover's."""
    return ownership.float().tanh().sum((1, 2)) + komi


def pool(features: Tensor) -> Tensor:
    """Summarise the whole board: (n, channels, size, size) -> (n, 3 * channels).

    The mean comes twice, once scaled by size, since a share of a larger board is more points.
    """
    mean, size = features.mean((2, 3)), features.shape[-1]
    return torch.cat([mean, mean * (size - 9) / 10, features.amax((2, 3))], dim=1)


def normalised_convolution(inputs: int, outputs: int, width: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, width, padding=width // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class ResidualBlock(nn.Module):
    """Two 3×3 convolutions added to their input. With pooling, every point hears of the rest."""

    def __init__(self, filters: int, pooling: bool) -> None:
        super().__init__()
        self.first = normalised_convolution(filters, filters, 3)
        self.from_whole_board = nn.Linear(POOLED * filters, filters) if pooling else None
        self.second = normalised_convolution(filters, filters, 3)

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.change(features))

    def change(self, features: Tensor) -> Tensor:
        change = self.first(features)
        if self.from_whole_board is not None:
            change = change + self.from_whole_board(pool(features))[:, :, None, None]
        return self.second(torch.relu(change))


class DualHeadNetwork(Network):
    """Where to play, who will win, and who will own each point, on any board at any komi.

    counts: the value is given the lead that the ownership implies, and learns how far to trust it.
    """

    architecture = "dual"
    forward_is_raw = True

    def __init__(
        self,
        input_channels: int = 49,
        num_filters: int = 48,
        num_blocks: int = 4,
        counts: bool = False,
    ) -> None:
        super().__init__()
        self.remember(
            input_channels=input_channels,
            num_filters=num_filters,
            num_blocks=num_blocks,
            counts=counts,
        )
        self.stem = normalised_convolution(input_channels, num_filters, 3)
        self.from_context = nn.Linear(CONTEXT, num_filters, bias=False)
        self.blocks = nn.Sequential(
            *(ResidualBlock(num_filters, pooling=n % 2 == 1) for n in range(num_blocks))
        )
        self.policy_features = normalised_convolution(num_filters, HEAD_FILTERS, 1)
        self.to_moves = nn.Conv2d(HEAD_FILTERS, 1, 1)
        self.to_pass = nn.Linear(POOLED * HEAD_FILTERS + CONTEXT, 1)
        self.value_features = normalised_convolution(num_filters, HEAD_FILTERS, 1)
        self.to_ownership = nn.Conv2d(HEAD_FILTERS, 1, 1)
        self.to_value = nn.Sequential(
            nn.Linear(POOLED * HEAD_FILTERS + CONTEXT, VALUE_UNITS),
            nn.ReLU(),
            nn.Linear(VALUE_UNITS, 2 if counts else 1),
        )

    def forward(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Outputs:
        """Outputs before tanh and softmax.

        planes: (n, input_channels, size, size)
        komi:   (n,), the points that the side to move receives, so negative for Black
        passed: (n,), 1 where the opponent has just passed
        """
        context = torch.stack([komi / KOMI_SCALE, passed], dim=1)  # (n, 2)
        trunk = torch.relu(self.stem(planes) + self.from_context(context)[:, :, None, None])
        trunk = self.blocks(trunk)  # (n, filters, size, size)

        for_policy = torch.relu(self.policy_features(trunk))
        moves = self.to_moves(for_policy).flatten(1)  # (n, size*size)
        passing = self.to_pass(torch.cat([pool(for_policy), context], dim=1))  # (n, 1)

        for_value = torch.relu(self.value_features(trunk))
        ownership = self.to_ownership(for_value).squeeze(1)
        summary = torch.cat([pool(for_value), context], dim=1)
        value = self.value_from(summary, expected_lead(ownership, komi) / planes.shape[-1])
        return Outputs(value, torch.cat([moves, passing], dim=1), ownership)

    def value_from(self, summary: Tensor, lead: Tensor) -> Tensor:
        """The value's last layers. summary: (n, features). lead: (n,), in points / size."""
        value, *trust = self.to_value(summary).unbind(1)
        return value + nn.functional.softplus(trust[0]) * lead if self.config["counts"] else value

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        """A subclass may return a dict, with the three outputs by name and more of its own."""
        outputs, extra = self(planes, komi, passed), None
        if isinstance(outputs, dict):
            extra = {name: head for name, head in outputs.items() if name not in Outputs._fields}
            outputs = [outputs.get(name) for name in Outputs._fields]
        _check(type(self).__name__, outputs, planes.shape[0], planes.shape[-1])
        value, policy, ownership = outputs
        return Heads(value, policy, ownership, expected_lead(ownership, komi), extra)


def _check(name: str, outputs: object, count: int, size: int) -> None:
    parts = outputs if isinstance(outputs, tuple | list) else [outputs]
    shapes = [
        tuple(part.shape) if isinstance(part, Tensor) else type(part).__name__ for part in parts
    ]
    expected = [(count,), (count, size**2 + 1), (count, size, size)]
    if shapes != expected:
        raise BadInput(
            f"{name} returned {shapes}. Like its parent, it should return the value, policy and "
            f"ownership before tanh and softmax: {expected}"
        )
