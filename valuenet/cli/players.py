"""The options that describe a searching player, shared by `gtp`, `match`, `play` and `search`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from valuenet.cli.networks import model_with
from valuenet.errors import BadInput
from valuenet.search.settings import SearchSettings

if TYPE_CHECKING:
    from valuenet.go.game import Game
    from valuenet.nets.model import Model
    from valuenet.play.player import Player

PolicyName = Annotated[
    str | None, Option(help="Take the priors from this model instead.", metavar="MODEL")
]
Simulations = Annotated[
    int,
    Option(help="For each move. 0 plays the policy alone or, with none, the best next value."),
]
Mix = Annotated[float, Option(help="Lambda: the rollout's share of a leaf's value, 0 to 1.")]
Rollouts = Annotated[str, Option(help="learned, uniform, or a rollout policy's file.")]
CPuct = Annotated[float, Option(help="The weight of the priors.")]
LeavesAtOnce = Annotated[
    int | None, Option(help="Leaves in a batch. Default: simulations / 32, from 1 to 16.")
]
Root = Annotated[str, Option(help="puct or gumbel.")]
Views = Annotated[
    str | None,
    Option(help="Symmetries: random, all or upright. Default: random, or for a policy alone all."),
]
SearchSeed = Annotated[int, Option(help="For symmetries and rollouts.")]
Extrapolate = Annotated[
    bool, Option("--extrapolate", help="Play even at a komi or size unlike the model's training.")
]


def our_player(options: dict[str, Any], name: str | None = None) -> tuple["Player", list["Model"]]:
    """The player that a command's options describe, and its models, still to be checked."""
    from valuenet.play.player import Player
    from valuenet.search.evaluators import NetworkEvaluator, search_precision

    settings = SearchSettings(**{k: v for k, v in options.items() if hasattr(SearchSettings, k)})
    model = model_with(options["model"], options["network"], options["device"])
    if not model.traits.has_value and settings.simulations and settings.mix < 1:
        raise BadInput(f"{model.name} has no value head: use --simulations 0 or --mix 1")
    models = [model]
    if options["policy"]:
        policy = model_with(options["policy"], options["policy_network"], options["device"])
        if not policy.traits.has_policy:
            raise BadInput(f"{policy.name} has no policy head, so it cannot be the --policy")
        models.append(policy)
    is_policy_alone = models[-1].traits.has_policy and not settings.simulations
    views = options["views"] or ("all" if is_policy_alone else "random")
    precision = search_precision(model, settings.simulations)
    unchecked = (each.unchecked() for each in models)
    evaluator = NetworkEvaluator(*unchecked, views=views, precision=precision)
    return Player(evaluator, settings, resigns=options.get("resign", True), name=name), models


def new_game(model: "Model", size: int | None, komi: float | None, rules: str) -> "Game":
    """An empty board. By default it has the model's size, and the komi that it thinks fair."""
    from valuenet.go.game import Game

    game = Game(model.board_size if size is None else size, model.usual_komi, (), rules=rules)
    fair_komi = 2 * game.komi - game.area_komi()  # half a point less, by territory
    return replace(game, komi=fair_komi if komi is None else komi)
