"""The shipped model for each board size, with what has been measured of its reliability."""

import tomllib
from functools import cache
from typing import NamedTuple

from valuenet.storage import SHIPPED


class Judge(NamedTuple):
    name: str
    simulations: int  # for each position that a review searches
    noise: float  # in value, from -1 to +1: see `benchmarks/noise.py`
    against_gnu_go: float  # its score with those simulations
    games: int  # in that match


@cache
def judges() -> dict[int, Judge]:
    listed = tomllib.loads((SHIPPED / "judges.toml").read_text(encoding="utf-8"))
    return {int(size): Judge(**figures) for size, figures in listed.items()}


def judge_for(size: int) -> Judge:
    if size not in judges():
        known = " and ".join(f"{size}x{size}" for size in judges())
        raise ValueError(f"the shipped models know {known}, not {size}x{size}")
    return judges()[size]
