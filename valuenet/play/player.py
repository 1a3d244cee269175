"""A player: a search that knows dead ladders, and a rule for when to pass or resign."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Self

import numpy as np
from torch import nn

from valuenet.go.board import sign_of
from valuenet.go.coordinates import to_vertex
from valuenet.go.counting.agreed import Count
from valuenet.go.counting.playouts import played_out
from valuenet.go.counting.regions import beside
from valuenet.go.dead_ladders import dead_ladder_moves
from valuenet.go.game import Game
from valuenet.go.planes import SENSIBLE, feature_planes
from valuenet.go.position import Position
from valuenet.nets.model import Model
from valuenet.play.counter import count_game, whoever_moves
from valuenet.play.ending import PASS, RESIGN, Turn, harmless_moves
from valuenet.search.evaluators import Evaluator, judge_positions
from valuenet.search.forest import check_tree_size
from valuenet.search.lookahead import values_after_one_move
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings

KEPT_SEARCHES = 2  # a tree holds part of the last search beside the new one


class Player:
    """It plays a `Game` under that game's rules, and a `Position` by area.

    With 0 simulations it plays the policy's favourite. A value network, which has no policy, then
    plays the move after which its value is best.

    refereed: in a game by area, the count may take every stone as alive, so it must win that too.
    """

    def __init__(
        self,
        evaluator: Model | nn.Module | Evaluator,
        settings: SearchSettings | None = None,
        *,
        resigns: bool = True,
        refereed: bool = True,
        name: str | None = None,
    ) -> None:
        self.search = Search(evaluator, settings, steers=True)
        self.resigns = resigns
        self.refereed = refereed
        self.name = name or (evaluator.name if isinstance(evaluator, Model) else "valuenet")
        self._has_policy: bool | None = None  # known once it has been asked about a position

    def move(
        self,
        game: Game | Position,
        seconds: float = math.inf,
        watch: Callable[[], bool] | None = None,
    ) -> str:
        """A vertex, "pass" or "resign". The other arguments are those of `Search.run`."""
        [turn] = self._searched([game], seconds=seconds, watch=watch)
        return turn.move(self.resigns)

    def moves(self, games: Mapping[int, Game]) -> list[str]:
        """The next move of several games, each under the number of its slot."""
        return [turn.move(self.resigns) for turn in self._searched([*games.values()], [*games])]

    def with_priors_of(self, evaluator: Evaluator, position: Position) -> Self:
        """A copy for a move in `position`, whose `evaluator` may rule moves out by a prior of 0."""
        self._plays_by_value(position)  # settled now, since the new evaluator always has priors
        player = copy.copy(self)
        player.search = Search(evaluator, self.search.settings, steers=True)
        return player

    def check_memory(self, size: int) -> None:
        """Refuse now, and not in the middle of a game, more simulations than a tree can hold."""
        check_tree_size(size, KEPT_SEARCHES * self.search.settings.simulations)

    def ownership(self, position: Position) -> np.ndarray:
        """(size, size), for the side to move: averaged over all views, and over who moves next."""
        for_black = whoever_moves(position, self.search.evaluator)
        if for_black is None:
            for_black = played_out(position.stones).ownership
        return sign_of(position.to_move) * for_black

    def count(self, game: Game | Position) -> Count:
        """The count that people would agree on."""
        return count_game(game, self.search.evaluator)

    def dead_stones(self, game: Game | Position) -> np.ndarray:
        """(size, size) of bool."""
        return self.count(game).dead

    def cleanup_move(self, game: Game | Position, seconds: float = math.inf) -> str:
        """Like `move`, but it neither passes nor resigns while it has dead stones to capture."""
        [turn] = self._searched([game], seconds=seconds)
        move = turn.move(self.resigns)
        if move not in (PASS, RESIGN):
            return move
        position = turn.position
        prey = turn.tally.dead & (position.stones != position.to_move)
        liberties = np.flatnonzero(beside(prey).ravel() & position.legal_mask()[:-1])
        if not len(liberties):
            return PASS
        safe = np.intersect1d(liberties, harmless_moves(position))
        choices = safe if len(safe) else liberties
        return to_vertex(int(choices[turn.ranking[choices].argmax()]), position.size)

    def _searched(
        self,
        games: Sequence[Game | Position],
        slots: Sequence[int] | None = None,
        seconds: float = math.inf,
        watch: Callable[[], bool] | None = None,
    ) -> list[Turn]:
        positions = [game.area_position() if isinstance(game, Game) else game for game in games]
        evaluator, settings = self.search.evaluator, self.search.settings
        allowed = None  # with no simulations, it plays the network's choice as it is
        if settings.simulations:
            allowed = ~np.array([dead_ladder_moves(position) for position in positions])
        found = self.search.run(
            positions, slots=slots, seconds=seconds, watch=watch, allowed=allowed
        )
        rankings = found.ranking
        by_value = self._plays_by_value(positions[0])
        if by_value:
            moves = np.array([_moves_worth_trying(position) for position in positions])
            moves &= found.prior > 0
            moves[:, -1] |= ~moves.any(1)
            rankings = values_after_one_move(evaluator, positions, moves, settings)
        return [
            Turn(game, position, value, ranking, ownership, evaluator, self.refereed, by_value)
            for game, position, value, ranking, ownership in zip(
                games, positions, found.value, rankings, found.ownership, strict=True
            )
        ]

    def _plays_by_value(self, position: Position) -> bool:
        if self.search.settings.simulations:
            return False
        if self._has_policy is None:
            _, policy, _ = judge_positions(self.search.evaluator, [position])
            self._has_policy = policy is not None
        return not self._has_policy


def _moves_worth_trying(position: Position) -> np.ndarray:
    """(size*size + 1,) of bool: all but its own eyes, and a pass if only self-ataris are left.

    A value network has seldom seen a pass or a filled eye, so it cannot be trusted to avoid them.
    """
    must_not_pass = len(harmless_moves(position)) > 0
    return np.append(feature_planes(position)[SENSIBLE].ravel() > 0, not must_not_pass)
