"""The settings of a training run."""

import math
from dataclasses import dataclass

from valuenet.errors import BadInput
from valuenet.validation import check_numbers

DEFAULT_LEARNING_RATES = {"adamw": 0.002, "sgd": 0.003, "muon": 0.004}
DEFAULT_WEIGHT_DECAYS = {"adamw": 0.05, "sgd": 0.0001, "muon": 0.05}
WARM_UP_SHARE = 0.02

_CHOICES = {
    "optimizer": ("adamw", "sgd", "muon"),
    "schedule": ("cosine", "constant"),
    "value_loss": ("mse", "cross-entropy"),
}
_COUNTS = ("steps", "batch_size", "validate_every", "validation_positions")


@dataclass(frozen=True, kw_only=True)
class Settings:
    steps: int = 2000
    batch_size: int = 128  # AlphaGo's value network: 32, for 50 million steps
    optimizer: str = "adamw"  # AlphaGo: "sgd"
    learning_rate: float | None = None  # None: the optimizer's default, above
    weight_decay: float | None = None
    momentum: float = 0.9  # for "sgd"; AlphaGo had none, and AlphaGo Zero 0.9
    schedule: str = "cosine"  # a short warm-up and then down to 0, or "constant"
    value_loss: str = "mse"
    value_weight: float = 1.0  # the policy's loss has weight 1
    ownership_weight: float = 1.0
    lead_weight: float = 1.0  # for data that a teacher has labelled
    symmetries: bool = True  # augmentation: each example in a random one of its 8 views
    komi_spread: int = 0  # recount played-out games at a komi up to this many points away
    validate_every: int = 250  # steps; a checkpoint is saved each time
    validation_positions: int = 4096
    patience: int = 10  # stop after this many validations without a new best; 0 never stops
    seed: int = 0  # for batches, augmentation and dropout; not for a network that exists already

    def __post_init__(self) -> None:
        if callable(self.optimizer):
            raise BadInput("an optimizer's class goes to vn.train(..., optimizer=), not here")
        for name, choices in _CHOICES.items():
            value = getattr(self, name)
            if value not in choices:
                raise BadInput(f"{name} must be {' or '.join(choices)}, not {value!r}")
        check_numbers(self, counts=_COUNTS)

    @property
    def peak_learning_rate(self) -> float:
        if self.learning_rate is None:
            return DEFAULT_LEARNING_RATES[self.optimizer]
        return self.learning_rate

    def learning_rate_at(
        self, step: float, peak: float | None = None, min_warm_up: int = 0
    ) -> float:
        peak = self.peak_learning_rate if peak is None else peak
        if self.schedule == "constant":
            return peak
        warm_up = min(1.0, (step + 1) / max(WARM_UP_SHARE * self.steps, min_warm_up))
        return peak * warm_up * (1 + math.cos(math.pi * step / self.steps)) / 2
