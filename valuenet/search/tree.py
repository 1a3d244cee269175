"""One game's search tree: two arrays, and the changes that a search makes to them.

`nodes` (capacity,) holds positions in the order they were reached, so the root is node 0 and a
parent comes before its children. `edges` (capacity, size*size + 1) holds each node's moves, by
move index. Boards are not kept: a simulation replays its path from the root.

Every value is for the side to move at its node. So is an edge's: for the side that plays it.
"""

import numpy as np

from valuenet.go.compiled import kernel

ROOT = NO_CHILD = 0  # the root is no node's child
WAITING, EXPANDED, FINISHED = range(3)

NODE = np.dtype(
    [
        ("state", np.int32),  # WAITING for the evaluator, EXPANDED by it, or a FINISHED game
        ("parent", np.int32),
        ("move", np.int32),  # the index of the move that leads here
        ("value", np.float32),  # V(leaf); until the evaluator answers, the rollout's result
        ("lead", np.float32),  # the evaluator's, in points; NaN if it gives none
        ("lead_total", np.float32),  # the sum of the leads that were backed up through this node
    ]
)
EDGE = np.dtype(
    [
        ("prior", np.float32),  # P(s, a). A move with prior 0 is never tried
        ("visits", np.int32),  # N(s, a)
        ("total", np.float32),  # W(s, a), the sum of leaf values. Q = total / visits
        ("child", np.int32),
        ("virtual_loss", np.int16),  # simulations that came this way and have no value yet
        ("legal", np.bool_),
    ],
    align=True,
)


@kernel
def expand(edges: np.ndarray, legal: np.ndarray, policy: np.ndarray) -> None:
    """Give a node its `edges` (moves,), with `policy` scaled to sum to 1 over the legal ones."""
    total, count = 0.0, 0
    for move in range(len(edges)):
        total += policy[move] * legal[move]
        count += legal[move]
    for move in range(len(edges)):
        edge = edges[move]
        edge.prior = legal[move] * (policy[move] / total if total > 0 else 1 / count)
        edge.visits = edge.virtual_loss = 0
        edge.total = 0.0
        edge.child = NO_CHILD
        edge.legal = legal[move]


@kernel
def add_waiting(nodes: np.ndarray, edges: np.ndarray, node: int, count: int) -> None:
    """Change the number of simulations that wait on the path from the root to `node`."""
    while node != ROOT:
        edges[nodes[node].parent, nodes[node].move].virtual_loss += count
        node = nodes[node].parent


@kernel
def back_up(nodes: np.ndarray, edges: np.ndarray, node: int) -> None:
    """Add a leaf's value to each edge above it. What is good for one side is bad for the other."""
    value, lead = nodes[node].value, nodes[node].lead
    while node != ROOT:
        nodes[node].lead_total += lead
        value, lead = -value, -lead
        edge = edges[nodes[node].parent, nodes[node].move]
        edge.visits += 1
        edge.total += value
        node = nodes[node].parent


@kernel
def keep_subtree(nodes: np.ndarray, edges: np.ndarray, ownership: np.ndarray, top: int) -> int:
    """Make node `top` the root, drop all of `nodes` that are not below it, and count the rest."""
    new_number = np.full(len(nodes), -1)
    kept = 0
    for node in range(top, len(nodes)):
        parent = new_number[nodes[node].parent]
        if node != top and parent < 0:
            continue
        new_number[node] = kept
        nodes[kept] = nodes[node]
        for move in range(edges.shape[1]):
            edges[kept, move] = edges[node, move]
        for point in range(ownership.shape[1]):
            ownership[kept, point] = ownership[node, point]
        if node != top:
            nodes[kept].parent = parent
            edges[parent, nodes[kept].move].child = kept
        kept += 1
    return kept
