"""Tree search from positions, with each tree kept from one move to the next."""

import math
import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from torch import nn

from valuenet.errors import BadInput
from valuenet.go.position import Position
from valuenet.nets.model import Model
from valuenet.search.evaluators import Evaluator, as_evaluator
from valuenet.search.forest import Forest
from valuenet.search.result import SearchResult
from valuenet.search.settings import SearchSettings
from valuenet.search.simulation import MAX_HISTORY
from valuenet.search.steering import lead_weights
from valuenet.search.tree import EXPANDED, NO_CHILD, ROOT
from valuenet.search.variations import results_with_variations

# The generator that drew `STONE_HASH`. The page draws it again, for the same `stream_number`.
_START = np.random.PCG64(0).state["state"]
HASH_GENERATOR = {"state": hex(_START["state"]), "inc": hex(_START["inc"])}


class Search:
    """steers: once the value is saturated, also prefer the moves that lead by more points."""

    def __init__(
        self,
        evaluator: Model | nn.Module | Evaluator,
        settings: SearchSettings | None = None,
        *,
        steers: bool = False,
    ) -> None:
        self.steers = steers
        self.settings = settings or SearchSettings()
        self.evaluator = as_evaluator(evaluator, self.settings.simulations)
        self.forest: Forest | None = None
        self._roots: dict[int, Position] = {}  # by slot

    def run(
        self,
        positions: Iterable[Position],
        *,
        slots: Sequence[int] | None = None,
        seconds: float = math.inf,
        watch: Callable[[], bool] | None = None,
        allowed: np.ndarray | None = None,
    ) -> SearchResult:
        """Search positions of one board size together. None affects another's result.

        slots:   a number for each position's game; by default 0, 1, 2... If a slot's last search
                 reached the position, that part of its tree is kept and added to.
        seconds: stop this soon, even with simulations left.
        watch:   called after each batch of leaves. The search stops if it returns True.
        allowed: (n, moves) of bool: the first moves that may be tried. With none left, it passes.
        """
        deadline = time.monotonic() + seconds
        if isinstance(positions, Position):
            raise TypeError("run takes a list of positions: use run([position])")
        positions = list(positions)
        if len({position.size for position in positions}) != 1:
            raise BadInput("give at least one position, and all with the same board size")
        chosen = np.array(range(len(positions)) if slots is None else slots, np.int64)
        if len(set(chosen)) != len(positions) or len(chosen) != len(positions) or chosen.min() < 0:
            raise BadInput("each position needs a slot of its own, numbered from 0")
        if self.forest is None or self.forest.size != positions[0].size:
            self.forest = Forest(positions[0].size, self.settings)
            self._roots = {}
        forest = self.forest

        forest.make_room(slots=int(chosen.max()) + 1)
        for slot, position in zip(chosen.tolist(), positions, strict=True):
            # Taking the root out means that an interrupted search leaves no half-made tree in use.
            if not _follow(forest, slot, self._roots.pop(slot, None), position):
                forest.reset(slot, position, self.settings.seed, stream_number(position))
        forest.step(chosen[~forest.idle(chosen)], self.evaluator)
        priors = forest.trees.edges["prior"][chosen, ROOT]
        if allowed is not None:
            forest.trees.edges["prior"][chosen, ROOT] = _only(allowed, priors)
        if self.steers:
            forest.trees.games["lead_weight"][chosen] = lead_weights(
                forest.trees.nodes[chosen, ROOT]
            )
        forest.begin(chosen, self.settings.simulations)
        while not forest.idle(chosen).all() and time.monotonic() < deadline:
            forest.step(chosen, self.evaluator)
            if watch and watch():
                break
        forest.trees.games["remaining"][chosen] = 0
        self._roots.update(zip(chosen.tolist(), positions, strict=True))
        result = results_with_variations(forest, chosen)
        forest.trees.edges["prior"][chosen, ROOT] = priors
        return result


def stream_number(position: Position) -> int:
    """With the seed, it fixes all that is random in a new tree, whichever slot that is in."""
    return (int(position.board["hash"]) >> 2) + position.move_number


def _only(allowed: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """(n, moves). Where a move is ruled out, the others share its prior."""
    kept = priors * allowed
    kept[:, -1] += ~kept.any(1)
    return np.where(allowed.all(1, keepdims=True), priors, kept / kept.sum(1, keepdims=True))


def _follow(forest: Forest, slot: int, root: Position | None, target: Position) -> bool:
    """Move a tree's root down to `target`, if the tree holds it."""
    if root is None or len(target.history) >= MAX_HISTORY:
        return False
    for next_hash in target.history[len(root.history) :]:
        children = forest.trees.edges["child"][slot, ROOT]
        known = (children != NO_CHILD) & (forest.trees.nodes["state"][slot, children] == EXPANDED)
        for move in np.flatnonzero(known).tolist():
            after = root.play(move)
            if after.board["hash"] == next_hash:
                forest.play(np.array([slot]), np.array([move]))
                root = after
                break
        else:
            return False
    return root == target
