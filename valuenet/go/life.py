"""Life and death of walled-in groups, by trying every sequence of moves inside the wall.

Networks and rollouts both misjudge seki and big eyes. Those are small enough to read out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from valuenet.go.benson import mark_safe_areas
from valuenet.go.board import BOARD, CELLS, EMPTY, PASS, Board, cell_at, opponent, play
from valuenet.go.compiled import kernel
from valuenet.go.position import Position
from valuenet.go.regions import beside, regions
from valuenet.go.rules import is_playable

MOST_EMPTY_POINTS = 10  # of a room that is read
FEWEST_STONES = 4  # of a group that is read
MOST_EYE_POINTS = 4  # an enemy group with no more room of its own is part of the fight
MOST_BOARDS = 4000  # for one question
DEEPEST = 60

DEAD, SEKI, ALIVE = "dead", "seki", "alive"


class Room(NamedTuple):
    """A group and its surroundings. Each array is (size, size) of bool."""

    colour: int
    group: np.ndarray  # its largest chain
    inside: np.ndarray  # where moves are tried
    wall: np.ndarray  # enemy stones that are taken to be safe


def rooms(position: Position, colour: int) -> Iterator[Room]:
    """The small parts of the board that the other side's stones wall off."""
    stones, chains = position.stones, position.chains
    empty, enemy = stones == EMPTY, stones == opponent(colour)
    for space in regions(~enemy):
        own = chains[space & (stones == colour)]
        if (space & empty).sum() > MOST_EMPTY_POINTS or len(own) < FEWEST_STONES:
            continue
        wall = np.zeros_like(space)
        for neighbour in regions((enemy | empty) & ~space):
            if (neighbour & empty).sum() > MOST_EYE_POINTS:
                wall |= neighbour & enemy
        inside = next(regions(~wall, touching=space))
        if (inside & empty).sum() <= MOST_EMPTY_POINTS:
            yield Room(colour, chains == np.bincount(own).argmax(), inside, wall & beside(inside))


def fate(position: Position, room: Room) -> str | None:
    """DEAD, SEKI or ALIVE. None if that depends on who moves first, or takes too long to read."""
    owner, attacker = room.colour, opponent(room.colour)

    def can(side: int, first: int) -> bool:
        """The attacker aims to capture the group, and its owner to give it two sure eyes."""
        return _Reader(room, side).succeeds(position.with_turn(first).board)

    try:
        if can(attacker, first=attacker):
            return DEAD if can(attacker, first=owner) else None
        return ALIVE if can(owner, first=owner) else SEKI
    except _TooHard:
        return None


class _TooHard(Exception):
    pass


class _Reader:
    """Can `side` force its aim? Going round in a circle, as in a ko, does not reach it."""

    def __init__(self, room: Room, side: int) -> None:
        self.side, self.owner = side, room.colour
        self.stone = cell_at(*np.argwhere(room.group)[0])
        self.cells = np.array([cell_at(*point) for point in np.argwhere(room.inside)])
        self.wins: set[bytes] = set()
        self.tried: set[bytes] = set()

    def succeeds(self, board: Board) -> bool:
        # A board counts as a failure while it is being read. It may then turn out to be a win, so
        # the reading is repeated until it finds no new one.
        while True:
            known, self.tried = len(self.wins), set()
            if self._wins(np.array([board], BOARD), 0):
                return True
            if len(self.wins) == known:
                return False

    def _wins(self, boards: np.ndarray, depth: int) -> bool:
        """`boards` (1,) holds the board."""
        board = boards[0]
        key = b"%d %d %d" % (board["hash"], board["to_move"], board["ko"])
        if key in self.wins or key in self.tried:
            return key in self.wins
        self.tried.add(key)
        if len(self.tried) > MOST_BOARDS or depth > DEEPEST:
            raise _TooHard
        winner, after = _look(boards, self.cells, self.stone, self.owner)
        if winner != EMPTY:
            wins = winner == self.side
        elif board["to_move"] == self.side:  # the first of `after` is a pass, which cannot help
            wins = any(self._wins(after[n : n + 1], depth + 1) for n in range(1, len(after)))
        else:
            wins = all(self._wins(after[n : n + 1], depth + 1) for n in range(len(after)))
        if wins:
            self.wins.add(key)
        return wins


@kernel
def _look(boards: np.ndarray, cells: np.ndarray, stone: int, owner: int) -> tuple[int, np.ndarray]:
    """The side that has reached its aim, or else EMPTY and the board after a pass and each move."""
    board, safe = boards[0], np.zeros(CELLS, np.uint8)
    if board.colour[stone] != owner:
        return opponent(owner), boards[:0]
    mark_safe_areas(board, safe)
    if safe[stone] == owner:
        return owner, boards[:0]
    moves = [PASS] + [c for c in cells if board.colour[c] == EMPTY and is_playable(board, c)]
    after = np.empty(len(moves), BOARD)
    for n, cell in enumerate(moves):
        after[n] = board
        play(after[n], cell)
    return EMPTY, after
