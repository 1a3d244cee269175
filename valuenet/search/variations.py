"""What a search tree says of each root move, in the words that Go programs' displays expect."""

import math

import numpy as np

from valuenet.go.coordinates import vertices
from valuenet.search.forest import Forest
from valuenet.search.tree import EXPANDED, NO_CHILD, ROOT

SHOWN_MOVES = 20


def principal_variation(forest: Forest, slot: int, move: int) -> list[int]:
    """A root move, and then the most visited reply to each move in turn."""
    nodes, edges = forest.trees.nodes[slot], forest.trees.edges[slot]
    line, node = [move], edges[ROOT, move]["child"]
    while node != NO_CHILD and nodes[node]["state"] == EXPANDED and edges[node]["visits"].any():
        line.append(int(edges[node]["visits"].argmax()))
        node = edges[node, line[-1]]["child"]
    return line


def info_line(forest: Forest, slot: int = 0) -> str:
    """Leela Zero's format. Rates are for the side to move, in hundredths of a percent."""
    result, names, parts = forest.results(np.array([slot])), vertices(forest.size), []
    visited = [move for move in np.argsort(-result.ranking[0]).tolist() if result.visits[0, move]]
    for order, move in enumerate(visited[:SHOWN_MOVES]):
        visits, rate = int(result.visits[0, move]), (float(result.q[0, move]) + 1) / 2
        lower_bound = max(0, rate - 2 * math.sqrt(max(rate * (1 - rate), 0) / visits))
        figures = {"winrate": rate, "prior": float(result.prior[0, move]), "lcb": lower_bound}
        shares = " ".join(f"{name} {round(10_000 * share)}" for name, share in figures.items())
        line = " ".join(names[index] for index in principal_variation(forest, slot, move))
        parts.append(f"info move {names[move]} visits {visits} {shares} order {order} pv {line}")
    return " ".join(parts)
