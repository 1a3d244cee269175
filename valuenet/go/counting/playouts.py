"""Who owns each point of a game that its players have ended, found by playing it out many times.

Plain rollouts ruin every seki, and lose capturing races by chance. These follow the same learned
policy, but give up stones only where that can kill, and learn from each other as they go.
"""

from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from valuenet.go.board import (
    BLACK,
    BOARD,
    CELLS,
    EMPTY,
    NEIGHBOURS,
    NOWHERE,
    PASS,
    ROW,
    WHITE,
    Board,
    cell_at,
    clear,
    opponent,
    play,
    set_up,
    sign_of,
)
from valuenet.go.compiled import kernel, kernel_not_inlined
from valuenet.go.patterns import is_candidate, load_rollout_policy, move_features
from valuenet.go.randomness import STREAM, Stream, random_fraction, start_stream
from valuenet.go.rollouts import MOVES_PER_POINT
from valuenet.go.rules import new_chain_beside, owners, self_atari_size

PLAYOUTS = 400
LEARNING_SHARE = 4  # the first quarter only teach the others
REPLY_REACH = 3  # rows or columns from the move that it answers
LARGEST_SACRIFICE = 6  # stones
SACRIFICE_CREDIT, SACRIFICE_REWARD = 6, 4  # it is tried while about one try in five succeeds

# What the playouts have learned, by the mover's colour and a cell.
MEMORY = np.dtype(
    [
        ("reply", np.int64, (3, CELLS)),  # to a move there: the last that won both points
        ("credit", np.int64, (3, CELLS)),  # for a sacrifice there
    ]
)
Memory: TypeAlias = Any  # one record of dtype MEMORY


class PlayedOut(NamedTuple):
    """Each array is (size, size)."""

    ownership: np.ndarray  # the mean owner: +1 for Black, -1 for White
    shared: np.ndarray  # of bool: the liberties of a seki, which most playouts leave to nobody


def played_out(stones: np.ndarray, playouts: int = PLAYOUTS) -> PlayedOut:
    """Each side starts half of them. The answer depends on `stones` (size, size) alone."""
    ownership, neutral = _run(stones, playouts, _strengths())
    return PlayedOut(ownership, neutral > 0.5)


@cache
def _strengths() -> np.ndarray:
    return load_rollout_policy().strengths


@kernel
def _run(stones: np.ndarray, playouts: int, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size, boards, streams = len(stones), np.zeros(2, BOARD), np.empty(1, STREAM)
    clear(boards[0], size)
    for (row, column), colour in np.ndenumerate(stones):
        set_up(boards[0], cell_at(row, column), colour)
    memories, sums = np.zeros(1, MEMORY), np.empty(CELLS)
    memories[0].credit[:] = SACRIFICE_CREDIT
    moves = np.empty(MOVES_PER_POINT * size * size, np.int64)
    is_sacrifice = np.empty(len(moves), np.bool_)
    total, neutral = np.zeros((size, size)), np.zeros((size, size))
    learning = playouts // LEARNING_SHARE

    for number in range(playouts):
        boards[1] = boards[0]
        board, first, played = boards[1], WHITE if number % 2 else BLACK, 0
        board.to_move = first
        start_stream(streams[0], 0, number)
        while board.passes < 2 and played < len(moves):
            cell = _next_move(board, memories[0], streams[0], strengths, sums)
            moves[played] = cell
            is_sacrifice[played] = cell != PASS and self_atari_size(board, cell) > 1
            play(board, cell)
            played += 1
        area = owners(board)
        _learn(memories[0], moves[:played], is_sacrifice, first, area)
        if number >= learning:
            total += area
            neutral += area == 0
    return total / (playouts - learning), neutral / (playouts - learning)


@kernel
def _next_move(
    board: Board, memory: Memory, stream: Stream, strengths: np.ndarray, sums: np.ndarray
) -> int:
    """The last good reply, or else a draw from the policy. `sums` (CELLS,) is scratch."""
    reply = memory.reply[board.to_move, board.last_move]
    if board.colour[reply] == EMPTY and _is_sensible(board, reply, memory):
        return reply
    total = 0.0
    for slot in range(board.empty_count):
        cell = board.empties[slot]
        if _is_sensible(board, cell, memory):
            pattern, response, tactics = move_features(board, cell)
            total += np.float64(strengths[pattern]) * strengths[response] * strengths[tactics]
        sums[slot] = total
    drawn = np.searchsorted(sums[: board.empty_count], random_fraction(stream) * total, "right")
    return board.empties[drawn] if drawn < board.empty_count else PASS


@kernel
def _is_sensible(board: Board, cell: int, memory: Memory) -> bool:
    if not is_candidate(board, cell):
        return False
    stones = self_atari_size(board, cell)
    if stones <= 1:
        return True
    has_credit = memory.credit[board.to_move, cell] > 0
    return has_credit and stones <= LARGEST_SACRIFICE and _leaves_one_eye(board, cell)


@kernel_not_inlined
def _leaves_one_eye(board: Board, cell: int) -> bool:
    """Would the mover's chain through `cell`, once captured, leave room for only one eye?

    So it is with up to three stones, and with any shape that has one point at its heart.
    """
    stones = [np.int64(cell)]
    for side in range(4):
        stone = new_chain_beside(board, cell, side, board.to_move)
        if stone != NOWHERE:
            for _ in range(board.stones[stone]):
                stones.append(np.int64(stone))
                stone = board.next_stone[stone]
    most_neighbours, has_square = 0, False
    for at in stones:
        most_neighbours = max(most_neighbours, sum([at + step in stones for step in NEIGHBOURS]))
        has_square |= at + 1 in stones and at + ROW in stones and at + ROW + 1 in stones
    return most_neighbours + has_square >= len(stones) - 1


@kernel
def _learn(
    memory: Memory, moves: np.ndarray, is_sacrifice: np.ndarray, first: int, area: np.ndarray
) -> None:
    """Judge each of a playout's `moves` (n,) by who owns its point in the final `area`."""
    mover, previous = opponent(first), PASS
    for number, cell in enumerate(moves):
        mover = opponent(mover)
        has_won = _owns(area, mover, cell)
        if is_sacrifice[number]:
            memory.credit[mover, cell] += SACRIFICE_REWARD if has_won else -1
        rows, columns = abs(cell // ROW - previous // ROW), abs(cell % ROW - previous % ROW)
        if has_won and _owns(area, mover, previous) and max(rows, columns) <= REPLY_REACH:
            memory.reply[mover, previous] = cell
        elif memory.reply[mover, previous] == cell:
            memory.reply[mover, previous] = NOWHERE
        previous = cell


@kernel
def _owns(area: np.ndarray, colour: int, cell: int) -> bool:
    return cell != PASS and area[cell // ROW - 1, cell % ROW - 1] == sign_of(colour)
