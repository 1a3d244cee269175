"""The network that a distillation starts from, and how the article's network learns ownership."""

from functools import partial

import torch
from torch import Tensor, nn

from valuenet.errors import BadInput
from valuenet.nets.alphago import ValueNetwork
from valuenet.nets.any_module import copy_of
from valuenet.nets.dual_head import DualHeadNetwork
from valuenet.nets.model import Model, new_network
from valuenet.nets.network import Heads, Network
from valuenet.nets.traits import description, fixed_size
from valuenet.pipelines.presets import DistillPlan
from valuenet.pipelines.run import Run

FIRST_CHANGE = 0.3  # the scale of each residual block's output, at the start


def first_student(plan: DistillPlan, sizes: set[int], start: Model | None, run: Run) -> nn.Module:
    def build() -> nn.Module:
        new = run.own_network or partial(_untrained, plan, max(sizes))
        network = copy_of(start.network) if start else new()
        return widened(network, plan.widen_to) if plan.widen_to else network

    network = run.new_network(build, max(sizes))
    if (own := fixed_size(network)) and sizes != {own}:
        others = ", ".join(map(str, sorted(sizes - {own})))
        raise BadInput(
            f"a {description(network)['network']} network of size {own} cannot learn {others}"
        )
    return network


def _untrained(plan: DistillPlan, size: int) -> Network:
    if plan.network != "dual":
        return new_network(plan.network, plan.filters, plan.depth, size)
    network = DualHeadNetwork(num_filters=plan.filters, num_blocks=plan.depth, counts=True)
    for block in network.blocks:
        nn.init.constant_(block.get_parameter("second.1.weight"), FIRST_CHANGE)
    return network


@torch.no_grad()
def widened(narrow: nn.Module, filters: int) -> ValueNetwork:
    """A value network with more filters and the same answers (Chen et al. 2016, Net2Net).

    The new filters start at random, but the old ones give them a weight of 0.
    """
    if type(narrow) is not ValueNetwork or filters < narrow.config["num_filters"]:
        raise BadInput(f"widen_to needs a value network with at most {filters} filters")
    wide = ValueNetwork(**narrow.config | {"num_filters": filters})  # type: ignore[arg-type]
    for old, new in zip(narrow.parameters(), wide.parameters(), strict=True):
        new[: len(old)] = 0
        new[tuple(map(slice, old.shape))] = old
    return wide


def with_ownership(network: nn.Module) -> nn.Module:
    """What to train in a network's place. The two share their weights."""
    return _OwnershipInTheMap(network) if type(network) is ValueNetwork else network


class _OwnershipInTheMap(Network):
    """The value network squeezes its trunk into one number for each point. Make that ownership."""

    def __init__(self, network: ValueNetwork) -> None:
        super().__init__()
        self.network, self.config = network, network.config

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        points = self.network.point_map(self.own_planes(planes))
        return Heads(value=self.network.from_map(points), ownership=points)
