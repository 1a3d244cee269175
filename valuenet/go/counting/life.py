"""Life and death of walled-in groups, by trying every sequence of moves inside the wall.

Networks and playouts both misjudge seki and big eyes. Those are small enough to read out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from valuenet.go.board import (
    BLACK,
    BOARD,
    CELLS,
    EMPTY,
    PASS,
    WHITE,
    Board,
    cell_at,
    opponent,
    play,
    sign_of,
)
from valuenet.go.compiled import kernel
from valuenet.go.counting.benson import mark_safe_areas
from valuenet.go.counting.playouts import PlayedOut
from valuenet.go.counting.regions import beside, regions
from valuenet.go.position import Position
from valuenet.go.rules import is_playable

MOST_EMPTY_POINTS = 12  # of a room that is read, beside its outside liberties
FEWEST_STONES = 4  # of a group that is read
MOST_EYE_POINTS = 4  # an enemy group with no more room of its own is part of the fight
MOST_BOARDS = 20_000  # for one question
DEEPEST = 250
BEYOND_DOUBT = 0.9  # a group with this much ownership, either way, is not read

DEAD, SEKI, ALIVE = "dead", "seki", "alive"


class Room(NamedTuple):
    """A group and its surroundings. Each array is (size, size) of bool."""

    colour: int
    group: np.ndarray  # its largest chain
    inside: np.ndarray  # all that the wall encloses
    outer: np.ndarray  # empty points along the wall, which are liberties and nothing more
    wall: np.ndarray  # enemy stones that are taken to be safe


def read_out(position: Position, guess: PlayedOut) -> PlayedOut:
    """The guess, put right wherever a group's fate can be read."""
    stones, chains = position.stones, position.chains
    known, shared = guess.ownership.copy(), guess.shared.copy()
    for room in [*rooms(position, BLACK), *rooms(position, WHITE)]:
        sign = sign_of(room.colour)
        support = sign * guess.ownership
        if abs(support[room.group].mean()) > BEYOND_DOUBT:
            continue
        if any(support[chains == wall].mean() > 0 for wall in np.unique(chains[room.wall])):
            continue  # the wall itself may be dead
        verdict = fate(position, room)
        if verdict == DEAD:
            known[room.inside], shared[room.inside] = -sign, False
        elif verdict == ALIVE:
            known[room.group] = sign
        elif verdict == SEKI:
            known[room.inside] = (sign_of(stones) * (stones != EMPTY))[room.inside]
            if opponent(room.colour) in stones[room.inside]:
                shared |= room.inside & ~room.outer & (stones == EMPTY)
    return PlayedOut(known, shared)


def rooms(position: Position, colour: int) -> Iterator[Room]:
    """The small parts of the board that the other side's stones wall off."""
    stones, chains = position.stones, position.chains
    empty, enemy = stones == EMPTY, stones == opponent(colour)
    for space in regions(~enemy):
        own = chains[space & (stones == colour)]
        if (space & empty & ~beside(enemy)).sum() > MOST_EMPTY_POINTS or len(own) < FEWEST_STONES:
            continue
        wall = np.zeros_like(space)
        for neighbour in regions((enemy | empty) & ~space):
            if (neighbour & empty).sum() > MOST_EYE_POINTS:
                wall |= neighbour & enemy
        inside, group = next(regions(~wall, touching=space)), chains == np.bincount(own).argmax()
        # A point on the wall is no eye, but it may help to make one, or to join two chains.
        could_matter = inside & ~group & ~(empty & beside(wall))
        outer = inside & empty & beside(wall) & ~beside(could_matter)
        if (inside & empty & ~outer).sum() <= MOST_EMPTY_POINTS:
            yield Room(colour, group, inside, outer, wall & beside(inside))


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
        self.stone = _cells(room.group)[0]
        inner, on_wall = room.inside & ~room.outer, beside(room.wall)
        self.cells = np.append(_cells(inner & ~on_wall), _cells(inner & on_wall))  # eyes first
        self.outer = _cells(room.outer)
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
        winner, after = _look(boards, self.cells, self.outer, self.stone, self.owner)
        if winner != EMPTY:
            wins = winner == self.side
        elif board["to_move"] == self.side:  # the first of `after` is a pass, which cannot help
            wins = any(self._wins(after[n : n + 1], depth + 1) for n in range(1, len(after)))
        else:
            wins = all(self._wins(after[n : n + 1], depth + 1) for n in range(len(after)))
        if wins:
            self.wins.add(key)
        return wins


def _cells(points: np.ndarray) -> np.ndarray:
    return np.array([cell_at(*point) for point in np.argwhere(points)], np.int64)


@kernel
def _look(
    boards: np.ndarray, cells: np.ndarray, outer: np.ndarray, stone: int, owner: int
) -> tuple[int, np.ndarray]:
    """The side that has reached its aim, or else EMPTY and the board after a pass and each move."""
    board, safe = boards[0], np.zeros(CELLS, np.uint8)
    if board.colour[stone] != owner:
        return opponent(owner), boards[:0]
    mark_safe_areas(board, safe)
    if safe[stone] == owner:
        return owner, boards[:0]
    moves = [PASS] + [c for c in cells if board.colour[c] == EMPTY and is_playable(board, c)]
    if board.to_move != owner:  # outside liberties are all alike, so one stands for them all
        moves += [c for c in outer if board.colour[c] == EMPTY][:1]
    after = np.empty(len(moves), BOARD)
    for n, cell in enumerate(moves):
        after[n] = board
        play(after[n], cell)
    return EMPTY, after
