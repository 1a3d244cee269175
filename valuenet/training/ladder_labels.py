"""Better labels where a teacher would run a ladder that the rules show to be dead.

One pass of a network cannot read a long ladder, but it does see a capture that is one move away.
So the runner gives the stones up, and the teacher judges the position after that.
"""

from dataclasses import replace

import numpy as np

from valuenet.data.dataset import Dataset
from valuenet.go.replay import KIND
from valuenet.search.evaluators import Evaluator
from valuenet.selfplay.habits import NO_LADDER
from valuenet.training.record_labels import labelled_records

TEMPTED = 0.05  # a teacher that gives running a lower chance has seen the ladder itself


def correct_dead_ladders(
    teacher: Evaluator, data: Dataset, running_moves: np.ndarray, random: np.random.Generator
) -> None:
    """Change the labels of `data` in place. Each has its entry in `running_moves` (labels,)."""
    rows = np.flatnonzero(running_moves != NO_LADDER)
    policies = data.search_policies[rows].astype(np.float32)
    running = np.arange(len(rows)), running_moves[rows]
    is_tempted = policies[running] > TEMPTED
    policies[running] = 0
    game_goes_on = ~np.isin(data.searched[rows] + 1, data.starts)
    kept = is_tempted & game_goes_on & policies.any(1)
    if not kept.any():
        return
    rows, policies = rows[kept], policies[kept]
    data.search_policies[rows] = policies / policies.sum(1, keepdims=True)

    hunters = labelled_records(teacher, _after(data, rows, policies.argmax(1)), random)
    # A move earlier, the hunter could choose this line, so it is at least that well off.
    gains = hunters.search_values > data.search_values[rows - 1]
    for name in ("search_values", "search_leads", "search_ownership"):
        labels, for_hunter = getattr(data, name), getattr(hunters, name)
        labels[rows] = -for_hunter
        labels[rows[gains] - 1] = for_hunter[gains]


def _after(data: Dataset, rows: np.ndarray, moves: np.ndarray) -> Dataset:
    """The positions that follow if these `moves` (n,) are played at those labels' `rows` (n,)."""
    lines = data.excerpts(data.searched[rows] + 1)
    actions, changed = lines.actions.copy(), lines.examples - 1
    actions[changed] += moves - actions[changed] % KIND
    return replace(lines, actions=actions)
