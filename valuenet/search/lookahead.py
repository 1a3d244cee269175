"""Looking one move ahead: how a value network chooses a move with no policy and no tree."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from valuenet.go.position import Position
from valuenet.search.evaluators import Evaluator
from valuenet.search.forest import Forest
from valuenet.search.search import stream_number
from valuenet.search.settings import SearchSettings
from valuenet.search.tree import ROOT

BATCH_SIZE = 256  # positions, from all the games together


def values_after_one_move(
    evaluator: Evaluator,
    positions: Sequence[Position],
    moves: np.ndarray,
    settings: SearchSettings,
) -> np.ndarray:
    """(n, moves): the mover's value after each of the legal `moves` (n, moves); -inf for the rest.

    Sequential halving starts by trying every candidate once. So this is a Gumbel search in which
    every move is a candidate, and which stops after its first round.
    """
    count, candidates = moves.shape
    leaves_at_once = max(BATCH_SIZE // count, 1)
    settings = replace(
        settings,
        simulations=candidates,
        root="gumbel",
        candidates=candidates,
        leaves_at_once=leaves_at_once,
    )
    forest = Forest(positions[0].size, settings)
    forest.make_room(slots=count)
    for slot, position in enumerate(positions):
        forest.reset(slot, position, settings.seed, stream_number(position))
    slots = np.arange(count)
    forest.step(slots, evaluator)  # the roots
    forest.trees.edges["prior"][:, ROOT] = moves
    forest.begin(slots, moves.sum(1))
    while not forest.idle(slots).all():
        forest.step(slots, evaluator)
    return np.where(moves, forest.trees.edges["total"][:, ROOT], -np.inf)
