"""The lines of play that a search expects."""

from valuenet.search.forest import Forest
from valuenet.search.tree import EXPANDED, NO_CHILD, ROOT


def principal_variation(forest: Forest, slot: int, move: int) -> list[int]:
    """A root move, and then the most visited reply to each move in turn."""
    nodes, edges = forest.trees.nodes[slot], forest.trees.edges[slot]
    line, node = [move], edges[ROOT, move]["child"]
    while node != NO_CHILD and nodes[node]["state"] == EXPANDED and edges[node]["visits"].any():
        line.append(int(edges[node]["visits"].argmax()))
        node = edges[node, line[-1]]["child"]
    return line
