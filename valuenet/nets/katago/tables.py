"""Functions of bf16 numbers by table, for a CPU.

There torch multiplies bf16 matrices so quickly that a transformer spends most of its time on
exponentials. But a bf16 number has only 65,536 values, so the answers can be looked up.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from torch import Tensor

from valuenet.go.compiled import kernel

MOST_THREADS = 4  # looking up takes one thread, and more than this many compute as quickly


def suits_tables(numbers: Tensor) -> bool:
    is_short = numbers.is_cpu and numbers.dtype == torch.bfloat16
    return is_short and not numbers.requires_grad and torch.get_num_threads() <= MOST_THREADS


def look_up_(function: Callable[[Tensor], Tensor], numbers: Tensor) -> Tensor:
    """Replace each of the contiguous `numbers` by `function` of it."""
    _replace(_bits(numbers), _table(function))
    return numbers


@cache
def _table(function: Callable[[Tensor], Tensor]) -> np.ndarray:
    return _bits(function(torch.from_numpy(np.arange(2**16, dtype=np.uint16)).view(torch.bfloat16)))


def _bits(numbers: Tensor) -> np.ndarray:
    """The same memory, as a row of integers."""
    return numbers.view(torch.uint16).view(-1).numpy()


@kernel
def _replace(bits: np.ndarray, table: np.ndarray) -> None:
    for at in range(len(bits)):
        bits[at] = table[bits[at]]
