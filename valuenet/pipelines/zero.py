"""The loop of AlphaGo Zero (Silver et al. 2017): one network plays itself, and learns from it.

Search plays better than the network that guides it, so its choices and values are labels worth
learning. The better network then makes a better search.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from valuenet.data.batches import Batch, join_batches
from valuenet.data.dataset import Dataset
from valuenet.errors import BadInput
from valuenet.go.handicap import most_fixed_stones
from valuenet.go.position import check_size
from valuenet.nets.adapter import reads_komi
from valuenet.nets.any_module import copy_of
from valuenet.nets.dual_head import DualHeadNetwork
from valuenet.nets.model import Model
from valuenet.nets.threads import prefetch
from valuenet.nets.traits import fixed_size, own_layers, traits_of
from valuenet.pipelines.presets import ZeroPlan, flatten
from valuenet.pipelines.run import Run, locks_run_folder, usual_komi
from valuenet.pipelines.snapshots import Snapshots
from valuenet.pipelines.strength import play, player_of
from valuenet.selfplay.search_games import search_games, searched_dataset
from valuenet.training.batches import random_batch
from valuenet.training.learner import Learner
from valuenet.training.loop import Loop, Row
from valuenet.training.run_folder import RunFolder
from valuenet.training.splits import merge_ranges, most_handicap
from valuenet.training.trainer import summary


@locks_run_folder
def run_zero(
    plan: ZeroPlan,
    run: Run,
    *,
    records: Dataset | None = None,
    start_from: Model | None = None,
    size: int | None = None,
) -> Model:
    """Run or resume the loop, and return its last network.

    It starts from the model, or else from training on the records, or else from nothing.
    A model that it starts from stays the folder's model until the last network beats it.
    """
    zero = ZeroRun(plan, run, records, start_from, size)
    with zero.loop as loop:
        for number in range(len(loop.progress.history), plan.rounds):
            # The network plays itself, with a search for each move.
            games = range(number * plan.games, (number + 1) * plan.games)
            newest = run.play_shard(number, games, zero.self_play)

            # The replay buffer holds the games of the last few rounds.
            older = [run.shard(n) for n in range(max(0, number + 1 - plan.window), number)]
            train, val = Dataset.join([*older, newest]).split()

            # The network learns the search's moves and values.
            steps = range(loop.step, loop.step + plan.training.steps)
            metrics = loop.learn(zero.batches(train, steps), until=steps.stop)

            zero.validate_and_save(number, metrics, val, new_positions=len(newest))
    zero.snapshots.finish(zero.model)
    return zero.model


class ZeroRun:
    """The loop's parts and its bookkeeping. Making one resumes from the run's folder."""

    def __init__(
        self,
        plan: ZeroPlan,
        run: Run,
        records: Dataset | None,
        start_from: Model | None,
        size: int | None,
    ) -> None:
        self.size, self.komi = _size_and_komi(plan, records, start_from, size)
        self.plan, first = _first_model(plan, run, records, start_from, self.size, self.komi)
        self.run = run
        self.model = replace(first, network=copy_of(first.network), name="zero")
        self.settings = replace(self.plan.training, steps=plan.rounds * plan.training.steps)
        learner = Learner(self.model.network, self.settings, run.device)

        self.train_records = self.val_records = None
        if records:
            self.train_records, val = records.split()
            self.val_records = val.sample(self.settings.validation_positions) if val else None

        recipe = flatten(self.plan)
        del recipe["selfplay.games_at_once"]  # it changes no game
        selfplay = {name: value for name, value in recipe.items() if name.startswith("selfplay.")}
        run.claim("zero", origin=run.origin(first.network), games=plan.games, **selfplay)
        self.loop = Loop(learner, RunFolder(run.folder, recipe), show=not run.quiet)
        self.snapshots = Snapshots(run, self.loop, first, start_from, self.komi)

    def self_play(self, numbers: range) -> Dataset:
        settings, seed = self.plan.selfplay, self.run.seed
        games = search_games(self.model, numbers, settings, komi=self.komi, seed=seed)
        return searched_dataset(self.run.counting(games, len(numbers), "game"))

    def batches(self, played: Dataset, steps: range) -> Iterator[Batch]:
        jobs = (partial(self._batch, played, step) for step in steps)
        return prefetch(jobs, self.loop.learner.num_workers)

    def _batch(self, played: Dataset, step: int) -> Batch:
        """Part self-play and part records, which keep the network in touch with stronger play."""
        settings, records = self.settings, self.train_records
        random = np.random.default_rng([self.run.seed, settings.seed, step])
        from_records = round(self.plan.record_share * settings.batch_size) if records else 0
        sources = ((played, settings.batch_size - from_records), (records, from_records))
        parts = [
            random_batch(data, random.choice(data.examples, count), settings, random)
            for data, count in sources
            if data and count
        ]
        if not parts:
            raise BadInput("the games gave no position to train on: play more of them in a round")
        return join_batches(parts)

    def validate_and_save(
        self, number: int, metrics: Row, val: Dataset, new_positions: int
    ) -> None:
        """End a round: measure the network on held-out games, and play it against its start."""
        row = {"round": number + 1.0, "step": metrics["step"], "new_positions": new_positions}
        row = self.loop.validated(
            row | metrics,
            self.model.network,
            validation=val.sample(self.settings.validation_positions),
            records=self.val_records,
        )
        text = f"loss {row['train_loss']:.3f} {summary(row)}".strip()
        if self.snapshots.start:
            games = self.plan.test_games
            players = player_of(self.model), player_of(self.snapshots.start)
            win_rate = play(self.run, players, games, self.size, self.komi, number).points / games
            row |= {"win_rate_against_first": win_rate, "test_games": games}
            text += f"; won {win_rate:.0%} of {games} against the first"
        self.snapshots.save(row, self.model)
        self.run.say(f"Round {number + 1} of {self.plan.rounds}: {text}")


def _size_and_komi(
    plan: ZeroPlan, records: Dataset | None, model: Model | None, size: int | None
) -> tuple[int, float]:
    if records:
        return records.size, usual_komi(records)
    if model:
        return check_size(size or model.board_size), model.usual_komi
    size = check_size(size or plan.size)
    return size, 7.5 if size == 19 else 7.0


def _first_model(
    plan: ZeroPlan,
    run: Run,
    records: Dataset | None,
    start_from: Model | None,
    size: int,
    komi: float,
) -> tuple[ZeroPlan, Model]:
    """The plan, with one komi if the network reads none, and the model of the first games."""
    if start_from:
        network = run.new_network(partial(copy_of, start_from.network), size)
    else:
        stock = partial(DualHeadNetwork, num_filters=plan.filters, num_blocks=plan.blocks)
        network = run.new_network(run.own_network or stock, size)
    traits = traits_of(network, fixed_size(network) or size)
    if not (traits.has_value and traits.has_policy):
        name = start_from.name if start_from else type(network).__name__
        raise BadInput(f"{name} is not a dual-head network: zero needs a value and a policy")
    if not reads_komi(network):
        plan = _at_one_komi(plan)

    digest = records.digest() if records else None
    run.claim("zero", board=size, records=digest, **own_layers(network))
    if records and not start_from:
        run.say("First the network learns from the records")
        network = run.train("first", network, records, plan.first).network

    spread = plan.selfplay.komi_spread
    handicap = min(plan.selfplay.most_handicap, most_fixed_stones(size))
    handicap = max(handicap, most_handicap(records) if records else 0)
    first = Model(network, size, (komi - spread, komi + spread), most_handicap=handicap)
    if start_from and size in start_from.sizes:
        first = merge_ranges(start_from, first)
    return plan, first


def _at_one_komi(plan: ZeroPlan) -> ZeroPlan:
    parts = ("first", "selfplay", "training")
    return replace(plan, **{name: replace(getattr(plan, name), komi_spread=0) for name in parts})
