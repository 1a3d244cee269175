"""Distillation (Hinton et al. 2015): a network learns to give a stronger model's answers.

A record tells one move and one result. A teacher tells the chance of every move, the value, the
lead and the owner of each point, so each position teaches far more. In a round the teacher labels
some shards, and the student trains on those alone, so memory does not grow with the run.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
from torch import nn

from valuenet.data.batches import Batch
from valuenet.data.dataset import Dataset
from valuenet.errors import BadInput
from valuenet.nets.adapter import reads_komi
from valuenet.nets.any_module import copy_of
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.model import Model
from valuenet.nets.traits import is_stock, own_layers, traits_of
from valuenet.nets.weights import weights_digest
from valuenet.pipelines.labeller import Labeller
from valuenet.pipelines.presets import DistillPlan, flatten
from valuenet.pipelines.run import Run, locks_run_folder
from valuenet.pipelines.snapshots import Snapshots
from valuenet.pipelines.students import first_student, with_ownership
from valuenet.training import distributed
from valuenet.training.batches import training_batches
from valuenet.training.curves import History
from valuenet.training.graphed import GraphedLearner
from valuenet.training.learner import Learner
from valuenet.training.loop import Loop, Row
from valuenet.training.resident import resident_batches
from valuenet.training.run_folder import RunFolder
from valuenet.training.settings import Settings
from valuenet.training.trainer import summary

GOLDEN = (5**0.5 - 1) / 2  # its multiples, less their whole parts, spread evenly from 0 to 1
FIRST_TIMED_STEPS = 50
LABELLING_SHARE = 1 / 3  # of a time limit, at most, goes into the labels of one round

Loader = Callable[[Dataset, Settings, int], Iterator[Batch]]  # its batches, from that step on


@locks_run_folder
def run_distill(
    plan: DistillPlan,
    run: Run,
    teacher: Model,
    *,
    records: Dataset | None = None,
    start_from: Model | None = None,
) -> Model:
    """Run or resume the distillation, and return the last student.

    A model that it starts from stays the folder's model until the last student beats it.
    """
    distill = DistillRun(plan, run, teacher, records, start_from)
    with distill.loop as loop:
        for number in distill.rounds():
            # The teacher labels positions, from the records and from its own games.
            data = distill.label(number)

            # The student learns the labels.
            for step in distill.checkpoint_steps(number):
                metrics = loop.learn(data.batches, until=step)
                distill.validate_and_save(number, metrics, data.val)
            del data  # frees the labels before the next are made
    distill.student.network.eval()
    distill.snapshots.finish(distill.student)
    return distill.student


class RoundData(NamedTuple):
    batches: Iterator[Batch]  # from the current step on
    val: list[Dataset]  # the held-out games, for each board size


class Schedule(NamedTuple):
    round: int  # the one to be in, counted from 0
    last_step: int  # of the whole run


class DistillRun:
    """The loop's parts and its bookkeeping. Making one resumes from the run's folder."""

    def __init__(
        self,
        plan: DistillPlan,
        run: Run,
        teacher: Model,
        records: Dataset | None,
        start_from: Model | None,
    ) -> None:
        usual_size = records.size if records else (start_from or teacher).board_size
        game_sizes = plan.board_sizes or [usual_size]
        all_sizes = {*game_sizes, usual_size} if records else set(game_sizes)
        network = first_student(plan, all_sizes, start_from, run)
        for size in all_sizes:  # a reader's network that does not fit fails before any labelling
            traits_of(network, size)

        train_records = self.val_records = None
        if records:
            train_records, val = records.split()
            self.val_records = val.sample(plan.training.validation_positions) if val else None
        self.labeller = Labeller(plan, teacher, game_sizes, train_records, reads_komi(network))
        self.student = self.labeller.model_of(network)
        self.learner = _learner(plan, run, network, usual_size)

        recipe = flatten(plan)
        del recipe["games.at_once"], recipe["labellers"], recipe["keep_on_gpu"]  # only for speed
        origin = run.origin(network)
        run.claim(
            "distill",
            teacher=weights_digest(teacher.network),
            records=records.digest() if records else None,
            origin=origin,
            **recipe,
        )
        self.plan = plan
        # A later stage must not be taught the same positions again.
        self.run = replace(run, seed=run.seed ^ int(origin, 16)) if start_from else run
        run.say(f"{teacher.name} teaches {_describe_student(self.student)}")

        first = replace(self.student, network=copy_of(network))  # before a checkpoint is loaded
        folder = RunFolder(run.folder, recipe | own_layers(network))
        self.loop = Loop(self.learner, folder, show=not run.quiet)
        self.snapshots = Snapshots(run, self.loop, first, start_from, first.usual_komi)
        self.labelling_seconds = 0.0  # since the last checkpoint

    @property
    def schedule(self) -> Schedule:
        return _schedule(self.plan, self.loop.progress.history)

    def rounds(self) -> Iterator[int]:
        while self.loop.step < self.schedule.last_step:
            yield self.schedule.round

    def checkpoint_steps(self, number: int) -> Iterator[int]:
        """The steps of a round at which to validate. It fits the learner to the schedule too."""
        settings = self.plan.training
        round_end = (number + 1) * settings.steps
        while self.schedule.round == number and self.loop.step < self.schedule.last_step:
            step, last_step = self.loop.step, self.schedule.last_step
            self.learner.settings = replace(settings, steps=last_step)
            self.learner.freeze_bn_from = (1 - self.plan.frozen_bn_share) * last_step
            stop = min(step + settings.validate_every, last_step)
            if self.plan.minutes:  # short stretches at first, to learn the speed
                stop = min(stop, max(2 * step, FIRST_TIMED_STEPS))
            yield min(stop, round_end) if step < round_end else stop

    def label(self, number: int) -> RoundData:
        started, settings = time.perf_counter(), self.plan.training
        steps_done = self.loop.step - number * settings.steps
        deadline = math.inf
        if self.plan.minutes:  # a round that has begun gets no more shards
            seconds = 0 if steps_done else 60 * self.plan.minutes * LABELLING_SHARE
            deadline = time.time() + seconds
        by_size = self.labeller.label_round(self.run, number, self.learner.network, deadline)

        splits = [data.split() for data in by_size]
        train = [part for part, _ in splits if part]
        val = [part for _, part in splits if part]
        if not train:
            raise BadInput("the round gave no position to train on: raise shard_positions")
        share = settings.validation_positions / max(sum(map(len, val)), 1)
        val = [data.sample(max(round(share * len(data)), 1)) for data in val]

        seed = int(np.random.default_rng([self.run.seed, settings.seed, number]).integers(2**32))
        settings = replace(settings, seed=seed)
        loader: Loader = partial(training_batches, num_workers=self.learner.num_workers)
        if self.plan.keep_on_gpu:
            loader = partial(resident_batches, device=self.run.device)
        batches = _batches(train, settings, steps_done, loader)
        self.labelling_seconds = time.perf_counter() - started
        return RoundData(batches, val)

    def validate_and_save(self, number: int, metrics: Row, val: list[Dataset]) -> None:
        row = self.loop.validated(
            {"round": number + 1.0} | metrics,
            inference_copy(self.learner.network),
            validation=val,
            records=self.val_records,
        )
        self.snapshots.save(row | {"labelling_seconds": self.labelling_seconds}, self.student)
        self.labelling_seconds = 0.0
        self.run.say(f"Round {number + 1}, step {self.loop.step:,}: {_describe_row(row)}")


def _learner(plan: DistillPlan, run: Run, network: nn.Module, usual_size: int) -> Learner:
    if not plan.keep_on_gpu:
        return Learner(with_ownership(network), plan.training, run.device)
    if run.device.type != "cuda" or distributed.count() > 1 or not is_stock(network):
        raise BadInput("keep_on_gpu needs CUDA, one process, and one of the library's networks")
    return GraphedLearner(with_ownership(network), plan.training, run.device, usual_size)


def _batches(
    sets: list[Dataset], settings: Settings, steps_done: int, loader: Loader
) -> Iterator[Batch]:
    """A batch has one board size. The sizes take turns, as often as each has examples."""
    ends = np.cumsum([len(data) for data in sets])

    def set_at(steps: np.ndarray | int) -> np.ndarray:
        return np.searchsorted(ends, steps * GOLDEN % 1 * ends[-1])

    batches_used = np.bincount(set_at(np.arange(steps_done)), minlength=len(sets)).tolist()
    loaders = [loader(data, settings, used) for data, used in zip(sets, batches_used, strict=True)]
    return (next(loaders[set_at(step)]) for step in count(steps_done))


def _schedule(plan: DistillPlan, history: History) -> Schedule:
    """With a time limit it follows the speed so far. The last round is cut or stretched to fit."""
    round_steps = plan.training.steps
    step = int(history[-1]["step"]) if history else 0
    if not (plan.minutes and history):
        return Schedule(step // round_steps, plan.rounds * round_steps)

    number = int(history[-1]["round"]) - 1
    spent = sum(row["seconds"] for row in history)
    spent_labelling = sum(row["labelling_seconds"] for row in history)
    per_step = (spent - spent_labelling) / step
    labelling, training = spent_labelling / (number + 1), per_step * round_steps  # of one round
    left = 60 * plan.minutes - spent
    round_end = (number + 1) * round_steps
    after_this_round = left - per_step * (round_end - step)
    # A round is worth labelling if there is time for half its steps.
    more_rounds = max(int((after_this_round + training / 2) / (labelling + training)), 0)
    last_step = step + int((left - more_rounds * labelling) / per_step)
    if more_rounds and step >= round_end:
        number += 1
    return Schedule(number, last_step)


def _describe_student(student: Model) -> str:
    parameters = sum(weight.numel() for weight in student.network.parameters())
    lowest, highest = student.komi_range
    return (
        f"{parameters:,} parameters, with komi {lowest:g} to {highest:g} "
        f"and up to {student.most_handicap} handicap stones"
    )


def _describe_row(row: Row) -> str:
    parts = [f"loss {row['train_loss']:.3f}"]
    if "validation_taught_mse" in row:
        parts.append(f"MSE against the labels {row['validation_taught_mse']:.3f}")
    if "validation_lead_mse" in row:
        parts.append(f"{row['validation_lead_mse'] ** 0.5:.1f} points off")
    if on_records := summary(row, "records"):
        parts.append(f"on records {on_records}")
    return "; ".join(parts)
