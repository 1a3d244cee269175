"""What any module's `forward` returned, told apart by shape and checked."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet.errors import BadInput
from valuenet.nets.network import NEVER, Heads

SLACK = 1e-3  # for rounding
ALMOST_ONE = 1 - 1e-7  # whose atanh is still finite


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
        if kind == "policy":
            heads[kind] = F.pad(head, (0, size**2 + 1 - head.shape[1]), value=NEVER)
        else:
            heads[kind] = head.clamp(-ALMOST_ONE, ALMOST_ONE).atanh()
    if "value" in heads:
        heads["value"] = heads["value"].reshape(-1)
    return Heads(**heads)


def is_ours(module: nn.Module) -> bool:
    """Of any other class, a subclass included, nothing is assumed but its `forward`."""
    return type(module).__module__.startswith("valuenet.")


@torch.no_grad()
def _fault(kind: str, head: Tensor) -> str:
    lowest, highest = float(head.min()), float(head.max())
    if kind != "policy" and max(-lowest, highest) > 1 + SLACK:
        return f"{kind}s from {lowest:.3g} to {highest:.3g}: is a tanh missing?"
    if kind == "policy" and lowest >= 0 and float((head.sum(1) - 1).abs().max()) < SLACK:
        return "probabilities: leave out the softmax"
    return ""
