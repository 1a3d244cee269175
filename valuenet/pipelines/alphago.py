"""AlphaGo's training (Silver et al. 2016): from records to a policy, and from it to a value."""

from functools import partial

from torch.nn.functional import pad

from valuenet.data.dataset import Dataset
from valuenet.errors import BadInput
from valuenet.go.position import Position
from valuenet.nets.alphago import PolicyNetwork, ValueNetwork
from valuenet.nets.model import Model
from valuenet.nets.traits import traits_of
from valuenet.nets.weights import weights_digest
from valuenet.pipelines.presets import AlphaGoPlan
from valuenet.pipelines.run import Build, Run, locks_run_folder, usual_komi
from valuenet.pipelines.strength import SIMULATIONS, play, player_of, report
from valuenet.play.player import Player
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.search.settings import SearchSettings
from valuenet.training import distributed
from valuenet.training.reinforce import reinforce
from valuenet.training.rollout_fit import fit_rollout_policy
from valuenet.training.run_folder import HISTORY, write_history
from valuenet.training.sampled_games import (
    one_position_each,
    positions_after_random_move,
    value_games,
)
from valuenet.training.trainer import summary

ROLLOUT_POLICY = "rollout/policy.safetensors"


@locks_run_folder
def run_alphago(plan: AlphaGoPlan, run: Run, records: Dataset) -> Model:
    """Run or resume every stage, and return the value network."""
    run.claim("alphago", records=records.digest())
    start = Position(records.size, usual_komi(records))
    shape = {"num_filters": plan.filters, "num_layers": plan.layers, "board_size": records.size}

    own_policy, own_value = own_networks(run, records.size)

    run.say("Stage 1 of 5: the supervised policy learns the records' moves")
    network = run.new_network(own_policy or partial(PolicyNetwork, **shape), records.size)
    supervised = run.train("policy", network, records, plan.policy)

    run.say("Stage 2 of 5: so does the rollout policy")
    run.claim("alphago", rollout_steps=plan.rollout_steps)
    with distributed.first_alone() as is_first:
        if is_first and not (run.folder / ROLLOUT_POLICY).exists():
            policy, history = fit_rollout_policy(
                records, plan.rollout_steps, seed=run.seed, progress_bar=not run.quiet
            )
            write_history(run.folder / "rollout" / HISTORY, history)
            policy.save(run.folder / ROLLOUT_POLICY)
            run.say(f"Validation {summary(history[-1])}")

    run.say("Stage 3 of 5: the policy is reinforced against its earlier versions")
    folder = run.folder / "reinforced"
    reinforced = reinforce(
        supervised, plan.reinforce, start.komi, folder, run.device, run.seed, not run.quiet
    )

    run.say("Stage 4 of 5: both policies play games, each with one random move")
    players = [weights_digest(model.network) for model in (supervised, reinforced)]
    run.claim(
        "alphago",
        games=plan.games,
        games_per_shard=plan.games_per_shard,
        every_position=plan.every_position,
        players=players,
    )
    policies = NetworkEvaluator(supervised), NetworkEvaluator(reinforced)
    examples_of = positions_after_random_move if plan.every_position else one_position_each

    def play_games(numbers: range) -> Dataset:
        games = value_games(*policies, numbers, start, run.seed, plan.games_at_once)
        return examples_of(run.counting(games, len(numbers), "game"))

    firsts = range(0, plan.games, plan.games_per_shard)
    ranges = [range(first, min(first + plan.games_per_shard, plan.games)) for first in firsts]
    shards = run.counting(enumerate(ranges), len(ranges), "shard")
    positions = Dataset.join([run.play_shard(n, numbers, play_games) for n, numbers in shards])

    run.say(f"Stage 5 of 5: the value network learns the results of {positions}")
    stock: Build = partial(_on_trunk_of, reinforced)
    if own_policy or plan.value_filters or plan.value_layers:
        filters, layers = plan.value_filters or plan.filters, plan.value_layers or plan.layers
        stock = partial(ValueNetwork, num_filters=filters, num_layers=layers, board_size=start.size)
    network = run.new_network(own_value or stock, start.size)
    value = run.train("value", network, positions, plan.value)

    if run.report_games and distributed.is_first():
        _report_strength(run, supervised, reinforced, value, start)
    return value


def _report_strength(
    run: Run, supervised: Model, reinforced: Model, value: Model, start: Position
) -> None:
    search = Player(NetworkEvaluator(value, supervised), SearchSettings(simulations=SIMULATIONS))
    players = {
        "The reinforced policy against the supervised": player_of(reinforced),
        "Search with the value network against that": search,
    }
    opponent, lines = player_of(supervised), []
    for label, player in players.items():
        result = play(run, (player, opponent), run.report_games, start.size, start.komi, run.seed)
        lines.append(f"{label}: {result}")
    report(run, lines)


def own_networks(run: Run, size: int) -> tuple[Build | None, Build | None]:
    """For the policy and the value. A reader's network takes each part that it has a head for."""
    policy, value = run.own_policy, None
    if policy and not traits_of(policy().to(run.device), size).has_policy:
        raise BadInput("the network given as the policy has no policy head")
    if run.own_network:
        traits = traits_of(run.own_network().to(run.device), size)
        policy = policy or (run.own_network if traits.has_policy else None)
        value = run.own_network if traits.has_value else None
    return policy, value


def _on_trunk_of(policy: Model) -> ValueNetwork:
    """A value network that starts with a policy's convolutions, which already see Go's shapes."""
    assert isinstance(policy.network, PolicyNetwork)
    config = {name: int(value) for name, value in policy.network.config.items()}
    network = ValueNetwork(**config | {"input_channels": config["input_channels"] + 1})
    weights = policy.network.get_submodule("trunk").state_dict()
    # The colour plane, which the policy lacks, starts with no say.
    weights["0.weight"] = pad(weights["0.weight"], (0, 0, 0, 0, 0, 1))
    network.trunk.load_state_dict(weights)
    return network
