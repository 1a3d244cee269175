"""Distillation (Hinton et al. 2015): a network learns to give a stronger model's answers.

A record tells one move and one result. A teacher tells the chance of every move, the value, the
lead and the owner of each point, so each position teaches far more. In a round the teacher labels
some shards, and the student trains on those alone, so memory does not grow with the run.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from valuenet.data.batches import Batch
from valuenet.data.dataset import Dataset
from valuenet.errors import BadInput
from valuenet.nets.adapter import reads_komi
from valuenet.nets.any_module import copy_of
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.model import Model, weights_digest
from valuenet.nets.traits import own_layers, traits_of
from valuenet.pipelines.presets import DistillPlan, flatten
from valuenet.pipelines.run import Run, locks_run_folder
from valuenet.pipelines.strength import Stages
from valuenet.pipelines.students import first_student, with_ownership
from valuenet.pipelines.teaching import Teaching
from valuenet.training import distributed
from valuenet.training.batches import training_batches
from valuenet.training.curves import History
from valuenet.training.learner import Learner
from valuenet.training.loop import Loop
from valuenet.training.run_folder import RunFolder
from valuenet.training.settings import Settings
from valuenet.training.trainer import summary

GOLDEN = (5**0.5 - 1) / 2  # its multiples, less their whole parts, spread evenly from 0 to 1
SETTLING_SHARE = 0.25  # of the steps, at the end, keep the batch norms' statistics fixed
FIRST_TIMED_STEPS = 50
LABELLING_SHARE = 1 / 3  # of a time limit, at most, goes into the labels of one round


@locks_run_folder
def run_distill(
    plan: DistillPlan,
    run: Run,
    teacher: Model,
    *,
    records: Dataset | None = None,
    start_from: Model | None = None,
) -> Model:
    """Run or resume the distillation, and return the student."""
    sizes = plan.board_sizes or [records.size if records else (start_from or teacher).board_size]
    every_size = {*sizes, *([records.size] if records else [])}
    network = first_student(plan, every_size, start_from, run)
    for size in every_size:  # a reader's network that does not fit fails before any labelling
        traits_of(network, size)
    known, unseen = records.split() if records else (None, None)
    teaching = Teaching(plan, teacher, sizes, known, reads_komi(network))
    model, settings = teaching.model_of(network), plan.training
    unseen = unseen and unseen.sample(settings.validation_positions)
    learner = Learner(with_ownership(network), settings, run.device)

    recipe = flatten(plan)
    del recipe["games.at_once"], recipe["labellers"]  # they change no game
    run.claim(
        "distill",
        teacher=weights_digest(teacher.network),
        records=records.digest() if records else None,
        origin=(origin := run.origin(network)),
        **recipe,
    )
    folder = RunFolder(run.folder, recipe | own_layers(network))
    stages = Stages(run, replace(model, network=copy_of(network)))
    if start_from:  # a later stage must not be taught the same positions again
        run = replace(run, seed=run.seed ^ int(origin, 16))
    run.say(
        f"{teacher.name} teaches {sum(p.numel() for p in network.parameters()):,} parameters, with "
        f"komi {model.komi_range[0]:g} to {model.komi_range[1]:g} "
        f"and up to {model.most_handicap} handicap stones"
    )

    lesson: Lesson | None = None
    with Loop(learner, folder, show=not run.quiet) as loop:
        stages.keep_first()
        while loop.step < (outlook := _outlook(plan, loop.progress.history))[1]:
            (number, last_step), started = outlook, time.perf_counter()
            if lesson is None or lesson.number != number:
                lesson = None  # frees the last round's labels first
                lesson = Lesson(teaching, run, number, loop.step, learner)
            labelling = time.perf_counter() - started

            learner.settings = replace(settings, steps=last_step)
            learner.freeze_bn_from = (1 - SETTLING_SHARE) * last_step
            stop = min(loop.step + settings.validate_every, last_step)
            if plan.minutes:  # short stretches at first, to learn the speed
                stop = min(stop, max(2 * loop.step, FIRST_TIMED_STEPS))
            if loop.step < (round_end := (number + 1) * settings.steps):
                stop = min(stop, round_end)

            row = {"round": number + 1.0} | loop.learn(lesson.batches, stop)
            quick = inference_copy(learner.network)
            row = loop.validated(row, quick, validation=lesson.validation, records=unseen)
            stages.keep_halfway(model, stop, last_step)
            loop.record(row | {"labelling_seconds": labelling}, lambda: model)
            run.say(f"Round {number + 1}, step {stop:,}: {_describe(row)}")
    folder.publish(model, loop.progress.history)
    network.eval()
    stages.report(model)
    return model


class Lesson:
    """One round's labels: `batches` from `step` on, and the held-out games for `validation`."""

    def __init__(
        self, teaching: Teaching, run: Run, number: int, step: int, learner: Learner
    ) -> None:
        plan, self.number = teaching.plan, number
        by_size: dict[int, list[Dataset]] = {}
        shards = range(number * plan.shards, (number + 1) * plan.shards)
        done = step - number * plan.training.steps
        allowed = 60 * plan.minutes * LABELLING_SHARE * (done == 0) if plan.minutes else math.inf
        deadline = time.time() + allowed
        if plan.labellers > 1:
            with distributed.first_alone() as is_first:
                if is_first:
                    teaching.label_side_by_side(run, shards, learner.network, deadline)
        for n in run.counting(shards, len(shards), "shard"):
            is_late = time.time() > deadline and not run.has_shard(n)
            if distributed.from_first(is_late and n > shards[0]):
                break
            shard = teaching.shard(run, n, learner.network).compacted()
            by_size.setdefault(shard.size, []).append(shard)
        parts = [Dataset.join(by_size.pop(size)).split() for size in sorted(by_size)]
        training, held_out = ([data for data in side if data] for side in zip(*parts, strict=True))
        if not training:
            raise BadInput("the round gave no position to train on: raise shard_positions")
        kept = plan.training.validation_positions / max(sum(map(len, held_out)), 1)
        self.validation = [data.sample(max(round(kept * len(data)), 1)) for data in held_out]
        seed = int(np.random.default_rng([run.seed, plan.training.seed, number]).integers(2**32))
        self.batches = _batches(
            training, replace(plan.training, seed=seed), done, learner.num_workers
        )


def _batches(
    sets: list[Dataset], settings: Settings, done: int, num_workers: int
) -> Iterator[Batch]:
    """A batch has one board size. The sizes take turns, as often as each has examples."""
    ends = np.cumsum([len(data) for data in sets])

    def whose_turn(steps: np.ndarray | int) -> np.ndarray:
        return np.searchsorted(ends, steps * GOLDEN % 1 * ends[-1])

    had = np.bincount(whose_turn(np.arange(done)), minlength=len(sets)).tolist()
    each = [
        training_batches(data, settings, n, num_workers) for data, n in zip(sets, had, strict=True)
    ]
    return (next(each[whose_turn(step)]) for step in count(done))


def _outlook(plan: DistillPlan, history: History) -> tuple[int, int]:
    """The round to be in, counted from 0, and the step at which the run should end.

    With a time limit both follow from the speed so far. The last round is cut or stretched to fit.
    """
    steps, step = plan.training.steps, int(history[-1]["step"]) if history else 0
    if not (plan.minutes and history):
        return step // steps, plan.rounds * steps
    number = int(history[-1]["round"]) - 1
    spent, labelling = (sum(row[n] for row in history) for n in ("seconds", "labelling_seconds"))
    per_step, per_labelling = (spent - labelling) / step, labelling / (number + 1)
    left = 60 * plan.minutes - spent
    after_this_round = left - per_step * ((number + 1) * steps - step)
    # A round is worth labelling if there is time for half its steps.
    training = per_step * steps
    more_rounds = max(int((after_this_round + training / 2) / (per_labelling + training)), 0)
    last_step = step + int((left - more_rounds * per_labelling) / per_step)
    return number + (more_rounds > 0 and step >= (number + 1) * steps), last_step


def _describe(row: dict[str, float]) -> str:
    parts = [f"loss {row['train_loss']:.3f}"]
    if "validation_taught_mse" in row:
        parts.append(f"MSE against the labels {row['validation_taught_mse']:.3f}")
    if "validation_lead_mse" in row:
        parts.append(f"{row['validation_lead_mse'] ** 0.5:.1f} points off")
    if on_records := summary(row, "records"):
        parts.append(f"on records {on_records}")
    return "; ".join(parts)
