"""`valuenet pipeline`."""

from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from valuenet.cli.common import Device, read_dataset, shared_device, starting_model
from valuenet.cli.networks import OWN, builder, model_with
from valuenet.errors import BadInput
from valuenet.storage import expanded

Pipeline = StrEnum("Pipeline", "alphago zero distill")
Preset = StrEnum("Preset", "smoke cpu colab paper go9 go19 value19 plain19")
NOTHING = "nothing"
FOR_A_NEW_NETWORK = ("filters=", "blocks=", "depth=", "network=")


def pipeline(
    name: Annotated[
        Pipeline,
        Argument(help="AlphaGo's stages, AlphaGo Zero's loop, or learning from a teacher."),
    ],
    records: Annotated[
        Path | None,
        Argument(
            help="A record file, folder, archive or saved dataset. "
            "Default: the bundled games, or for distill none."
        ),
    ] = None,
    preset: Annotated[Preset, Option(help="The size of the run.")] = Preset.cpu,
    out: Annotated[
        Path | None, Option(help="The run folder. Rerun to resume it. Default: runs/NAME-PRESET.")
    ] = None,
    teacher: Annotated[
        str | None, Option(help="For distill: any model, such as katago-b7.", metavar="MODEL")
    ] = None,
    start_from: Annotated[
        str | None,
        Option(
            help="For distill, any model. For zero, one with a value and a policy or 'nothing', "
            "and the bundled games are then unused."
        ),
    ] = None,
    network: Annotated[str | None, Option(help="Train a network of your own.", metavar=OWN)] = None,
    policy_network: Annotated[
        str | None, Option(help="For alphago: your own policy network.", metavar=OWN)
    ] = None,
    teacher_network: Annotated[
        str | None, Option(help="The teacher's class, if it is your own.", metavar=OWN)
    ] = None,
    report_games: Annotated[
        int | None,
        Option(
            min=0,
            max=100_000,
            help="At the end, against each earlier stage. Default: 100, or for smoke 4.",
        ),
    ] = None,
    changes: Annotated[
        list[str] | None, Option("--set", help="Change a setting.", metavar="NAME=VALUE")
    ] = None,
    show: Annotated[bool, Option("--show", help="List the settings, and stop.")] = False,
    size: Annotated[int | None, Option(help="Board size. Default: the commonest.")] = None,
    seed: Annotated[int, Option(min=0, help="For the weights, games and batches.")] = 0,
    device: Device = "auto",
) -> None:
    """Train by self-play or from a teacher, from start to finish."""
    from valuenet.pipelines import presets
    from valuenet.pipelines.alphago import ROLLOUT_POLICY, own_networks, run_alphago
    from valuenet.pipelines.distill import run_distill
    from valuenet.pipelines.run import Run
    from valuenet.pipelines.zero import run_zero
    from valuenet.training import distributed

    plans = getattr(presets, name.upper())
    if preset not in plans:
        raise BadInput(f"the presets of {name} are {', '.join(plans)}")
    plan: Any = plans[preset]
    for change in changes or ():
        plan = presets.with_change(plan, change)
    if show:
        print("\n".join(f"{setting}={value}" for setting, value in presets.flatten(plan).items()))
        return
    if start_from and name == Pipeline.alphago:
        raise BadInput("--start-from is for the zero pipeline, and for distill")
    if bool(teacher) != (name == Pipeline.distill):
        raise BadInput("--teacher is for distill, which needs one: try --teacher katago-b7")
    if teacher and start_from == NOTHING:
        raise BadInput("distill starts from nothing unless it is given --start-from MODEL")
    unused = ("first.",) if start_from == NOTHING else ("first.", *FOR_A_NEW_NETWORK)
    if teacher and plan.network == "residual":  # it is built anew on the start's trunk
        unused = ("filters=",)
    for change in changes or ():
        if start_from and change.startswith(unused):
            raise BadInput(f"{change} has no effect with --start-from {start_from}")
        if network and change.startswith(FOR_A_NEW_NETWORK) and name != Pipeline.alphago:
            raise BadInput(f"{change} has no effect with --network")
    if policy_network and name != Pipeline.alphago:
        raise BadInput("--policy-network is for the alphago pipeline")
    if start_from == NOTHING and records:
        raise BadInput("a run from nothing takes no records")

    folder = expanded(out or Path(f"runs/{name}-{preset}"))
    if report_games is None:
        report_games = 4 if preset == Preset.smoke else 100
    own = builder(network), builder(policy_network)
    run = Run(folder, shared_device(device), seed, not distributed.is_first(), *own, report_games)
    model = None
    if start_from and start_from != NOTHING:
        model = starting_model(start_from, folder, run.stored_origin(), run.own_network)
    read = partial(read_dataset, records, size, plan.most_records)
    options = f"--model {run.folder}" + f" --network {network}" * bool(network)
    if teacher:
        plan = replace(plan, sizes=str(size)) if size else plan
        teaching = model_with(teacher, teacher_network, run.device)
        data = read(needs_komi=True) if records else None
        run_distill(plan, run, teaching, records=data, start_from=model)
    elif name == Pipeline.alphago:
        run_alphago(plan, run, data := read())
        options = f"--model {run.folder / 'value'} --policy {run.folder / 'policy'}"
        own_policy, own_value = own_networks(run, data.size)
        options += f" --network {network}" * bool(own_value)
        options += f" --policy-network {policy_network or network}" * bool(own_policy)
        options += f" --rollouts {run.folder / ROLLOUT_POLICY} --mix 0.5"
    else:
        data = read() if records or not start_from else None
        run_zero(plan, run, records=data, start_from=model, size=size)
    print(f"Finished. To play it: valuenet gtp {options}")
