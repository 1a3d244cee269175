"""What the networks have in common, so that one trainer and one evaluator serve them all."""

from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from valuenet.errors import BadInput
from valuenet.go.planes import PLANES

DEEPEST, LARGEST = 200, 2**24  # AlphaGo Zero's 256 filters in 40 blocks are a sixth of that
MASKED_LOGIT = -1e4  # a logit whose probability is 0, and that fp16 can hold


class Heads(NamedTuple):
    """A network's outputs before tanh or softmax, for the side to move. None for a missing head."""

    value: Tensor | None = None  # (n,)
    policy: Tensor | None = None  # (n, size*size + 1), pass last; MASKED_LOGIT if it cannot pass
    ownership: Tensor | None = None  # (n, size, size)
    lead: Tensor | None = None  # (n,), in points after komi


class Network(nn.Module):
    architecture: ClassVar[str]  # its name in model files and on the command line
    reads_komi: ClassVar[bool] = False
    reads_katago_planes: ClassVar[bool] = False  # in place of the 49
    config: dict[str, float]  # the constructor's arguments

    def heads(self, planes: Tensor, komi: Tensor, passed: Tensor) -> Heads:
        """Run on `planes` (n, 49, size, size), `komi` (n,) and `passed` (n,)."""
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
        channels = int(self.config["input_channels"])
        if channels > PLANES:
            raise BadInput(f"the network takes {channels} planes, but there are only {PLANES}")
        return planes[:, :channels]


def check_shape(filters: int, depth: int) -> None:
    if depth > DEEPEST or filters**2 * depth > LARGEST:
        raise BadInput(
            f"{filters:,} filters at a depth of {depth:,} is too large a network: the depth can be "
            f"{DEEPEST}, and filters x filters x depth {LARGEST:,}"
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
