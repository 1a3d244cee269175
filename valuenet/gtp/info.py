"""What a search tree says of each root move, in the words that Go programs' displays expect."""

import math
from typing import NamedTuple

import numpy as np

from valuenet.go.coordinates import vertices
from valuenet.search.forest import Forest
from valuenet.search.variations import principal_variation


class Report(NamedTuple):
    """What a program has asked to be told."""

    like_katago: bool = False  # rates from 0 to 1, and leads; else as Leela Zero, in 10,000ths
    most_moves: int = 20
    root: bool = False
    ownership: bool = False


def info_line(forest: Forest, report: Report) -> str:
    """One line on the first game's visited moves, best first. All is for the side to move."""
    result, names, parts = forest.results(np.array([0])), vertices(forest.size), []
    visited = [move for move in np.argsort(-result.ranking[0]).tolist() if result.visits[0, move]]
    for order, move in enumerate(visited[: report.most_moves]):
        visits, rate = int(result.visits[0, move]), (float(result.q[0, move]) + 1) / 2
        lower_bound = max(0, rate - 2 * math.sqrt(max(rate * (1 - rate), 0) / visits))
        shares = {"winrate": rate, "prior": float(result.prior[0, move]), "lcb": lower_bound}
        if report.like_katago:
            figures = _decimals(shares, result.q[0, move], result.leads[0, move])
        else:
            figures = " ".join(f"{name} {round(10_000 * share)}" for name, share in shares.items())
        line = " ".join(names[index] for index in principal_variation(forest, 0, move))
        parts.append(f"info move {names[move]} visits {visits} {figures} order {order} pv {line}")
    if parts and report.root:
        figures = _decimals({"winrate": (result.value[0] + 1) / 2}, result.value[0], result.lead[0])
        parts.append(f"rootInfo visits {result.visits.sum() + 1} {figures}")
    if parts and report.ownership and not np.isnan(result.ownership).any():
        parts.append("ownership " + " ".join(f"{owner:.3f}" for owner in result.ownership.flat))
    return " ".join(parts)


def _decimals(shares: dict[str, float], value: float, lead: float) -> str:
    """KataGo gives the lead under two names. A network with no lead gives neither."""
    figures = shares | {"utility": value, "scoreMean": lead, "scoreLead": lead}
    return " ".join(f"{name} {x:.4f}" for name, x in figures.items() if not math.isnan(x))
