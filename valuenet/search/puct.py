"""PUCT, AlphaGo's rule for which move a simulation follows: the highest Q + U."""

import numpy as np

from valuenet.go.compiled import kernel


@kernel
def puct_move(
    edges: np.ndarray, value: float, c_puct: float, first_play_penalty: float, bonus: np.ndarray
) -> int:
    """Choose among a node's `edges` (moves,), given the node's own leaf `value`.

    U = c_puct * P * sqrt(the node's visits) / (1 + N) is large for likely, little-tried moves.
    A simulation that still waits for its value counts as a lost game. This *virtual loss* sends
    the next simulation of the same batch down another path. `bonus` (moves,) is added to each Q.
    """
    visits, virtual_loss, total = 1, 0, value  # the node's own evaluation was its first visit
    for move in range(len(edges)):
        visits += edges[move].visits
        virtual_loss += edges[move].virtual_loss
        total += edges[move].total
    untried_q = total / visits - first_play_penalty
    exploration = c_puct * np.sqrt(visits + virtual_loss)

    best_move, best_score = len(edges) - 1, -np.inf
    for move in range(len(edges)):
        edge = edges[move]
        tries = edge.visits + edge.virtual_loss
        score = untried_q + exploration * edge.prior
        if tries > 0:
            q = (edge.total - edge.virtual_loss) / tries
            score = q + exploration * edge.prior / (1 + tries)
            score += bonus[move]
        if score > best_score and edge.prior > 0:
            best_move, best_score = move, score
    return best_move
