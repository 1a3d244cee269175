"""The moves that a record leaves out: the neutral points, and the connections that they force.

A neutral point is worth nothing in a territory count. But it takes a liberty, and a stone that
must then be added inside a territory costs a point. So both sides play on, the largest move first.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from valuenet.go.board import (
    BLACK,
    BOARD,
    CELLS,
    EDGE,
    EMPTY,
    NEIGHBOURS,
    NOWHERE,
    Board,
    cell_at,
    give_turn,
    in_atari,
    index_of,
    on_grid,
    opponent,
    play,
    sign_of,
)
from valuenet.go.compiled import kernel
from valuenet.go.counting.regions import beside
from valuenet.go.counting.threats import find_threats
from valuenet.go.ladders import READER, Reader
from valuenet.go.position import Position
from valuenet.go.rules import find_liberties, is_playable, owners

CLOSINGS = 5
ENOUGH_LIBERTIES = 8  # among defences that cost the same, the one with more is better


class Closing(NamedTuple):
    """A game's ending so far. Dead stones stay on the board, where they still take liberties."""

    boards: np.ndarray  # (1,) of BOARD
    living: np.ndarray  # (CELLS,) of bool
    moves: tuple[tuple[int, int], ...]  # each one's colour and move index
    reader: Reader
    luck: np.ndarray  # (CELLS,): it chooses between moves of the same size

    @classmethod
    def start(cls, position: Position, dead: np.ndarray, seed: int = 0) -> Self:
        living = np.zeros(CELLS, np.bool_)
        on_grid(living, position.size)[:] = (position.stones != EMPTY) & ~dead
        luck = np.random.default_rng(seed).permutation(CELLS)
        return cls(np.array([position.board], BOARD), living, (), np.empty(1, READER)[0], luck)

    @property
    def size(self) -> int:
        return int(self.boards["size"][0])

    def grid(self, field: str) -> np.ndarray:
        return on_grid(self.boards[field][0], self.size)

    def stones(self) -> np.ndarray:
        """(size, size): the colours of the living stones, and EMPTY elsewhere."""
        return self.grid("colour") * on_grid(self.living, self.size)

    def area(self) -> np.ndarray:
        """(size, size): +1 where only Black's living stones reach, and -1 where only White's do."""
        return _living_area(self.boards, self.living)

    def nearest(self) -> np.ndarray:
        """(size, size): +1 where Black's living stones are nearer than White's, and so on."""
        return on_grid(_nearest(self.boards[0], self.living), self.size)

    def lead(self, side: int) -> int:
        """The territory that `side` is ahead by, give or take a constant."""
        stones_added = sum(sign_of(colour) for colour, _ in self.moves)
        return sign_of(side) * (int(self.nearest().sum()) - stones_added)

    def threats(self, side: int, near: int) -> np.ndarray:
        return find_threats(self.boards[0], self.living, side, near, self.reader)

    def after(self, side: int, cell: int) -> Self | None:
        """None if the move is illegal, or captures a living stone."""
        boards, living = self.boards.copy(), self.living.copy()
        if not _play_living_stone(boards[0], living, side, cell):
            return None
        moves = (*self.moves, (side, index_of(cell, self.size)))
        return self._replace(boards=boards, living=living, moves=moves)


def closed(position: Position, dead: np.ndarray) -> Closing:
    """The game once neither side has a neutral point to fill. `dead` is (size, size) of bool.

    The order of the moves can shift a point, so this is the middle one of several closings.
    """
    sides = (position.to_move, opponent(position.to_move))
    games = [_played(Closing.start(position, dead, n), sides[n % 2]) for n in range(CLOSINGS)]
    return sorted(games, key=lambda game: game.lead(BLACK))[CLOSINGS // 2]


def _played(game: Closing, side: int) -> Closing:
    # A chain that is already under threat is alive by agreement, so its owner gets to mend it.
    ours = _mended(game, side, NOWHERE)
    game, passes = _mended(ours, opponent(side), NOWHERE), 0
    side = opponent(side) if ours.moves else side
    while passes < 2:
        after = _after_largest_move(game, side)
        keeps_turn = after is not None and after.moves[-1][0] != side
        game, passes = (game, passes + 1) if after is None else (after, 0)
        side = side if keeps_turn else opponent(side)
    return game


def next_move(position: Position, dead: np.ndarray) -> int | None:
    """The index of the mover's first move in the closing. None if it has nothing to do."""
    game, side = Closing.start(position, dead), position.to_move
    mended = _mended(game, side, NOWHERE)
    if mended.moves:
        return mended.moves[0][1]
    threats = on_grid(game.threats(opponent(side), NOWHERE), game.size).ravel()
    attacks = threats & position.legal_mask()[:-1]
    if attacks.any():
        return int(attacks.argmax())
    after = _after_largest_move(game, side)
    return None if after is None else after.moves[0][1]


def _after_largest_move(game: Closing, side: int) -> Closing | None:
    """A move's size is the difference between playing it, and leaving it to the opponent."""
    now, options = game.lead(side), []
    for cell in _cells(_open_border(game)):
        ours = _filled(game, side, cell)
        if ours:
            theirs = _filled(game, opponent(side), cell)
            size = ours.lead(side) - (theirs or game).lead(side)
            if size >= 0:
                options.append(((size, ours.lead(side) - now, game.luck[cell]), ours))
    return max(options, key=lambda option: option[0])[1] if options else None


def _open_border(game: Closing) -> np.ndarray:
    """(size, size) of bool: the empty points where the two sides' spheres meet."""
    nearest = game.nearest()
    is_contested = np.where(nearest > 0, beside(nearest <= 0), beside(nearest >= 0))
    return ((nearest == 0) | is_contested) & (game.area() == 0) & (game.grid("colour") == EMPTY)


def _filled(game: Closing, side: int, cell: int) -> Closing | None:
    """After a move beside its own stones, and any forced answers. None if the move is unsafe."""
    colours = game.boards["colour"][0]
    if not any(game.living[cell + step] and colours[cell + step] == side for step in NEIGHBOURS):
        return None
    after = game.after(side, cell)
    if after is None or in_atari(after.boards[0], after.boards["head"][0, cell]):
        return None
    return (
        None
        if _new_threats(game, after, side, cell).any()
        else _mended(after, opponent(side), cell)
    )


def _mended(game: Closing, side: int, near: int) -> Closing:
    """After `side` has met what threats it can around the cell `near`, as cheaply as it can."""
    while (threats := game.threats(side, near)).any():
        options = []
        for cell in _defences(game, side, on_grid(threats, game.size)):
            after = game.after(side, cell)
            if after:
                left = (after.threats(side, near) | _new_threats(game, after, side, cell)).sum()
                if left < threats.sum():
                    rank = left, -after.lead(side), -_liberties(after.boards[0], cell), cell
                    options.append((rank, after))
        if not options:
            break
        game = min(options, key=lambda option: option[0])[1]
    return game


def _new_threats(before: Closing, after: Closing, side: int, near: int) -> np.ndarray:
    threats = after.threats(side, near)
    return threats & ~before.threats(side, near) if threats.any() else threats


def _defences(game: Closing, side: int, threats: np.ndarray) -> Iterator[int]:
    """The cells near a threat, and the liberties of its target and of dead chains beside that."""
    colours, chains = game.grid("colour"), game.grid("head")
    targets = np.isin(chains, chains[beside(threats) & (colours == side)])
    is_dead = (colours == opponent(side)) & (game.stones() == EMPTY)
    prey = np.isin(chains, chains[beside(targets) & is_dead])
    around = threats | beside(threats)
    points = around | beside(around | targets | prey)
    return _cells(points & (colours == EMPTY) & (game.nearest() != -sign_of(side)))


def _cells(points: np.ndarray) -> Iterator[int]:
    return (cell_at(row, column) for row, column in np.argwhere(points).tolist())


@kernel
def _liberties(board: Board, cell: int) -> int:
    found = np.empty(ENOUGH_LIBERTIES, np.int64)
    return find_liberties(board, board.head[cell], found, ENOUGH_LIBERTIES)


@kernel
def _play_living_stone(board: Board, living: np.ndarray, side: int, cell: int) -> bool:
    give_turn(board, side)
    board.ko = NOWHERE
    if not is_playable(board, cell):
        return False
    play(board, cell)
    living[cell] = True
    return not np.any(living & (board.colour == EMPTY))


@kernel
def _living_area(boards: np.ndarray, living: np.ndarray) -> np.ndarray:
    cleared = boards.copy()
    board = cleared[0]
    for cell in np.flatnonzero((board.head != NOWHERE) & ~living):
        board.colour[cell], board.empties[board.empty_count] = (
            EMPTY,
            cell,
        )  # all that `owners` reads
        board.empty_count += 1
    return owners(cleared[0])


@kernel
def _nearest(board: Board, living: np.ndarray) -> np.ndarray:
    """(CELLS,). Spread both colours a step at a time. A cell that both reach at once stops them."""
    # BLACK and WHITE are one bit each, and both together make EDGE.
    reached, steps = np.zeros(CELLS, np.uint8), np.zeros(CELLS, np.int64)
    queue = [int(cell) for cell in np.flatnonzero(living)]
    for cell in range(CELLS):
        if living[cell] or board.colour[cell] == EDGE:
            reached[cell] = board.colour[cell]
    done = 0
    while done < len(queue):
        cell, done = queue[done], done + 1
        for step in NEIGHBOURS:
            if reached[cell] != EDGE and reached[cell + step] == EMPTY:
                steps[cell + step] = steps[cell] + 1
                queue.append(cell + step)
            if reached[cell] != EDGE and steps[cell + step] == steps[cell] + 1:
                reached[cell + step] |= reached[cell]
    return np.array([0, 1, -1, 0], np.int8)[reached]
