"""`valuenet gtp`, whose options also describe a player in a match."""

import io
import sys
from contextlib import redirect_stdout
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from valuenet.cli.common import Device
from valuenet.cli.networks import OwnNetwork, OwnPolicy, model_with
from valuenet.cli.rules import rules_option
from valuenet.errors import BadInput
from valuenet.search.settings import SearchSettings

if TYPE_CHECKING:
    from valuenet.nets.model import Model
    from valuenet.play.player import Player

Extrapolate = Annotated[
    bool, Option("--extrapolate", help="Play even at a komi or size unlike the model's training.")
]


def gtp(
    context: typer.Context,
    model: Annotated[
        str, Option(help="A model, its file or its run folder. go9 and go19 follow `boardsize`.")
    ] = "go9",
    policy: Annotated[
        str | None, Option(help="Take the priors from this model instead.", metavar="MODEL")
    ] = None,
    network: OwnNetwork = None,
    policy_network: OwnPolicy = None,
    simulations: Annotated[
        int, Option(help="For each move; 0 plays from the policy alone.")
    ] = SearchSettings.simulations,
    mix: Annotated[
        float, Option(help="Lambda: the rollout's share of a leaf's value, 0 to 1.")
    ] = SearchSettings.mix,
    rollouts: Annotated[
        str, Option(help="learned, uniform, or a rollout policy's file.")
    ] = SearchSettings.rollouts,
    c_puct: Annotated[float, Option(help="The weight of the priors.")] = SearchSettings.c_puct,
    leaves_at_once: Annotated[
        int | None, Option(help="Leaves in a batch. Default: simulations / 32, from 1 to 16.")
    ] = None,
    root: Annotated[str, Option(help="puct or gumbel.")] = SearchSettings.root,
    views: Annotated[
        str | None,
        Option(help="Symmetries: random, all or upright. Default: random, or with no search all."),
    ] = None,
    resign: Annotated[bool, Option(help="Give up hopeless games.")] = True,
    seed: Annotated[int, Option(help="For symmetries and rollouts.")] = SearchSettings.seed,
    report_version: Annotated[
        str | None, Option(help="Answer `version` with this. Without a name, Lizzie wants 0.17.")
    ] = None,
    report_name: Annotated[
        str | None, Option(help="Answer `name` with this. Lizzie shows the lead only for KataGo.")
    ] = None,
    rules: Annotated[
        str | None, rules_option(help="Default: as `kgs-rules` or a record says, or Chinese.")
    ] = None,
    extrapolate: Extrapolate = False,
    device: Device = "auto",
) -> None:
    """Play through the Go Text Protocol, on standard input and output."""
    replies = sys.stdout
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with redirect_stdout(sys.stderr):
        from valuenet.gtp.analysis import AnalysingEngine
        from valuenet.gtp.engine import Seat
        from valuenet.nets.judges import judge_for, judges

        @cache
        def seat(name: str) -> tuple[Seat, int]:
            player, models = our_player(context.params | {"model": name})
            player.check_memory(models[0].board_size)
            return Seat(player, models[0].usual_komi, models, extrapolate), models[0].board_size

        follows = not (policy or network) and model in [judge.name for judge in judges().values()]
        engine = AnalysingEngine(
            lambda size: seat(judge_for(size).name if follows else model)[0],
            seat(model)[1],
            rules or "",
        )
        engine.name = report_name or engine.name
        engine.version = report_version or engine.version
        engine.warm_up()
        engine.serve(sys.stdin, replies)


def our_player(options: dict[str, Any], name: str | None = None) -> tuple["Player", list["Model"]]:
    """The player that the options of `gtp` describe, and its models, still to be checked."""
    from valuenet.play.player import Player
    from valuenet.search.evaluators import NetworkEvaluator

    settings = SearchSettings(**{k: v for k, v in options.items() if hasattr(SearchSettings, k)})
    model = model_with(options["model"], options["network"], options["device"])
    policy = None
    if options["policy"]:
        policy = model_with(options["policy"], options["policy_network"], options["device"])
    if not (policy or model).traits.has_policy and not settings.simulations:
        raise BadInput(f"{(policy or model).name} has no policy head, so it needs simulations")
    if not model.traits.has_value and settings.simulations and settings.mix < 1:
        raise BadInput(f"{model.name} has no value head: use --simulations 0 or --mix 1")
    views = options["views"] or ("random" if settings.simulations else "all")
    evaluator = NetworkEvaluator(model.unchecked(), policy and policy.unchecked(), views=views)
    player = Player(evaluator, settings, resigns=options["resign"], name=name)
    return player, [model, policy] if policy else [model]
