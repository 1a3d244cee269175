"""From a dataset's examples to a network's inputs and targets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from valuenet.data.arrays import FULL_OWNERSHIP, UNKNOWN_OWNERSHIP, GameArrays
from valuenet.data.inputs import Inputs
from valuenet.data.replays import replay_all, replay_boards
from valuenet.go.board import sign_of
from valuenet.go.replay import KIND, MOVE
from valuenet.go.symmetry import move_table


class Targets(NamedTuple):
    """What really happened and what the network is taught, for the side to move."""

    value: np.ndarray  # (n,) the result; NaN where unknown
    move: np.ndarray  # (n,) the index of the move played
    ownership: np.ndarray  # (n, size, size) a teacher's, or the last board's if played out, or NaN
    value_target: np.ndarray  # (n,) the search's label, or else the result
    policy_target: np.ndarray  # (n, size*size + 1) the search's label, or else 1 on the move played
    lead_target: np.ndarray  # (n,) a teacher's, in points; NaN without one


class Batch(NamedTuple):
    inputs: Inputs
    targets: Targets


def make_batch(
    data: GameArrays,
    examples: np.ndarray,
    symmetries: np.ndarray | int = 0,
    komi_shifts: np.ndarray | float = 0.0,
) -> Batch:
    """Replay to each of `examples` (n,).

    symmetries:  (n,), the view of each example.
    komi_shifts: (n,), added to the komi of games that were played out, which are then recounted.
                 A position with a search's labels keeps the komi that they were made for.
    """
    games = data.games_of(examples)
    played_out = data.played_out[games]
    starts, ends = data.starts[games], data.starts[games + 1]
    views = np.broadcast_to(symmetries, len(examples))
    moved = move_table(data.size)[views]  # (n, size*size + 1): where each move goes
    planes, passed, areas = replay_all(
        data.actions, data.size, starts, examples, ends, played_out, moved
    )

    rows = np.searchsorted(data.searched, examples)
    searched = rows < np.searchsorted(data.searched, examples, side="right")
    komi = data.komi[games] + np.where(played_out & ~searched, komi_shifts, 0)
    results = np.where(played_out, np.sign(areas.sum((1, 2)) - komi), data.results[games])

    actions = data.actions[examples]
    moves = moved[np.arange(len(examples)), actions % KIND]

    sign = sign_of(actions // KIND - MOVE).astype(np.float32)
    values = (sign * results).astype(np.float32)
    value_targets = values.copy()
    policy_targets = np.zeros(moved.shape, np.float32)
    policy_targets[np.arange(len(examples)), moves] = 1
    if searched.any():
        labels = data.search_values[rows[searched]]
        value_targets[searched] = np.where(np.isnan(labels), values[searched], labels)
        labels = data.search_policies[rows[searched]]
        policy_targets[np.flatnonzero(searched)[:, None], moved[searched]] = labels
    ownership = sign[:, None, None] * areas
    leads = np.full(len(examples), np.nan, np.float32)
    if len(data.search_leads):
        leads[searched] = data.search_leads[rows[searched]]
        labels = data.search_ownership[rows[searched]]
        known = labels[:, 0] != UNKNOWN_OWNERSHIP
        taught = np.flatnonzero(searched)[known]
        by_point = ownership.reshape(len(examples), -1)
        by_point[taught[:, None], moved[taught, :-1]] = labels[known] / FULL_OWNERSHIP
    return Batch(
        Inputs(planes, (-sign * komi).astype(np.float32), passed),
        Targets(values, moves, ownership, value_targets, policy_targets, leads),
    )


def replayed(data: GameArrays, examples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The upright boards (n,) of `examples`, and their legal moves (n, size*size + 1)."""
    return replay_boards(data.actions, data.size, data.starts[data.games_of(examples)], examples)


def join_batches(batches: Sequence[Batch]) -> Batch:
    inputs, targets = zip(*batches, strict=True)
    return Batch(
        Inputs(*map(np.concatenate, zip(*inputs, strict=True))),
        Targets(*map(np.concatenate, zip(*targets, strict=True))),
    )
