"""`valuenet selfplay`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from valuenet.cli.common import (
    DATASET,
    Device,
    ModelName,
    check_games_file,
    komi_option,
    saving_games,
    shared_device,
    stopping_tidily,
)
from valuenet.cli.networks import OwnNetwork, OwnPolicy, model_with
from valuenet.errors import BadInput
from valuenet.storage import expanded
from valuenet.validation import check_most

MOST_GAMES = 10**7  # all are kept in memory


def selfplay(
    out: Annotated[
        Path,
        Option(
            help="A new file: .sgf, .zip or .tar.xz for games, .safetensors for a dataset. "
            "Rerun to resume one that was cut short."
        ),
    ] = Path("selfplay.tar.xz"),
    model: ModelName = "go9",
    network: OwnNetwork = None,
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
    policy_network: OwnPolicy = None,
    komi: Annotated[float | None, komi_option(help="Default: the model's usual one.")] = None,
    komi_spread: Annotated[
        int, Option(help="Play half the games at a komi up to this far away.")
    ] = 0,
    at_once: Annotated[int, Option(min=1, help="Games at a time.")] = 256,
    seed: Annotated[int, Option(min=0, help="Another seed gives other games.")] = 0,
    device: Device = "auto",
) -> None:
    """Let a model play itself, and save the games or a dataset."""
    if games > MOST_GAMES:
        raise BadInput(f"games must be at most {MOST_GAMES:,}, not {games:,}")
    check_most(at_once=at_once, seed=seed)

    from tqdm.auto import tqdm

    from valuenet.go.position import Position
    from valuenet.nets.weights import weights_digest
    from valuenet.records.journal import save_games
    from valuenet.search.evaluators import NetworkEvaluator
    from valuenet.selfplay.search_games import (
        SearchedGame,
        SelfPlaySettings,
        search_games,
        searched_dataset,
    )
    from valuenet.training import distributed
    from valuenet.training.sampled_games import ValueGame, one_position_each, value_games

    if supervised and komi_spread:
        raise BadInput("--komi-spread does not go with --supervised")
    settings = SelfPlaySettings(
        simulations=simulations, komi_spread=komi_spread, games_at_once=at_once
    )
    chosen_device = shared_device(device)
    named = ((supervised, policy_network), (model, network))
    models = [model_with(name, own, chosen_device) for name, own in named if name]
    start = Position(models[-1].board_size, models[-1].usual_komi if komi is None else komi)
    for each in models:
        if not each.traits.has_policy:
            raise BadInput(f"{each.name} has no policy head, so it cannot choose moves")
        each.check(start.size, start.komi - komi_spread)
        each.check(start.size, start.komi + komi_spread)
    if not supervised and not models[0].traits.has_value:
        raise BadInput(f"{model} has no value head, so it can only play with --supervised")
    numbers = distributed.shard(range(games))
    out = expanded(out)
    if distributed.count() > 1:
        out = out.with_name(f"rank{distributed.rank()}-{out.name}")
    check_games_file(out, len(numbers), start.size, DATASET)

    def play(numbers: list[int]) -> Iterator[Any]:
        if supervised:
            opener, finisher = map(NetworkEvaluator, models)
            return value_games(opener, finisher, numbers, start, seed, at_once)
        return search_games(models[0], numbers, settings, komi=start.komi, seed=seed)

    def save_dataset(finished: list[Any], path: Path) -> None:
        (one_position_each if supervised else searched_dataset)(finished).save(path)

    weights = [weights_digest(each.network) for each in models]
    recipe: dict[str, Any] = {"models": weights, "games": str(numbers), "simulations": simulations}
    recipe |= {"komi": start.komi, "komi-spread": komi_spread, "seed": seed}
    save = save_dataset if out.suffix.lower() == DATASET else save_games
    kind = ValueGame if supervised else SearchedGame
    with stopping_tidily(), saving_games(out, len(numbers), recipe, kind, save) as journal:
        left = [number for number in numbers if number not in journal.finished]
        playing = play(left) if left else ()
        done = len(journal.finished)
        quiet = not distributed.is_first()
        for game in tqdm(
            playing, total=len(numbers), initial=done, unit="game", leave=False, disable=quiet
        ):
            journal.add(game)
