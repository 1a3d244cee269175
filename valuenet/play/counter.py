"""The one count: playouts, a network and reading say what is dead, and the rules do the rest."""

from typing import Protocol, runtime_checkable

import numpy as np

from valuenet.go.board import BLACK, EMPTY, WHITE, opponent, sign_of
from valuenet.go.counting.agreed import Count, count
from valuenet.go.counting.life import read_out
from valuenet.go.counting.playouts import PlayedOut, played_out
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.go.symmetry import SYMMETRIES
from valuenet.search.evaluators import Evaluator, judge_positions

NETWORKS_SAY = 0.3  # a small network takes many dead groups for living ones


@runtime_checkable
class Steady(Protocol):
    """It has a more careful answer for a count than for a search, as a `Model` does."""

    def steady_ownership(self, position: Position) -> np.ndarray | None: ...


def count_game(game: Game | Position, evaluator: Steady | Evaluator | None = None) -> Count:
    """A game under its rules, or a position by area."""
    position = game.position() if isinstance(game, Game) else game
    return count(game, final_guess(position, evaluator))


def final_guess(position: Position, evaluator: Steady | Evaluator | None) -> PlayedOut:
    """Who owns each point of a game that its players have ended. No pass or komi changes it."""
    # After a pass, a network expects the game to be counted with every stone alive.
    side = opponent(position.to_move) if position.passes % 2 else position.to_move
    position = position.before_passes()
    views = _by_mover(position, evaluator) if evaluator else {}
    for_black = None
    if views:
        # Stones in an open fight go the way of the side that was to answer the last move.
        for_black = np.where(
            position.stones != EMPTY, views[side], (views[BLACK] + views[WHITE]) / 2
        )
    return read_out(position, blended(played_out(position.stones), for_black))


def blended(guess: PlayedOut, for_black: np.ndarray | None) -> PlayedOut:
    """The playouts' guess, with a network's ownership (size, size) given its say."""
    if for_black is None:
        return guess
    return guess._replace(ownership=(1 - NETWORKS_SAY) * guess.ownership + NETWORKS_SAY * for_black)


def whoever_moves(position: Position, evaluator: Evaluator) -> np.ndarray | None:
    """(size, size), for Black: the evaluator's ownership, averaged over who moves next."""
    views = _by_mover(position.before_passes(), evaluator)
    return (views[BLACK] + views[WHITE]) / 2 if views else None


def judged_ownership(position: Position, evaluator: Evaluator) -> np.ndarray | None:
    """(size, size), for the side to move, averaged over all views. None if it gives none."""
    _, _, ownership = judge_positions(evaluator, [position] * SYMMETRIES, np.arange(SYMMETRIES))
    return None if ownership is None else ownership.mean(0)


def _by_mover(position: Position, source: Steady | Evaluator) -> dict[int, np.ndarray]:
    """Black's ownership (size, size), with each side to move. Empty if the source has none."""
    for_black = {}
    for side in (BLACK, WHITE):
        if isinstance(source, Steady):
            ownership = source.steady_ownership(position.with_turn(side))
        else:
            ownership = judged_ownership(position.with_turn(side), source)
        if ownership is not None:
            for_black[side] = sign_of(side) * ownership
    return for_black
