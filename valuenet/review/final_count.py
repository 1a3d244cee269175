"""A finished game's last value and lead come from its count, which a network can only guess at."""

import numpy as np

from valuenet.go.board import EMPTY, sign_of
from valuenet.go.counting.agreed import Count
from valuenet.go.game import Game
from valuenet.nets.model import Model
from valuenet.play.counter import count_game
from valuenet.review.judging import Judgement, black_signs

MOST_GAPS = 0.04  # of the board's points. People's records often stop a few moves early
FEWEST_STONES, FEWEST_WITH_NO_ENDING = 0.2, 0.4  # likewise. An ending is two passes, or a margin


def end_on_count(game: Game, judgement: Judgement, model: Model) -> Count | None:
    """If the game is finished, give its count to the positions from the last stone on."""
    last = judgement.positions[-1]
    was_counted = last.is_over or game.margin is not None
    fewest = FEWEST_STONES if was_counted else FEWEST_WITH_NO_ENDING
    if np.mean(last.stones != EMPTY) < fewest or (game.result and not was_counted):
        return None
    tally = count_game(game, model.unchecked())
    if tally.gaps.mean() > (MOST_GAPS if was_counted else 0):
        return None

    stones = max((n for n, move in enumerate(game.moves, 1) if move != "pass"), default=0)
    ending = slice(max([stones, *(stone.after_moves for stone in game.setup)]), None)
    signs = black_signs(game)[ending]
    judgement.values[ending] = signs * np.sign(tally.margin)
    if judgement.leads is not None:
        judgement.leads[ending] = signs * tally.margin
    if judgement.ownership is not None:
        living = (last.stones != EMPTY) & ~tally.dead
        judgement.ownership[ending] = signs[:, None, None] * np.where(
            living, sign_of(last.stones), tally.area
        )
    return tally
