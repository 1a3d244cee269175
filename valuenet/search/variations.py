"""The lines of play that a search expects."""

import numpy as np

from valuenet.go.coordinates import vertices
from valuenet.search.forest import Forest
from valuenet.search.result import SearchResult
from valuenet.search.tree import EXPANDED, NO_CHILD, ROOT


def results_with_variations(forest: Forest, slots: np.ndarray) -> SearchResult:
    """The lines are copied out of the trees, so they stay true when those change."""
    result = forest.results(slots)
    names = vertices(forest.size)
    variations = []
    for slot, visits, ranking in zip(slots.tolist(), result.visits, result.ranking, strict=True):
        visited = np.flatnonzero(visits)
        best_first = visited[np.argsort(-ranking[visited], kind="stable")]
        lines = [principal_variation(forest, slot, move) for move in best_first.tolist()]
        variations.append({names[line[0]]: tuple(names[move] for move in line) for line in lines})
    return result._replace(variations=variations)


def principal_variation(forest: Forest, slot: int, move: int) -> list[int]:
    """A root move, and then the most visited reply to each move in turn. By move index."""
    states = forest.trees.nodes["state"][slot]
    visits = forest.trees.edges["visits"][slot]
    children = forest.trees.edges["child"][slot]
    line = [move]
    node = children[ROOT, move]
    while node != NO_CHILD and states[node] == EXPANDED and visits[node].any():
        reply = int(visits[node].argmax())
        line.append(reply)
        node = children[node, reply]
    return line
