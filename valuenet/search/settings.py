"""The settings of a search."""

import math
from collections.abc import Container
from dataclasses import dataclass
from numbers import Real

MAX_SEED = 2**63 - 1


@dataclass(frozen=True, kw_only=True)
class SearchSettings:
    simulations: int = 400  # new ones for each move; 0 asks the evaluator once
    mix: float = 0.0  # λ: a leaf's value is (1 - λ) * network + λ * rollout. AlphaGo: 0.5
    rollouts: str = "learned"  # the shipped rollout policy, "uniform", or a file
    c_puct: float = 2.0  # the weight of the priors. AlphaGo: 5, with far more simulations
    first_play_penalty: float = 0.2  # an untried move counts as this much worse than its parent
    leaves_at_once: int | None = None  # of one game, in one batch. None: see `batch_per_game`
    root: str = "puct"  # or "gumbel"
    candidates: int = 8  # for "gumbel": the moves that are tried. The paper: 16
    value_scale: float = 0.1  # for "gumbel": how far values may overrule priors. The paper: 1
    seed: int = 0

    def __post_init__(self) -> None:
        if self.root not in ("puct", "gumbel"):
            raise ValueError(f"root must be puct or gumbel, not {self.root!r}")
        if self.seed > MAX_SEED:
            raise ValueError(f"seed must be at most {MAX_SEED}, not {self.seed}")
        check_numbers(self, counts=("leaves_at_once", "candidates"), shares=("mix",))

    @property
    def batch_per_game(self) -> int:
        """Larger batches are faster, but each leaf is chosen knowing less."""
        return self.leaves_at_once or min(max(self.simulations // 32, 1), 16)

    @property
    def uses_gumbel(self) -> bool:
        return self.root == "gumbel"


def check_numbers(
    settings: object,
    counts: Container[str] = (),
    shares: Container[str] = (),
    signed: Container[str] = (),
) -> None:
    """Unless `signed`, a number is finite and from 0. `counts` start at 1; `shares` end at 1."""
    for name, value in vars(settings).items():
        if isinstance(value, Real) and name not in signed:
            number, least = float(value), int(name in counts)
            if name in shares and not 0 <= number <= 1:
                raise ValueError(f"{name} must be from 0 to 1, not {value}")
            if not least <= number < math.inf:
                raise ValueError(f"{name} must be at least {least}, not {value}")
