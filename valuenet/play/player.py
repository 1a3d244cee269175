"""A player: a search, and the judgement of when to pass, when to resign and what is dead."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from torch import nn

from valuenet.go.board import BLACK, WHITE, sign_of
from valuenet.go.coordinates import to_vertex
from valuenet.go.counting.agreed import Count, count, read_out
from valuenet.go.counting.endgame import dead_stones, is_settled, without_stones
from valuenet.go.counting.regions import beside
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
QUICK_ROLLOUTS, CAREFUL_ROLLOUTS = 32, 400  # for ownership
NETWORKS_SAY = 0.15  # in a count. A small network takes many dead groups for living ones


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
        for_black = _whoever_moves(position, self._judged_ownership)
        if np.isnan(for_black).any():
            for_black = _whoever_moves(position, self._rollout_ownership)
        return sign_of(position.to_move) * for_black

    def final_ownership(self, position: Position) -> np.ndarray:
        """(size, size), for Black: who owns each point of a game that its players have ended.

        Rollouts play out what is unsettled, and walled-in groups are read to the end.
        """
        played_out = _whoever_moves(position, self._rollout_ownership)
        dissent = np.nan_to_num(_whoever_moves(position, self._judged_ownership) - played_out)
        return read_out(position.before_passes(), played_out + NETWORKS_SAY * dissent)

    def count(self, position: Position) -> Count:
        """The count that people would agree on."""
        return count(position, self.final_ownership(position))

    def dead_stones(self, position: Position) -> np.ndarray:
        """(size, size) of bool."""
        return self.count(position).dead

    def cleanup_move(self, position: Position, seconds: float = math.inf) -> str:
        """Like `move`, but it neither passes nor resigns while it has dead stones to capture."""
        result = self.search.run([position], seconds=seconds)
        if (move := self._decide(position, result, 0)) not in ("pass", RESIGN):
            return move
        prey = self.dead_stones(position) & (position.stones != position.to_move)
        liberties = np.flatnonzero(beside(prey).ravel() & position.legal_mask()[:-1])
        if not len(liberties):
            return "pass"
        safe = np.intersect1d(liberties, _harmless_moves(position))
        choices = safe if len(safe) else liberties
        return to_vertex(int(choices[result.ranking[0, choices].argmax()]), position.size)

    def _decide(self, position: Position, result: SearchResult, n: int) -> str:
        ownership = self._or_by_rollouts(position, result.ownership[n])
        # A referee counts every stone as alive, and people take the dead ones off first.
        sign = sign_of(position.to_move)
        strict, agreed = sign * position.score(), _agreed_margin(position, ownership)
        settled = is_settled(position, ownership)
        if settled and min(strict, agreed) > 0 and (position.passes or self._stays_won(position)):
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
        harmless = _harmless_moves(position)
        if not len(harmless):
            return RESIGN if self.resigns and max(strict, agreed) < 0 else "pass"
        return to_vertex(int(harmless[result.ranking[n, harmless].argmax()]), position.size)

    def _stays_won(self, position: Position) -> bool:
        """After a pass. A position's own ownership assumes that its mover will mend a cut."""
        theirs = position.play("pass").as_seen()
        ownership = self._or_by_rollouts(theirs, self._judged_ownership(theirs))
        return is_settled(theirs, ownership) and _agreed_margin(theirs, ownership) < 0

    def _or_by_rollouts(self, position: Position, ownership: np.ndarray) -> np.ndarray:
        is_missing = np.isnan(ownership).any()
        return self._rollout_ownership(position, QUICK_ROLLOUTS) if is_missing else ownership

    def _judged_ownership(self, position: Position) -> np.ndarray:
        """The evaluator's, over all views. NaN if it gives none."""
        copies, views = [position] * SYMMETRIES, np.arange(SYMMETRIES)
        _, _, ownership = judge_positions(self.search.evaluator, copies, views)
        return np.full(position.stones.shape, np.nan) if ownership is None else ownership.mean(0)

    def _rollout_ownership(
        self, position: Position, rollouts: int = CAREFUL_ROLLOUTS
    ) -> np.ndarray:
        return rollout_ownership(position, rollouts, rollout_policy(self.search.settings.rollouts))


def _agreed_margin(position: Position, ownership: np.ndarray) -> float:
    """For the side to move, with the dead stones taken off."""
    cleared = without_stones(position, dead_stones(position, ownership))
    return sign_of(position.to_move) * cleared.score()


def _harmless_moves(position: Position) -> np.ndarray:
    """The indices of the moves that neither fill an eye nor are a self-atari."""
    planes = feature_planes(position)
    return np.flatnonzero(planes[SENSIBLE] > planes[SELF_ATARI_SIZE:][:BINS].sum(0))


def _whoever_moves(position: Position, ownership: Callable[[Position], np.ndarray]) -> np.ndarray:
    """(size, size), for Black: the mean of a mover's `ownership` with each side to move."""
    # After a pass, a network expects the game to be counted with every stone alive.
    stones = position.before_passes()
    return (ownership(stones.with_turn(BLACK)) - ownership(stones.with_turn(WHITE))) / 2
