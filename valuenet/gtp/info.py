"""What a search tree says of each root move, in the words that Go programs' displays expect."""

import math
from typing import NamedTuple

import numpy as np

from valuenet.go.coordinates import from_vertex
from valuenet.search.forest import Forest
from valuenet.search.variations import results_with_variations


class Report(NamedTuple):
    """What a program has asked to be told."""

    like_katago: bool = False  # rates from 0 to 1, and leads; else as Leela Zero, in 10,000ths
    most_moves: int = 20
    root: bool = False
    ownership: bool = False


def info_line(forest: Forest, report: Report) -> str:
    """One line on the first game's visited moves, best first. All is for the side to move."""
    result = results_with_variations(forest, np.array([0]))
    parts = []
    for order, line in enumerate(list(result.variations[0].values())[: report.most_moves]):
        move = from_vertex(line[0], forest.size)
        visits = int(result.visits[0, move])
        rate = (float(result.q[0, move]) + 1) / 2
        lower_bound = max(0, rate - 2 * math.sqrt(max(rate * (1 - rate), 0) / visits))
        shares = {"winrate": rate, "prior": float(result.prior[0, move]), "lcb": lower_bound}
        if report.like_katago:
            fields = _decimals(shares, result.q[0, move], result.leads[0, move])
        else:
            fields = " ".join(f"{name} {round(10_000 * share)}" for name, share in shares.items())
        parts.append(
            f"info move {line[0]} visits {visits} {fields} order {order} pv {' '.join(line)}"
        )
    if parts and report.root:
        fields = _decimals({"winrate": (result.value[0] + 1) / 2}, result.value[0], result.lead[0])
        parts.append(f"rootInfo visits {result.visits.sum() + 1} {fields}")
    if parts and report.ownership and not np.isnan(result.ownership).any():
        parts.append("ownership " + " ".join(f"{owner:.3f}" for owner in result.ownership.flat))
    return " ".join(parts)


def _decimals(shares: dict[str, float], value: float, lead: float) -> str:
    """KataGo gives the lead under two names. A network with no lead gives neither."""
    fields = shares | {"utility": value, "scoreMean": lead, "scoreLead": lead}
    return " ".join(f"{name} {x:.4f}" for name, x in fields.items() if not math.isnan(x))
