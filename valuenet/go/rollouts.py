"""Rollouts: finish a game with random moves, uniform or learned, and see who won."""

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import BOARD, CELLS, PASS, Board, play, swap_empties
from valuenet.go.compiled import kernel
from valuenet.go.patterns import RolloutPolicy, is_candidate, learned_move
from valuenet.go.position import Position
from valuenet.go.randomness import STREAM, Stream, random_below, start_stream
from valuenet.go.rules import counted_value

MOVES_PER_POINT = 3  # simple ko allows long cycles, so a rollout is counted after this many


def rollout_value(
    position: Position, rollouts: int = 1000, *, seed: int = 0, policy: RolloutPolicy | None = None
) -> float:
    """The mean result for the side to move, -1 to +1. Moves are uniform unless given a policy."""
    return float(rollout_results(position, rollouts, seed=seed, policy=policy).mean())


def rollout_results(
    position: Position, rollouts: int = 1000, *, seed: int = 0, policy: RolloutPolicy | None = None
) -> np.ndarray:
    """(rollouts,): each rollout's result for the side to move, -1, 0 or +1."""
    if rollouts < 1:
        raise BadInput(f"the number of rollouts must be at least 1, not {rollouts}")
    return _run_rollouts(position.board, position.komi, rollouts, seed, strengths_of(policy))


def is_finished(position: Position) -> bool:
    """Has a game between programs ended, by two passes or by going on too long?"""
    return position.is_over or position.move_number >= MOVES_PER_POINT * position.size**2


def strengths_of(policy: RolloutPolicy | None) -> np.ndarray:
    """A policy as kernels take it: the uniform one has no features."""
    return np.empty(0, np.float32) if policy is None else policy.strengths


@kernel
def uniform_move(board: Board, stream: Stream) -> int:
    """Any playable cell but the mover's own eyes, all equally likely; PASS if there is none."""
    for untried in range(board.empty_count, 0, -1):
        slot = random_below(stream, untried)
        cell = board.empties[slot]
        if is_candidate(board, cell):
            return cell
        swap_empties(board, slot, untried - 1)
    return PASS


@kernel
def play_out(board: Board, komi: float, stream: Stream, strengths: np.ndarray) -> float:
    """Play to the end, and return the result for the side that was to move."""
    mover, uniform = board.to_move, len(strengths) == 0
    sums = np.empty(0 if uniform else CELLS)
    for _ in range(MOVES_PER_POINT * board.size * board.size):
        if board.passes >= 2:
            break
        if uniform:
            play(board, uniform_move(board, stream))
        else:
            play(board, learned_move(board, stream, strengths, sums))
    return counted_value(board, komi) * (1 if board.to_move == mover else -1)


@kernel
def _run_rollouts(
    start: Board, komi: float, rollouts: int, seed: int, strengths: np.ndarray
) -> np.ndarray:
    boards, streams = np.empty(1, BOARD), np.empty(1, STREAM)
    results = np.empty(rollouts, np.int8)
    for number in range(rollouts):
        boards[0] = start
        start_stream(streams[0], seed, number)
        results[number] = play_out(boards[0], komi, streams[0], strengths)
    return results
