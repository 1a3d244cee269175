"""Reading a drawn board, in the plain style that `Position.diagram` writes or Sensei's Library's.

       A B C                        $$W A corner of a 19×19 board
     3 . X .                        $$ +--------
     2 . O .                        $$ | . . 2 .
     1 . . .                        $$ | . X 1 ,
    White to move, komi 7           $$ | . O a .

Plain: X and O in either case, and . for empty, or , + * for a star point. The spaces, coordinates
and last line may be left out, and a frame is ignored.

Sensei's Library's (https://senseis.xmp.net/?HowDiagramsWork): each line starts with $$, and the
first may say who starts and the board's size. Its edges show which part of the board is drawn.
Numbers are moves. Capitals are marked stones and points, and small letters, even x and o, name
empty points.
"""

import re
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import BLACK, EMPTY, MAX_SIZE, MIN_SIZE, WHITE, opponent

_PLAIN = {BLACK: "Xx", WHITE: "Oo", EMPTY: ".,+*"}
_MOVES = "1234567890"  # 0 is the tenth
_SENSEIS = {BLACK: "XB#YZ", WHITE: "OW@QP", EMPTY: ".,+*CSTM" + ascii_lowercase + _MOVES}

_CAPTION = re.compile(r"(Black|White) to move, komi (-?\d+(?:\.\d+)?(?:e[-+]\d+)?)")
_COLUMN_LETTERS = re.compile(r"A\s*B[A-Z\s]*", re.IGNORECASE)
_NUMBERED_ROW = re.compile(r"([1-9]\d?)(?P<points>.*?)\1?")  # its number may be on both sides
_EDGE = re.compile(r"[-+|\s]*-[-+|\s]*")
_SENSEIS_HEADER = re.compile(r"(?P<first>[BW]?)c?(?P<size>\d{0,3})")


class Diagram(NamedTuple):
    stones: np.ndarray  # (size, size), before the moves
    to_move: int = BLACK  # likewise
    komi: float | None = None
    moves: tuple[int, ...] = ()  # move indices


def read_diagram(text: str) -> Diagram:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        raise BadInput("the diagram is empty")
    return _read_senseis(lines) if lines[0].startswith("$$") else _read_plain(lines)


def _read_plain(lines: list[str]) -> Diagram:
    caption = _CAPTION.fullmatch(lines[-1])
    if caption:
        lines = lines[:-1]
    rows = []
    for line in lines:
        if not _COLUMN_LETTERS.fullmatch(line) and not _EDGE.fullmatch(line):
            numbered = _NUMBERED_ROW.fullmatch(line)
            rows.append(_points(numbered["points"] if numbered else line))
    stones = _stones(rows, _PLAIN)
    height, width = stones.shape
    if height != width:
        raise BadInput(f"the diagram is {width} points wide and {height} high: it must be square")
    if not caption:
        return Diagram(stones)
    return Diagram(stones, BLACK if caption[1] == "Black" else WHITE, float(caption[2]))


def _read_senseis(lines: list[str]) -> Diagram:
    lines = [line.removeprefix("$$") for line in lines]
    header = _SENSEIS_HEADER.match(lines[0])
    assert header  # each of its parts may be empty
    if not _EDGE.fullmatch(lines[0]):
        lines = lines[1:]
    lines = [line.replace("_", "").strip() for line in lines]  # _ is a margin
    lines = [line for line in lines if line and line[0] not in "[{"]  # those are links and arrows
    drawn = [line for line in lines if not _EDGE.fullmatch(line)]
    rows = [_points(line) for line in drawn]
    part = _stones(rows, _SENSEIS)

    height, width = part.shape
    has_top, has_bottom = bool(_EDGE.fullmatch(lines[0])), bool(_EDGE.fullmatch(lines[-1]))
    has_left, has_right = drawn[0].startswith("|"), drawn[0].endswith("|")
    if has_top and has_bottom:
        size = height
    elif has_left and has_right:
        size = width
    else:
        size = int(header["size"] or MAX_SIZE)
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise BadInput(f"the diagram's board must have {MIN_SIZE} to {MAX_SIZE} lines, not {size}")
    top = _offset(height, size, has_top, has_bottom, "rows")
    left = _offset(width, size, has_left, has_right, "columns")
    stones = np.zeros((size, size), np.uint8)
    stones[top : top + height, left : left + width] = part

    numbered = _numbered_moves(rows)
    to_move = WHITE if header["first"] == "W" else BLACK
    if numbered and numbered[0][0] % 2 == 0:  # the header gives the colour of the odd numbers
        to_move = opponent(to_move)
    moves = tuple((top + row) * size + left + column for _, row, column in numbered)
    return Diagram(stones, to_move, moves=moves)


def _points(line: str) -> str:
    """One character for each point of a row."""
    return "".join(line.split()).strip("|")


def _stones(rows: list[str], symbols: dict[int, str]) -> np.ndarray:
    """(height, width) of EMPTY, BLACK and WHITE. `symbols` has the characters for each."""
    if not rows:
        raise BadInput("the diagram has no rows of points")
    colours = {symbol: colour for colour, own in symbols.items() for symbol in own}
    for number, row in enumerate(rows, 1):
        for column, symbol in enumerate(row, 1):
            if symbol not in colours:
                raise BadInput(
                    f"row {number} from the top of the diagram has {symbol!r} in column {column}: "
                    "use X for Black, O for White and . for an empty point"
                )
    widths = [len(row) for row in rows]
    usual = max(widths, key=widths.count)
    for number, width in enumerate(widths, 1):
        if width != usual:
            raise BadInput(
                f"row {number} from the top of the diagram has {width} points, "
                f"but row {widths.index(usual) + 1} has {usual}"
            )
    return np.array([[colours[symbol] for symbol in row] for row in rows], np.uint8)


def _offset(drawn: int, size: int, has_first_edge: bool, has_last_edge: bool, lines: str) -> int:
    """How many of the board's rows, or columns, come before those that are drawn."""
    if drawn == size:
        return 0
    if drawn > size or (has_first_edge and has_last_edge):
        raise BadInput(f"the diagram has {drawn} {lines}, but its board is {size}x{size}")
    if not has_first_edge and not has_last_edge:
        raise BadInput(
            f"the diagram has {drawn} of the board's {size} {lines}, and no edge to show which: "
            "draw the nearest edges with - and |"
        )
    return 0 if has_first_edge else size - drawn


def _numbered_moves(rows: list[str]) -> list[tuple[int, int, int]]:
    """The number, row and column of each move, in order."""
    moves = sorted(
        (_MOVES.index(symbol) + 1, row, column)
        for row, points in enumerate(rows)
        for column, symbol in enumerate(points)
        if symbol in _MOVES
    )
    for (before, _, _), (number, row, _) in zip(moves, moves[1:], strict=False):
        if number != before + 1:
            raise BadInput(
                f"row {row + 1} from the top of the diagram has move {number}, but the one after "
                f"{before} is {before + 1}: each move must be drawn, and only once"
            )
    return moves
