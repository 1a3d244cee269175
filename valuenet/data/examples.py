"""A dataset as torch's `DataLoader` takes it, for a training loop of your own."""

from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from valuenet.data.arrays import GameArrays
from valuenet.data.batches import make_batch
from valuenet.go.planes import PLANES
from valuenet.go.symmetry import SYMMETRIES

Data = TypeVar("Data", bound=GameArrays)


class Examples(torch.utils.data.Dataset[dict[str, Tensor]], Generic[Data]):
    """Each example is a dict of tensors, for the side to move.

    planes (49, size, size), komi () and passed () are a network's inputs.
    value (), move (), policy (size*size + 1,) and ownership (size, size) are its labels.
    A value or ownership that is unknown is NaN.
    """

    def __init__(self, data: Data, symmetries: bool) -> None:
        self.data = data
        self.views = SYMMETRIES if symmetries else 1

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: int) -> dict[str, Tensor]:
        return self.__getitems__([index])[0]

    def __getitems__(self, indices: Sequence[int]) -> list[dict[str, Tensor]]:
        """A loader asks for a whole batch at once. Torch seeds each of its workers differently."""
        views = torch.randint(self.views, (len(indices),)).numpy()
        inputs, targets = make_batch(self.data, self.data.examples[np.asarray(indices)], views)
        arrays = {
            "planes": (inputs.planes[:, None] >> np.arange(PLANES)[:, None, None] & 1).astype("f4"),
            "komi": inputs.komi,
            "passed": inputs.passed,
            "value": targets.value_target,
            "move": targets.move.astype(np.int64),
            "policy": targets.policy_target,
            "ownership": targets.ownership,
        }
        rows = zip(*map(torch.from_numpy, arrays.values()), strict=True)
        return [dict(zip(arrays, row, strict=True)) for row in rows]
