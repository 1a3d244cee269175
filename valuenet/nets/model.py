"""A trained network together with what it was trained for."""

import math
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

from valuenet import _html
from valuenet.errors import BadInput
from valuenet.go.board import MAX_SIZE, MIN_SIZE
from valuenet.go.game import Game
from valuenet.go.planes import FEATURE_VERSION
from valuenet.go.position import Position
from valuenet.nets.adapter import reads_katago_planes
from valuenet.nets.alphago import PolicyNetwork, ValueNetwork
from valuenet.nets.any_module import bare, evaluating
from valuenet.nets.devices import for_one_position
from valuenet.nets.dual_head import DualHeadNetwork
from valuenet.nets.exporting import export_onnx
from valuenet.nets.inference import Evaluation, infer_positions, join_evaluations
from valuenet.nets.network import Network
from valuenet.nets.traits import Traits, fits, is_stock, sees_ownership, traits_of
from valuenet.nets.weights import weights_of
from valuenet.storage import save_arrays

BATCH_SIZE = 256
OWN = "own"  # in a file, the architecture of a network that only its author's code can make


class OutsideTraining(BadInput):
    """A position has a board size or komi that the model was not trained for."""


@dataclass(frozen=True)
class Model:
    network: nn.Module
    board_size: int  # the one that it plays unless told otherwise
    komi_range: tuple[float, float]  # lowest and highest
    name: str = "this model"
    most_handicap: int | None = None  # stones set up before play; None if that was not recorded
    other_sizes: tuple[int, ...] = ()  # that it knows too
    fair_komi: float | None = None  # of its even games, if that is not the middle of its range

    def __post_init__(self) -> None:
        object.__setattr__(self, "network", bare(self.network))

    @property
    def sizes(self) -> list[int]:
        return sorted({self.board_size, *self.other_sizes})

    @cached_property
    def gives_lead(self) -> bool:
        """A dual-head network's lead counts its ownership, which resigned games never teach."""
        if isinstance(self.network, DualHeadNetwork):
            return sees_ownership(self.network, self.board_size)
        return reads_katago_planes(self.network)

    @cached_property
    def traits(self) -> Traits:
        return traits_of(self.network, self.board_size)

    @property
    def usual_komi(self) -> float:
        """Its fair komi, or else the middle of its range, to the nearest half point."""
        if self.fair_komi is not None:
            return self.fair_komi
        lowest, highest = self.komi_range
        return self.nearest_komi(round(lowest + highest) / 2)

    def nearest_komi(self, komi: float) -> float:
        """The closest one within its range."""
        lowest, highest = self.komi_range
        return min(max(komi, lowest), highest)

    def evaluate(
        self,
        positions: Iterable[Position],
        *,
        all_symmetries: bool = False,
        extrapolate: bool = False,
    ) -> Evaluation:
        """Evaluate positions of one board size, in batches, with no loss of precision.

        all_symmetries: average the answers for the 8 views of the board.
        extrapolate:    answer for a size or komi outside the training, instead of raising
                        `OutsideTraining`. Such answers can be far off.
        """
        if isinstance(positions, Position):
            raise TypeError("evaluate takes a list of positions: use evaluate([position])")
        positions = list(positions)
        if not positions:
            raise BadInput("there are no positions to evaluate")
        for size, komi in {(position.size, position.komi) for position in positions}:
            self.check(size, komi, extrapolate=extrapolate)
        if len({position.size for position in positions}) > 1:
            raise BadInput("the positions must all have the same board size")

        batches = (positions[at : at + BATCH_SIZE] for at in range(0, len(positions), BATCH_SIZE))
        is_alone = len(positions) == 1 and not all_symmetries
        with evaluating(self.network), for_one_position() if is_alone else nullcontext():
            parts = [infer_positions(self.network, batch, all_symmetries) for batch in batches]
        answers = join_evaluations(parts)
        return answers if self.gives_lead else answers._replace(lead=None)

    def steady_ownership(self, position: Position) -> np.ndarray | None:
        """(size, size), for the side to move, for a count: over all views, at the usual komi."""
        answers = self.evaluate([position.with_komi(self.usual_komi)], all_symmetries=True)
        return None if answers.ownership is None else answers.ownership[0]

    def check(self, size: int, komi: float, *, extrapolate: bool = False) -> None:
        """Raise `OutsideTraining` unless the model can answer for this size and komi."""
        if size not in self.sizes and not (extrapolate and fits(self.network, size)):
            cause = f"{self.name} was trained on {self._sizes_in_words()}, not {size}x{size}"
            raise OutsideTraining(cause, "untrained size", size=size)
        lowest, highest = self.komi_range
        if not lowest <= komi <= highest and not extrapolate:
            cause = f"{self.name} was trained for komi {self._komi_in_words()}, not {komi:g}"
            raise OutsideTraining(
                cause, "untrained komi", lowest=lowest, highest=highest, komi=komi
            )

    def check_set_up(self, game: Game) -> None:
        """Raise `OutsideTraining` if the game has set-up stones unlike any that the model saw."""
        if self.most_handicap is None:
            return
        if game.is_set_up:
            cause = f"{self.name} was trained on games, not on set-up positions"
            raise OutsideTraining(cause, "set-up stones")
        stones = game.handicap_stones
        if stones > self.most_handicap:
            known = f"at most {self.most_handicap}" if self.most_handicap else "no"
            cause = f"{self.name} was trained with {known} handicap stones, not {stones}"
            raise OutsideTraining(cause, "untrained handicap", most=self.most_handicap)

    def check_game(self, game: Game) -> None:
        """Raise `OutsideTraining` unless the model knows the game's set-up, size and komi."""
        self.check_set_up(game)
        # Training keeps a territory game's own komi, which is half a point from what is shown.
        lowest, highest = self.komi_range
        shown = game.area_komi(game.placing_moves)
        self.check(game.size, shown if lowest <= shown <= highest else game.by_area().komi)

    def doubt_about(self, game: Game) -> str:
        """Why a game is outside the model's training. Empty if it is not."""
        try:
            self.check_game(game)
        except OutsideTraining as error:
            return str(error)
        return ""

    def unchecked(self) -> "Model":
        """A copy that answers for any komi and size, for a caller that has checked them itself."""
        sizes = tuple(range(MIN_SIZE, MAX_SIZE + 1))
        any_komi = (-math.inf, math.inf)
        return replace(self, komi_range=any_komi, other_sizes=sizes, fair_komi=self.usual_komi)

    def facts(self) -> dict[str, str]:
        """What it is and what it knows, in words."""
        traits = self.traits
        heads = {"value": traits.has_value, "policy": traits.has_policy, "lead": self.gives_lead}
        return {
            "Gives": ", ".join(name for name, has in heads.items() if has),
            "Board": self._sizes_in_words(),
            "Komi": self._komi_in_words(),
            "Handicap": self._handicap_in_words(),
            "Parameters": f"{sum(weight.numel() for weight in self.network.parameters()):,}",
        }

    def export_onnx(self, path: str | Path, size: int | None = None) -> None:
        """Write the network for one board size, by default its own.

        The file's metadata explains its inputs and outputs, and has test vectors for the planes.
        """
        size = size or self.board_size
        self.check(size, self.usual_komi)
        export_onnx(self, size, Path(path))

    def _sizes_in_words(self) -> str:
        names = [f"{n}x{n}" for n in self.sizes]
        unbroken = 2 < len(names) == self.sizes[-1] - self.sizes[0] + 1
        return f"{names[0]} to {names[-1]}" if unbroken else " and ".join(names)

    def _komi_in_words(self) -> str:
        lowest, highest = self.komi_range
        return f"{lowest:g}" if lowest == highest else f"{lowest:g} to {highest:g}"

    def _handicap_in_words(self) -> str:
        if reads_katago_planes(self.network):
            return "any"
        if self.most_handicap is None:
            return "not recorded"
        return f"up to {self.most_handicap}" if self.most_handicap else "none"

    def _repr_html_(self) -> str:
        return _html.facts(self.name, {"Network": type(self.network).__name__} | self.facts())

    def save(self, path: str | Path, *, half: bool = False) -> None:
        """half: store the weights in 16 bits. They are loaded back into 32."""
        if reads_katago_planes(self.network):
            raise BadInput(f"{self.name} is KataGo's network: copy its own file instead")
        weights = weights_of(self.network)
        if half:  # not biases or norms, which are few, and whose variances can be out of range
            large = (name for name, w in weights.items() if w.ndim > 1 and w.dtype.kind == "f")
            weights |= {name: weights[name].astype(np.float16) for name in large}
        # The name of a reader's class is only for messages, and is never looked up.
        shape: dict[str, Any]
        architecture, shape = OWN, {"name": type(self.network).__name__}
        if isinstance(self.network, Network) and is_stock(self.network):
            architecture, shape = self.network.architecture, self.network.config
        save_arrays(
            Path(path),
            "model",
            weights,
            architecture=architecture,
            config=shape,
            board_size=self.board_size,
            komi_range=self.komi_range,
            most_handicap=self.most_handicap,
            other_sizes=self.other_sizes,
            fair_komi=self.fair_komi,
            feature_version=FEATURE_VERSION,
        )


def new_network(
    architecture: str, filters: int, depth: int, size: int, dropout: float = 0.0
) -> Network:
    """`depth` counts a dual-head network's residual blocks, and the others' layers."""
    if architecture == "value":
        return ValueNetwork(num_filters=filters, num_layers=depth, board_size=size, dropout=dropout)
    if architecture == "policy":
        return PolicyNetwork(num_filters=filters, num_layers=depth, board_size=size)
    return DualHeadNetwork(num_filters=filters, num_blocks=depth)
