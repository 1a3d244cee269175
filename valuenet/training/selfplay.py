"""Games that a model plays against itself from its policy alone, many at a time."""

from collections.abc import Iterator

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import sign_of
from valuenet.go.game import Game
from valuenet.go.planes import SENSIBLE, packed_planes
from valuenet.go.position import Position
from valuenet.nets.model import Model
from valuenet.search.settings import SearchSettings
from valuenet.selfplay.loop import Slots

# The first moves, as many as this share of the board's points, are drawn from the policy so that
# games differ. Each later move is the policy's favourite.
OPENING_SHARE = 0.15


def policy_games(
    model: Model, count: int, *, komi: float | None = None, seed: int = 0, first_game: int = 0
) -> Iterator[Game]:
    """Play `count` games to the end and count them. Game n draws from the seed and n alone."""
    start = Position(model.board_size, model.usual_komi if komi is None else komi)
    numbers = range(first_game, first_game + count)
    games = Slots(numbers, lambda _: start, SearchSettings(simulations=0))
    randoms: dict[int, np.random.Generator] = {}

    def on_start(slot: int) -> None:
        randoms[slot] = np.random.default_rng([seed, games.numbers[slot]])

    def choose(slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        policies = move_probabilities(model, [games.forest.position(slot) for slot in slots])
        moves = policies.argmax(1)
        for n in np.flatnonzero(games.turn[slots] < OPENING_SHARE * start.size**2):
            moves[n] = randoms[slots[n]].choice(len(policies[n]), p=policies[n])
        return slots, moves

    played, finished = games.play(choose, model.name, on_start), dict[int, Game]()
    for wanted in numbers:  # they end in any order
        while wanted not in finished:
            _, number, game = next(played)
            finished[number] = game
        yield finished.pop(wanted)


def move_probabilities(model: Model, positions: list[Position]) -> np.ndarray:
    """(n, size*size + 1): the policy, kept to moves that lead to a game that can be counted.

    A player never fills its own eye. Counting takes every stone to be alive, so it passes only
    when it has no other move, or when the ownership head agrees with the count on every point.
    """
    _, policy, ownership = model.evaluate(positions)
    if policy is None:
        raise BadInput(f"{model.name} has no policy head, so it cannot choose moves")
    sensible = (packed_planes(positions) >> SENSIBLE & 1).reshape(len(positions), -1) == 1
    may_pass = ~sensible.any(1)
    if ownership is not None:
        areas = np.stack([p.area() * sign_of(p.to_move) for p in positions])
        may_pass |= (np.abs(ownership - areas) < 1).all((1, 2))
    weights = (policy.astype(np.float64) + 1e-12) * np.column_stack([sensible, may_pass])
    return weights / weights.sum(1, keepdims=True)
