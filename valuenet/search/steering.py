"""Steering by the lead. Far ahead or behind, moves differ in points, though not in value."""

import numpy as np

from valuenet.go.compiled import kernel

SATURATING, SATURATED = 0.8, 0.95  # the root's value, either way: the lead's weight grows between
LEAD_WEIGHT = 0.5  # the most that the lead can add to a move's Q


def lead_weights(roots: np.ndarray) -> np.ndarray:
    """(n,): the weight in each search, given its root (n,) of NODE. It is 0 with no lead."""
    weights = np.interp(np.abs(roots["value"]), (SATURATING, SATURATED), (0, LEAD_WEIGHT))
    return np.where(np.isnan(roots["lead"]), 0, weights)


@kernel
def write_bonuses(
    nodes: np.ndarray, edges: np.ndarray, node: int, weight: float, size: int, bonus: np.ndarray
) -> None:
    """Fill `bonus` (moves,) for a node's `edges`: how far each move's lead is above their mean.

    It levels off at about `size` points, so that no gain in points is worth the game.
    """
    visits, total = 1, nodes[node].lead
    for edge in edges:
        if edge.visits > 0:
            visits, total = visits + edge.visits, total - nodes[edge.child].lead_total
    for move, edge in enumerate(edges):
        bonus[move] = 0
        if edge.visits > 0:
            lead = -nodes[edge.child].lead_total / edge.visits
            bonus[move] = weight * np.tanh((lead - total / visits) / size)
