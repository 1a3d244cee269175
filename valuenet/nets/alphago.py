"""The value and policy networks of AlphaGo (Silver et al. 2016): one trunk design, two heads."""

import torch
from torch import Tensor, nn

from valuenet.go.position import check_size
from valuenet.nets.network import Heads, Network, he_initialise
from valuenet.nets.outputs import with_pass

HIDDEN_UNITS = 256


def plain_trunk(input_channels: int, num_filters: int, num_layers: int) -> nn.Sequential:
    """One 5×5 convolution and then 3×3 ones, each padded to keep the board's size."""
    trunk = nn.Sequential(nn.Conv2d(input_channels, num_filters, 5, padding=2), nn.ReLU())
    for _ in range(num_layers - 1):
        trunk.extend([nn.Conv2d(num_filters, num_filters, 3, padding=1), nn.ReLU()])
    return trunk


class ValueNetwork(Network):
    """Who will win? With the default arguments it has 3,980,162 parameters."""

    architecture = "value"

    def __init__(
        self,
        input_channels: int = 49,
        num_filters: int = 192,
        num_layers: int = 12,
        board_size: int = 19,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.remember(
            input_channels=input_channels,
            num_filters=num_filters,
            num_layers=num_layers,
            board_size=check_size(board_size),
            dropout=dropout,
        )
        self.trunk = plain_trunk(input_channels, num_filters, num_layers)
        self.to_points = nn.Conv2d(num_filters, 1, 1)
        self.dropout = nn.Dropout(dropout)
        self.hidden = nn.Linear(board_size * board_size, HIDDEN_UNITS)
        self.output = nn.Linear(HIDDEN_UNITS, 1)
        # The last layer keeps torch's small default, so that tanh starts far from saturation.
        he_initialise(self.trunk, self.to_points, self.hidden)

    def forward(self, planes: Tensor) -> Tensor:
        """(n, input_channels, size, size) -> (n,), in [-1, 1] for the side to move."""
        return torch.tanh(self.before_tanh(planes))

    def before_tanh(self, planes: Tensor) -> Tensor:
        return self.from_map(self.point_map(planes))

    def point_map(self, planes: Tensor) -> Tensor:
        """(n, size, size): the one number that the trunk gives for each point."""
        return self.to_points(self.trunk(planes)).squeeze(1)

    def from_map(self, points: Tensor) -> Tensor:
        hidden = torch.relu(self.hidden(self.dropout(points.flatten(1))))  # (n, 256)
        return self.output(hidden).squeeze(1)

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        return Heads(value=self.before_tanh(planes))  # exact even where tanh is flat


class PolicyNetwork(Network):
    """Where to play? As in the paper, it has no colour plane and no output for a pass."""

    architecture = "policy"

    def __init__(
        self,
        input_channels: int = 48,
        num_filters: int = 192,
        num_layers: int = 12,
        board_size: int = 19,
    ) -> None:
        super().__init__()
        self.remember(
            input_channels=input_channels,
            num_filters=num_filters,
            num_layers=num_layers,
            board_size=check_size(board_size),
        )
        self.trunk = plain_trunk(input_channels, num_filters, num_layers)
        self.to_points = nn.Conv2d(num_filters, 1, 1, bias=False)
        self.point_bias = nn.Parameter(torch.zeros(board_size * board_size))
        he_initialise(self.trunk)

    def forward(self, planes: Tensor) -> Tensor:
        """(n, input_channels, size, size) -> (n, size*size) logits; softmax gives the policy."""
        return self.to_points(self.trunk(planes)).flatten(1) + self.point_bias

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        return Heads(policy=with_pass(self(planes), planes.shape[-1]))
