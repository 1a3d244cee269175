"""Games kept as moves, two bytes each. Planes are made only when a batch asks for them."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from valuenet.go.replay import FIRST_MOVE_ACTION, KIND

FULL_OWNERSHIP, UNKNOWN_OWNERSHIP = 127, -128  # as a byte


def _nothing(dtype: type, *shape: int) -> Any:
    return field(default_factory=lambda: np.empty((0, *shape), dtype))


@dataclass(frozen=True, eq=False)
class GameArrays:
    """The fields of a `Dataset`: all that is needed to make batches from one."""

    size: int
    actions: np.ndarray  # (all actions,) int16, game after game; see `replay`
    starts: np.ndarray  # (games + 1,) where each game starts in `actions`
    keys: np.ndarray  # (games,) uint64, from `game_key`
    komi: np.ndarray  # (games,)
    results: np.ndarray  # (games,) for Black: +1, 0, -1, or NaN if play did not decide it
    played_out: np.ndarray  # (games,) bool: the last board, counted as it is, gives the result
    examples: np.ndarray  # (positions,) each is the offset in `actions` of the move played next
    left_out: dict[str, int] = field(default_factory=dict)  # games, by cause
    # A search or a teacher gives some positions better labels than the result and the move played.
    searched: np.ndarray = _nothing(np.int64)  # (k,) their offsets in `actions`, ascending
    search_values: np.ndarray = _nothing(np.float32)  # (k,) for the side to move
    search_policies: np.ndarray = _nothing(np.float16, 0)  # (k, size*size + 1)
    search_ownership: np.ndarray = _nothing(np.int8, 0)  # (k, size*size), from a teacher only
    search_leads: np.ndarray = _nothing(np.float32)  # (k,), likewise

    def __len__(self) -> int:
        return len(self.examples)

    def __repr__(self) -> str:
        return f"{len(self):,} positions of {self.game_count:,} games on {self.size}x{self.size}"

    def games_of(self, examples: np.ndarray) -> np.ndarray:
        """The number of the game that each example is from."""
        return np.searchsorted(self.starts, examples, side="right") - 1

    @property
    def game_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.games_of(self.examples))))

    def is_in_bounds(self) -> bool:
        """Compiled code does not check its indices, so a file's are checked once here."""
        games, kinds = len(self.starts) - 1, self.actions // KIND
        return bool(
            2 <= self.size <= 19
            and all(len(a) == games for a in (self.keys, self.komi, self.results, self.played_out))
            and (self.starts[0], self.starts[-1]) == (0, len(self.actions))
            and np.all(np.diff(self.starts) > 0)
            and np.all(np.isin(kinds, (0, 1, 2, 5, 6)))
            and np.all(self.actions % KIND < self.size**2 + (self.actions >= FIRST_MOVE_ACTION))
            and np.all((self.examples >= 0) & (self.examples < len(self.actions)))
            and np.all(self.actions[self.examples] >= FIRST_MOVE_ACTION)
            and np.all(np.diff(self.searched) > 0)
            and len(self.search_values) == len(self.search_policies) == len(self.searched)
            and (not len(self.searched) or self.search_policies.shape[1:] == (self.size**2 + 1,))
            and len(self.search_ownership) == len(self.search_leads) in (0, len(self.searched))
            and (not len(self.search_leads) or self.search_ownership.shape[1:] == (self.size**2,))
        )


ARRAY_NAMES = [each.name for each in fields(GameArrays) if each.name not in ("size", "left_out")]
