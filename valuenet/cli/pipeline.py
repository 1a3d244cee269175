"""`valuenet pipeline` and `valuenet selfplay`."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from valuenet.cli.common import (
    Device,
    ModelName,
    new_games_file,
    read_dataset,
    shared_device,
)

Pipeline = StrEnum("Pipeline", "alphago zero distill")
Preset = StrEnum("Preset", "smoke cpu colab paper go9 go19 value19")
NOTHING = "nothing"
DATASET = ".safetensors"
FOR_A_NEW_NETWORK = ("filters=", "blocks=", "depth=", "network=")


def pipeline(
    name: Annotated[
        Pipeline,
        Argument(help="AlphaGo's stages, AlphaGo Zero's loop, or learning from a teacher."),
    ],
    records: Annotated[
        Path | None,
        Argument(
            help="An SGF file, folder, archive or saved dataset. "
            "Default: the bundled games, or for distill none."
        ),
    ] = None,
    preset: Annotated[Preset, Option(help="The size of the run.")] = Preset.cpu,
    out: Annotated[
        Path | None, Option(help="The run folder. Rerun to resume it. Default: runs/NAME-PRESET.")
    ] = None,
    teacher: Annotated[
        str | None, Option(help="For distill: any model, such as katago-b6.", metavar="MODEL")
    ] = None,
    start_from: Annotated[
        str | None,
        Option(
            help="For distill, any model. For zero, a dual-head one or 'nothing', "
            "and the bundled games are then unused."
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
    from valuenet.nets.model import load_model
    from valuenet.training import ranks
    from valuenet.training.pipelines import presets
    from valuenet.training.pipelines.alphago import ROLLOUT_POLICY, run_alphago
    from valuenet.training.pipelines.distill import run_distill
    from valuenet.training.pipelines.run import Run
    from valuenet.training.pipelines.zero import run_zero

    plans = getattr(presets, name.upper())
    if preset not in plans:
        raise ValueError(f"the presets of {name} are {', '.join(plans)}")
    plan: Any = plans[preset]
    for change in changes or ():
        plan = presets.with_change(plan, change)
    if show:
        print("\n".join(f"{setting}={value}" for setting, value in presets.flatten(plan).items()))
        return
    if start_from and name == Pipeline.alphago:
        raise ValueError("--start-from is for the zero pipeline, and for distill")
    if bool(teacher) != (name == Pipeline.distill):
        raise ValueError("--teacher is for distill, which needs one: try --teacher katago-b6")
    if teacher and start_from == NOTHING:
        raise ValueError("distill starts from nothing unless it is given --start-from MODEL")
    unused = ("first.",) if start_from == NOTHING else ("first.", *FOR_A_NEW_NETWORK)
    for change in changes or ():
        if start_from and change.startswith(unused):
            raise ValueError(f"{change} has no effect with --start-from {start_from}")
    if start_from == NOTHING and records:
        raise ValueError("a run from nothing takes no records")

    folder = (out or Path(f"runs/{name}-{preset}")).expanduser()
    run = Run(folder, shared_device(device), seed, quiet=not ranks.is_first())
    model = load_model(start_from, "cpu") if start_from and start_from != NOTHING else None
    read = partial(read_dataset, records, size, plan.most_records)
    options = f"--model {run.folder}"
    if teacher:
        plan = replace(plan, sizes=str(size)) if size else plan
        teaching = load_model(teacher, run.device)
        data = read(needs_komi=True) if records else None
        run_distill(plan, run, teaching, records=data, start_from=model)
    elif name == Pipeline.alphago:
        run_alphago(plan, run, read())
        options = f"--model {run.folder / 'value'} --policy {run.folder / 'policy'}"
        options += f" --rollouts {run.folder / ROLLOUT_POLICY} --mix 0.5"
    else:
        data = read() if records or not start_from else None
        run_zero(plan, run, records=data, start_from=model, size=size)
    print(f"Finished. To play it: valuenet gtp {options}")


def selfplay(
    out: Annotated[
        Path,
        Option(help="A new file: .sgf, .zip or .tar.xz for games, .safetensors for a dataset."),
    ] = Path("selfplay.tar.xz"),
    model: ModelName = "go9",
    games: Annotated[int, Option(min=1, help="How many.")] = 100,
    simulations: Annotated[int, Option(help="For each move; 0 plays from the policy alone.")] = 16,
    supervised: Annotated[
        str | None,
        Option(
            help="Sample as AlphaGo did, without search: this policy opens, one move is random, "
            "and --model finishes. A dataset then has one position of each game.",
            metavar="MODEL",
        ),
    ] = None,
    komi: Annotated[float | None, Option(help="Default: the model's usual one.")] = None,
    komi_spread: Annotated[
        int, Option(help="Play half the games at a komi up to this far away.")
    ] = 0,
    at_once: Annotated[int, Option(min=1, help="Games at a time.")] = 256,
    seed: Annotated[int, Option(min=0, help="Another seed gives other games.")] = 0,
    device: Device = "auto",
) -> None:
    """Let a model play itself, and save the games or a dataset."""
    from tqdm.auto import tqdm

    from valuenet.go.position import Position
    from valuenet.go.records import write_games
    from valuenet.nets.model import load_model
    from valuenet.search.evaluators import NetworkEvaluator
    from valuenet.training import ranks
    from valuenet.training.sampled_games import one_position_each, value_games
    from valuenet.training.search_games import SelfPlaySettings, search_games, searched_dataset

    if supervised and komi_spread:
        raise ValueError("--komi-spread does not go with --supervised")
    settings = SelfPlaySettings(
        simulations=simulations, komi_spread=komi_spread, games_at_once=at_once
    )
    chosen_device = shared_device(device)
    models = [load_model(name, chosen_device) for name in (supervised, model) if name]
    start = Position(models[-1].board_size, models[-1].usual_komi if komi is None else komi)
    for each in models:
        if each.network.architecture == "value":
            raise ValueError(f"{each.name} has no policy head, so it cannot choose moves")
        each.check(start.size, start.komi - komi_spread)
        each.check(start.size, start.komi + komi_spread)
    if not supervised and models[0].network.architecture == "policy":
        raise ValueError(f"{model} has no value head, so it can only play with --supervised")
    numbers = ranks.share(range(games))
    if ranks.count() > 1:
        out = out.with_name(f"rank{ranks.rank()}-{out.name}")
    out = new_games_file(out, len(numbers), start.size, DATASET)

    playing: Iterator[Any]
    if supervised:
        opener, finisher = map(NetworkEvaluator, models)
        playing = value_games(opener, finisher, numbers, start, seed, at_once)
    else:
        playing = search_games(models[0], numbers, settings, komi=start.komi, seed=seed)
    finished: list[Any] = []
    try:
        for game in tqdm(
            playing, total=len(numbers), unit="game", leave=False, disable=not ranks.is_first()
        ):
            finished.append(game)
    finally:  # a run that is cut short still saves what it has
        if finished and out.suffix.lower() == DATASET:
            data = (one_position_each if supervised else searched_dataset)(finished)
            data.save(out)
            print(f"Saved {data} in {out}")
        elif finished:
            write_games((entry.game for entry in sorted(finished, key=lambda e: e.number)), out)
            print(f"Saved {len(finished):,} games in {out}")
