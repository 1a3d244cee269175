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
from valuenet.go.board import MAX_SIZE
from valuenet.go.planes import SENSIBLE
from valuenet.go.position import Position
from valuenet.nets.adapter import Adapter, unadapted
from valuenet.nets.any_module import copy_of
from valuenet.nets.devices import device_of
from valuenet.nets.inference import Evaluation, infer, infer_positions
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.inputs import inputs_for
from valuenet.nets.model import Model
from valuenet.nets.probing import fitting_size
from valuenet.nets.quantised import quantised_copy, repays_export
from valuenet.nets.threads import num_workers_for
from valuenet.nets.traits import traits_of

PASS_PRIOR = 0.002  # for a policy that has no output for a pass
LEAST_PRIOR = 1e-30
SEARCHES_IN_A_GAME = 30  # by one player, in a short game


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
    """Evaluates leaves with one network, or with a value network and a `policy` network.

    Each is a `Model` or any torch module. The weights are copied, so later training does not
    change the evaluator.

    views:     show each leaf in a "random" symmetry, in "all" 8 for the mean answer, or "upright".
    precision: "exact" runs the module as it is, like `Model.evaluate`. "mixed" uses 16 bits where
               torch is faster so. "int8" uses onnxruntime on a CPU, and takes seconds to prepare
               for new weights. A network whose answers would change too much gets more bits.
    """

    def __init__(
        self,
        model: Model | nn.Module,
        policy: Model | nn.Module | None = None,
        *,
        views: str = "random",
        precision: str = "mixed",
    ) -> None:
        if views not in ("random", "all", "upright"):
            raise BadInput(f"views must be random, all or upright, not {views!r}")
        if precision not in ("exact", "mixed", "int8"):
            raise BadInput(f"precision must be exact, mixed or int8, not {precision!r}")
        given = [model] if policy is None else [model, policy]
        self.models = [part for part in given if isinstance(part, Model)]
        copy = inference_copy if precision == "mixed" else _exact_copy
        self.modules = [copy(_network_of(part)) for part in given]
        self.views = views
        self.precision = precision
        self.gives_lead = not isinstance(model, Model) or model.gives_lead
        # Threads that find more leaves while a GPU evaluates these.
        self.num_workers = num_workers_for(device_of(self.modules[0]))
        self._can_pass: bool | None = None  # known after the first policy
        self._quantised: dict[int, list[Adapter]] = {}  # by board size

    def __call__(self, leaves: Leaves) -> Evaluation:
        size = leaves.inputs.planes.shape[1]
        for model in self.models:
            model.check(size, leaves.komi.min())
            model.check(size, leaves.komi.max())
        views = {"random": leaves.views, "upright": np.zeros_like(leaves.views), "all": None}
        answers = []
        for module in self.modules_for(size):
            inputs = inputs_for(module, leaves.inputs, leaves.boards, leaves.legal)
            answers.append(infer(module, inputs, leaves.legal, views[self.views]))
        (value, _, ownership), policy = answers[0], answers[-1].policy
        if policy is None and len(answers) > 1:
            raise BadInput("the network given as the policy has no policy head")
        if policy is not None and self._can_pass is None:
            self._can_pass = traits_of(self.modules[-1], size).can_pass
        if policy is not None and not self._can_pass:
            policy = _without_own_eyes(policy, leaves.inputs.planes)
        return Evaluation(value, policy, ownership, answers[0].lead if self.gives_lead else None)

    def modules_for(self, size: int) -> list[Adapter]:
        """The copies that answer on this board. One in 8 bits is made when it is first needed."""
        if self.precision != "int8":
            return self.modules
        if size not in self._quantised:
            self._quantised[size] = [
                quantised_copy(module.network, size) or inference_copy(module)
                for module in self.modules
            ]
        return self._quantised[size]

    def steady_ownership(self, position: Position) -> np.ndarray | None:
        """(size, size), for the side to move, for a count: over all views, and never in 8 bits."""
        if self.models:
            return self.models[0].steady_ownership(position)
        ownership = infer_positions(self.modules[0], [position], all_symmetries=True).ownership
        return None if ownership is None else ownership[0]


def precision_for(model: Model | nn.Module, positions: int, size: int | None = None) -> str:
    """The precision that suits a job of about this many positions, by default on its own board."""
    network = _network_of(model)
    if not repays_export(network, MAX_SIZE, positions):  # saves trying it on each board
        return "mixed"
    size = size or (model.board_size if isinstance(model, Model) else fitting_size(network))
    return "int8" if size and repays_export(network, size, positions) else "mixed"


def search_precision(model: Model | nn.Module, simulations: int) -> str:
    """The same, for a search that will play a game."""
    return precision_for(model, SEARCHES_IN_A_GAME * simulations)


def judge_positions(
    evaluator: Evaluator, positions: list[Position], views: ArrayLike = 0
) -> Evaluation:
    """Ask an evaluator about positions, outside any search."""
    legal = np.stack([position.legal_mask() for position in positions])
    komi = np.array([position.komi for position in positions])
    views = np.full(len(positions), views)
    boards = partial(boards_of, positions)
    return evaluator(Leaves(encode(positions), legal, komi, views, positions.copy, boards))


def as_evaluator(source: Model | nn.Module | Evaluator, simulations: int = 0) -> Evaluator:
    """simulations: of each search, if long ones may have the network in 8 bits."""
    if not isinstance(source, Model | nn.Module):
        return source
    return NetworkEvaluator(source, precision=search_precision(source, simulations))


def _network_of(model: Model | nn.Module) -> nn.Module:
    return model.network if isinstance(model, Model) else model


def _exact_copy(network: nn.Module) -> Adapter:
    return Adapter(copy_of(unadapted(network)).eval())


def _without_own_eyes(policy: np.ndarray, planes: np.ndarray) -> np.ndarray:
    """(n, moves). A policy that cannot pass would fill its own eyes at the end, so it may not."""
    points = (policy[:, :-1] + LEAST_PRIOR) * (planes.reshape(len(policy), -1) >> SENSIBLE & 1 == 1)
    points /= np.maximum(points.sum(1, keepdims=True), LEAST_PRIOR)
    return np.pad(points, ((0, 0), (0, 1)), constant_values=PASS_PRIOR)
