"""The one way to ask a network about positions, for `Model.evaluate` and for a search alike."""

import math
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from valuenet import _html
from valuenet.data.inputs import Inputs, boards_of, encode
from valuenet.errors import BadInput
from valuenet.go.coordinates import vertices
from valuenet.go.position import Position
from valuenet.go.symmetry import SYMMETRIES, move_table
from valuenet.nets.adapter import unadapted
from valuenet.nets.devices import device_of, to_device
from valuenet.nets.inputs import inputs_for, run

GPU_BATCH_STEP = 256
VIEWS_AT_ONCE = 256  # of all the positions together, in one call for several symmetries


class _Answers(NamedTuple):
    value: np.ndarray | None  # (n,), in [-1, 1]
    policy: np.ndarray | None  # (n, size*size + 1), top row first, pass last; 0 where illegal
    ownership: np.ndarray | None  # (n, size, size), +1 where the point will be the mover's


class Evaluation(_Answers):
    """A model's answers, for the side to move. None for a head that the model lacks.

    It unpacks as the three heads, `value, policy, ownership`. The lead is reached by name.
    """

    lead: np.ndarray | None = None  # (n,), in points after komi

    def __new__(cls, value: Any, policy: Any, ownership: Any, lead: Any = None) -> Self:
        answers = super().__new__(cls, value, policy, ownership)
        answers.lead = lead
        return answers

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | {"lead": self.lead} | changes)

    def _repr_html_(self) -> str:
        moves = chances = None
        if self.policy is not None:
            names = vertices(math.isqrt(self.policy.shape[1]))
            moves, chances = [names[index] for index in self.policy.argmax(1)], self.policy.max(1)
        return _html.columns(
            {"Value": self.value, "Lead": self.lead, "Likeliest move": moves, "Its chance": chances}
        )


@torch.inference_mode()
def infer(
    network: nn.Module, inputs: Inputs, legal: np.ndarray, views: np.ndarray | None
) -> Evaluation:
    """Show each position in one of its 8 `views` (n,), and turn the answers back.

    With no `views`, it is the mean over all 8. `legal` is (n, size*size + 1).
    """
    count, size, _ = inputs.planes.shape
    if views is None:
        return _over_all_views(network, inputs, legal)

    # All of this happens on the device, which is waited for only at the end.
    device = device_of(network)
    planes, komi, passed, allowed, view = (to_device(a, device) for a in (*inputs, legal, views))
    moved = move_table_on(size, device)[view]  # (n, moves): where each goes
    turned = scattered(planes.flatten(1), moved[:, :-1])
    heads = run(network, map(_padded, (turned.view(count, size, size), komi, passed)))
    value, policy, ownership, lead = heads.map(lambda head: head[:count])[:4]
    if value is not None:
        value = value.tanh()
    if policy is not None:
        policy = policy.gather(1, moved).where(allowed, -torch.inf).softmax(1)
    if ownership is not None:
        ownership = ownership.tanh().flatten(1).gather(1, moved[:, :-1]).view(count, size, size)
    answers = (value, policy, ownership, lead)
    arrays = [None if answer is None else answer.cpu().numpy() for answer in answers]
    for name, array in zip(heads._fields, arrays, strict=False):
        if array is not None and np.isnan(array).any():
            raise BadInput(f"{type(unadapted(network)).__name__} returned NaN for the {name}")
    return Evaluation(*arrays)


def _over_all_views(network: nn.Module, inputs: Inputs, legal: np.ndarray) -> Evaluation:
    """The mean answer. The views of a few positions share one call."""
    count = len(legal)
    at_once = max(VIEWS_AT_ONCE // count, 1)
    parts = []
    for first in range(0, SYMMETRIES, at_once):
        views = np.arange(SYMMETRIES)[first : first + at_once].repeat(count)
        rows = np.arange(len(views)) % count
        repeated = Inputs._make(array[rows] for array in inputs)
        parts.append(infer(network, repeated, legal[rows], views))

    def mean(arrays: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(arrays).reshape(-1, count, *arrays[0].shape[1:]).mean(0)

    return _combine(parts, mean)


def infer_positions(
    network: nn.Module, positions: Sequence[Position], all_symmetries: bool = False
) -> Evaluation:
    legal = np.stack([position.legal_mask() for position in positions])
    inputs = inputs_for(network, encode(positions), partial(boards_of, positions), legal)
    return infer(network, inputs, legal, None if all_symmetries else np.zeros(len(legal), np.int64))


def join_evaluations(parts: list[Evaluation]) -> Evaluation:
    return parts[0] if len(parts) == 1 else _combine(parts, np.concatenate)


def mean_evaluation(parts: list[Evaluation]) -> Evaluation:
    return _combine(parts, partial(np.mean, axis=0))


def _combine(parts: list[Evaluation], join: Any) -> Evaluation:
    by_head = zip(*((*part, part.lead) for part in parts), strict=True)
    return Evaluation(*(None if head[0] is None else join(head) for head in by_head))


@cache
def move_table_on(size: int, device: torch.device) -> Tensor:
    return torch.tensor(move_table(size), device=device)


def scattered(planes: Tensor, places: Tensor) -> Tensor:
    """Packed `planes` or labels (n, points), with each point moved to its place."""
    if planes.is_mps:  # before torch 2.13, its scatter may round integers to float32's 24 bits
        return scattered(planes.cpu(), places.cpu()).to(planes.device)
    return torch.empty_like(planes).scatter_(1, places, planes)


def _padded(tensor: Tensor) -> Tensor:
    """A GPU plans each new shape of convolution for milliseconds, so it gets few batch sizes."""
    if tensor.is_cpu:
        return tensor
    step = min(1 << (len(tensor) - 1).bit_length(), GPU_BATCH_STEP)
    return F.pad(tensor, (0, 0) * (tensor.ndim - 1) + (0, -len(tensor) % step))
