"""A quicker way to train the article's value network: in a residual form, which is then unrolled.

Twelve plain layers learn slowly. With shortcuts and batch norms they learn fast, and plain layers
can imitate both: a batch norm folds into its convolution, and spare filters carry a shortcut.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.fusion import fuse_conv_bn_eval

from valuenet.errors import BadInput
from valuenet.go.planes import BLACK_TO_MOVE, PLANES
from valuenet.go.position import check_size
from valuenet.nets.alphago import HIDDEN_UNITS, ValueNetwork
from valuenet.nets.any_module import copy_of
from valuenet.nets.dual_head import ResidualBlock, expected_lead, normalised_convolution
from valuenet.nets.network import Heads, Network

KOMI = 7.5  # at the start; it is learned
DAMPING = 1 / 16  # of an output with hundreds of weights, whose steps add up and would jolt it
ORIGIN = "_unrolled_from"
KNOTS = 33  # from 0 to 4, of the broken line that stands for tanh


class ResidualValueNetwork(Network):
    """It says who owns each point, counts the board, and corrects the count with dense layers."""

    architecture = "residual"

    def __init__(self, num_filters: int = 64, num_blocks: int = 5, board_size: int = 19) -> None:
        super().__init__()
        self.remember(
            num_filters=num_filters, num_blocks=num_blocks, board_size=check_size(board_size)
        )
        self.stem = normalised_convolution(PLANES, num_filters, 3)
        self.blocks = nn.Sequential(*(ResidualBlock(num_filters, False) for _ in range(num_blocks)))
        self.to_ownership = nn.Conv2d(num_filters, 1, 3, padding=1)
        self.komi = nn.Parameter(torch.tensor(KOMI))
        self.per_point = nn.Parameter(torch.tensor(1.0))  # the value of a lead, times the size
        self.hidden = nn.Linear(board_size**2, HIDDEN_UNITS - 2)  # the count needs the other two
        self.output = nn.Linear(HIDDEN_UNITS - 2, 1)

    def forward(self, planes: Tensor) -> Tensor:
        """(n, 49, size, size) -> (n,), in [-1, 1] for the side to move."""
        return torch.tanh(self.from_ownership(self.ownership(planes), planes))

    def ownership(self, planes: Tensor) -> Tensor:
        """(n, size, size), before tanh."""
        return DAMPING * self.to_ownership(self.blocks(torch.relu(self.stem(planes)))).squeeze(1)

    def from_ownership(self, ownership: Tensor, planes: Tensor) -> Tensor:
        """(n,), before tanh. The komi is spread over the points, as all must pass through them."""
        size, is_black = planes.shape[-1], planes[:, BLACK_TO_MOVE]
        points = (ownership.tanh() + (1 - 2 * is_black) * self.komi / size**2).flatten(1)
        correction = self.output(torch.relu(self.hidden(points))).squeeze(1)
        return self.per_point * points.sum(1) / size + DAMPING * correction

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        ownership = self.ownership(planes)
        value = self.from_ownership(ownership, planes)
        return Heads(value, None, ownership, expected_lead(ownership, komi))


@torch.no_grad()
def unrolled(network: ResidualValueNetwork, filters: int = 192) -> ValueNetwork:
    """A plain network with the same values. Five blocks give the article's 12 layers.

    Its first filters carry the trunk, the next as many work inside a block, and its last carries
    the colour. Any others stay 0.
    """
    width, blocks, size = map(int, network.config.values())
    needed = 2 * max(width, KNOTS)
    if filters <= needed:
        raise BadInput(f"unrolling {width} filters takes more than {needed}")
    network = copy_of(network).cpu().eval()
    with torch.device("meta"):  # no first weights are drawn
        plain = ValueNetwork(PLANES, filters, 2 * blocks + 2, size)
    plain.to_empty(device="cpu")
    for weights in plain.parameters():
        weights.zero_()
    first, *middle, last = (layer for layer in plain.trunk if isinstance(layer, nn.Conv2d))
    trunk, inside = slice(width), slice(width, 2 * width)

    def write(layer: nn.Conv2d, outputs: slice, inputs: slice, pair: Any) -> None:
        folded, margin = fuse_conv_bn_eval(*pair), layer.kernel_size[0] // 2 - 1
        layer.weight[outputs, inputs] = F.pad(folded.weight, [margin] * 4)
        layer.get_parameter("bias")[outputs] = folded.bias

    write(first, trunk, slice(PLANES), network.stem)
    first.weight[-1, BLACK_TO_MOVE, 2, 2] = 1
    for block, opening, closing in zip(network.blocks, middle[::2], middle[1::2], strict=True):
        write(opening, inside, trunk, block.first)
        write(closing, trunk, inside, block.second)
    for layer in middle:  # a ReLU passes these on unchanged, since none is negative
        layer.weight[trunk, trunk, 1, 1] = torch.eye(width)
    for layer in (*middle, last):
        layer.weight[-1, -1, 1, 1] = 1

    # The last layer draws tanh as a broken line: each of its filters bends it at one knot.
    # The two halves mirror each other, so rounding to 16 bits favours neither player.
    knots, komi = torch.linspace(0, 4, KNOTS), network.komi / size**2
    bends = F.pad(knots.tanh().diff() / knots.diff(), (1, 1)).diff()
    weight, bias = (DAMPING * each for each in network.to_ownership.parameters())
    for sign, half in ((1, slice(KNOTS)), (-1, slice(KNOTS, 2 * KNOTS))):
        last.weight[half, trunk] = sign * weight
        last.get_parameter("bias")[half] = sign * bias - knots
        plain.to_points.weight[0, half, 0, 0] = sign * bends
    plain.to_points.weight[0, -1] = -2 * komi
    plain.to_points.get_parameter("bias")[0] = komi

    # One hidden unit counts a lead, and one a deficit.
    plain.hidden.weight[:2] = torch.tensor([[1.0], [-1.0]]) / size
    plain.output.weight[0, :2] = torch.tensor([1.0, -1.0]) * network.per_point
    plain.hidden.weight[2:], plain.hidden.bias[2:] = network.hidden.weight, network.hidden.bias
    plain.output.weight[:, 2:] = DAMPING * network.output.weight
    plain.output.bias[:] = DAMPING * network.output.bias
    vars(plain)[ORIGIN] = network  # not as a layer, which would be saved and counted
    return plain


def unroll_into(plain: nn.Module, network: nn.Module) -> None:
    """Give `plain` the values of the residual `network`."""
    assert isinstance(plain, ValueNetwork) and isinstance(network, ResidualValueNetwork)
    new = unrolled(network, int(plain.config["num_filters"]))
    plain.load_state_dict(new.state_dict())
    vars(plain)[ORIGIN] = vars(new)[ORIGIN]


def rolled_up(plain: nn.Module) -> ResidualValueNetwork | None:
    """A copy of the network that `plain` was unrolled from, if no weight has changed since."""
    origin = vars(plain).get(ORIGIN)
    if origin is None or not isinstance(plain, ValueNetwork):
        return None
    again = unrolled(origin, int(plain.config["num_filters"]))
    for then, now in zip(again.parameters(), plain.parameters(), strict=True):
        if not (now.requires_grad and torch.equal(then, now.cpu())):
            return None
    return copy_of(origin)
