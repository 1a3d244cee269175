"""How bad a mistake is, and which of a game's mistakes a review names."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from valuenet.go.coordinates import from_vertex
from valuenet.go.game import Game

TURNING_POINTS = 5
GRAVE_WIN_RATE, GRAVE_POINTS = 0.2, 8.0  # losses that count as equally bad
EVEN = 0.1  # a value nearer to 0 makes neither side the favourite
NEAR = 2  # lines between two points of one local fight

Numbers = float | np.ndarray


class TurningPoint(NamedTuple):
    move: int  # counted from 1
    before: float  # the value for the player of the move
    after: float
    preferred: str
    points_lost: float | None  # None if the judge gives no lead
    variation: tuple[str, ...] = ()  # the preferred move, and those that the search expects next
    seen_at: int | None = None  # if the loss shows only later, the move that `after` follows
    runs_ladder: bool = False

    @property
    def severity(self) -> float:
        return float(severity(self.before, self.after, self.points_lost))


def severity(before: Numbers, after: Numbers, points_lost: Numbers | None) -> np.ndarray:
    """How bad a move was; from 1 up it is a grave mistake. Win rate is half of value."""
    by_rate = np.divide(before - after, 2 * GRAVE_WIN_RATE)
    return by_rate if points_lost is None else np.maximum(by_rate, points_lost / GRAVE_POINTS)


def most_decisive(
    mistakes: list[TurningPoint], game: Game, is_confirmed: Callable[[TurningPoint], bool]
) -> list[TurningPoint]:
    """Of those confirmed, the most important and a few more by whole loss, in order of importance.

    A point that is missed move after move is named once.
    """
    waiting = sorted(mistakes, key=_importance, reverse=True)
    named: list[TurningPoint] = []
    while waiting and not named:
        if is_confirmed(point := waiting.pop(0)):
            named.append(point)
    for point in sorted(waiting, key=_whole_loss, reverse=True):
        is_new = not any(_miss_one_point(point, other, game) for other in named)
        if len(named) < TURNING_POINTS and is_new and is_confirmed(point):
            named.append(point)
    return sorted(named, key=_importance, reverse=True)


def _by_rate(point: TurningPoint) -> float:
    return float(severity(point.before, point.after, None))


def _whole_loss(point: TurningPoint) -> float:
    """Win rate and points together: in a close game, the win rate alone swings on a trifle."""
    return _by_rate(point) + (point.points_lost or 0) / GRAVE_POINTS


def _importance(point: TurningPoint) -> tuple[bool, float, float]:
    """First the moves that changed who is winning, and last those that lost only points."""
    by_rate = _by_rate(point)
    if by_rate < 1:
        return False, 0, point.severity
    return point.before > -EVEN and point.after < 0, by_rate, point.severity


def _miss_one_point(one: TurningPoint, other: TurningPoint, game: Game) -> bool:
    """The same move was wanted both times, or two moves in a place that nobody played between."""
    first, last = sorted((one.move, other.move))
    played, wanted = game.moves[first - 1 : last - 1], (one.preferred, other.preferred)
    if one.preferred == other.preferred:
        return one.preferred not in played
    is_untouched = not any(_are_near(move, point, game.size) for move in played for point in wanted)
    return _are_near(*wanted, game.size) and is_untouched


def _are_near(one: str, other: str, size: int) -> bool:
    if "pass" in (one, other):
        return False
    places = [divmod(from_vertex(vertex, size), size) for vertex in (one, other)]
    return bool(np.ptp(places, axis=0).max() <= NEAR)
