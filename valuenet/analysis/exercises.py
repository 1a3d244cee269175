"""The book's exercises, as arguments with known answers."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

from valuenet.go.board import BLACK, WHITE

CASES: dict[str, list[tuple[tuple[Any, ...], float]]] = {
    "value_for_mover": [((0.75, BLACK), 0.5), ((0.75, WHITE), -0.5), ((0.1, WHITE), 0.8)],
    "costliest_move": [
        (([0.5, 0.6, 0.55, 0.2, 0.3],), 3),
        (([0.5, 0.4, 0.8, 0.7, 0.7],), 2),
        (([0.4, 0.9, 0.3, 0.2, 0.25],), 3),
    ],
    "best_after_reply": [
        (([[0.9, -0.4], [0.2, 0.1], [0.5, -0.1]],), 1),
        (([[-0.2, -0.3], [0.8, -0.9], [-0.6, 0.0]],), 0),
        (([[0.1, 0.0, 0.3], [-0.5, 0.9, 0.9], [0.4, 0.3, 0.2]],), 2),
    ],
    "rollouts_needed": [((0.5,), 4), ((0.125,), 64), ((0.03,), 1112)],
    "policy_parameters": [((192, 12, 19), 3_882_793), ((32, 4, 9), 66_289), ((8, 1, 5), 9641)],
    "layers_to_span": [((19,), 17), ((9,), 7), ((3,), 1)],
    "he_deviation": [((192, 3), 0.034021), ((49, 5), 0.040406), ((2, 1), 1.0)],
}


class Miss(NamedTuple):
    """A case that a reader's function got wrong."""

    arguments: tuple[Any, ...]
    expected: float
    answer: Any


def first_miss(function: Callable[..., Any]) -> Miss | None:
    """Try a reader's function on the cases for its name. None if it gets them all."""
    if function.__name__ not in CASES:
        raise ValueError(f"no exercise asks for a function named {function.__name__}")
    for arguments, expected in CASES[function.__name__]:
        answer = function(*arguments)
        if not (isinstance(answer, Real) and math.isclose(answer, expected, abs_tol=1e-5)):
            return Miss(arguments, expected, answer)
    return None
