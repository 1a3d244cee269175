"""What the networks have in common, so that one trainer and one evaluator serve them all."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from valuenet.errors import BadInput
from valuenet.go.planes import PLANES

MAX_DEPTH = 200
MAX_VOLUME = 2**24  # filters x filters x depth. AlphaGo Zero's largest is a sixth of that
MASKED_LOGIT = -1e4  # a logit whose probability is 0, and that fp16 can hold


class Heads(NamedTuple):
    """A network's outputs before tanh or softmax, for the side to move. None for a missing head."""

    value: Tensor | None = None  # (n,)
    policy: Tensor | None = None  # (n, size*size + 1), pass last; MASKED_LOGIT if it cannot pass
    ownership: Tensor | None = None  # (n, size, size)
    lead: Tensor | None = None  # (n,), in points after komi
    extra: dict[str, Tensor] | None = None  # a reader's own heads, for their own loss

    def map(self, change: Callable[[Tensor], Tensor]) -> "Heads":
        usual = [None if head is None else change(head) for head in self[:4]]
        extra = self.extra and {name: change(head) for name, head in self.extra.items()}
        return Heads._make([*usual, extra])

    def tensors(self) -> list[Tensor]:
        return [head for head in self[:4] if head is not None] + [*(self.extra or {}).values()]

    def outputs(self) -> dict[str, Tensor]:
        """The heads that it has, by name, with the value and the ownership from -1 to 1."""
        usual = zip(self._fields, self[:4], strict=False)
        outputs = {name: head for name, head in usual if head is not None}
        for name in {"value", "ownership"} & outputs.keys():
            outputs[name] = outputs[name].tanh()
        return outputs | (self.extra or {})


class Network(nn.Module):
    architecture: ClassVar[str]  # its name in model files and on the command line
    # `forward` takes komi and gives outputs before tanh. `heads` calls it, even a subclass's.
    forward_is_raw: ClassVar[bool] = False
    reads_katago_planes: ClassVar[bool] = False  # in place of the 49
    config: dict[str, float]  # the constructor's arguments

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        """Run on its `own_planes`, `komi` (n,) and `passed` (n,)."""
        raise NotImplementedError

    def remember(self, **config: float) -> None:
        """Check the constructor's arguments, and keep them for the model file."""
        for name, value in config.items():
            if name not in ("dropout", "counts") and value < 1:
                raise BadInput(f"{name} must be at least 1, not {value}")
        if not 0 <= config.get("dropout", 0) <= 1:
            raise BadInput(f"dropout must be from 0 to 1, not {config['dropout']}")
        depth = config.get("num_blocks") or config.get("num_layers", 1)
        check_shape(int(config.get("num_filters", 1)), int(depth))
        self.config = config

    def own_planes(self, planes: Tensor) -> Tensor:
        """The first `input_channels` of the 49 planes."""
        channels = int(self.config.get("input_channels", PLANES))
        if channels > PLANES:
            raise BadInput(f"the network takes {channels} planes, but there are only {PLANES}")
        return planes[:, :channels]


def check_shape(filters: int, depth: int) -> None:
    if depth > MAX_DEPTH or filters**2 * depth > MAX_VOLUME:
        raise BadInput(
            f"{filters:,} filters at a depth of {depth:,} is too large a network: the depth can be "
            f"{MAX_DEPTH}, and filters x filters x depth {MAX_VOLUME:,}"
        )


def he_initialise(*modules: nn.Module) -> None:
    """Draw weights with variance 2 / inputs, which keeps a signal's size through each ReLU.

    With torch's default, a sixth of that variance, the input fades out within 12 plain layers.
    """
    for module in modules:
        for layer in module.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
                if layer.bias is not None:
                    nn.init.zeros_(layer.bias)
