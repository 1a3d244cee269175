"""Does a faster copy of a network still give the original's answers?"""

from collections.abc import Sequence

import numpy as np
from torch import nn

from valuenet.go.position import Position
from valuenet.nets.inference import Evaluation, infer_positions

# The mean errors that are allowed: two or three times those of `go9` in 8 bits.
TOLERANCES = {"value": 0.04, "policy": 0.06, "ownership": 0.04, "lead": 1.5}
WORST = 8  # times its tolerance, for any one position


def agrees(
    copy: nn.Module, positions: Sequence[Position], expected: Evaluation, slack: float = 1
) -> bool:
    """slack: multiplies every tolerance."""
    try:
        answers = infer_positions(copy, positions)
    except (RuntimeError, ValueError):  # such as a tensor that it makes in 32 bits, or NaN
        return False
    return all(
        errors.mean() <= slack * TOLERANCES[name]
        and errors.max() <= slack * TOLERANCES[name] * WORST
        for name, errors in errors_by_head(answers, expected).items()
    )


def errors_by_head(answers: Evaluation, expected: Evaluation) -> dict[str, np.ndarray]:
    """(n,) for each head. A policy's error is the share of its probability that has moved."""
    errors = {}
    for name in TOLERANCES:
        if getattr(expected, name) is not None:
            gaps = np.abs(getattr(answers, name) - getattr(expected, name))
            gaps = gaps.reshape(len(gaps), -1)
            errors[name] = gaps.sum(1) / 2 if name == "policy" else gaps.mean(1)
    return errors
