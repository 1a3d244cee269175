"""How a lab's check speaks to the student. It fails by raising, which is what nbgrader marks."""

from collections.abc import Callable
from typing import Any, TypeVar

from valuenet.display.language import t
from valuenet.display.numerals import with_local_marks

Answer = TypeVar("Answer")


class NotYet(AssertionError):
    """The answer is missing or wrong. The message is a hint, in the reader's language."""


def require(is_right: object, hint: str) -> None:
    if not is_right:
        raise NotYet(with_local_marks(hint))


def attempt(function: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer:
    """Call the student's code. Its own errors pass through, since their lines help most."""
    try:
        return function(*arguments, **options)
    except NotImplementedError:
        raise NotYet(t("Not answered yet: write your code, and run its cell first.")) from None


def passed() -> None:
    print("✓", t("Correct."))
