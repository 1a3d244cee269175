"""An immutable Go position: stones, side to move, komi, and the history that superko needs."""

from __future__ import annotations

import math
import operator

import numpy as np

from valuenet import _html
from valuenet.errors import BadInput
from valuenet.go import board as boards
from valuenet.go import rules
from valuenet.go.board import BLACK, BOARD, EMPTY, MAX_SIZE, MIN_SIZE, WHITE, Board
from valuenet.go.coordinates import COLUMNS, from_vertex, to_vertex, vertices
from valuenet.go.diagrams import read_diagram
from valuenet.go.editing import edit, stones_without_liberties

COLOUR_NAMES = {BLACK: "Black", WHITE: "White"}
SYMBOLS = ".XO"  # by EMPTY, BLACK, WHITE
DEFAULT_KOMI = 7.5

_REASONS = {
    rules.OCCUPIED: ("occupied", "the point already has a stone"),
    rules.SUICIDE: ("suicide", "the stone would have no liberty"),
    rules.KO: ("ko", "it would retake at once"),
    rules.SUPERKO: ("ko", "it would repeat an earlier board, which superko forbids"),
}


class IllegalMove(BadInput):
    """A move that the rules forbid. `reason` is "occupied", "suicide" or "ko"."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


def refusal(colour: int, vertex: str, verdict: int) -> IllegalMove:
    """The error for one of `rules.judge_move`'s verdicts."""
    reason, detail = _REASONS[verdict]
    return IllegalMove(f"{COLOUR_NAMES[colour]} cannot play {vertex} ({reason}): {detail}", reason)


def check_size(size: int) -> int:
    if not MIN_SIZE <= operator.index(size) <= MAX_SIZE:
        raise BadInput(f"the board size must be from {MIN_SIZE} to {MAX_SIZE}, not {size}")
    return int(size)


class Position:
    """A position under area scoring and positional superko, with no suicide.

    `Position(size, komi)` is the empty board, and `play` returns a new position.
    """

    __slots__ = ("_boards", "_history", "_komi", "_unedited")

    def __init__(self, size: int = 19, komi: float = DEFAULT_KOMI) -> None:
        if not math.isfinite(komi):
            raise BadInput(f"komi must be a finite number, not {komi}")
        self._komi = float(komi)
        self._boards = np.zeros(1, BOARD)
        self._history = np.zeros(1, np.uint64)
        self._unedited: Position | None = None  # the position before `with_stone` and its like
        boards.clear(self.board, check_size(size))

    @classmethod
    def from_board(cls, board: Board, history: np.ndarray, komi: float) -> Position:
        """A snapshot of a compiled board. `history` (n,) ends with that board's hash."""
        position = cls.__new__(cls)
        position._boards = np.frombuffer(bytearray(board.tobytes()), BOARD)
        position._history = history.copy()
        position._komi = float(komi)
        position._unedited = None
        return position

    @classmethod
    def from_diagram(
        cls, diagram: str, *, to_move: int | None = None, komi: float | None = None
    ) -> Position:
        """Read a drawn board: one line per row, with X for Black, O for White and . for empty.

        It also reads what `diagram` writes, and Sensei's Library's diagrams: see `go.diagrams`.
        `to_move` and `komi` are by default the diagram's own, or else Black and 7.5.

        A drawing has no history, so its stones all count as old. To change a stone of a game's
        position and nothing else, use `with_stone` and `without_stone`.
        """
        if to_move is not None and to_move not in COLOUR_NAMES:
            raise BadInput(f"to_move must be BLACK or WHITE, not {to_move!r}")
        drawn = read_diagram(diagram)
        if komi is None:
            komi = DEFAULT_KOMI if drawn.komi is None else drawn.komi
        position = cls(len(drawn.stones), komi)
        for row, column in np.argwhere(drawn.stones).tolist():
            colour = int(drawn.stones[row, column])
            boards.set_up(position.board, boards.cell_at(row, column), colour)
        if trapped := stones_without_liberties(position.board):
            raise BadInput(f"the diagram has stones with no liberty: {trapped}")
        boards.give_turn(position.board, drawn.to_move)
        position._history[0] = position.board["hash"]
        for move in drawn.moves:
            position = position.play(move)
        return position if to_move is None else position.with_turn(to_move)

    def play(self, move: str | int) -> Position:
        """The position after a move, given as a vertex ("E5", "pass") or a move index."""
        vertex = move if isinstance(move, str) else to_vertex(operator.index(move), self.size)
        cell = boards.cell_of(from_vertex(vertex, self.size), self.size)
        if cell != boards.PASS:
            verdict = rules.judge_move(self.board, cell, self._history)
            if verdict != rules.LEGAL:
                raise refusal(self.to_move, vertex, verdict)
        after = Position.from_board(self.board, self._history, self.komi)
        boards.play(after.board, cell)
        after._history = np.append(self._history, after.board["hash"])
        return after

    def with_stone(self, point: str | int, colour: int) -> Position:
        """The same position with a stone on an empty point, given as a vertex or a move index.

        This is no move. The side to move, the passes and the other stones' ages stay as they are,
        and so does a ko, unless the edit spoils its shape. The new stone counts as old.
        Nothing is captured: if any stones would have no liberty, it raises `BadInput`.

        Within one chain of edits, a stone that is put back has its age again, and undoing every
        edit restores the position itself.
        """
        if colour not in COLOUR_NAMES:
            raise BadInput(f"a stone's colour must be BLACK or WHITE, not {colour!r}")
        return self._edited(point, colour)

    def without_stone(self, point: str | int) -> Position:
        """The same position with one stone lifted off. All else stays, as in `with_stone`."""
        return self._edited(point, EMPTY)

    def _edited(self, point: str | int, colour: int) -> Position:
        index = from_vertex(point, self.size) if isinstance(point, str) else operator.index(point)
        vertex, stones = to_vertex(index, self.size), self.stones
        if vertex == "pass":
            raise BadInput("a pass is not a point of the board")
        if colour == EMPTY and stones.flat[index] == EMPTY:
            raise BadInput(f"there is no stone on {vertex}")
        if colour != EMPTY and stones.flat[index] != EMPTY:
            raise BadInput(f"{vertex} already has a stone: lift it first, with `without_stone`")
        stones.flat[index] = colour

        # Each edit starts again from the game's own position, so their order cannot matter.
        unedited = self._unedited or self
        if np.array_equal(stones, unedited.stones):
            return unedited
        position = Position.from_board(unedited.board, unedited._history, self.komi)
        position._history = edit(position.board, unedited._history, stones)
        position._unedited = unedited
        if trapped := stones_without_liberties(position.board):
            raise BadInput(
                f"a stone on {vertex} would leave {trapped} with no liberty, and an edit captures "
                "nothing: lift stones first with `without_stone`, or use `play`"
            )
        return position

    def with_turn(self, colour: int) -> Position:
        """The same stones with `colour` to move, as if nobody had just passed."""
        position = Position.from_board(self.board, self._history, self.komi)
        boards.give_turn(position.board, colour)
        if self.passes:
            position.board["passes"] = 0
            position.board["in_turn_since"] = self.move_number
        return position

    def with_komi(self, komi: float) -> Position:
        return Position.from_board(self.board, self._history, komi)

    def without_passes(self) -> Position:
        """For judging people's games. After a pass, a network expects every stone to count."""
        return self.with_turn(self.to_move)

    def before_passes(self) -> Position:
        """The same stones, no older for the passes that led here, with no ko and no last move."""
        position = Position.from_board(self.board, self._history, self.komi)
        board = position.board
        board["move_number"] -= self.passes
        board["passes"] = 0
        board["in_turn_since"] = board["move_number"]
        board["ko"] = board["last_move"] = boards.NOWHERE
        return position

    @property
    def board(self) -> Board:
        """The compiled board, for kernels to read. They must copy it before playing on it."""
        return self._boards[0]

    @property
    def history(self) -> np.ndarray:
        """(n,) of uint64: the hash of each board so far, this one last."""
        return self._history.copy()

    @property
    def size(self) -> int:
        return int(self.board["size"])

    @property
    def komi(self) -> float:
        """The points added to White's area."""
        return self._komi

    @property
    def to_move(self) -> int:
        """BLACK or WHITE."""
        return int(self.board["to_move"])

    @property
    def move_number(self) -> int:
        """How many moves have been played, passes included."""
        return int(self.board["move_number"])

    @property
    def passes(self) -> int:
        """How many passes in a row led here."""
        return int(self.board["passes"])

    @property
    def is_over(self) -> bool:
        """True after two passes in a row. Players who dispute the count may still play on."""
        return self.passes >= 2

    @property
    def stones(self) -> np.ndarray:
        """(size, size) of EMPTY, BLACK and WHITE; row 0 is the top."""
        return self._grid("colour").copy()

    @property
    def chains(self) -> np.ndarray:
        """(size, size): a number that the stones of each chain share; 0 on empty points."""
        return self._grid("head").copy()

    @property
    def last_move(self) -> str | None:
        """The vertex just played, or None before the first move."""
        if self.passes:
            return "pass"
        newest = (self._grid("played_at") == self.move_number) & (self.stones != EMPTY)
        return to_vertex(int(newest.argmax()), self.size) if newest.any() else None

    def legal_mask(self) -> np.ndarray:
        """(size*size + 1,) of bool, by move index. A pass is always legal."""
        legal = np.empty(self.size**2 + 1, np.bool_)
        rules.find_legal(self.board, self._history, legal)
        return legal

    def legal_moves(self) -> list[str]:
        """The vertices that `play` accepts, with "pass" last."""
        names = vertices(self.size)
        return [names[index] for index in np.flatnonzero(self.legal_mask())]

    def area(self) -> np.ndarray:
        """(size, size): +1 for Black's area, -1 for White's. Every stone counts as alive."""
        return rules.owners(self.board)

    def score(self) -> float:
        """Black's margin if the board were counted now, after komi."""
        return rules.black_margin(self.board, self.komi)

    def _grid(self, field: str) -> np.ndarray:
        return boards.on_grid(self.board[field], self.size)

    def _key(self) -> tuple[object, ...]:
        turn = self.move_number, self.to_move, self.passes
        return self.size, self.komi, turn, self._history.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def diagram(self, dead: np.ndarray | None = None) -> str:
        """The stones, the side to move and komi as text, which `from_diagram` reads.

        dead: (size, size) of bool, for a count. Those stones are in lower case, and only the board
              is written.
        """
        symbols = np.array(list(SYMBOLS))[self.stones]
        if dead is not None:
            symbols[dead] = np.char.lower(symbols[dead])
        lines = ["   " + " ".join(COLUMNS[: self.size])]
        lines += [f"{self.size - row:2} {' '.join(points)}" for row, points in enumerate(symbols)]
        if dead is None:
            lines.append(self._caption())
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.diagram()

    def _repr_html_(self) -> str:
        last = from_vertex(self.last_move or "pass", self.size)
        return _html.board(self.stones, COLUMNS, last, self._caption())

    def _caption(self) -> str:
        return f"{COLOUR_NAMES[self.to_move]} to move, komi {self.komi:g}"
