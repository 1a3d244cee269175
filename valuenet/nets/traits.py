"""What a network can do and what it is made of. Neither its class nor its file is sure to say."""

import hashlib
import re
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from valuenet.data.inputs import encode
from valuenet.go.position import Position
from valuenet.nets.adapter import unadapted
from valuenet.nets.alphago import PolicyNetwork, ValueNetwork
from valuenet.nets.any_module import copy_of, evaluating, is_altered
from valuenet.nets.dual_head import DualHeadNetwork
from valuenet.nets.inputs import run
from valuenet.nets.network import MASKED_LOGIT, Network
from valuenet.nets.residual_value import ResidualValueNetwork

ARCHITECTURES: dict[str, Any] = {
    network.architecture: network
    for network in (ValueNetwork, PolicyNetwork, DualHeadNetwork, ResidualValueNetwork)
}
SMALLEST = 5  # a board with room for two living groups
AGREEMENT = 0.8  # an untaught ownership head gives about 0, and a taught one nearly 1


class Traits(NamedTuple):
    has_value: bool
    has_policy: bool
    can_pass: bool


@torch.no_grad()
def traits_of(network: nn.Module, size: int) -> Traits:
    """It is tried on empty boards."""
    with evaluating(network):
        heads = run(network, encode([Position(size)] * 3))
    can_pass = heads.policy is not None and bool(heads.policy[0, -1] != MASKED_LOGIT)
    return Traits(heads.value is not None, heads.policy is not None, can_pass)


def fixed_size(network: nn.Module) -> int | None:
    """The only board that one of our architectures fits, if its layers depend on that."""
    network = unadapted(network)
    size = network.config.get("board_size") if isinstance(network, Network) else None
    return None if size is None else int(size)


def is_stock(network: nn.Module) -> bool:
    """Is it one of our networks, with no layer changed? Only then can a file say how to make it."""
    if type(network) not in ARCHITECTURES.values():
        return False
    stock: Any = network
    with torch.device("meta"):
        return _outline(type(stock)(**stock.config)) == _outline(network)


def _outline(network: nn.Module) -> list[object]:
    layers = [(type(layer), is_altered(layer)) for layer in network.modules()]
    return [repr(network), layers, list(network.state_dict())]


def fits(network: nn.Module, size: int) -> bool:
    """Can it run on that board at all?"""
    try:
        return fixed_size(network) in (None, size) and bool(traits_of(network, size))
    except RuntimeError:  # a layer's shape
        return False


def description(network: nn.Module) -> dict[str, Any]:
    """What must be the same for a run to resume."""
    facts: dict[str, Any] = {"network": type(network).__name__}
    if isinstance(network, Network):
        facts = {"network": network.architecture, **network.config}
    return facts | own_layers(network)


def own_layers(network: nn.Module) -> dict[str, str]:
    """A digest of a reader's layers and shapes."""
    if is_stock(network):
        return {"own layers": "none"}
    shapes = [(name, tuple(weight.shape)) for name, weight in network.named_parameters()]
    layers = re.sub(r" at 0x\w+", "", f"{network!r} {shapes}")
    return {"own layers": hashlib.sha256(layers.encode()).hexdigest()[:12]}


@torch.no_grad()
def sees_ownership(network: Network, size: int) -> bool:
    """Show it a finished game, in which each side has half the board and plenty of eyes."""
    size = max(size, SMALLEST)
    rows, columns = np.indices((size, size))
    from_side = np.minimum(columns, size - 1 - columns)
    is_eye = (rows % 2 == 1) & (from_side % 2 == 0) & (from_side < size // 2 - 1)
    symbols = np.where(is_eye, ".", np.where(columns < size // 2, "X", "O"))
    position = Position.from_diagram("\n".join(map("".join, symbols)))
    ownership = run(copy_of(network).eval(), encode([position])).ownership
    assert ownership is not None
    return bool(np.mean(ownership.tanh().cpu().numpy() * position.area()) > AGREEMENT)
