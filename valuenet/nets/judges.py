"""Who judges a game, with what has been measured of its reliability."""

import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from valuenet.errors import BadInput
from valuenet.storage import SHIPPED

if TYPE_CHECKING:
    from valuenet.nets.model import Model


class Judge(NamedTuple):
    """The defaults are those of a model that nobody has measured."""

    name: str
    simulations: int = 100  # for each position that a review searches
    weights: str = ""  # the digest of those that the numbers below were measured with
    noise: float = 0.0  # in value, from -1 to +1: see `benchmarks/noise.py`
    lead_noise: float = 0.0  # in points
    against_gnu_go: float = 0.0  # its score with those simulations
    games: int = 0  # in that match

    @property
    def is_measured(self) -> bool:
        return bool(self.weights)


@cache
def judges() -> dict[int, Judge]:
    """The shipped model for each board size on which it has been measured."""
    listed = tomllib.loads((SHIPPED / "judges.toml").read_text(encoding="utf-8"))
    return {int(size): Judge(**fields) for size, fields in listed.items()}


def judge_for(size: int) -> Judge:
    """A size between two measured ones takes the judge of the larger, and its measurements."""
    sizes = _sizes()
    if size not in sizes:
        known = f"{sizes[0]}x{sizes[0]} to {sizes[-1]}x{sizes[-1]}"
        raise BadInput(f"the shipped models know {known}, not {size}x{size}: try --model katago-b7")
    return judges()[min(measured for measured in judges() if measured >= size)]


def judge_of(model: "Model", size: int) -> Judge:
    """Measurements belong to weights on a board size, whatever a model is called."""
    from valuenet.nets.weights import (
        weights_digest,
    )  # here, since a refusal need not wait for torch

    if size in _sizes() and judge_for(size).weights == weights_digest(model.network):
        return judge_for(size)
    return Judge(Path(model.name).name or model.name)  # a review is shared: it names no folder


def _sizes() -> range:
    return range(min(judges()), max(judges()) + 1)
