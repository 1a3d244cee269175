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
    weights: str = ""  # the digest of those that the figures below were measured with
    noise: float = 0.0  # in value, from -1 to +1: see `benchmarks/noise.py`
    lead_noise: float = 0.0  # in points
    against_gnu_go: float = 0.0  # its score with those simulations
    games: int = 0  # in that match

    @property
    def is_measured(self) -> bool:
        return bool(self.weights)


@cache
def judges() -> dict[int, Judge]:
    """The shipped model for each board size."""
    listed = tomllib.loads((SHIPPED / "judges.toml").read_text(encoding="utf-8"))
    return {int(size): Judge(**figures) for size, figures in listed.items()}


def judge_for(size: int) -> Judge:
    if size not in judges():
        known = " and ".join(f"{size}x{size}" for size in judges())
        raise BadInput(f"the shipped models know {known}, not {size}x{size}: try --model katago-b6")
    return judges()[size]


def judge_of(model: "Model", size: int) -> Judge:
    """Figures belong to weights on one board size, whatever a model is called."""
    from valuenet.nets.model import weights_digest  # here, since a refusal need not wait for torch

    if size in judges() and judges()[size].weights == weights_digest(model.network):
        return judges()[size]
    return Judge(Path(model.name).name or model.name)  # a review is shared: it names no folder
