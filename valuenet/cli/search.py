"""`valuenet search`: the best moves in one position, and the line that follows each."""

import math
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from valuenet.cli.common import Device, Extrapolate, GameNumber, JudgeName, komi_option
from valuenet.cli.networks import OwnNetwork, OwnPolicy
from valuenet.cli.players import (
    CPuct,
    LeavesAtOnce,
    Mix,
    PolicyName,
    Rollouts,
    Root,
    SearchSeed,
    Views,
    new_game,
    our_player,
)
from valuenet.cli.rules import rules_option
from valuenet.errors import BadInput, printable
from valuenet.search.settings import SearchSettings
from valuenet.storage import expanded

if TYPE_CHECKING:
    from valuenet.go.game import Game
    from valuenet.go.position import Position
    from valuenet.nets.model import Model
    from valuenet.search.result import SearchResult

MOST_MOVES = 10  # in the table


def search(
    context: typer.Context,
    record: Annotated[
        Path | None,
        Argument(help="An SGF, GIB or NGF file. Default: an empty board.", metavar="GAME"),
    ] = None,
    move: Annotated[
        int | None, Option(min=0, help="Search the position after this move. Default: the last.")
    ] = None,
    size: Annotated[int | None, Option(help="Of an empty board. Default: the model's.")] = None,
    komi: Annotated[
        float | None, komi_option(help="Default: the record's, or the model's usual one.")
    ] = None,
    rules: Annotated[str | None, rules_option(help="Default: the record's, or Chinese.")] = None,
    game: GameNumber = 1,
    model: JudgeName = None,
    policy: PolicyName = None,
    network: OwnNetwork = None,
    policy_network: OwnPolicy = None,
    simulations: Annotated[int, Option(min=1, help="How many.")] = SearchSettings.simulations,
    mix: Mix = SearchSettings.mix,
    rollouts: Rollouts = SearchSettings.rollouts,
    c_puct: CPuct = SearchSettings.c_puct,
    leaves_at_once: LeavesAtOnce = None,
    root: Root = SearchSettings.root,
    views: Views = None,
    seed: SearchSeed = SearchSettings.seed,
    extrapolate: Extrapolate = False,
    device: Device = "auto",
) -> None:
    """Search one position, and print its best moves with their variations."""
    from valuenet.nets.judges import judge_for
    from valuenet.records.annotation import Record

    recorded = None
    if record:
        recorded = Record.read(expanded(record), game).game.as_stated(komi, rules)
        if size not in (None, recorded.size):
            raise BadInput(f"{record}: its board is {recorded.size}x{recorded.size}")
        size = recorded.size
    played = len(recorded.moves) if recorded else 0
    if move is not None and move > played:
        raise BadInput(f"there is no move {move}: the game has {played}")
    model = model or judge_for(9 if size is None else size).name

    from valuenet.display.results import rules_in_words
    from valuenet.go.dead_ladders import dead_ladder_moves
    from valuenet.go.position import COLOUR_NAMES
    from valuenet.review.judging import naming

    player, models = our_player(context.params | {"model": model})
    so_far = (
        recorded.opening(move) if recorded else new_game(models[0], size, komi, rules or "Chinese")
    )
    position = so_far.area_position().without_passes()
    with naming(so_far) if recorded else nullcontext():
        position, is_guess = _within_training(so_far, position, models, extrapolate)
    result = player.search.run([position], allowed=~dead_ladder_moves(position)[None])

    if recorded:
        print(printable(f"{so_far.source}, after move {len(so_far.moves)} of {played}"))
    print(so_far.position().diagram())
    if so_far.moves:
        print(f"{COLOUR_NAMES[so_far.turns[-2]]} has just played {so_far.moves[-1]}")
    names = " and ".join(each.name for each in models)
    searched = f"Searched by {names}, with {simulations:,} simulations"
    print(printable(f"{rules_in_words(so_far)}. {searched}"))
    if is_guess:
        print("It was not trained for such a game, so these are guesses")
    print(f"\n{_table(result, position.to_move)}")


def _within_training(
    game: "Game", position: "Position", models: list["Model"], extrapolate: bool
) -> tuple["Position", bool]:
    """The position as `valuenet evaluate` would show it, and whether any answer is a guess."""
    from valuenet.review.judging import KOMI_SLACK, needs_guessing

    model, *policies = models
    is_guess = needs_guessing(game, model, extrapolate)
    for policy in policies:
        policy.check(game.size, policy.usual_komi, extrapolate=extrapolate)
        if not extrapolate:
            policy.check_game(game)
        is_guess |= bool(policy.doubt_about(game))
    known_komi = model.nearest_komi(position.komi)  # by territory, each pass moves it by a point
    if is_guess or abs(known_komi - position.komi) > KOMI_SLACK:
        return position, True
    return position.with_komi(known_komi), False


def _table(result: "SearchResult", mover: int) -> str:
    """A row for each of the best moves. A model that gives no lead has no such column."""
    from valuenet.go.board import sign_of
    from valuenet.go.coordinates import from_vertex
    from valuenet.go.position import COLOUR_NAMES

    has_lead = not math.isnan(result.lead[0])
    lead_heading = f"{'Lead':>9}" if has_lead else ""
    rows = [f"Move  Visits  {COLOUR_NAMES[mover]}'s win rate{lead_heading}   Prior  Variation"]
    for vertex, line in list(result.variations[0].items())[:MOST_MOVES]:
        move = from_vertex(vertex, result.size)
        win_rate = (result.q[0, move] + 1) / 2
        row = f"{vertex:4}  {result.visits[0, move]:6}  {win_rate:16.1%}"
        if has_lead:
            for_black = sign_of(mover) * result.leads[0, move]
            leader = "B" if for_black >= 0 else "W"
            row += f"{leader}+{abs(for_black):.1f}".rjust(9)
        rows.append(f"{row}  {result.prior[0, move]:6.1%}  {' '.join(line)}")
    return "\n".join(rows)
