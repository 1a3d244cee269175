"""What a teacher labels for distillation, a shard at a time: records' positions, or its games."""

import math
import time
from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np
from torch import nn

from valuenet.data.dataset import Dataset
from valuenet.data.labels import labelled_games, with_stretched_leads
from valuenet.errors import BadInput
from valuenet.nets.adapter import reads_katago_planes
from valuenet.nets.model import Model
from valuenet.nets.traits import is_stock
from valuenet.pipelines.presets import DistillPlan
from valuenet.pipelines.run import Run
from valuenet.pipelines.workers import in_parallel
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.selfplay.teacher_games import GameSettings, teacher_games
from valuenet.training import distributed
from valuenet.training.ladder_labels import correct_dead_ladders
from valuenet.training.record_labels import labelled_records, ownership_errors
from valuenet.training.splits import most_handicap

OTHER_KOMI_SHARE = 0.3  # of the records' positions, which then lose their result
SAME_KOMI = 1  # points: as much as counting by territory or by area differs
ENDING_SHARE, ENDING_MOVES = 0.05, 10  # so many of the positions are among a record's last few
NEARBY_MOVES = 12  # a misjudged group usually stays on the board for longer than this


class Labeller:
    """Has a teacher label positions, and saves them as the shards of a run.

    `games` is the plan's, cut down to what the teacher knows and the student can be told.
    """

    def __init__(
        self,
        plan: DistillPlan,
        teacher: Model,
        sizes: list[int],
        records: Dataset | None,
        student_reads_komi: bool,
    ) -> None:
        self.plan, self.sizes = plan, sizes
        self.records = records and replace(records, examples=np.sort(records.examples))
        self.games = _clipped_to_teacher(plan.games, teacher, student_reads_komi)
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
        sizes, handicap = self.sizes, self.games.most_handicap
        if self.records and self.record_share == 1:
            sizes, handicap = [self.records.size], most_handicap(self.records)
        elif self.records and self.record_share:
            sizes = [*sizes, self.records.size]
        return Model(
            student,
            board_size=sizes[0],
            komi_range=(self.games.lowest_komi, self.games.highest_komi),
            name="student",
            most_handicap=handicap,
            other_sizes=tuple(sorted(set(sizes) - {sizes[0]})),
            fair_komi=self.games.komi,
        )

    def label_round(
        self, run: Run, number: int, student: nn.Module, deadline: float
    ) -> list[Dataset]:
        """A round's shards, joined by board size. Only the first may begin after the deadline."""
        numbers = range(number * self.plan.shards, (number + 1) * self.plan.shards)
        if self.plan.labellers > 1:
            with distributed.first_alone() as is_first:
                if is_first:
                    self._label_in_parallel(run, numbers, student, deadline)
        by_size = defaultdict(list)
        for n in run.counting(numbers, len(numbers), "shard"):
            is_late = time.time() > deadline and not run.has_shard(n)
            if distributed.from_first(is_late and n > numbers[0]):
                break
            shard = self.shard(run, n, student).compacted()
            by_size[shard.size].append(shard)
        return [Dataset.join(by_size.pop(size)) for size in sorted(by_size)]

    def shard(self, run: Run, number: int, student: nn.Module | None = None) -> Dataset:
        """From the run's folder, after labelling it if it is not there."""
        count = self.plan.shard_positions
        first = number * max(count, self.plan.shard_games)
        record_shards = math.floor(number * self.record_share)  # among the earlier ones
        if math.floor((number + 1) * self.record_share) > record_shards:
            label = partial(self.label_records, seed=run.seed, student=student)
        else:
            size = self.sizes[(number - record_shards) % len(self.sizes)]
            count = max(math.ceil(count / size**2), self.plan.shard_games)
            label = partial(self.play, size=size, seed=run.seed)
        return run.play_shard(number, range(first, first + count), label)

    def _label_in_parallel(
        self, run: Run, numbers: range, student: nn.Module, deadline: float
    ) -> None:
        """Save these shards from several processes."""
        needed = student if self.plan.hard_share else None
        networks = [self.evaluator.models[0].network, *([needed] if needed else [])]
        if not all(is_stock(each) or reads_katago_planes(each) for each in networks):
            # Another process could not import their classes.
            raise BadInput("several labellers cannot run a network of your own: set labellers=1")
        bare_run = Run(run.folder, run.device, run.seed)
        job = partial(self._shard_in_time, bare_run, needed, numbers[0], deadline)
        in_parallel(job, [n for n in numbers if not run.has_shard(n)], self.plan.labellers)

    def _shard_in_time(
        self, run: Run, student: nn.Module | None, first: int, deadline: float, number: int
    ) -> None:
        if number == first or time.time() < deadline:
            self.shard(run, number, student)

    def label_records(self, numbers: range, seed: int, student: nn.Module | None = None) -> Dataset:
        """As many positions of the records as there are numbers.

        Some are random. The `hard_share` lie near those of them that the student misjudges most.
        """
        assert self.records
        random = np.random.default_rng([seed, numbers.start, 2])
        hard = min(int(self.plan.hard_share * len(numbers)), len(numbers) - 1)
        places = self._random_places(len(numbers) - hard, random)
        first = self._label(places, random)
        if not hard:
            return first

        errors = ownership_errors(student, first) if student else np.ones(len(first))
        chances = np.nan_to_num(errors, nan=1) ** 2 + 1e-12
        places = random.choice(places, hard, p=chances / chances.sum())
        steps = random.choice([-1, 1], hard) * random.integers(1, NEARBY_MOVES + 1, hard)
        return Dataset.join([first, self._label(self._moved(places, steps), random)])

    def _random_places(self, count: int, random: np.random.Generator) -> np.ndarray:
        """(count,) places in the records' examples.

        Endings get more than their share: they keep dead stones, and neutral points unfilled.
        """
        assert self.records
        places = random.integers(len(self.records), size=count)
        endings = places[: int(ENDING_SHARE * count)]
        last = self._moved(endings, np.full(len(endings), len(self.records)))
        endings[:] = self._moved(last, -random.integers(ENDING_MOVES, size=len(endings)))
        return places

    def _moved(self, places: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """The places that many moves later, but within the same games."""
        assert self.records
        examples, starts = self.records.examples, self.records.starts
        games = self.records.games_of(examples[places])
        first, end = np.searchsorted(examples, [starts[games], starts[games + 1]])
        return np.clip(places + steps, first, end - 1)

    def _label(self, places: np.ndarray, random: np.random.Generator) -> Dataset:
        assert self.records
        data = self.records.excerpts(self.records.examples[places])
        komi = np.clip(data.komi, self.games.lowest_komi, self.games.highest_komi)
        other = random.random(len(komi)) < OTHER_KOMI_SHARE
        komi[other] = self.games.any_komi(random, int(other.sum()))
        results = np.where(np.abs(komi - data.komi) <= SAME_KOMI, data.results, np.nan)
        data = replace(data, komi=komi, results=results.astype(np.float32))
        shares = self.plan.move_share, self.plan.result_share
        data = labelled_records(self.evaluator, data, random, *shares)
        return with_stretched_leads(data, self.plan.lead_stretch)

    def play(self, numbers: range, size: int, seed: int) -> Dataset:
        games = teacher_games(self.evaluator, numbers, size, self.games, seed)
        in_order = sorted(games, key=lambda game: game.number)
        _, played, labels, running_moves = zip(*in_order, strict=True)
        data = labelled_games(played, labels)
        if self.has_values:
            random = np.random.default_rng([seed, numbers.start, 3])
            correct_dead_ladders(self.evaluator, data, np.concatenate(running_moves), random)
        else:  # the games' results then teach the value
            data.search_values.fill(np.nan)
        return with_stretched_leads(data, self.plan.lead_stretch)


def _clipped_to_teacher(
    games: GameSettings, teacher: Model, student_reads_komi: bool
) -> GameSettings:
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
