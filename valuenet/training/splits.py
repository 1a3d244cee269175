"""Which examples a run trains and validates on, and what its model then knows."""

from dataclasses import replace

import numpy as np

from valuenet.data.dataset import VALIDATION_ONE_IN, Dataset
from valuenet.data.examples import Examples
from valuenet.errors import BadInput
from valuenet.nets.model import Model
from valuenet.training.settings import Settings

SAMPLE = 100_000  # examples, enough for any share that is needed here


def as_dataset(data: object) -> Dataset:
    if isinstance(data, Examples):
        return data.data
    if not isinstance(data, Dataset):
        raise BadInput(
            f"the data must be a vn.Dataset, not a {type(data).__name__}: see vn.Dataset.from_games"
        )
    return data


def split(data: Dataset, validation: Dataset | None) -> tuple[Dataset, Dataset]:
    """Training and validation examples. No game is on both sides."""
    if validation is not None:
        if validation.size != data.size:
            raise BadInput(
                f"the games are of size {data.size}, but the validation games of {validation.size}"
            )
        return data.select(~np.isin(_keys(data), _keys(validation))), validation
    training, validation = data.split()
    if len(training) and len(validation):
        return training, validation
    # It may be one side of that split already. Other digits of the keys split it again.
    validates = _keys(data) // VALIDATION_ONE_IN % VALIDATION_ONE_IN == 0
    return data.select(~validates), data.select(validates)


def _keys(data: Dataset) -> np.ndarray:
    """(examples,): the key of each one's game."""
    return data.keys[data.games_of(data.examples)]


def single_komi(training: Dataset, start: Model | None) -> float:
    """The komi for a value that cannot read it: the one that it knew, or else the commonest."""
    komi, counts = np.unique(training.komi[_sampled_games(training)], return_counts=True)
    if start is not None and start.usual_komi in komi:
        return start.usual_komi
    return float(komi[counts.argmax()])


def at_komi(data: Dataset, komi: float) -> Dataset:
    return data.select((data.komi == komi)[data.games_of(data.examples)])


def has_results(data: Dataset) -> bool:
    return not np.isnan(data.results[_sampled_games(data)]).all()


def komi_range(training: Dataset, settings: Settings) -> tuple[float, float]:
    """The komi that training covers. The rarest 1% at each end is too little to count."""
    games = _sampled_games(training)
    komi, spread = training.komi[games], settings.komi_spread * training.played_out[games]
    lowest = np.quantile(komi - spread, 0.01, method="nearest")
    return float(lowest), float(np.quantile(komi + spread, 0.99, method="nearest"))


def most_handicap(training: Dataset) -> int:
    """The most stones set up in a game. As with komi, the rarest 1% are too few to count."""
    handicaps = training.handicaps()[_sampled_games(training)]
    return int(np.quantile(handicaps, 0.99, method="nearest"))


def _sampled_games(data: Dataset) -> np.ndarray:
    return data.games_of(data.sample(SAMPLE).examples)


def merge_ranges(start: Model, trained: Model) -> Model:
    """More training adds to a model's range of komi, unless that would span a gap."""
    (low, high), (new_low, new_high) = start.komi_range, trained.komi_range
    if new_low > high + 1 or new_high < low - 1:
        return trained
    return replace(
        trained,
        komi_range=(min(low, new_low), max(high, new_high)),
        most_handicap=max(start.most_handicap or 0, trained.most_handicap or 0),
        other_sizes=tuple(size for size in start.sizes if size != trained.board_size),
        fair_komi=start.usual_komi,
    )
