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
from valuenet.go.compiled import kernel, kernel_not_inlined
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
    inner, on_wall = room.inside & ~room.outer, beside(room.wall)
    cells = np.append(_cells(inner & ~on_wall), _cells(inner & on_wall))  # eyes first
    outer, stone = _cells(room.outer), _cells(room.group)[0]

    def can(side: int, first: int) -> bool:
        """The attacker aims to capture the group, and its owner to give it two sure eyes."""
        boards = np.array([position.with_turn(first).board], BOARD)
        return _succeeds(boards, cells, outer, stone, owner, side)

    try:
        if can(attacker, first=attacker):
            return DEAD if can(attacker, first=owner) else None
        return ALIVE if can(owner, first=owner) else SEKI
    except _TooHard:
        return None


class _TooHard(Exception):
    pass


def _cells(points: np.ndarray) -> np.ndarray:
    return np.array([cell_at(*point) for point in np.argwhere(points)], np.int64)


@kernel_not_inlined
def _succeeds(
    boards: np.ndarray, cells: np.ndarray, outer: np.ndarray, stone: int, owner: int, side: int
) -> bool:
    """Can `side` force its aim from `boards` (1,)? Going round in a circle, as in a ko, fails.

    A board counts as a failure while it is being read. It may then turn out to be a win, so the
    reading is repeated until it finds no new one.
    """
    wins = set([_key(boards[0])][:0])  # empty, but with a type that Numba can see
    while True:
        known = len(wins)
        if _read_once(boards, cells, outer, stone, owner, side, wins):
            return True
        if len(wins) == known:
            return False


@kernel
def _read_once(
    boards: np.ndarray,
    cells: np.ndarray,
    outer: np.ndarray,
    stone: int,
    owner: int,
    side: int,
    wins: set[tuple[int, int, int]],
) -> bool:
    """Depth first. `side` needs any one of its moves to win, and all of the other's.

    Numba cannot keep a recursive function on disk, so `path` stands for the calls. For each board
    on it, that has its key, whether `side` moves, and the next boards that are still unread.
    """
    tried = set([_key(boards[0])][:0])
    path = [(_key(boards[0]), True, boards)]
    while True:
        parent, is_sides_move, unread = path[-1]
        if len(unread) == 0:
            is_win = not is_sides_move
        else:
            path[-1] = (parent, is_sides_move, unread[1:])
            key = _key(unread[0])
            if key not in wins and key not in tried:
                tried.add(key)
                if len(tried) > MOST_BOARDS or len(path) > DEEPEST + 1:
                    raise _TooHard
                winner, after = _look(unread[:1], cells, outer, stone, owner)
                if winner == EMPTY:
                    moves = unread[0].to_move == side  # its pass, the first move, cannot help it
                    path.append((key, moves, after[1:] if moves else after))
                    continue
                if winner == side:
                    wins.add(key)
            is_win = key in wins
            if is_win != is_sides_move:
                continue

        # That settles the last board, and each before it for which this answer is enough.
        while True:
            settled, _, _ = path.pop()
            if is_win:
                wins.add(settled)
            if len(path) == 0:
                return is_win
            if is_win != path[-1][1]:
                break


@kernel
def _key(board: Board) -> tuple[int, int, int]:
    return board.hash, board.to_move, board.ko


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
