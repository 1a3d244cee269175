"""The network that a distillation starts from, and how the article's network learns ownership."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.data.inputs import encode
from valuenet.errors import BadInput
from valuenet.nets.alphago import ValueNetwork
from valuenet.nets.any_module import copy_of
from valuenet.nets.dual_head import DualHeadNetwork, pool
from valuenet.nets.inputs import unpack
from valuenet.nets.model import Model, new_network
from valuenet.nets.network import Heads, Network
from valuenet.nets.residual_value import DAMPING, ResidualValueNetwork
from valuenet.nets.traits import description, fixed_size
from valuenet.pipelines.presets import DistillPlan
from valuenet.pipelines.run import Run
from valuenet.training.selfplay import policy_games

RESIDUAL_SCALE = 0.3  # the scale of each residual block's output, at the start
FITTED_GAMES = 8
RIDGE = 10.0


def first_student(plan: DistillPlan, sizes: set[int], start: Model | None, run: Run) -> nn.Module:
    def build() -> nn.Module:
        if not start:
            return run.own_network() if run.own_network else _untrained(plan, max(sizes))
        if plan.network == "residual" and type(start.network) is DualHeadNetwork:
            return _on_trunk_of(start, plan.depth, max(sizes))
        if plan.network == "residual" and _residual_blocks(start.network) != plan.depth:
            wanted = f"a dual-head model, or a residual one of depth {plan.depth}"
            raise BadInput(f"this residual student can start from {wanted}, not {start.name}")
        return copy_of(start.network)

    network = run.new_network(build, max(sizes))
    own_size = fixed_size(network)
    if own_size and sizes != {own_size}:
        others = ", ".join(map(str, sorted(sizes - {own_size})))
        raise BadInput(
            f"a {description(network)['network']} network of size {own_size} cannot learn {others}"
        )
    return network


def _residual_blocks(network: nn.Module) -> int | None:
    return len(network.blocks) if isinstance(network, ResidualValueNetwork) else None


def _untrained(plan: DistillPlan, size: int) -> Network:
    if plan.network == "residual":
        return ResidualValueNetwork(plan.filters, plan.depth, size)
    if plan.network != "dual":
        return new_network(plan.network, plan.filters, plan.depth, size)
    network = DualHeadNetwork(num_filters=plan.filters, num_blocks=plan.depth, counts=True)
    for block in network.blocks:
        nn.init.constant_(block.get_parameter("second.1.weight"), RESIDUAL_SCALE)
    return network


@torch.no_grad()
def _on_trunk_of(dual: Model, blocks: int, size: int) -> ResidualValueNetwork:
    """It starts with a dual-head model's first blocks, and is fitted to it on a few of its games.

    It cannot pool. So it keeps as a bias what pooling adds on average.
    """
    source: Any = copy_of(dual.network).cpu().eval()
    network: Any = ResidualValueNetwork(source.config["num_filters"], blocks, size)
    network.stem = source.stem
    games = policy_games(replace(dual, board_size=size), FITTED_GAMES)
    positions = [position for game in games for position in game.positions()[::size]]
    packed, komi, passed = map(torch.as_tensor, encode(positions))
    planes = unpack(packed)
    features = torch.relu(network.stem(planes))
    for new, old in zip(network.blocks, copy_of(source.blocks), strict=False):
        new.first, new.second = old.first, old.second
        if old.from_whole_board is not None:
            new.first[1].bias += old.from_whole_board(pool(features)).mean(0)
        features = new(features)

    # Ridge regression of the model's ownership on each point's 3×3 window.
    windows = F.unfold(features, 3, padding=1).mT.flatten(0, 1)  # (points, 9 * filters)
    targets = source(planes, komi, passed).ownership.flatten() / DAMPING
    gram = windows.T @ windows + RIDGE * torch.eye(windows.shape[1])
    weight = network.to_ownership.weight
    weight.copy_(torch.linalg.solve(gram, windows.T @ targets).view_as(weight))
    return network


def with_ownership(network: nn.Module) -> nn.Module:
    """What to train in a network's place. The two share their weights."""
    return _OwnershipInTheMap(network) if type(network) is ValueNetwork else network


class _OwnershipInTheMap(Network):
    """The value network squeezes its trunk into one number for each point. Make that ownership."""

    def __init__(self, network: ValueNetwork) -> None:
        super().__init__()
        self.network, self.config = network, network.config

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        points = self.network.point_map(planes)
        return Heads(value=self.network.from_map(points), ownership=points)
