"""A player: a search that knows dead ladders, and the judgement of when to pass or resign."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from torch import nn

from valuenet.go.board import sign_of
from valuenet.go.coordinates import to_vertex
from valuenet.go.counting.agreed import Count
from valuenet.go.counting.playouts import played_out
from valuenet.go.counting.regions import beside
from valuenet.go.dead_ladders import dead_ladder_moves
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.nets.model import Model
from valuenet.play.counter import count_game, whoever_moves
from valuenet.play.ending import PASS, RESIGN, Turn, harmless_moves
from valuenet.search.evaluators import Evaluator
from valuenet.search.forest import check_tree_size
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings

KEPT_SEARCHES = 2  # a tree holds part of the last search beside the new one


class Player:
    """It plays a `Game` under that game's rules, and a `Position` by area.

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
        self.resigns, self.refereed = resigns, refereed
        self.name = name or (evaluator.name if isinstance(evaluator, Model) else "valuenet")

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
        if (move := turn.move(self.resigns)) not in (PASS, RESIGN):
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
        allowed = None  # with no simulations, it plays the policy as it is
        if self.search.settings.simulations:
            allowed = ~np.array([dead_ladder_moves(position) for position in positions])
        found = self.search.run(
            positions, slots=slots, seconds=seconds, watch=watch, allowed=allowed
        )
        return [
            Turn(game, position, value, ranking, ownership, self.search.evaluator, self.refereed)
            for game, position, value, ranking, ownership in zip(
                games, positions, found.value, found.ranking, found.ownership, strict=True
            )
        ]
