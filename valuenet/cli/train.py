"""`valuenet train`."""

from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from valuenet.cli.common import Device, Records, read_dataset, shared_device, starting_model
from valuenet.cli.networks import OWN, builder
from valuenet.errors import BadInput
from valuenet.storage import expanded
from valuenet.training.settings import Settings

if TYPE_CHECKING:
    from valuenet.nets.model import Model
    from valuenet.pipelines.run import Run
    from valuenet.training.trainer import TrainingResult

ARCHITECTURES = ("dual", "value", "policy")
FILTERS, DEPTH = 48, 4


def train(
    context: typer.Context,
    records: Records = None,
    out: Annotated[Path, Option(help="The run folder. Rerun to resume it.")] = Path("runs/default"),
    network: Annotated[str, Option(help=f"dual, value, policy, or your own: {OWN}.")] = "dual",
    filters: Annotated[int, Option(help="Filters in each layer.")] = FILTERS,
    depth: Annotated[
        int, Option(help="Residual blocks (dual), or layers (value, policy).")
    ] = DEPTH,
    dropout: Annotated[float, Option(help="For the value network.")] = 0.0,
    start_from: Annotated[
        str | None,
        Option(
            help="Start from this model. It replaces the options above, but for your own class."
        ),
    ] = None,
    report_games: Annotated[
        int, Option(min=0, max=100_000, help="Games against that start, at the end.")
    ] = 40,
    size: Annotated[int | None, Option(help="Board size. Default: the commonest.")] = None,
    play_out: Annotated[
        bool, Option(help="Finish counted games with a rollout, for ownership labels.")
    ] = False,
    steps: Annotated[int, Option(help="Batches to train on.")] = Settings.steps,
    batch_size: Annotated[int, Option(help="Positions in a batch.")] = Settings.batch_size,
    optimizer: Annotated[str, Option(help="adamw, sgd or muon.")] = Settings.optimizer,
    learning_rate: Annotated[
        float | None, Option(help="Default: adamw 0.002, sgd 0.003, muon 0.004.")
    ] = None,
    weight_decay: Annotated[float | None, Option(help="Default: 0.05, or for sgd 0.0001.")] = None,
    momentum: Annotated[float, Option(help="For sgd.")] = Settings.momentum,
    schedule: Annotated[str, Option(help="cosine or constant.")] = Settings.schedule,
    value_loss: Annotated[str, Option(help="mse or cross-entropy.")] = Settings.value_loss,
    value_weight: Annotated[float, Option(help="The policy's is 1.")] = Settings.value_weight,
    ownership_weight: Annotated[float, Option(help="Likewise.")] = Settings.ownership_weight,
    lead_weight: Annotated[float, Option(help="Likewise.")] = Settings.lead_weight,
    symmetries: Annotated[bool, Option(help="Augment with random views.")] = Settings.symmetries,
    komi_spread: Annotated[
        int, Option(help="Recount played-out games at a komi up to this far away.")
    ] = Settings.komi_spread,
    validate_every: Annotated[
        int, Option(help="Steps between validations, each with a checkpoint.")
    ] = Settings.validate_every,
    validation_positions: Annotated[
        int, Option(help="Positions in a validation.")
    ] = Settings.validation_positions,
    patience: Annotated[
        int, Option(help="Stop after this many validations without a new best; 0 never stops.")
    ] = Settings.patience,
    seed: Annotated[int, Option(help="For the weights and the batches.")] = Settings.seed,
    device: Device = "auto",
) -> None:
    """Train a network on game records."""
    settings = Settings(**{field.name: context.params[field.name] for field in fields(Settings)})
    own = None if network in ARCHITECTURES else network
    if own and ":" not in own:
        raise BadInput(f"--network is {', '.join(ARCHITECTURES)} or {OWN}, not {network!r}")
    if own and (filters, depth) != (FILTERS, DEPTH):
        raise BadInput("--filters and --depth have no effect on a network of your own")
    if dropout and network != "value":
        raise BadInput("--dropout is for --network value")

    import torch

    from valuenet.nets.any_module import bare, copy_of
    from valuenet.nets.loading import RUN_MODEL
    from valuenet.nets.model import new_network
    from valuenet.nets.network import check_shape
    from valuenet.nets.residual_value import rolled_up
    from valuenet.nets.traits import fixed_size, traits_of
    from valuenet.nets.weights import weights_digest
    from valuenet.pipelines.run import Run
    from valuenet.training import trainer
    from valuenet.training.run_folder import stored_recipe

    check_shape(filters, depth)
    chosen_device, out = shared_device(device), expanded(out)
    origin = stored_recipe(out).get("origin")
    if start_from and origin == trainer.FROM_NOTHING:
        raise BadInput(f"{out} holds a different run (its origin was {origin}): use a new folder")
    has_start = start_from or origin not in (None, trainer.FROM_NOTHING)
    build = builder(own)
    start = starting_model(start_from or out, out, origin, build) if has_start else None
    data = read_dataset(records, size, play_out=play_out)
    torch.manual_seed(seed)
    build = build or partial(new_network, network, filters, depth, data.size, dropout)
    net = start.network if start else bare(build())

    traits_of(net.to(chosen_device), fixed_size(net) or data.size)  # a lazy layer learns its shape
    parameters = sum(parameter.numel() for parameter in (rolled_up(net) or net).parameters())
    print(f"Training {parameters:,} parameters on {chosen_device}", flush=True)

    is_first_start = start and (origin is None or origin.endswith(weights_digest(net)))
    untouched = replace(start, network=copy_of(net)) if start and is_first_start else None
    result = trainer.train(start or net, data, settings, folder=out, device=chosen_device)
    last_step = result.history[-1]["step"]
    if last_step < steps:
        print(f"Stopped early at step {last_step:.0f}: no new best in {patience} validations")
    print(f"Best at step {result.best['step']:.0f}; validation {trainer.summary(result.best)}")
    if not result.best["step"]:
        print("No step improved on the start, so it is saved as it was: try a lower learning rate")
    elif start:
        _compare_with_start(result, untouched, Run(out, chosen_device, seed), report_games)
    print(f"Saved {out / RUN_MODEL}")


def _compare_with_start(
    result: "TrainingResult", start: "Model | None", run: "Run", games: int
) -> None:
    """Fitting new games better is not playing better, so it says which was measured."""
    from valuenet.go.game import Game
    from valuenet.pipelines.strength import play, player_of
    from valuenet.training import distributed
    from valuenet.training.trainer import summary

    first, model = result.history[0], result.model
    if first["step"] == 0:
        print(f"The start had {summary(first)}")
    print("It was chosen for its lower loss on these games. It may be worse at anything else.")
    size, komi = model.board_size, model.usual_komi
    can_play = start and start.traits.has_policy and not start.doubt_about(Game(size, komi, ()))
    if not (start and can_play and games):
        print("It has not played its start: `valuenet match` compares their strength.")
    elif distributed.is_first():
        match = play(run, (player_of(model), player_of(start)), games, size, komi, run.seed)
        print(f"Against its start, by their policies alone: {match}")
