"""AlphaGo's games without search: every move is drawn from a policy network."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from valuenet.data.dataset import Dataset
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.search.evaluators import Evaluator
from valuenet.search.settings import SearchSettings
from valuenet.selfplay.loop import GAMES_AT_ONCE, Slots

UNIFORM = -1  # in place of a policy's number: any legal point, all equally likely
ROLLOUTS_ON_A_GPU = 8192  # at once
LATEST_RANDOM_MOVE = 450 / 361  # the paper's, as a share of the board's points


class ValueGame(NamedTuple):
    number: int
    game: Game
    random_move: int  # U, counted from 1


def sampled_games(
    policies: Sequence[Evaluator],
    whose_turn: Callable[[np.ndarray, np.ndarray], np.ndarray],
    numbers: Sequence[int],
    start: Callable[[int], Position],
    seed: int,
    at_once: int = GAMES_AT_ONCE,
) -> Iterator[tuple[int, Game]]:
    """Yield each game's number and record as it ends. A side passes only if it has no other move.

    `whose_turn(numbers, moves_played)`, both (n,), gives the place in `policies` of each mover.
    """
    games = Slots(numbers, start, SearchSettings(simulations=0, seed=seed), at_once)

    def choose(slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        movers = whose_turn(games.numbers[slots], games.turn[slots])
        for place, policy in enumerate(policies):
            games.forest.step(slots[np.maximum(movers, 0) == place], policy)
        games.forest.begin(slots, 0)
        roots = games.roots(slots)
        weights = np.where((movers == UNIFORM)[:, None], roots["legal"], roots["prior"])
        weights[:, -1] = ~weights[:, :-1].any(1)
        return slots, games.draw(slots, weights, np.ones(len(slots)))

    for _, number, game in games.play(choose):
        yield number, game


def value_games(
    supervised: Evaluator,
    reinforced: Evaluator,
    numbers: Sequence[int],
    start: Position,
    seed: int = 0,
    at_once: int = GAMES_AT_ONCE,
) -> Iterator[ValueGame]:
    """The paper's games for the value network, each with one random move, number U.

    Moves 1 to U - 1 are the supervised policy's and move U is uniform, for variety. The rest are
    the reinforced policy's, so the result is a fair sample of its value after move U.
    """
    latest = round(LATEST_RANDOM_MOVE * start.size**2)

    @cache
    def random_move(number: int) -> int:
        return int(np.random.default_rng([seed, number]).integers(latest)) + 1

    def whose_turn(games: np.ndarray, played: np.ndarray) -> np.ndarray:
        stage = np.sign(played + 1 - np.array([random_move(n) for n in games.tolist()]))
        return np.array([0, UNIFORM, 1])[stage + 1]

    policies = (supervised, reinforced)
    games = sampled_games(policies, whose_turn, numbers, lambda _: start, seed, at_once)
    for number, game in games:
        yield ValueGame(number, game, random_move(number))


def one_position_each(games: Iterable[ValueGame]) -> Dataset:
    """The position after each game's random move. A game that ended by then gives none."""
    return first_of_each(positions_after_random_move(games))


def first_of_each(data: Dataset) -> Dataset:
    """The first example of each game."""
    return data.select(np.unique(data.games_of(data.examples), return_index=True)[1])


def positions_after_random_move(games: Iterable[ValueGame]) -> Dataset:
    """Every position from which the reinforced policy played a game out."""
    games = sorted(games, key=lambda entry: entry.number)
    data, kept = Dataset.numbered(game for _, game, _ in games)
    firsts = data.starts[:-1] + [games[number].random_move for number in kept]
    return data.select(data.examples >= firsts[data.games_of(data.examples)])


def network_rollouts(
    starts: Sequence[Position], count: int, policy: Evaluator, seed: int = 0
) -> np.ndarray:
    """(starts, count): results for the side to move, with a policy network playing both sides."""
    results = np.empty((len(starts), count))
    numbers = range(results.size)
    at_once = ROLLOUTS_ON_A_GPU if getattr(policy, "num_workers", 0) else GAMES_AT_ONCE
    games = sampled_games(
        [policy], lambda n, _: 0 * n, numbers, lambda n: starts[n // count], seed, at_once
    )
    for number, game in games:
        results.flat[number] = game.outcome_for(game.turns[0])
    return results
