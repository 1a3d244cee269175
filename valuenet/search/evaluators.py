"""What a search asks about its leaves, and the networks that answer.

An *evaluator* is any function from `Leaves` to an `Evaluation`. With no policy the priors are
uniform; with no value the search must rely on rollouts.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.fusion import fuse_conv_bn_eval

from valuenet.errors import BadInput
from valuenet.go.planes import SENSIBLE
from valuenet.go.position import Position
from valuenet.go.symmetry import SYMMETRIES, move_table
from valuenet.nets.devices import cpu_has_fast_bf16, device_of, precision, to_device
from valuenet.nets.inputs import Inputs, boards_of, encode, inputs_for, run, unpack
from valuenet.nets.model import Evaluation, Model, mean_evaluation
from valuenet.nets.network import Heads, Network
from valuenet.nets.threads import helpers_for

PASS_PRIOR = 0.002  # for a policy that has no output for a pass
GPU_BATCH_STEP = 256


@dataclass(frozen=True)
class Leaves:
    inputs: Inputs
    legal: np.ndarray  # (n, size*size + 1) of bool
    komi: np.ndarray  # (n,), White's
    views: np.ndarray  # (n,): a random symmetry for each, drawn from its own game's stream
    positions: Callable[[], list[Position]]  # makes them, slowly
    boards: Callable[[], np.ndarray]  # makes their compiled boards (n,), quickly

    def __len__(self) -> int:
        return len(self.legal)


Evaluator: TypeAlias = Callable[[Leaves], Evaluation]
Module = TypeVar("Module", bound=nn.Module)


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
            raise BadInput(f"views must be random, all or upright, not {views!r}")
        given = [model] if policy is None else [model, policy]
        self.models = [part for part in given if isinstance(part, Model)]
        self.modules = [playing_copy(p.network if isinstance(p, Model) else p) for p in given]
        self.views = views
        self.gives_lead = not isinstance(model, Model) or model.gives_lead
        self.device = device_of(self.modules[0])
        self.helpers = helpers_for(self.device)  # threads that find leaves while it works

    def check(self, size: int, komi: float) -> None:
        for model in self.models:
            model.check(size, komi)

    def __call__(self, leaves: Leaves) -> Evaluation:
        for komi in (leaves.komi.min(), leaves.komi.max()):
            self.check(leaves.inputs.planes.shape[1], komi)
        inputs = [inputs_for(m, leaves.inputs, leaves.boards, leaves.legal) for m in self.modules]
        if self.views == "all":
            views = (np.full(len(leaves), view) for view in range(SYMMETRIES))
            return mean_evaluation([self._judge(inputs, leaves.legal, view) for view in views])
        return self._judge(inputs, leaves.legal, leaves.views * (self.views == "random"))

    @torch.inference_mode()
    def _judge(
        self, inputs: list[Inputs], legal_moves: np.ndarray, views: np.ndarray
    ) -> Evaluation:
        """Each module has its own inputs. All happens on the device, which is waited for once."""
        count, size, _ = inputs[0].planes.shape
        legal, view = (to_device(array, self.device) for array in (legal_moves, views))
        moved, answers = _move_table(size, self.device)[view], []  # (n, moves)
        for module, arrays in zip(self.modules, inputs, strict=True):
            planes, komi, passed = (to_device(array, self.device) for array in arrays)
            planes = planes.flatten(1)
            turned = torch.empty_like(planes).scatter_(1, moved[:, :-1], planes)
            answers.append(_answers(module, (turned.view(count, size, size), komi, passed)))

        (value, _, ownership, lead), logits = answers[0], answers[-1].policy
        if logits is None and len(answers) > 1:
            raise BadInput("the network given as the policy has no policy head")
        policy = None
        if logits is not None:
            policy = _priors(logits.gather(1, moved[:, : logits.shape[1]]), legal, planes)
        if ownership is not None:
            ownership = ownership.flatten(1).gather(1, moved[:, :-1]).view(count, size, size)
        heads = (value, policy, ownership, lead if self.gives_lead else None)
        return Evaluation(*(None if head is None else head.cpu().numpy() for head in heads))


def judge_positions(
    evaluator: Evaluator, positions: list[Position], views: ArrayLike = 0
) -> Evaluation:
    """Ask an evaluator about positions, outside any search."""
    legal = np.stack([position.legal_mask() for position in positions])
    komi, views = np.array([p.komi for p in positions]), np.full(len(positions), views)
    boards = partial(boards_of, positions)
    return evaluator(Leaves(encode(positions), legal, komi, views, positions.copy, boards))


def as_evaluator(judge: Model | nn.Module | Evaluator) -> Evaluator:
    return NetworkEvaluator(judge) if isinstance(judge, Model | nn.Module) else judge


def playing_copy(module: Module) -> Module:
    """A copy for inference alone. One of our networks also gets faster.

    Its batch norms are folded into their convolutions, and it has 16 bits where that is faster.
    """
    module = copy.deepcopy(module).eval()
    if not isinstance(module, Network):
        return module
    for layers in module.modules():
        if isinstance(layers, nn.Sequential) and isinstance(layers[-1], nn.BatchNorm2d):
            convolution: Any = layers[0]
            layers[0], layers[1] = fuse_conv_bn_eval(convolution, layers[-1]), nn.Identity()
    device = device_of(module)
    return module.to(
        torch.bfloat16 if device.type == "cpu" and cpu_has_fast_bf16() else precision(device)
    )


@cache
def _move_table(size: int, device: torch.device) -> Tensor:
    """(8, moves): where each move goes in each view."""
    return torch.tensor(move_table(size), device=device)


def _answers(module: nn.Module, inputs: tuple[Tensor, ...]) -> Heads:
    """A module's heads, after tanh. Logits have a pass only if it has learned one."""
    count, home = len(inputs[0]), inputs[0].device
    if isinstance(module, Network):
        value, logits, ownership, lead = run(module, map(_padded, inputs))
        value, ownership = (None if head is None else head.tanh() for head in (value, ownership))
        if logits is not None and not module.can_pass:
            logits = logits[:, :-1]
    else:
        value, logits, ownership, lead = *_own_module_answers(module, inputs[0]), None, None
    heads = (value, logits, ownership, lead)
    return Heads(*(None if head is None else head[:count].to(home) for head in heads))


def _padded(tensor: Tensor) -> Tensor:
    """A GPU plans each new shape of convolution for milliseconds, so it gets few batch sizes."""
    if tensor.is_cpu:
        return tensor
    step = min(1 << (len(tensor) - 1).bit_length(), GPU_BATCH_STEP)
    return F.pad(tensor, (0, 0) * (tensor.ndim - 1) + (0, -len(tensor) % step))


def _own_module_answers(module: nn.Module, packed: Tensor) -> tuple[Tensor | None, Tensor | None]:
    count, size, _ = packed.shape
    outputs = module(unpack(packed.to(device_of(module))).contiguous())
    value = logits = None
    for output in [outputs] if isinstance(outputs, Tensor) else outputs:
        if output.shape in ((count,), (count, 1)):
            value = output.float().flatten()
        elif output.shape in ((count, size**2), (count, size**2 + 1)):
            logits = output.float()
        else:
            raise BadInput(
                f"for {count} positions on {size}x{size}, the module gave an output of shape "
                f"{tuple(output.shape)}: it is neither values nor move logits"
            )
    return value, logits


def _priors(logits: Tensor, legal: Tensor, planes: Tensor) -> Tensor:
    """(n, moves). A policy that cannot pass would fill its own eyes at the end, so it may not."""
    can_pass = logits.shape == legal.shape
    allowed = legal if can_pass else (planes >> SENSIBLE & 1) == 1
    policy = logits.where(allowed, -1e30).softmax(1) * allowed
    return policy if can_pass else F.pad(policy, (0, 1), value=PASS_PRIOR)
