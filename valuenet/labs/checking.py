"""How a lab speaks to the student. A check fails by raising, which is what nbgrader marks."""

import linecache
from collections.abc import Callable
from functools import wraps
from traceback import walk_tb
from types import TracebackType
from typing import Any, ParamSpec

from valuenet.display.language import t
from valuenet.display.numerals import with_local_marks
from valuenet.errors import BadInput

Arguments = ParamSpec("Arguments")

MOST_LINES = 3  # of the student's code to quote, the innermost last


class NotYet(AssertionError):
    """The answer is missing or wrong. The message is a hint, in the reader's language."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback: where their code stopped, and the hint."""
        error, lines = self.__cause__, []
        if error is not None:
            lines = [f"{name}: {line}" for name, line in _students_lines(error)[-MOST_LINES:]]
            lines.append(f"{type(error).__name__}: {error}")
        return [*lines, f"✗ {self}"]


def require(is_right: object, hint: str) -> None:
    if not is_right:
        raise NotYet(with_local_marks(hint))


def check(judge: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Decorate a function that judges an answer, so that it ends in "Correct" or in a hint."""

    @wraps(judge)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            judge(*args, **kwargs)
        except NotYet:
            raise
        except Exception as error:
            raise _as_hint(error)  # noqa: B904, since the hint chooses its own cause
        print("✓", t("Correct."))

    return checked


def give_hints() -> None:
    """Have this notebook end any cell with a hint, if an earlier answer is missing."""
    from IPython.core.getipython import get_ipython  # the capstone's command can do without

    def show_hint(shell: Any, kind: type, error: Exception, stack: TracebackType, **_: Any) -> None:
        shell.showtraceback((NotYet, _as_hint(error), stack))

    shell: Any = get_ipython()
    shell.set_custom_exc((NotImplementedError, NameError, BadInput), show_hint)


def _as_hint(error: Exception) -> NotYet:
    """With the error as its cause, unless the hint says it all."""
    lines = _students_lines(error)
    if isinstance(error, NotImplementedError) and not error.args:  # torch's have a message
        blank = t("Not answered yet: write your code, and run its cell first.")
        return NotYet(f"{lines[-1][0]}: {blank}" if lines else blank)
    if type(error) is NameError and not lines:
        early = t("This does not exist yet. Finish the answers above, and run the cells in order.")
        return NotYet(f"{error.name}: {early}")
    if isinstance(error, BadInput) and not lines:
        return NotYet(str(error))
    hint = NotYet(
        t("Your code stopped at the line above. Check its names, types and shapes.")
        if lines
        else t("The check cannot use your answer. Compare its arguments and result with the task.")
    )
    hint.__cause__ = error
    return hint


def _students_lines(error: BaseException) -> list[tuple[str, str]]:
    """Each function of the notebook that the error passed through, and the line that it was at."""
    return [
        (frame.f_code.co_qualname, linecache.getline(frame.f_code.co_filename, number).strip())
        for frame, number in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__" and frame.f_code.co_name != "<module>"
    ]
