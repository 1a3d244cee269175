"""The one count: playouts, a network and reading say what is dead, and the rules do the rest."""

import numpy as np

from valuenet.go.board import BLACK, EMPTY, WHITE, opponent, sign_of
from valuenet.go.counting.agreed import Count, count
from valuenet.go.counting.life import read_out
from valuenet.go.counting.playouts import PlayedOut, played_out
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.go.symmetry import SYMMETRIES
from valuenet.search.evaluators import Evaluator, NetworkEvaluator, judge_positions

NETWORKS_SAY = 0.3  # a small network takes many dead groups for living ones


def count_game(game: Game | Position, evaluator: Evaluator | None = None) -> Count:
    """A game under its rules, or a position by area."""
    position = game.position() if isinstance(game, Game) else game
    return count(game, final_guess(position, evaluator))


def final_guess(position: Position, evaluator: Evaluator | None) -> PlayedOut:
    """Who owns each point of a game that its players have ended. No pass or komi changes it."""
    # After a pass, a network expects the game to be counted with every stone alive.
    side = opponent(position.to_move) if position.passes % 2 else position.to_move
    position, for_black = position.before_passes(), None
    if evaluator and (views := _by_mover(position, evaluator)):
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


def _by_mover(position: Position, evaluator: Evaluator) -> dict[int, np.ndarray]:
    """Black's ownership (size, size), with each side to move. Empty if the evaluator has none."""
    views = {side: _steady(position.with_turn(side), evaluator) for side in (BLACK, WHITE)}
    return {side: sign_of(side) * view for side, view in views.items() if view is not None}


def _steady(position: Position, evaluator: Evaluator) -> np.ndarray | None:
    """A model is asked at its usual komi, and in 32 bits, though a search may run it in 16."""
    if not (isinstance(evaluator, NetworkEvaluator) and evaluator.models):
        return judged_ownership(position, evaluator)
    model = evaluator.models[0]
    ownership = model.evaluate(
        [position.with_komi(model.usual_komi)], all_symmetries=True
    ).ownership
    return None if ownership is None else ownership[0]
