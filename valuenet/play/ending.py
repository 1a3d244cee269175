"""The one rule for passing and resigning. The search proposes a move, and the count may veto it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from valuenet.go.board import WHITE, sign_of
from valuenet.go.coordinates import to_vertex
from valuenet.go.counting.agreed import Count, count
from valuenet.go.counting.closing import next_move
from valuenet.go.counting.endgame import SURE, dead_stones, without_stones
from valuenet.go.counting.playouts import PlayedOut, played_out
from valuenet.go.counting.regions import beside
from valuenet.go.game import Game
from valuenet.go.planes import BINS, SELF_ATARI_SIZE, SENSIBLE, feature_planes
from valuenet.go.position import Position
from valuenet.play.counter import blended, count_game, judged_ownership
from valuenet.search.evaluators import Evaluator

PASS, RESIGN = "pass", "resign"
HOPELESS_VALUE = -0.97  # AlphaGo resigned at -0.8, but a small network is less reliable
HOPELESS_DEFICIT = 0.1  # of the board's points, by the expected ownership
DEFICIT_PER_STONE = 0.02  # likewise: what a weaker Black may still lose, for each handicap stone
TOO_EARLY, TOO_EARLY_WITH_HANDICAP = 0.2, 0.5  # stones on the board, as a share of its points
TOO_CLOSE = 2  # points: the opponent's count may differ from ours by this much
WALLED_OFF = 0.8  # of the board
QUICK_PLAYOUTS = 32  # for a hasty count, or an evaluator that gives no ownership


@dataclass
class Turn:
    """A position that has been searched. Values and margins are for the side to move."""

    game: Game | Position
    position: Position  # as the search saw it
    value: float
    ranking: np.ndarray  # (moves,)
    root_ownership: np.ndarray  # (size, size); NaN if the evaluator gives none
    evaluator: Evaluator
    refereed: bool
    plays_by_value: bool  # the ranking is the value after each move, with no search
    is_hasty: bool = False  # it then counts with a few playouts, and no reading

    def move(self, resigns: bool) -> str:
        best = self._vertex(int(self.ranking.argmax()))
        if not (best == PASS or self.position.passes or self._is_hopeless or self._is_late):
            return best  # and no time goes on a count
        # By area a needless stone costs little, so a hasty count is enough for playing on.
        may_hurry = best != PASS and not self._by_territory
        if may_hurry and replace(self, is_hasty=True)._checked(best, resigns) == best:
            return best
        # The network has had its say, so playouts and reading alone can confirm a hopeless game.
        if resigns and self._is_hopeless and self._sign * count_game(self.game).margin < -TOO_CLOSE:
            return RESIGN
        return self._checked(best, resigns)

    def _checked(self, best: str, resigns: bool) -> str:
        # Each question is asked only if it can change the move, and the slow `_is_closed` last.
        is_safe_to_end = min(self.margin, self._strict_margin) > 0
        if is_safe_to_end and (self.position.passes or self._is_settled) and self._is_closed:
            return PASS

        gives_up = best == PASS or self.position.passes or self._by_territory or self._is_beaten
        may_resign = resigns and self.margin < -TOO_CLOSE and self.value <= 0
        if may_resign and self._is_hopeless:
            return RESIGN
        if self.margin < 0 and gives_up and self._is_settled and self._is_closed:
            return RESIGN if may_resign else PASS

        if best != PASS and not self._throws_the_game_away(best):
            return best
        if (self._by_territory or min(self.margin, self._strict_margin) >= 0) and self._is_closed:
            return PASS
        if (self._by_territory or not self.tally.gaps.any()) and self._due:
            return self._due
        # A pass would let the opponent end the game with work left to do.
        harmless = harmless_moves(self.position)
        if not len(harmless):
            return PASS
        return self._vertex(int(harmless[self.ranking[harmless].argmax()]))

    @cached_property
    def tally(self) -> Count:
        return self._count(self.game)

    @property
    def margin(self) -> float:
        return self._sign * self.tally.margin

    @property
    def _strict_margin(self) -> float:
        """By a referee, who takes every stone as alive."""
        is_strict = self.refereed and not self._by_territory
        return self._sign * self.position.score() if is_strict else self.margin

    @property
    def _is_closed(self) -> bool:
        return not self.tally.gaps.any() and self._due is None

    @cached_property
    def _due(self) -> str | None:
        """A neutral point to fill or a connection to make, if there is one."""
        move = next_move(self.position, self.tally.dead)
        return self._vertex(move) if move is not None and self.ranking[move] > -np.inf else None

    @property
    def _ownership(self) -> np.ndarray:
        if self._has_ownership:
            return self.root_ownership
        return self._sign * _quick_guess(self.position).ownership

    @property
    def _has_ownership(self) -> bool:
        return not np.isnan(self.root_ownership).any()

    @property
    def _is_late(self) -> bool:
        """Is most of the board walled off, and the search's stone worth a neutral point at most?"""
        best = self.ranking.argmax()
        # With no search, playouts for the ownership would cost as much as choosing the move.
        spares_playouts = self.plays_by_value and not self._has_ownership
        if spares_playouts and not self._by_territory and self.position.area().flat[best] == 0:
            return False  # by area, a stone on an unowned point loses nothing
        for_black = self._sign * self._ownership
        area = without_stones(self.position, dead_stones(self.position, for_black)).area()
        is_inside = area.flat[best] != 0
        is_sure = np.all(area * for_black > SURE, where=area != 0)
        return bool(np.mean(area != 0) > WALLED_OFF and (is_inside or is_sure))

    @cached_property
    def _is_settled(self) -> bool:
        """Is the evaluator sure of the count, even if the opponent plays next?"""
        area = self._sign * without_stones(self.position, self.tally.dead).area()
        if not area.any():  # a first stone that looks dead leaves an empty board to play for
            return False
        checked = (area != 0) & ~self.tally.seki & ~beside(self.tally.seki)
        if not np.all(area * self._ownership > SURE, where=checked):
            return False
        if self.position.passes or not self._has_ownership:
            return True
        # Its own ownership assumes that its mover will mend a cut.
        theirs = judged_ownership(self.position.play(PASS).without_passes(), self.evaluator)
        return theirs is None or bool(np.all(area * -theirs > SURE, where=checked))

    @property
    def _is_beaten(self) -> bool:
        return self.value < HOPELESS_VALUE

    @property
    def _is_hopeless(self) -> bool:
        """Is it far behind, and too late for the opponent to go wrong?"""
        stones = 0
        if isinstance(self.game, Game) and self.position.to_move == WHITE:
            stones = self.game.handicap_stones
        if np.mean(self.position.stones > 0) < (TOO_EARLY_WITH_HANDICAP if stones else TOO_EARLY):
            return False
        deficit = (HOPELESS_DEFICIT + DEFICIT_PER_STONE * stones) * self.position.size**2
        return (
            self._is_beaten and self._ownership.sum() - self._sign * self.position.komi < -deficit
        )

    def _throws_the_game_away(self, move: str) -> bool:
        """A stone inside a territory can cost the last half point, and one in a seki the group."""
        if self.margin < 0 or self.tally.gaps.any() or not (self._by_territory or self._is_settled):
            return False
        margin = self._sign * self._count(self.game.play(move)).margin
        return np.sign(margin) < np.sign(self.margin)

    def _count(self, game: Game | Position) -> Count:
        if not self.is_hasty:
            return count_game(game, self.evaluator)
        if game is self.game:
            position = self.position
        else:
            position = game.position() if isinstance(game, Game) else game
        return count(game, blended(_quick_guess(position), self._sign * self._ownership))

    @property
    def _by_territory(self) -> bool:
        return isinstance(self.game, Game) and self.game.ruleset.by_territory

    @property
    def _sign(self) -> int:
        return sign_of(self.position.to_move)

    def _vertex(self, index: int) -> str:
        return to_vertex(index, self.position.size)


@lru_cache(maxsize=2)  # a turn asks about its position several times, and about one move
def _quick_guess(position: Position) -> PlayedOut:
    return played_out(position.stones, QUICK_PLAYOUTS)


def harmless_moves(position: Position) -> np.ndarray:
    """The indices of the moves that neither fill an eye nor are a self-atari."""
    planes = feature_planes(position)
    return np.flatnonzero(planes[SENSIBLE] > planes[SELF_ATARI_SIZE:][:BINS].sum(0))
