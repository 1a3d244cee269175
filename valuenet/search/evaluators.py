"""What a search asks about its leaves, and the networks that answer.

An *evaluator* is any function from `Leaves` to an `Evaluation`. With no policy the priors are
uniform; with no value the search must rely on rollouts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from torch import nn

from valuenet.data.inputs import Inputs, boards_of, encode
from valuenet.errors import BadInput
from valuenet.go.planes import SENSIBLE
from valuenet.go.position import Position
from valuenet.nets.devices import device_of
from valuenet.nets.inference import Evaluation, infer
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.inputs import inputs_for
from valuenet.nets.model import Model
from valuenet.nets.threads import num_workers_for
from valuenet.nets.traits import traits_of

PASS_PRIOR = 0.002  # for a policy that has no output for a pass
LEAST_PRIOR = 1e-30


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


class NetworkEvaluator:
    """Judges leaves with one network, or with a value network and a `policy` network.

    Each is a `Model` or any torch module. The weights are copied, so later training does not
    change the evaluator.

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
        self.modules = [inference_copy(p.network if isinstance(p, Model) else p) for p in given]
        self.views = views
        self.gives_lead = not isinstance(model, Model) or model.gives_lead
        # Threads that find more leaves while a GPU evaluates these.
        self.num_workers = num_workers_for(device_of(self.modules[0]))
        self._can_pass: bool | None = None  # known after the first policy

    def __call__(self, leaves: Leaves) -> Evaluation:
        size = leaves.inputs.planes.shape[1]
        for model in self.models:
            model.check(size, leaves.komi.min())
            model.check(size, leaves.komi.max())
        views = None if self.views == "all" else leaves.views * (self.views == "random")
        answers = [
            infer(m, inputs_for(m, leaves.inputs, leaves.boards, leaves.legal), leaves.legal, views)
            for m in self.modules
        ]
        (value, _, ownership), policy = answers[0], answers[-1].policy
        if policy is None and len(answers) > 1:
            raise BadInput("the network given as the policy has no policy head")
        if policy is not None and self._can_pass is None:
            self._can_pass = traits_of(self.modules[-1], size).can_pass
        if policy is not None and not self._can_pass:
            policy = _without_own_eyes(policy, leaves.inputs.planes)
        return Evaluation(value, policy, ownership, answers[0].lead if self.gives_lead else None)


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


def _without_own_eyes(policy: np.ndarray, planes: np.ndarray) -> np.ndarray:
    """(n, moves). A policy that cannot pass would fill its own eyes at the end, so it may not."""
    points = (policy[:, :-1] + LEAST_PRIOR) * (planes.reshape(len(policy), -1) >> SENSIBLE & 1 == 1)
    points /= np.maximum(points.sum(1, keepdims=True), LEAST_PRIOR)
    return np.pad(points, ((0, 0), (0, 1)), constant_values=PASS_PRIOR)
