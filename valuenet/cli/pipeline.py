"""`valuenet pipeline`, with a subcommand for each pipeline."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from valuenet.cli.common import Device, Records, read_dataset, shared_device, starting_model
from valuenet.cli.networks import OWN, builder, model_with
from valuenet.errors import BadInput
from valuenet.storage import expanded

if TYPE_CHECKING:
    from valuenet.pipelines.presets import Plan
    from valuenet.pipelines.run import Run

pipeline = Typer(
    name="pipeline",
    help="Train by self-play or from a teacher, from start to finish.",
    no_args_is_help=True,
)

NOTHING = "nothing"
NETWORK_SHAPE = ("filters=", "blocks=", "depth=", "network=")  # the settings of a new network

Preset = StrEnum("Preset", "smoke cpu colab paper")
AlphaGoPreset = StrEnum("AlphaGoPreset", "smoke cpu colab paper alphago9")
DistillPreset = StrEnum("DistillPreset", "smoke cpu colab go9 go19 value19 plain19")
PRESET = Option(help="The size of the run.")
Out = Annotated[
    Path | None, Option(help="The run folder. Rerun to resume it. Default: runs/PIPELINE-PRESET.")
]
OwnNetwork = Annotated[str | None, Option(help="Train a network of your own.", metavar=OWN)]
ReportGames = Annotated[
    int | None,
    Option(min=0, max=100_000, help="In each match at the end. Default: 100, or for smoke 4."),
]
Changes = Annotated[
    list[str] | None, Option("--set", help="Change a setting.", metavar="NAME=VALUE")
]
Show = Annotated[bool, Option("--show", help="List the settings, and stop.")]
Size = Annotated[int | None, Option(help="Board size. Default: the commonest.")]
Seed = Annotated[int, Option(min=0, help="For the weights, games and batches.")]
GATED = "It stays the folder's model until the result beats it in the match at the end."


@pipeline.command()
def alphago(
    records: Records = None,
    preset: Annotated[AlphaGoPreset, PRESET] = AlphaGoPreset.cpu,
    out: Out = None,
    network: OwnNetwork = None,
    policy_network: Annotated[
        str | None, Option(help="Train a policy network of your own.", metavar=OWN)
    ] = None,
    report_games: ReportGames = None,
    changes: Changes = None,
    show: Show = False,
    size: Size = None,
    seed: Seed = 0,
    device: Device = "auto",
) -> None:
    """AlphaGo's stages: a policy from records, then REINFORCE, then the value network."""
    from valuenet.pipelines.alphago import ROLLOUT_POLICY, own_networks, run_alphago
    from valuenet.pipelines.presets import ALPHAGO

    plan = _plan(ALPHAGO[preset], changes, show)
    run = _run("alphago", preset, out, device, seed, report_games, network, policy_network)
    data = read_dataset(records, size, plan.most_records)
    run_alphago(plan, run, data)

    options = [f"--policy {run.folder / 'policy'}"]
    own_policy, own_value = own_networks(run, data.size)
    if own_policy:
        options.append(f"--policy-network {policy_network or network}")
    options.append(f"--rollouts {run.folder / ROLLOUT_POLICY} --mix 0.5")
    _say_how_to_play(run.folder / "value", network if own_value else None, *options)


@pipeline.command()
def zero(
    records: Records = None,
    preset: Annotated[Preset, PRESET] = Preset.cpu,
    out: Out = None,
    start_from: Annotated[
        str | None,
        Option(
            help=f"A model with a value and a policy. {GATED} Or 'nothing', for random weights. "
            "Either way the bundled games are unused.",
            metavar="MODEL",
        ),
    ] = None,
    network: OwnNetwork = None,
    report_games: ReportGames = None,
    changes: Changes = None,
    show: Show = False,
    size: Size = None,
    seed: Seed = 0,
    device: Device = "auto",
) -> None:
    """AlphaGo Zero's loop: one network plays itself, and learns from its search."""
    from valuenet.pipelines.presets import ZERO
    from valuenet.pipelines.zero import run_zero

    plan = _plan(ZERO[preset], changes, show)
    if start_from:
        unused = ("first.",) if start_from == NOTHING else ("first.", *NETWORK_SHAPE)
        _refuse_unused(changes, unused, f"--start-from {start_from}")
    if network:
        _refuse_unused(changes, NETWORK_SHAPE, "--network")
    if start_from == NOTHING and records:
        raise BadInput("a run from nothing takes no records")

    run = _run("zero", preset, out, device, seed, report_games, network)
    start = data = None
    if start_from and start_from != NOTHING:
        start = starting_model(start_from, run.folder, run.stored_origin(), run.own_network)
    if records or not start_from:
        data = read_dataset(records, size, plan.most_records)
    run_zero(plan, run, records=data, start_from=start, size=size)
    _say_how_to_play(run.folder, network)


@pipeline.command()
def distill(
    records: Annotated[
        Path | None,
        Argument(help="A record file, folder, archive or saved dataset. Default: none."),
    ] = None,
    teacher: Annotated[
        str | None, Option(help="Any model, such as katago-b7. Required.", metavar="MODEL")
    ] = None,
    preset: Annotated[DistillPreset, PRESET] = DistillPreset.cpu,
    out: Out = None,
    start_from: Annotated[str | None, Option(help=f"Any model. {GATED}", metavar="MODEL")] = None,
    network: OwnNetwork = None,
    teacher_network: Annotated[
        str | None, Option(help="The teacher's class, if it is your own.", metavar=OWN)
    ] = None,
    report_games: ReportGames = None,
    changes: Changes = None,
    show: Show = False,
    size: Size = None,
    seed: Seed = 0,
    device: Device = "auto",
) -> None:
    """Distillation: a network learns to give a teacher's answers."""
    from valuenet.pipelines.distill import run_distill
    from valuenet.pipelines.presets import DISTILL

    plan = _plan(DISTILL[preset], changes, show)
    if not teacher:  # only --show does without
        raise BadInput("distill needs a teacher: try --teacher katago-b7")
    if start_from == NOTHING:
        raise BadInput("distill starts from nothing unless it is given --start-from MODEL")
    if start_from:
        # A residual student is built anew on the start's trunk, so it takes only its width.
        unused = ("filters=",) if plan.network == "residual" else NETWORK_SHAPE
        _refuse_unused(changes, unused, f"--start-from {start_from}")
    if network:
        _refuse_unused(changes, NETWORK_SHAPE, "--network")
    if size:
        plan = replace(plan, sizes=str(size))

    run = _run("distill", preset, out, device, seed, report_games, network)
    start = None
    if start_from:
        start = starting_model(start_from, run.folder, run.stored_origin(), run.own_network)
    teacher_model = model_with(teacher, teacher_network, run.device)
    data = read_dataset(records, size, plan.most_records, needs_komi=True) if records else None
    run_distill(plan, run, teacher_model, records=data, start_from=start)
    _say_how_to_play(run.folder, network)


def _plan(plan: "Plan", changes: list[str] | None, show: bool) -> "Plan":
    """The preset with its changes. `show` prints it instead, and ends the command."""
    from valuenet.pipelines.presets import flatten, with_change

    for change in changes or ():
        plan = with_change(plan, change)
    if show:
        for setting, value in flatten(plan).items():
            print(f"{setting}={value}")
        raise Exit
    return plan


def _refuse_unused(changes: list[str] | None, unused: tuple[str, ...], option: str) -> None:
    for change in changes or ():
        if change.startswith(unused):
            raise BadInput(f"{change} has no effect with {option}")


def _run(
    name: str,
    preset: str,
    out: Path | None,
    device: str,
    seed: int,
    report_games: int | None,
    network: str | None,
    policy_network: str | None = None,
) -> "Run":
    from valuenet.pipelines.run import Run
    from valuenet.training import distributed

    if report_games is None:
        report_games = 4 if preset == Preset.smoke else 100
    return Run(
        folder=expanded(out or Path(f"runs/{name}-{preset}")),
        own_network=builder(network),
        own_policy=builder(policy_network),
        device=shared_device(device),  # this joins the other ranks, so it comes before `quiet`
        quiet=not distributed.is_first(),
        seed=seed,
        report_games=report_games,
    )


def _say_how_to_play(model: Path, network: str | None, *options: str) -> None:
    own = [f"--network {network}"] if network else []
    print(f"Finished. To play it: valuenet gtp --model {model}", *own, *options)
