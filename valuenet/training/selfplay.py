"""Games that a model plays against itself from its policy alone, many at a time."""

from collections.abc import Iterator

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import BLACK
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import Game, counted_result
from valuenet.go.planes import SENSIBLE, packed_planes
from valuenet.go.position import Position
from valuenet.go.rollouts import is_finished
from valuenet.nets.model import BATCH_SIZE, Model

# The first moves, as many as this share of the board's points, are drawn from the policy so that
# games differ. Each later move is the policy's favourite.
OPENING_SHARE = 0.15


def policy_games(
    model: Model, count: int, *, komi: float | None = None, seed: int = 0, first_game: int = 0
) -> Iterator[Game]:
    """Play `count` games to the end and count them. Game n draws from the seed and n alone."""
    start = Position(model.board_size, model.usual_komi if komi is None else komi)
    end = first_game + count
    for first in range(first_game, end, BATCH_SIZE):
        numbers = range(first, min(first + BATCH_SIZE, end))
        yield from _play(model, start, [np.random.default_rng([seed, n]) for n in numbers])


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
        areas = np.stack([p.area() * (1 if p.to_move == BLACK else -1) for p in positions])
        may_pass |= (np.abs(ownership - areas) < 1).all((1, 2))
    weights = (policy.astype(np.float64) + 1e-12) * np.column_stack([sensible, may_pass])
    return weights / weights.sum(1, keepdims=True)


def _play(model: Model, start: Position, randoms: list[np.random.Generator]) -> Iterator[Game]:
    positions = [start] * len(randoms)
    moves: list[list[str]] = [[] for _ in randoms]
    while playing := [n for n, position in enumerate(positions) if not is_finished(position)]:
        policies = move_probabilities(model, [positions[n] for n in playing])
        for n, policy in zip(playing, policies, strict=True):
            opening = len(moves[n]) < OPENING_SHARE * start.size**2
            index = randoms[n].choice(len(policy), p=policy) if opening else int(policy.argmax())
            moves[n].append(to_vertex(index, start.size))
            positions[n] = positions[n].play(index)
    for position, played in zip(positions, moves, strict=True):
        yield Game(
            start.size,
            start.komi,
            tuple(played),
            black=model.name,
            white=model.name,
            result=counted_result(position.score()),
            rules="Chinese",
        )
