"""`valuenet gtp`, whose options also describe a player in a match."""

import io
import sys
from contextlib import redirect_stdout
from functools import cache
from typing import Annotated

import typer
from typer import Option

from valuenet.cli.common import Device
from valuenet.cli.networks import OwnNetwork, OwnPolicy
from valuenet.cli.players import (
    CPuct,
    Extrapolate,
    LeavesAtOnce,
    Mix,
    PolicyName,
    Rollouts,
    Root,
    SearchSeed,
    Simulations,
    Views,
    our_player,
)
from valuenet.cli.rules import rules_option
from valuenet.search.settings import SearchSettings


def gtp(
    context: typer.Context,
    model: Annotated[
        str, Option(help="A model, its file or its run folder. go9 and go19 follow `boardsize`.")
    ] = "go9",
    policy: PolicyName = None,
    network: OwnNetwork = None,
    policy_network: OwnPolicy = None,
    simulations: Simulations = SearchSettings.simulations,
    mix: Mix = SearchSettings.mix,
    rollouts: Rollouts = SearchSettings.rollouts,
    c_puct: CPuct = SearchSettings.c_puct,
    leaves_at_once: LeavesAtOnce = None,
    root: Root = SearchSettings.root,
    views: Views = None,
    resign: Annotated[bool, Option(help="Give up hopeless games.")] = True,
    seed: SearchSeed = SearchSettings.seed,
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
