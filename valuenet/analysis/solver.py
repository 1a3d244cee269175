"""The exact solution of Go on 2×2 and 3×3, by working back from the counted positions.

A board is a number in base 3: digit i is 0 for an empty point, 1 for a stone of the side to move
and 2 for the opponent's. A *state* adds what the last move left: a ko, a pass, or nothing.

Only the simple ko is forbidden, so play can go round in circles. Each state therefore gets two
margins: the worst if every endless game is lost by the whole board, and the best if it is won.
Where they agree, no cycle matters. Where they differ, we call an endless game a draw.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import (
    BOARD,
    EMPTY,
    NOWHERE,
    cell_of,
    clear,
    index_of,
    play,
    set_up,
    sign_of,
)
from valuenet.go.compiled import kernel
from valuenet.go.position import Position
from valuenet.go.rules import has_chain_without_liberties, is_playable, owners

LARGEST_SIZE = 3
ILLEGAL = -1


class Solution(NamedTuple):
    """Margins before komi, for the side to move. A row is a board, and a column a ko's point,
    then "nothing", then "after a pass"."""

    worst: np.ndarray  # (3 ** points, points + 2)
    best: np.ndarray
    is_legal: np.ndarray  # (3 ** points,): every chain has a liberty

    def margins(self, position: Position) -> tuple[int, int]:
        """The worst and the best margin of one position."""
        points = position.size**2
        if self.worst.shape[1] != points + 2:
            raise BadInput(f"this is not the solution of {position.size}x{position.size}")
        if position.is_over:
            margin = int(position.area().sum()) * sign_of(position.to_move)
            return margin, margin
        stones = position.stones.ravel()
        digits = np.where(stones == EMPTY, 0, np.where(stones == position.to_move, 1, 2))
        ko = index_of(int(position.board["ko"]), position.size)
        state = digits @ 3 ** np.arange(points), points + 1 if position.passes else ko
        return int(self.worst[state]), int(self.best[state])

    def margin(self, position: Position) -> int:
        """The margin under perfect play, if an endless game is a draw."""
        return int(np.clip(0, *self.margins(position)))


@cache
def solve(size: int = 3) -> Solution:
    if not 2 <= size <= LARGEST_SIZE:
        raise BadInput(f"only sizes 2 to {LARGEST_SIZE} can be solved, not {size}")
    points = size * size
    after, ko_after, counts, is_legal = _all_moves(size)
    barred = np.eye(points + 2, points, dtype=bool)  # (columns, points): the ko of each column

    def one_move_earlier(opponents: np.ndarray) -> np.ndarray:
        by_move = np.where(after == ILLEGAL, -points, -opponents[after, ko_after])[:, :-1]
        playing = np.where(barred, -points, by_move[:, None, :]).max(2)
        passing = np.repeat(-opponents[after[:, -1], -1:], points + 2, axis=1)
        passing[:, -1] = counts  # the second pass ends the game
        return np.maximum(playing, passing)

    best = np.full((3**points, points + 2), points, np.int8)
    worst = -best
    while True:
        # Our worst is the opposite of the opponent's best.
        new_worst, new_best = one_move_earlier(best), one_move_earlier(worst)
        if np.array_equal(new_worst, worst) and np.array_equal(new_best, best):
            return Solution(worst, best, is_legal)
        worst, best = new_worst, new_best


@kernel
def _all_moves(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each board's next board and ko, both (boards, moves), its count, and whether it is legal."""
    points = size * size
    after = np.full((3**points, points + 1), ILLEGAL)
    ko_after = np.full(after.shape, points)
    counts, is_legal = np.zeros(len(after), np.int8), np.zeros(len(after), np.bool_)
    boards = np.empty(2, BOARD)
    for code in range(len(after)):
        start = boards[0]
        clear(start, size)  # Black, whose colour is the digit 1, is to move
        for index in range(points):
            set_up(start, cell_of(index, size), code // 3**index % 3)
        if has_chain_without_liberties(start):
            continue
        is_legal[code], counts[code] = True, owners(start).sum()
        for move in range(points + 1):
            cell = cell_of(move, size)
            if cell == NOWHERE or (start.colour[cell] == EMPTY and is_playable(start, cell)):
                boards[1] = start
                board = boards[1]
                play(board, cell)
                after[code, move], ko_after[code, move] = 0, index_of(board.ko, size)
                for index in range(points):  # the sides change places
                    after[code, move] += (3 - board.colour[cell_of(index, size)]) % 3 * 3**index
    return after, ko_after, counts, is_legal
