"""REINFORCE: a policy network plays its earlier versions, and repeats what it did when it won."""

import itertools
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from valuenet.data.batches import Batch, make_batch
from valuenet.data.dataset import Dataset
from valuenet.go.board import BLACK, WHITE
from valuenet.go.game import Game
from valuenet.go.planes import SENSIBLE
from valuenet.go.position import Position
from valuenet.go.replay import KIND, mover_of
from valuenet.nets.any_module import copy_of
from valuenet.nets.devices import to_device
from valuenet.nets.loading import load_model
from valuenet.nets.model import Model
from valuenet.nets.network import MASKED_LOGIT, Heads
from valuenet.nets.weights import weights_digest
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.training import distributed
from valuenet.training.learner import Learner
from valuenet.training.loop import Loop
from valuenet.training.run_folder import RunFolder
from valuenet.training.sampled_games import sampled_games
from valuenet.training.settings import Settings
from valuenet.validation import check_numbers


@dataclass(frozen=True, kw_only=True)
class ReinforceSettings:
    steps: int = 150  # each plays a batch of games and takes one gradient step. AlphaGo: 10,000
    games: int = 64  # in a step. AlphaGo: 128
    positions: int = 1536  # drawn from the learner's moves in those games
    learning_rate: float = 0.00015
    new_opponent_every: int = 25  # steps. AlphaGo: 500
    save_every: int = 10  # steps; each checkpoint also plays `games` against the first version

    def __post_init__(self) -> None:
        check_numbers(self, counts=set(vars(self)) - {"learning_rate"})


def reinforce(
    first: Model,
    settings: ReinforceSettings,
    komi: float,
    folder: Path,
    device: torch.device,
    seed: int = 0,
    progress_bar: bool = True,
) -> Model:
    """Improve a copy of `first`. The same call resumes from the folder."""
    model = replace(first, network=copy_of(first.network))
    rates = Settings(steps=settings.steps, learning_rate=settings.learning_rate, weight_decay=0)
    learner, start = Learner(model.network, rates, device), Position(first.board_size, komi)
    recipe = {"origin": weights_digest(first.network), "komi": komi, "seed": seed}
    run_folder, results = RunFolder(folder, recipe | asdict(settings)), []
    opponent = copy_of(model.network)

    def version(number: int) -> Path:
        return folder / "opponents" / f"{number:04}.safetensors"

    def own_games(step: int) -> tuple[Batch, np.ndarray]:
        newest, age = divmod(step, settings.new_opponent_every)
        _check_weights(model, step)
        with distributed.first_alone() as is_first:
            if age == 0 and is_first:
                model.save(version(newest))
        random = np.random.default_rng([seed, step])
        earlier = load_model(version(int(random.integers(newest + 1))), device, network=opponent)
        games = _play(model, earlier, settings.games, start, int(random.integers(2**62)))
        results.append(_win_rate(games))
        return _learners_moves(games, settings.positions, random)

    def loss(moves: tuple[Batch, np.ndarray]) -> Tensor:
        batch, advantages = moves
        return reinforce_loss(learner.forward(batch.inputs), batch, advantages)

    with Loop(learner, run_folder, show=progress_bar) as loop:
        batches = map(own_games, itertools.count(loop.step))
        while loop.step < settings.steps:
            results.clear()
            row = loop.learn(batches, min(loop.step + settings.save_every, settings.steps), loss)
            _check_weights(model, loop.step)
            test_seed = int(np.random.default_rng([seed, loop.step, 1]).integers(2**62))
            won = _win_rate(_play(model, first, settings.games, start, test_seed))
            row |= {"win_rate_against_pool": float(np.mean(results))}
            row |= {"win_rate_against_first": won, "test_games": settings.games}
            loop.record(row, lambda: model, f"won {won:.0%} of {settings.games} against the first")
    run_folder.publish(model, loop.progress.history)
    return model


def _check_weights(model: Model, step: int) -> None:
    if not all(weight.isfinite().all() for weight in model.network.parameters()):
        raise FloatingPointError(
            f"the weights became NaN or infinite at step {step}: lower the learning rate"
        )


def reinforce_loss(heads: Heads, batch: Batch, advantages: np.ndarray) -> Tensor:
    """Lowering it makes each move likelier if its advantage (n,) is positive, and else rarer."""
    logits = heads.policy
    assert logits is not None
    sensible = (batch.inputs.planes.reshape(len(logits), -1) >> SENSIBLE & 1) == 1
    sensible, moves, weights = (
        to_device(array, logits.device)
        for array in (sensible, batch.targets.move, advantages.astype(np.float32))
    )
    neg_log_prob = torch.nn.functional.cross_entropy(
        logits[:, :-1].where(sensible, MASKED_LOGIT), moves, reduction="none"
    )
    return (weights * neg_log_prob).mean()


def _play(
    learner: Model, opponent: Model, count: int, start: Position, seed: int
) -> list[tuple[Game, int]]:
    """Games in order, each with the learner's colour: Black in the even ones."""
    # The learner must be trained on the very view in which it drew each move. In another view the
    # move may be unlikely already, and pushing it further down drives the logits without bound.
    policies = (NetworkEvaluator(learner, views="upright"), NetworkEvaluator(opponent))
    own = distributed.shard(range(count))
    played = sampled_games(
        policies, lambda n, turn: (n + turn) % 2, own, lambda _: start, seed, count
    )
    games = {number: game for part in distributed.gather(list(played)) for number, game in part}
    return [(games[number], WHITE if number % 2 else BLACK) for number in range(count)]


def _win_rate(games: list[tuple[Game, int]]) -> float:
    return float(np.mean([game.outcome_for(colour) for game, colour in games]) + 1) / 2


def _learners_moves(
    games: list[tuple[Game, int]], count: int, random: np.random.Generator
) -> tuple[Batch, np.ndarray]:
    """Some of them, and each one's result less the mean result, which is only noise to learn."""
    data, kept = Dataset.numbered(game for game, _ in games)
    colours = np.array([games[number][1] for number in kept])[data.games_of(data.examples)]
    actions = data.actions[data.examples]
    data = data.select((mover_of(actions) == colours) & (actions % KIND != data.size**2))
    examples = random.permutation(data.examples)[:count]
    batch = make_batch(data, distributed.shard(examples))
    baseline = np.concatenate(distributed.gather(batch.targets.value)).mean()
    return batch, batch.targets.value - baseline
