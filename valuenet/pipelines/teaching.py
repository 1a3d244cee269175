"""What a teacher labels for distillation, a shard at a time: records' positions, or its games."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from torch import nn

from valuenet.data.dataset import Dataset
from valuenet.data.labels import labelled_games
from valuenet.errors import BadInput
from valuenet.nets.inputs import reads_katago_planes
from valuenet.nets.model import Model
from valuenet.pipelines.presets import DistillPlan
from valuenet.pipelines.run import Run
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.selfplay.teacher_games import GameSettings, teacher_games
from valuenet.training.record_labels import labelled_records
from valuenet.training.trainer import most_handicap

OTHER_KOMI_SHARE = 0.3  # of the records' positions, which then lose their result
SAME_KOMI = 1  # points: as much as counting by territory or by area differs


class Teaching:
    """`games` is the plan's, cut down to what the teacher knows and the student can be told."""

    def __init__(
        self,
        plan: DistillPlan,
        teacher: Model,
        sizes: list[int],
        records: Dataset | None,
        student_reads_komi: bool,
    ) -> None:
        self.plan, self.sizes, self.records = plan, sizes, records
        self.games = _within_reach(plan.games, teacher, student_reads_komi)
        self.evaluator = NetworkEvaluator(teacher)
        for size in [*sizes, *([records.size] if records else [])]:
            teacher.check(size, self.games.komi)
        self.has_values = teacher.traits.has_value
        self.record_share = plan.record_share if records else 0
        if not teacher.traits.has_policy:
            if not records or set(sizes) != {records.size}:
                raise BadInput(f"{teacher.name} has no policy to play with: give it records")
            self.record_share = 1

    def model_of(self, student: nn.Module) -> Model:
        """The student, which answers for what these labels cover."""
        sizes, games, handicap = self.sizes, self.games, self.games.most_handicap
        if self.records and self.record_share == 1:
            sizes, handicap = [self.records.size], most_handicap(self.records)
        elif self.records and self.record_share:
            sizes = [*sizes, self.records.size]
        komi, others = (games.lowest_komi, games.highest_komi), sorted(set(sizes) - {sizes[0]})
        return Model(student, sizes[0], komi, "student", handicap, tuple(others), games.komi)

    def shard(self, run: Run, number: int) -> Dataset:
        """From the run's folder, after labelling it if it is not there."""
        count, first = self.plan.shard_positions, number * self.plan.shard_positions
        of_records, with_this = (math.floor(n * self.record_share) for n in (number, number + 1))
        if with_this > of_records:
            label = partial(self.label_records, seed=run.seed)
        else:
            size = self.sizes[(number - of_records) % len(self.sizes)]
            count, label = -(-count // size**2), partial(self.play, size=size, seed=run.seed)
        return run.play_shard(number, range(first, first + count), label)

    def label_records(self, numbers: range, seed: int) -> Dataset:
        """As many random positions of the records as there are numbers."""
        assert self.records
        random = np.random.default_rng([seed, numbers.start, 2])
        data = self.records.excerpts(random.choice(self.records.examples, len(numbers)))
        komi = np.clip(data.komi, self.games.lowest_komi, self.games.highest_komi)
        other = random.random(len(komi)) < OTHER_KOMI_SHARE
        komi[other] = self.games.any_komi(random, other.sum())
        results = np.where(np.abs(komi - data.komi) <= SAME_KOMI, data.results, np.nan)
        data = replace(data, komi=komi, results=results.astype(np.float32))
        shares = self.plan.move_share, self.plan.result_share
        return labelled_records(self.evaluator, data, random, *shares)

    def play(self, numbers: range, size: int, seed: int) -> Dataset:
        games = teacher_games(self.evaluator, numbers, size, self.games, seed)
        _, played, labels = zip(*sorted(games, key=lambda taught: taught.number), strict=True)
        data = labelled_games(played, labels)
        if not self.has_values:  # the games' results then teach the value
            data.search_values.fill(np.nan)
        return data


def _within_reach(games: GameSettings, teacher: Model, student_reads_komi: bool) -> GameSettings:
    wanted = [games.lowest_komi, games.komi, games.highest_komi]
    komi = np.clip(wanted if student_reads_komi else [games.komi] * 3, *teacher.komi_range).tolist()
    is_katago = reads_katago_planes(teacher.network)
    known = games.most_handicap if is_katago else teacher.most_handicap or 0
    return replace(
        games,
        lowest_komi=komi[0],
        komi=komi[1],
        highest_komi=komi[2],
        most_handicap=min(games.most_handicap, known),
    )
