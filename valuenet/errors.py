"""The error for input that cannot be used. Any other `ValueError` is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

# Why a record cannot be reviewed. `web/live/refusals.js` says each in the reader's language.
Kind = Literal[
    "unreadable file",
    "large file",
    "not a record",
    "UGF",
    "not Go",
    "cut short",
    "damaged",
    "damaged line",
    "damaged move",
    "impossible move",
    "too long",
    "no moves",
    "impossible size",
    "untrained size",
    "unreadable komi",
    "mistyped komi",
    "no komi",
    "untrained komi",
    "unplaced handicap",
    "untrained handicap",
    "set-up stones",
    "no value head",
]


class BadInput(ValueError):
    """Its message is one line of English, safe to print whatever the names in it held.

    A `kind`, with the numbers in `facts`, lets a caller say the same in other words.
    """

    def __init__(self, message: str, kind: Kind | None = None, **facts: float) -> None:
        super().__init__(printable(message))
        self.kind, self.facts = kind, facts


@contextmanager
def refused_as(kind: Kind, **facts: float) -> Iterator[None]:
    """Give this kind to any `BadInput` that is raised inside."""
    try:
        yield
    except BadInput as error:
        error.kind, error.facts = kind, facts
        raise


def printable(text: object) -> str:
    """Text with a space for each control character, which a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in str(text))
