"""Checks of the numbers in any settings."""

import math
import sys
from collections.abc import Container
from numbers import Real
from typing import Any

from valuenet.errors import BadInput

MAX_SEED = 2**63 - 1

# Far above any run that the papers report. More would only fill the memory.
MOST = {
    **dict.fromkeys(("batch_size", "positions", "at_once", "games_at_once"), 2**16),
    **dict.fromkeys(("filters", "value_filters", "leaves_at_once"), 2**12),
    **dict.fromkeys(("blocks", "layers", "depth", "candidates", "komi_spread"), 1000),
    **dict.fromkeys(("games_per_shard", "shard_positions", "shard_games", "test_games"), 10**7),
    "value_layers": 1000,
    "simulations": 10**7,
    "labellers": 64,
    "games": 10**8,
    "seed": MAX_SEED,
}


def check_most(**numbers: Any) -> None:
    for name, value in numbers.items():
        most = MOST.get(name, sys.float_info.max)
        if value is not None and value > most:
            raise BadInput(f"{name} must be at most {most:,}, not {value:,}")


def check_numbers(
    settings: object,
    counts: Container[str] = (),
    shares: Container[str] = (),
    signed: Container[str] = (),
) -> None:
    """Unless `signed`, a number is finite and from 0. `counts` start at 1; `shares` end at 1."""
    for name, value in vars(settings).items():
        if isinstance(value, Real) and name not in signed:
            check_most(**{name: value})
            number, least = float(value), int(name in counts)
            if name in shares and not 0 <= number <= 1:
                raise BadInput(f"{name} must be from 0 to 1, not {value}")
            if not least <= number < math.inf:
                raise BadInput(f"{name} must be at least {least}, not {value}")
