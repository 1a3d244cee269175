"""The settings of a search."""

from dataclasses import asdict, dataclass

from valuenet.errors import BadInput
from valuenet.validation import check_numbers

REPLY_SECONDS = 60.0  # for another program
FEWEST_BATCHES, LARGEST_BATCH = 32, 16  # of one search, by default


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
            raise BadInput(f"root must be puct or gumbel, not {self.root!r}")
        check_numbers(self, counts=("leaves_at_once", "candidates"), shares=("mix",))

    @property
    def batch_per_game(self) -> int:
        """Larger batches are faster, but each leaf is chosen knowing less."""
        return self.leaves_at_once or min(max(self.simulations // FEWEST_BATCHES, 1), LARGEST_BATCH)

    @property
    def uses_gumbel(self) -> bool:
        return self.root == "gumbel"


DEFAULTS = asdict(SearchSettings())  # the page searches with these
