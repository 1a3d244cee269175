"""Uniform rollouts: finish a game with random moves, and see who won."""

import numpy as np

from valuenet.go.board import BLACK, BOARD, PASS, Board, play, swap_empties
from valuenet.go.compiled import kernel
from valuenet.go.position import Position
from valuenet.go.randomness import STREAM, Stream, random_below, start_stream
from valuenet.go.rules import black_margin, is_own_eye, is_playable

MOVES_PER_POINT = 3  # simple ko allows long cycles, so a rollout is counted after this many


def rollout_value(position: Position, rollouts: int = 1000, *, seed: int = 0) -> float:
    """The mean result of uniform rollouts, for the side to move: -1 to +1."""
    return float(rollout_results(position, rollouts, seed=seed).mean())


def rollout_results(position: Position, rollouts: int = 1000, *, seed: int = 0) -> np.ndarray:
    """(rollouts,): each rollout's result for the side to move, -1, 0 or +1."""
    if rollouts < 1:
        raise ValueError(f"the number of rollouts must be at least 1, not {rollouts}")
    return _run_rollouts(position.board, position.komi, rollouts, seed)


@kernel
def uniform_move(board: Board, stream: Stream) -> int:
    """Any playable cell but the mover's own eyes, all equally likely; PASS if there is none."""
    for untried in range(board.empty_count, 0, -1):
        slot = random_below(stream, untried)
        cell = board.empties[slot]
        if not is_own_eye(board, cell) and is_playable(board, cell):
            return cell
        swap_empties(board, slot, untried - 1)
    return PASS


@kernel
def play_out(board: Board, stream: Stream) -> None:
    for _ in range(MOVES_PER_POINT * board.size * board.size):
        if board.passes >= 2:
            break
        play(board, uniform_move(board, stream))


@kernel
def _run_rollouts(start: Board, komi: float, rollouts: int, seed: int) -> np.ndarray:
    boards, streams = np.empty(1, BOARD), np.empty(1, STREAM)
    results = np.empty(rollouts, np.int8)
    for number in range(rollouts):
        boards[0] = start
        start_stream(streams[0], seed, number)
        play_out(boards[0], streams[0])
        result = np.sign(black_margin(boards[0], komi))
        results[number] = result if start.to_move == BLACK else -result
    return results
