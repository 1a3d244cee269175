"""From whatever a module's `forward` returns to `Heads`. Outputs are told by name or by shape."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional as F

from valuenet.errors import BadInput
from valuenet.nets.network import MASKED_LOGIT, Heads

SLACK = 1e-3  # for rounding
ALMOST_ONE = 1 - 1e-7  # whose atanh is still finite
KINDS = ("value", "policy", "ownership")


def as_heads(returned: object, name: str, count: int, size: int) -> Heads:
    """`returned` is the answer of the module called `name`, for `count` positions."""
    try:
        outputs, extra = _sort(returned, count, size)
        if not torch.compiler.is_exporting():
            for kind, output in outputs.items():
                _check_range(kind, output)
    except BadInput as fault:
        raise BadInput(
            f"for {count} positions on {size}x{size}, {name} returned {fault}. It should return "
            f"values ({count},) from -1 to 1, move logits ({count}, {size**2}) or "
            f"({count}, {size**2 + 1}), or a tuple of both. For a head of your own, return a "
            'dict, such as {"value": value, "wdl": logits}'
        ) from None

    value, policy, ownership = (outputs.get(kind) for kind in KINDS)
    if value is not None:
        value = _before_tanh(value).reshape(-1)
    if policy is not None:  # a logit of -inf, times a label of 0, would be NaN
        policy = with_pass(policy.clamp(min=MASKED_LOGIT), size)
    if ownership is not None:
        ownership = _before_tanh(ownership)
    return Heads(value, policy, ownership, extra=extra or None)


def with_pass(logits: Tensor, size: int) -> Tensor:
    """(n, size*size + 1). A policy that has no output for a pass never chooses one."""
    return F.pad(logits.float(), (0, size**2 + 1 - logits.shape[1]), value=MASKED_LOGIT)


def _before_tanh(output: Tensor) -> Tensor:
    return output.clamp(-ALMOST_ONE, ALMOST_ONE).atanh()


def _sort(returned: object, count: int, size: int) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """The outputs that are of the `KINDS`, and any others, each by name."""
    kind_of_shape = {
        (): "value",
        (1,): "value",
        (size**2,): "policy",
        (size**2 + 1,): "policy",
        (size, size): "ownership",
    }
    named: list[tuple[str | None, object]] = [(None, returned)]
    if isinstance(returned, Mapping):
        named = list(returned.items())
    elif isinstance(returned, tuple | list) and returned:
        named = [(None, output) for output in returned]

    outputs: dict[str, Tensor] = {}
    extra: dict[str, Tensor] = {}
    for name, output in named:
        if not (isinstance(output, Tensor) and output.is_floating_point()):
            raise BadInput(str(getattr(output, "dtype", type(output).__name__)))
        if name is not None and name not in KINDS:
            extra[name] = output
            continue
        if output.shape[:1] != (count,) and count == 1:  # `squeeze()` took that dimension too
            output = output[None]
        shape = tuple(output.shape)
        kind = kind_of_shape.get(shape[1:]) if shape[:1] == (count,) else None
        if kind is None or name not in (None, kind):
            raise BadInput(f"a {name or 'tensor'} of shape {shape}")
        if kind in outputs:
            raise BadInput(f"a second tensor of shape {shape}")
        outputs[kind] = output.float()
    if not outputs:
        raise BadInput("neither a value nor a policy")
    return outputs, extra


@torch.no_grad()
def _check_range(kind: str, output: Tensor) -> None:
    lowest, highest = float(output.min()), float(output.max())
    if kind != "policy" and max(-lowest, highest) > 1 + SLACK:
        raise BadInput(f"{kind}s from {lowest:.3g} to {highest:.3g}: is a tanh missing?")
    if kind == "policy" and lowest >= 0 and float((output.sum(1) - 1).abs().max()) < SLACK:
        raise BadInput("probabilities: leave out the softmax")
