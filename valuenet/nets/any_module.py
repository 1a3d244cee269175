"""Using a module of which nothing is known but its `forward`, whose outputs are told by shape."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.errors import BadInput
from valuenet.nets.network import MASKED_LOGIT, Heads

SLACK = 1e-3  # for rounding
ALMOST_ONE = 1 - 1e-7  # whose atanh is still finite

Module = TypeVar("Module", bound=nn.Module)


def call_forward(module: nn.Module, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
    match komi_arguments(module):
        case "by name":
            return as_heads(module, module(planes, komi=komi, passed=passed), planes)
        case "in order":
            return as_heads(module, module(planes, komi, passed), planes)
    return as_heads(module, module(planes), planes)


def komi_arguments(module: nn.Module) -> str | None:
    """How its `forward` takes komi and passed: "by name", "in order", or not at all."""
    forward: Any = module.forward
    is_bound, forward = hasattr(forward, "__self__"), getattr(forward, "__wrapped__", forward)
    if (code := getattr(forward, "__code__", None)) is None:
        return None
    names = code.co_varnames[is_bound : code.co_argcount + code.co_kwonlyargcount]
    needed = code.co_argcount - is_bound - len(forward.__defaults__ or ())
    if {"komi", "passed"} <= set(names) and needed <= 3:
        return "by name"
    if needed == 3:
        return "in order"
    if needed > 1 or "komi" in names:
        raise BadInput(
            f"the forward of {type(module).__name__} takes ({', '.join(names)}): "
            "it should take (planes), or (planes, komi, passed)"
        )
    return None


def as_heads(module: nn.Module, returned: object, planes: Tensor) -> Heads:
    """`returned` is its answer for `planes` (n, channels, size, size)."""
    count, size, name = planes.shape[0], planes.shape[-1], type(module).__name__
    kinds = {(): "value", (1,): "value", (size, size): "ownership"}
    kinds |= {(size**2,): "policy", (size**2 + 1,): "policy"}

    def refusal(what: str) -> BadInput:
        return BadInput(
            f"for {count} positions on {size}x{size}, {name} returned {what}. It should return "
            f"values ({count},) from -1 to 1, move logits ({count}, {size**2}) or "
            f"({count}, {size**2 + 1}), or a tuple of both"
        )

    heads: dict[str, Tensor] = {}
    for output in returned if isinstance(returned, tuple | list) and returned else [returned]:
        if not (isinstance(output, Tensor) and output.is_floating_point()):
            raise refusal(str(getattr(output, "dtype", type(output).__name__)))
        if output.shape[:1] != (count,) and count == 1:  # `squeeze()` took that dimension too
            output = output[None]
        kind = kinds.get(tuple(output.shape[1:])) if output.shape[:1] == (count,) else None
        if kind is None or kind in heads:
            raise refusal(f"{'a second' if kind else 'a'} tensor of shape {tuple(output.shape)}")
        heads[kind] = output.float()

    for kind, head in heads.items():
        if not (is_ours(module) or torch.compiler.is_exporting()) and (fault := _fault(kind, head)):
            raise refusal(fault)
        if kind == "policy":  # a logit of -inf, times a label of 0, would not be a number
            heads[kind] = F.pad(
                head.clamp(min=MASKED_LOGIT), (0, size**2 + 1 - head.shape[1]), value=MASKED_LOGIT
            )
        else:
            heads[kind] = head.clamp(-ALMOST_ONE, ALMOST_ONE).atanh()
    if "value" in heads:
        heads["value"] = heads["value"].reshape(-1)
    return Heads(**heads)


def is_ours(module: nn.Module) -> bool:
    """Of any other class, a subclass included, nothing is assumed but its `forward`."""
    return type(module).__module__.startswith("valuenet.")


def is_altered(layer: nn.Module) -> bool:
    """Has this very object been given a hook, or a `forward` other than its class's?"""
    return bool(layer._forward_hooks or layer._forward_pre_hooks or "forward" in vars(layer))


def check_module(network: object) -> None:
    if not isinstance(network, nn.Module):
        raise BadInput(
            "the network must be a module, not its class: write Mine(), with parentheses"
        )


def copy_of(module: Module) -> Module:
    """A deep copy. Torch refuses one if a layer has kept a tensor from its last pass."""
    detached: dict[int, Any] = {}
    for kept in (value for layer in module.modules() for value in vars(layer).values()):
        parts = kept.values() if isinstance(kept, dict) else kept
        for part in parts if isinstance(kept, dict | list | tuple) else [kept]:
            if isinstance(part, Tensor) and not part.is_leaf:
                detached[id(part)] = part.detach().clone()
    return copy.deepcopy(module, detached)


@contextmanager
def evaluating(module: nn.Module) -> Iterator[None]:
    """Without dropout or batch statistics. A reader's module, which may be in the middle of their
    own training loop, is then put back as it was.
    """
    modes = {} if is_ours(module) else {layer: layer.training for layer in module.modules()}
    module.eval()
    try:
        yield
    finally:
        for layer, is_training in modes.items():
            layer.training = is_training


@torch.no_grad()
def _fault(kind: str, head: Tensor) -> str:
    lowest, highest = float(head.min()), float(head.max())
    if kind != "policy" and max(-lowest, highest) > 1 + SLACK:
        return f"{kind}s from {lowest:.3g} to {highest:.3g}: is a tanh missing?"
    if kind == "policy" and lowest >= 0 and float((head.sum(1) - 1).abs().max()) < SLACK:
        return "probabilities: leave out the softmax"
    return ""
