"""Train again the last two layers of a dual-head model's value. Its other outputs stay the same.

python scripts/refit_value.py MODEL RECORDS OUT [--positions N] [--games N] [--steps N]

On the records they learn the real results, which a teacher's opinion forecasts less well. On the
model's own imitations of amateurs' games, at any komi and handicap, they learn its present value
made surer: a small student hedges, even where a blunder has decided the game.
"""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
import typer
from torch import Tensor
from torch.nn import functional as F

import valuenet as vn
from valuenet.cli.common import read_dataset
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.inputs import run
from valuenet.pipelines.labeller import Labeller
from valuenet.pipelines.presets import DistillPlan
from valuenet.selfplay.teacher_games import GameSettings
from valuenet.training.batches import training_batches

SURER = 1.3  # multiplies the value before tanh
OWN_WEIGHT = 3.0  # of the loss on its own games; that on the records has weight 1
BATCH_SIZE, LEARNING_RATE = 1024, 0.001


class Examples(NamedTuple):
    """What the trunk hands to those layers. It is frozen, so it need run only once."""

    summary: Tensor  # (n, features)
    lead: Tensor  # (n,), in points / size
    target: Tensor  # (n,)

    def at(self, rows: Tensor) -> "Examples":
        return Examples(*(each[rows] for each in self))


@torch.no_grad()
def examples_of(network: vn.DualHeadNetwork, data: vn.Dataset) -> Examples:
    """Each position in a random view, with its game's result as the target."""
    fast, summaries, leads, results = inference_copy(network), [], [], []
    layers = next(each for name, each in fast.named_modules() if name.endswith("to_value"))
    layers.register_forward_pre_hook(lambda _, inputs: summaries.append(inputs[0].float()))
    settings = vn.Settings(batch_size=min(256, len(data)))
    for batch in islice(training_batches(data, settings), len(data) // settings.batch_size):
        lead = run(fast, batch.inputs).lead
        assert lead is not None
        leads.append(lead / data.size)
        results.append(torch.from_numpy(batch.targets.value))
    return Examples(torch.cat(summaries), torch.cat(leads), torch.cat(results))


def own_games(model: vn.Model, count: int) -> vn.Dataset:
    plan = DistillPlan(games=GameSettings(most_handicap=model.most_handicap or 0))
    labeller = Labeller(plan, model, [model.board_size], None, student_reads_komi=True)
    return labeller.play(range(count), model.board_size, seed=0)


def refit(network: vn.DualHeadNetwork, records: Examples, own: Examples, steps: int) -> None:
    def values(examples: Examples) -> Tensor:
        return network.value_from(examples.summary, examples.lead)

    def batch_loss(examples: Examples) -> Tensor:
        batch = examples.at(torch.randint(len(examples.target), (BATCH_SIZE,)))
        return F.mse_loss(values(batch).tanh(), batch.target)

    records = records.at(~records.target.isnan())
    own = own._replace(target=torch.tanh(SURER * values(own).detach()))
    optimizer = torch.optim.Adam(network.to_value.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=steps)
    torch.manual_seed(0)
    for _ in range(steps):
        optimizer.zero_grad()
        (batch_loss(records) + OWN_WEIGHT * batch_loss(own)).backward()
        optimizer.step()
        schedule.step()


def main(
    name: str,
    records: Path,
    out: Path,
    positions: int = 400_000,
    games: int = 1500,
    steps: int = 6000,
) -> None:
    model = vn.load_model(name, "cpu")
    network = model.network
    if not isinstance(network, vn.DualHeadNetwork):
        raise SystemExit(f"{name} is not a dual-head network")
    train, _ = read_dataset(records, model.board_size, needs_komi=True).split()
    on_records = examples_of(network, train.sample(positions))
    refit(network, on_records, examples_of(network, own_games(model, games)), steps)
    model.save(out, half=True)


if __name__ == "__main__":
    typer.run(main)
