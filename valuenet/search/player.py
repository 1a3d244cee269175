"""A player: a search, and the judgement of when to pass, when to resign and what is dead."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from torch import nn

from valuenet.go.board import BLACK, WHITE
from valuenet.go.coordinates import to_vertex
from valuenet.go.endgame import dead_stones, is_settled, without_stones
from valuenet.go.game import Game
from valuenet.go.planes import BINS, SELF_ATARI_SIZE, SENSIBLE, feature_planes
from valuenet.go.position import Position
from valuenet.go.rollouts import rollout_ownership
from valuenet.go.symmetry import SYMMETRIES
from valuenet.nets.model import Model
from valuenet.search.evaluators import Evaluator, judge_positions
from valuenet.search.forest import SearchResult, rollout_policy
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings

RESIGN = "resign"
HOPELESS_VALUE = -0.97  # AlphaGo resigned at -0.8, but a small network is less reliable
HOPELESS_DEFICIT = 0.1  # of the board's points, by the expected ownership
QUICK_ROLLOUTS, CAREFUL_ROLLOUTS = 32, 1000  # for ownership, when the evaluator gives none


class Player:
    def __init__(
        self,
        evaluator: Model | nn.Module | Evaluator,
        settings: SearchSettings | None = None,
        *,
        resigns: bool = True,
        name: str | None = None,
    ) -> None:
        self.search = Search(evaluator, settings)
        self.resigns = resigns
        self.name = name or (evaluator.name if isinstance(evaluator, Model) else "valuenet")

    def move(
        self, position: Position, seconds: float = math.inf, watch: Callable[[], bool] | None = None
    ) -> str:
        """A vertex, "pass" or "resign". The other arguments are those of `Search.run`."""
        return self._decide(position, self.search.run([position], seconds=seconds, watch=watch), 0)

    def moves(self, games: Mapping[int, Game]) -> list[str]:
        """The next move of several games, each under the number of its slot."""
        positions = [game.position() for game in games.values()]
        result = self.search.run(positions, slots=list(games))
        return [self._decide(position, result, n) for n, position in enumerate(positions)]

    def ownership(self, position: Position) -> np.ndarray:
        """(size, size), for the side to move: averaged over all views, and over who moves next."""
        for_black = np.zeros((position.size, position.size))
        for colour, sign in ((BLACK, 1), (WHITE, -1)):
            # After a pass, a network expects the game to be counted with every stone alive.
            for_black += sign * self._careful_ownership(position.with_turn(colour)) / 2
        return for_black if position.to_move == BLACK else -for_black

    def dead_stones(self, position: Position) -> np.ndarray:
        """(size, size) of bool."""
        return dead_stones(position, self.ownership(position))

    def _decide(self, position: Position, result: SearchResult, n: int) -> str:
        ownership = result.ownership[n]
        if np.isnan(ownership).any():
            ownership = self._rollout_ownership(position, QUICK_ROLLOUTS)
        # A referee counts every stone as alive, and people take the dead ones off first.
        sign = 1 if position.to_move == BLACK else -1
        strict = sign * position.score()
        agreed = sign * without_stones(position, dead_stones(position, ownership)).score()
        settled = is_settled(position, ownership)
        if settled and min(strict, agreed) > 0:
            return "pass"

        wants_to_pass = result.ranking[n].argmax() == position.size**2
        lost = settled and agreed < 0
        expected = ownership.sum() - sign * position.komi
        far_behind = expected < -HOPELESS_DEFICIT * position.size**2
        hopeless = result.value[n] < HOPELESS_VALUE and (far_behind or lost)
        if self.resigns and (hopeless or (lost and wants_to_pass)):
            return RESIGN
        if not wants_to_pass or min(strict, agreed) >= 0 or lost:
            return to_vertex(int(result.ranking[n].argmax()), position.size)

        # The search would pass, but the opponent could then end the game and win the count.
        planes = feature_planes(position)
        harmless = np.flatnonzero(planes[SENSIBLE] > planes[SELF_ATARI_SIZE:][:BINS].sum(0))
        if not len(harmless):
            return RESIGN if self.resigns and max(strict, agreed) < 0 else "pass"
        return to_vertex(int(harmless[result.ranking[n, harmless].argmax()]), position.size)

    def _careful_ownership(self, position: Position) -> np.ndarray:
        copies, views = [position] * SYMMETRIES, np.arange(SYMMETRIES)
        _, _, ownership = judge_positions(self.search.evaluator, copies, views)
        if ownership is None:
            return self._rollout_ownership(position, CAREFUL_ROLLOUTS)
        return ownership.mean(0)

    def _rollout_ownership(self, position: Position, rollouts: int) -> np.ndarray:
        return rollout_ownership(position, rollouts, rollout_policy(self.search.settings.rollouts))
