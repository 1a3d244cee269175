"""The protocol's arguments. Each function raises the protocol's own message."""

import math
import re

from valuenet.go.board import BLACK, WHITE

COLOURS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}
SYNTAX_ERROR = "syntax error"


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
        raise ValueError(SYNTAX_ERROR)
    return COLOURS[text.lower()]


def to_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text):
        raise ValueError(SYNTAX_ERROR)
    return int(text)


def to_number(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise ValueError(SYNTAX_ERROR)
