"""The settings of a search."""

import math
import sys
from collections.abc import Container
from dataclasses import dataclass
from numbers import Real
from typing import Any

from valuenet.errors import BadInput

MAX_SEED = 2**63 - 1
REPLY_SECONDS = 60.0  # for another program
LONG_SEARCH, GROWN_BATCH = 400, 24  # simulations and leaves: see `batch_at`

# Far above any run that the papers report. More would only fill the memory.
MOST = {
    **dict.fromkeys(("batch_size", "positions", "at_once", "games_at_once"), 2**16),
    **dict.fromkeys(("filters", "leaves_at_once"), 2**12),
    **dict.fromkeys(("blocks", "layers", "depth", "candidates", "komi_spread"), 1000),
    **dict.fromkeys(("games_per_shard", "shard_positions", "shard_games", "test_games"), 10**7),
    "simulations": 10**7,
    "labellers": 64,
    "games": 10**8,
    "seed": MAX_SEED,
}


@dataclass(frozen=True, kw_only=True)
class SearchSettings:
    simulations: int = 400  # new ones for each move; 0 asks the evaluator once
    mix: float = 0.0  # λ: a leaf's value is (1 - λ) * network + λ * rollout. AlphaGo: 0.5
    rollouts: str = "learned"  # the shipped rollout policy, "uniform", or a file
    c_puct: float = 2.0  # the weight of the priors. AlphaGo: 5, with far more simulations
    first_play_penalty: float = 0.2  # an untried move counts as this much worse than its parent
    leaves_at_once: int | None = None  # of one game, in one batch. None: see `batch_at`
    root: str = "puct"  # or "gumbel"
    candidates: int = 8  # for "gumbel": the moves that are tried. The paper: 16
    value_scale: float = 0.1  # for "gumbel": how far values may overrule priors. The paper: 1
    seed: int = 0

    def __post_init__(self) -> None:
        if self.root not in ("puct", "gumbel"):
            raise BadInput(f"root must be puct or gumbel, not {self.root!r}")
        check_numbers(self, counts=("leaves_at_once", "candidates"), shares=("mix",))

    @property
    def batch_per_game(self) -> int:
        """Larger batches are faster, but each leaf is chosen knowing less."""
        return self.leaves_at_once or min(max(self.simulations // 32, 1), 16)

    def batch_at(self, step: int, size: int) -> int:
        """On 9×9 a network needs more leaves to keep busy, so a long search adds one each step."""
        is_long = self.simulations >= LONG_SEARCH and not self.uses_gumbel
        if is_long and size == 9 and not self.leaves_at_once:
            return min(self.batch_per_game + step, GROWN_BATCH)
        return self.batch_per_game

    @property
    def uses_gumbel(self) -> bool:
        return self.root == "gumbel"


def check_most(**numbers: Any) -> None:
    for name, value in numbers.items():
        if value is not None and value > (most := MOST.get(name, sys.float_info.max)):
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
