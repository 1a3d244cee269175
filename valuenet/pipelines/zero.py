"""The loop of AlphaGo Zero (Silver et al. 2017): one network plays itself, and learns from it.

Search plays better than the network that guides it, so its choices and values are labels worth
learning. The better network then makes a better search.
"""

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
from valuenet.pipelines.strength import Stages, player_of, points_won
from valuenet.selfplay.search_games import search_games, searched_dataset
from valuenet.training.batches import random_batch
from valuenet.training.learner import Learner
from valuenet.training.loop import Loop
from valuenet.training.run_folder import RunFolder
from valuenet.training.settings import Settings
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
    """
    size, komi = _board(plan, records, start_from, size)
    stock = partial(DualHeadNetwork, num_filters=plan.filters, num_blocks=plan.blocks)
    build = partial(copy_of, start_from.network) if start_from else run.own_network or stock
    network = run.new_network(build, size)
    if not all(traits_of(network, fixed_size(network) or size)[:2]):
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
    model = replace(first, network=copy_of(first.network), name="zero")

    settings = replace(plan.training, steps=plan.rounds * plan.training.steps)
    learner = Learner(model.network, settings, run.device)
    recipe = flatten(plan)
    del recipe["selfplay.games_at_once"]  # it changes no game
    for_games = {name: value for name, value in recipe.items() if name.startswith("selfplay.")}
    run.claim("zero", origin=run.origin(first.network), games=plan.games, **for_games)
    folder, stages = RunFolder(run.folder, recipe), Stages(run, first)
    known, unseen = records.split() if records else (None, None)
    unseen = unseen and unseen.sample(settings.validation_positions)

    def play(numbers: range) -> Dataset:
        games = search_games(model, numbers, plan.selfplay, komi=komi, seed=run.seed)
        return searched_dataset(run.counting(games, len(numbers), "game"))

    def batch_at(step: int, played: Dataset) -> Batch:
        random = np.random.default_rng([run.seed, settings.seed, step])
        return _mixed_batch(played, known, plan.record_share, settings, random)

    with Loop(learner, folder, show=not run.quiet) as loop:
        opponent = stages.keep_first()
        for number in range(len(loop.progress.history), plan.rounds):
            games = range(number * plan.games, (number + 1) * plan.games)
            newest = run.play_shard(number, games, play)
            older = [run.shard(n) for n in range(max(0, number + 1 - plan.window), number)]
            training, validation = Dataset.join([*older, newest]).split()
            steps = range(loop.step, loop.step + plan.training.steps)
            batches = prefetch(
                (partial(batch_at, step, training) for step in steps), learner.num_workers
            )

            row = {"round": number + 1.0, "step": float(steps.stop), "new_positions": len(newest)}
            row |= loop.learn(batches, steps.stop)
            sample = validation.sample(settings.validation_positions)
            row = loop.validated(row, model.network, validation=sample, records=unseen)
            report = f"loss {row['train_loss']:.3f} {summary(row)}".strip()
            if opponent:
                players = player_of(model), player_of(opponent)
                won = (
                    points_won(run, players, plan.test_games, size, komi, number) / plan.test_games
                )
                row |= {"win_rate_against_first": won, "test_games": plan.test_games}
                report += f"; won {won:.0%} of {plan.test_games} against the first"
            stages.keep_halfway(model, loop.step, settings.steps)
            loop.record(row, lambda: model)
            run.say(f"Round {number + 1} of {plan.rounds}: {report}")
    folder.publish(model, loop.progress.history)
    stages.report(model)
    return model


def _at_one_komi(plan: ZeroPlan) -> ZeroPlan:
    parts = ("first", "selfplay", "training")
    return replace(plan, **{name: replace(getattr(plan, name), komi_spread=0) for name in parts})


def _board(
    plan: ZeroPlan, records: Dataset | None, model: Model | None, size: int | None
) -> tuple[int, float]:
    """The size and the usual komi of the games."""
    if records:
        return records.size, usual_komi(records)
    if model:
        return check_size(size or model.board_size), model.usual_komi
    size = check_size(size or plan.size)
    return size, 7.5 if size == 19 else 7.0


def _mixed_batch(
    played: Dataset,
    records: Dataset | None,
    record_share: float,
    settings: Settings,
    random: np.random.Generator,
) -> Batch:
    """Records keep the network in touch with stronger play than its own."""
    from_records = round(record_share * settings.batch_size) if records else 0
    sources = ((played, settings.batch_size - from_records), (records, from_records))
    batches = [
        random_batch(data, random.choice(data.examples, count), settings, random)
        for data, count in sources
        if data and count
    ]
    if not batches:
        raise BadInput("the games gave no position to train on: play more of them in a round")
    return join_batches(batches)
