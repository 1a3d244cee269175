"""What a search asks about its leaves, and the networks that answer.

An *evaluator* is any function from `Leaves` to an `Evaluation`. With no policy the priors are
uniform; with no value the search must rely on rollouts.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from valuenet.go.planes import SENSIBLE
from valuenet.go.position import Position
from valuenet.go.symmetry import SYMMETRIES, move_table
from valuenet.nets.devices import cpu_has_fast_bf16
from valuenet.nets.inputs import Inputs, run, unpack
from valuenet.nets.model import Evaluation, Model, mean_evaluation
from valuenet.nets.network import Network

PASS_PRIOR = 0.002  # for a policy that has no output for a pass


@dataclass(frozen=True)
class Leaves:
    inputs: Inputs
    legal: np.ndarray  # (n, size*size + 1) of bool
    komi: np.ndarray  # (n,), White's
    views: np.ndarray  # (n,): a random symmetry for each, drawn from its own game's stream
    positions: Callable[[], list[Position]]  # makes them, slowly

    def __len__(self) -> int:
        return len(self.legal)


Evaluator: TypeAlias = Callable[[Leaves], Evaluation]


class NetworkEvaluator:
    """Judges leaves with one network, or with a value network and a `policy` network.

    Each is a `Model` or any torch module. A module takes planes (n, 49, size, size). It returns
    values (n,) in [-1, 1], logits (n, size*size) or (n, size*size + 1), or a tuple of both.
    The weights are copied, so later training does not change the evaluator.

    views: show each leaf in a "random" symmetry, in "all" 8 for the mean answer, or "upright".
    """

    def __init__(
        self,
        model: Model | nn.Module,
        policy: Model | nn.Module | None = None,
        *,
        views: str = "random",
    ) -> None:
        if views not in ("random", "all", "upright"):
            raise ValueError(f"views must be random, all or upright, not {views!r}")
        given = [model] if policy is None else [model, policy]
        self.models = [part for part in given if isinstance(part, Model)]
        self.modules = [playing_copy(p.network if isinstance(p, Model) else p) for p in given]
        self.views = views

    def check(self, size: int, komi: float) -> None:
        for model in self.models:
            model.check(size, komi)

    def __call__(self, leaves: Leaves) -> Evaluation:
        for komi in (leaves.komi.min(), leaves.komi.max()):
            self.check(leaves.inputs.planes.shape[1], komi)
        if self.views == "all":
            each = [self._judge(leaves, np.full(len(leaves), view)) for view in range(SYMMETRIES)]
            return mean_evaluation(each)
        return self._judge(leaves, leaves.views * (self.views == "random"))

    @torch.inference_mode()
    def _judge(self, leaves: Leaves, views: np.ndarray) -> Evaluation:
        count, size, _ = leaves.inputs.planes.shape
        moved = move_table(size)[views]  # (n, moves): where each move goes
        planes = leaves.inputs.planes.reshape(count, -1)
        turned = np.empty_like(planes)
        np.put_along_axis(turned, moved[:, :-1], planes, axis=1)
        inputs = leaves.inputs._replace(planes=turned.reshape(count, size, size))

        answers = [_answers(module, inputs) for module in self.modules]
        value, logits, ownership = answers[0][0], answers[-1][1], answers[0][2]
        if logits is None and len(answers) > 1:
            raise ValueError("the network given as the policy has no policy head")
        policy = None
        if logits is not None:
            logits = np.take_along_axis(logits, moved[:, : logits.shape[1]], axis=1)
            policy = _priors(logits, leaves.legal, planes)
        if ownership is not None:
            ownership = np.take_along_axis(ownership.reshape(count, -1), moved[:, :-1], axis=1)
            ownership = ownership.reshape(count, size, size)
        return Evaluation(value, policy, ownership)


def as_evaluator(judge: Model | nn.Module | Evaluator) -> Evaluator:
    return NetworkEvaluator(judge) if isinstance(judge, Model | nn.Module) else judge


def playing_copy(module: nn.Module) -> nn.Module:
    """A copy for inference alone. One of our networks also gets faster.

    Its batch norms are folded into their convolutions, and on a CPU that gains by it, it is bf16.
    """
    module = copy.deepcopy(module).eval()
    if not isinstance(module, Network):
        return module
    for layers in module.modules():
        if isinstance(layers, nn.Sequential) and isinstance(layers[-1], nn.BatchNorm2d):
            convolution: Any = layers[0]
            layers[0], layers[1] = fuse_conv_bn_eval(convolution, layers[-1]), nn.Identity()
    return module.bfloat16() if next(module.parameters()).is_cpu and cpu_has_fast_bf16() else module


def _answers(module: nn.Module, inputs: Inputs) -> list[np.ndarray | None]:
    """A module's values, logits and ownership. Logits have a pass only if it has learned one."""
    if isinstance(module, Network):
        value, logits, ownership = run(module, inputs)
        value, ownership = (None if head is None else head.tanh() for head in (value, ownership))
        if logits is not None and not module.can_pass:
            logits = logits[:, :-1]
    else:
        value, logits, ownership = *_own_module_answers(module, inputs), None
    return [None if head is None else head.cpu().numpy() for head in (value, logits, ownership)]


def _own_module_answers(module: nn.Module, inputs: Inputs) -> tuple[Tensor | None, Tensor | None]:
    count, size, _ = inputs.planes.shape
    device = next(module.parameters(), torch.empty(0)).device
    outputs = module(unpack(torch.from_numpy(inputs.planes).to(device)).contiguous())
    value = logits = None
    for output in [outputs] if isinstance(outputs, Tensor) else outputs:
        if output.shape in ((count,), (count, 1)):
            value = output.float().flatten()
        elif output.shape in ((count, size**2), (count, size**2 + 1)):
            logits = output.float()
        else:
            raise ValueError(
                f"for {count} positions on {size}x{size}, the module gave an output of shape "
                f"{tuple(output.shape)}: it is neither values nor move logits"
            )
    return value, logits


def _priors(logits: np.ndarray, legal: np.ndarray, planes: np.ndarray) -> np.ndarray:
    """(n, moves). A policy that cannot pass would fill its own eyes at the end, so it may not."""
    can_pass = logits.shape == legal.shape
    allowed = legal if can_pass else (planes >> SENSIBLE & 1) == 1
    policy = torch.from_numpy(np.where(allowed, logits, -1e30)).softmax(1).numpy() * allowed
    return policy if can_pass else np.pad(policy, ((0, 0), (0, 1)), constant_values=PASS_PRIOR)
