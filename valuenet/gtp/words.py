"""The protocol's arguments. Each function raises the protocol's own message."""

import logging
import math
import re
from collections.abc import Sequence

from valuenet.errors import BadInput
from valuenet.go.board import BLACK, WHITE
from valuenet.play.clock import Clock

COLOURS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}
SYNTAX_ERROR = "syntax error"

log = logging.getLogger(__name__)


def parse(line: str) -> tuple[str, str, list[str]] | None:
    """A command's number, name and arguments. None for a blank line or a comment."""
    words = re.sub(r"#.*|[\x00-\x08\x0a-\x1f\x7f\ufeff]", "", line).split()
    if not words:
        return None
    number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
    name, *arguments = words or [""]
    return number, name, arguments


def to_colour(text: str) -> int:
    if text.lower() not in COLOURS:
        raise BadInput(SYNTAX_ERROR)
    return COLOURS[text.lower()]


def to_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text):
        raise BadInput(SYNTAX_ERROR)
    return int(text)


def to_number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        raise BadInput(SYNTAX_ERROR) from None
    if not math.isfinite(number):
        raise BadInput(SYNTAX_ERROR)
    return number


def to_clock(system: str, numbers: Sequence[str]) -> Clock:
    match system, *numbers:
        case ["none"]:
            return Clock()
        case ["absolute", main_time]:
            return Clock(0, 0, to_number(main_time))
        case ["canadian", main_time, period, stones]:
            return Clock(to_number(period), to_count(stones), to_number(main_time))
        case ["byoyomi", main_time, period, periods]:
            if not to_count(periods):
                return Clock(0, 0, to_number(main_time))
            return Clock(to_number(period), 1, to_number(main_time))
    raise BadInput(SYNTAX_ERROR)


def reason(error: Exception) -> str:
    """What to answer for a command that failed. A bug is logged, and the engine lives on."""
    if isinstance(error, BadInput):
        return str(error)
    log.error("A command failed", exc_info=error)
    return "internal error: see standard error"
