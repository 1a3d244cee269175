"""Counting a game as people do, by area or by territory. Dead stones come off first."""

from typing import NamedTuple

import numpy as np

from valuenet.go.board import BLACK, EMPTY, WHITE, sign_of
from valuenet.go.counting.closing import Closing, closed
from valuenet.go.counting.endgame import SURE, dead_stones
from valuenet.go.counting.playouts import PlayedOut
from valuenet.go.counting.regions import beside, regions
from valuenet.go.game import Game
from valuenet.go.position import Position

FEWEST_BEHIND_A_GAP = 3  # points; fewer are just a pocket among the neutral ones
MOST_GAPS_TO_CLOSE = 60  # with more, the game is far from over


class Count(NamedTuple):
    """Each array is (size, size)."""

    dead: np.ndarray  # of bool
    area: np.ndarray  # +1 for Black's points, -1 for White's. By territory, no stone is one
    gaps: np.ndarray  # of bool: where a border is open, so that the area behind it is a guess
    margin: float  # Black's, after komi
    seki: np.ndarray  # of bool: the stones that live only because neither side can attack
    prisoners: tuple[int, int]  # Black's and White's, dead stones included; none by area


def count(game: Game | Position, guess: PlayedOut, dead: np.ndarray | None = None) -> Count:
    """A game under its rules, or a position by area. Unless given, the `dead` are the guess's."""
    position = game.by_area().position() if isinstance(game, Game) else game
    if dead is None:
        dead = dead_stones(position, guess.ownership)
    board = Closing.start(position, dead)
    area, gaps = _area_and_gaps(board, guess.ownership)
    seki = _in_seki(board, guess.shared)
    if not isinstance(game, Game) or not game.ruleset.by_territory:
        return Count(dead, area, gaps, float(area.sum() - position.komi), seki, (0, 0))

    if gaps.sum() <= MOST_GAPS_TO_CLOSE:
        board = closed(position, dead)
        area = board.area()
    territory = area * (board.stones() == EMPTY)
    for eye in regions(territory != 0, touching=beside(_in_seki(board, guess.shared))):
        territory[eye] = 0
    black, white = (
        game.captured_by(colour) + int(np.sum(dead & (position.stones != colour)))
        for colour in (BLACK, WHITE)
    )
    margin = float(territory.sum() + black - white - game.komi)
    return Count(dead, territory, gaps, margin, seki, (black, white))


def _area_and_gaps(board: Closing, for_black: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    area, nearest = board.area(), board.nearest()
    # A point of no man's land goes to the nearer side, unless the guess is against that.
    expected = np.sign(for_black).astype(area.dtype)
    is_given = (nearest == expected) | ((nearest == -expected) & (np.abs(for_black) > SURE))
    given = np.where(area == 0, expected * is_given, area)
    border = (given == 0) | np.where(given > 0, beside(given < 0), beside(given > 0))
    gaps = np.zeros_like(border)
    for region in regions(area == 0):
        if (region & ~border).sum() >= FEWEST_BEHIND_A_GAP:
            gaps |= region & border
    return given, gaps


def _in_seki(board: Closing, shared: np.ndarray) -> np.ndarray:
    """The living stones of each group that has a `shared` liberty."""
    area, found = board.area(), np.zeros_like(shared)
    for colour in (BLACK, WHITE):
        for group in regions(area == sign_of(colour), touching=beside(shared & (area == 0))):
            found |= group
    return found & (board.stones() != EMPTY)
