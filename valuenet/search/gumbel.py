"""Gumbel root selection (Danihelka et al. 2022), which improves a policy in very few simulations.

Adding Gumbel noise to logits and taking the largest few draws that many moves from the policy,
without repeats. They then play a knock-out: all get equal visits, the worse half drops out, and so
on. Below the root, simulations follow PUCT.
"""

import numpy as np

from valuenet.go.compiled import kernel
from valuenet.go.randomness import Stream, random_fraction

C_VISIT = 50

# What one search knows of a move at the root. Visits kept from an earlier search are not tries.
CANDIDATE = np.dtype([("noise", np.float32), ("tries", np.int32)])


@kernel
def draw_noise(candidates: np.ndarray, stream: Stream) -> None:
    for move in range(len(candidates)):
        candidates[move].noise = -np.log(-np.log(random_fraction(stream)))
        candidates[move].tries = 0


@kernel
def halving_visits(simulation: int, simulations: int, candidates: int) -> int:
    """Sequential halving: how many tries the move for this simulation must have had so far."""
    rounds = max(1, int(np.ceil(np.log2(candidates))))
    tries = 0
    while True:
        each = max(1, simulations // (rounds * candidates))
        if simulation < each * candidates:
            return tries + simulation // candidates
        simulation -= each * candidates
        tries += each
        candidates = max(candidates // 2, min(candidates, 2))


@kernel
def untried_value(edges: np.ndarray, value: float) -> float:
    """A guess at Q for the moves with no visit: the node's `value`, pulled towards the others'."""
    visits, mass, weighted = 0, 0.0, 0.0
    for move in range(len(edges)):
        edge = edges[move]
        if edge.visits > 0 and edge.prior > 0:
            visits += edge.visits
            mass += edge.prior
            weighted += np.float64(edge.prior) * edge.total / edge.visits
    return (value + visits * weighted / mass) / (1 + visits) if visits else value


@kernel
def improve(edges: np.ndarray, value: float, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """Each move's Q, and its logit raised by that Q: the more visits, the more Q is trusted."""
    most_visits = 0
    for move in range(len(edges)):
        most_visits = max(most_visits, edges[move].visits)
    trust = (C_VISIT + most_visits) * scale
    q, logits = np.full(len(edges), untried_value(edges, value)), np.full(len(edges), -np.inf)
    for move in range(len(edges)):
        edge = edges[move]
        if edge.visits > 0:
            q[move] = edge.total / edge.visits
        if edge.prior > 0:
            logits[move] = np.log(edge.prior) + trust * (q[move] + 1) / 2
    return q, logits


@kernel
def gumbel_move(
    logits: np.ndarray, candidates: np.ndarray, simulations: int, num_candidates: int
) -> int:
    """The root move for the next simulation, given the improved `logits` (moves,)."""
    done = allowed = 0
    for move in range(len(logits)):
        done += candidates[move].tries
        allowed += logits[move] > -np.inf
    due = halving_visits(done, simulations, min(num_candidates, allowed))
    best_move, best_score = len(logits) - 1, -np.inf
    for move in range(len(logits)):
        score = logits[move] + candidates[move].noise
        if candidates[move].tries == due and score > best_score:
            best_move, best_score = move, score
    return best_move


@kernel
def improve_all(
    edges: np.ndarray, values: np.ndarray, scale: float
) -> tuple[np.ndarray, np.ndarray]:
    """`improve` for the roots of many games: `edges` (n, moves) and `values` (n,)."""
    q, logits = np.empty(edges.shape), np.empty(edges.shape)
    for n in range(len(edges)):
        q[n], logits[n] = improve(edges[n], values[n], scale)
    return q, logits
