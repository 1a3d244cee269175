"""Playing out a game that people counted, so that its last board shows who owned each point.

People stop with dead stones still on the board. A rollout takes them off, but it may also kill a
living group. One whose count agrees with the recorded margin has most likely done no such thing.
"""

from functools import cache

import numpy as np

from valuenet.go.board import BOARD, CELLS, Board, index_of, play
from valuenet.go.compiled import kernel
from valuenet.go.game import Game
from valuenet.go.patterns import learned_move, load_rollout_policy
from valuenet.go.randomness import STREAM, start_stream
from valuenet.go.replay import KIND, MOVE
from valuenet.go.rules import black_margin

TRIES = 60
TOLERANCE = 2  # points: territory and area counts differ by one, and neutral points by another


def finishing_actions(game: Game) -> np.ndarray:
    """(n,) of int16: moves that end the game with its recorded winner. Empty if none are found."""
    if not game.margin:
        return np.empty(0, np.int16)
    last = game.by_area().position()
    last = last.with_turn(last.to_move)
    return _first_that_agrees(last.board, last.komi, game.margin, _strengths())


@cache
def _strengths() -> np.ndarray:
    return load_rollout_policy().strengths


@kernel
def _first_that_agrees(
    start: Board, komi: float, margin: float, strengths: np.ndarray
) -> np.ndarray:
    boards, streams, sums = np.empty(1, BOARD), np.empty(1, STREAM), np.empty(CELLS)
    actions = np.empty(2 * start.size**2, np.int16)
    for attempt in range(TRIES):
        boards[0] = start
        board, moves = boards[0], 0
        start_stream(streams[0], 0, attempt)
        while board.passes < 2 and moves < len(actions):
            cell = learned_move(board, streams[0], strengths, sums)
            actions[moves] = (MOVE + board.to_move) * KIND + index_of(cell, board.size)
            play(board, cell)
            moves += 1
        counted = black_margin(board, komi)
        if board.passes == 2 and counted * margin > 0 and abs(counted - margin) <= TOLERANCE:
            return actions[:moves]
    return actions[:0]
