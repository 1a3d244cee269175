"""Each pipeline's settings as one value, and its presets.

`smoke` proves in a minute that everything runs. `cpu` takes some hours of one core, and `colab`
some hours of one GPU. `paper` has the published sizes, and needs a cluster. `alphago9` is the
recipe of the shipped models of that name. Distillation has no paper, but a preset for each shipped
model that learned from a teacher: its last stage on a GPU.
"""

import json
import re
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from valuenet.errors import BadInput
from valuenet.go.position import check_size
from valuenet.records.dialects import typed_komi
from valuenet.selfplay.search_games import SelfPlaySettings
from valuenet.selfplay.teacher_games import GameSettings
from valuenet.training.reinforce import ReinforceSettings
from valuenet.training.settings import Settings
from valuenet.validation import check_numbers


@dataclass(frozen=True, kw_only=True)
class AlphaGoPlan:
    filters: int = 32
    layers: int = 6
    most_records: int = 0  # read only the first games; 0 reads all
    policy: Settings = Settings(steps=12_000, learning_rate=0.003, validate_every=500)
    rollout_steps: int = 2000
    reinforce: ReinforceSettings = ReinforceSettings()
    games: int = 72_000  # for the value network
    every_position: bool = False  # after a game's random move; the paper kept only the first
    games_per_shard: int = 4000
    games_at_once: int = 256
    # With 0, the value network has the policy's. With both at 0, it starts from its weights too.
    value_filters: int = 0
    value_layers: int = 0
    value: Settings = Settings(steps=4000, learning_rate=0.001, validate_every=250)

    def __post_init__(self) -> None:
        from_zero = {"most_records", "every_position", "value_filters", "value_layers"}
        check_numbers(self, counts=set(vars(self)) - from_zero)
        if self.policy.komi_spread or self.value.komi_spread:
            raise BadInput("komi_spread needs a network that reads komi: use the zero pipeline")


@dataclass(frozen=True, kw_only=True)
class ZeroPlan:
    filters: int = 48
    blocks: int = 4
    size: int = 9  # when there are neither records nor a model to say
    most_records: int = 0  # read only the first games; 0 reads all
    # Training on records, unless the run starts from a model or from nothing.
    first: Settings = Settings(steps=8000, learning_rate=0.004, value_weight=1.5, komi_spread=7)
    rounds: int = 26
    games: int = 320  # in a round
    selfplay: SelfPlaySettings = SelfPlaySettings()
    window: int = 16  # training draws from the games of this many rounds
    # `steps` is for one round, and the learning rate falls over all the rounds. Each round
    # validates and none stops early, so `validate_every` and `patience` are unused.
    training: Settings = Settings(
        steps=640, learning_rate=0.0015, value_weight=2, komi_spread=7, validation_positions=2048
    )
    record_share: float = 0.5  # of each batch, if there are records
    test_games: int = 40  # against the first network, from the policies alone, after each round

    def __post_init__(self) -> None:
        counts = set(vars(self)) - {"most_records", "record_share"}
        check_numbers(self, counts=counts, shares=("record_share",))


@dataclass(frozen=True, kw_only=True)
class DistillPlan:
    network: str = "dual"  # or "value", "policy" or "residual"
    filters: int = 48
    depth: int = 4  # residual blocks, or layers (value, policy)
    sizes: str = ""  # of the teacher's games, in turn, such as "19,13". Default: the records'
    most_records: int = 0  # read only the first games; 0 reads all
    rounds: int = 4
    minutes: float = 0.0  # if above 0, do as many rounds and steps as fit in this time instead
    shards: int = 20  # labelled in a round
    shard_positions: int = 8000  # roughly
    shard_games: int = 0  # a shard of games has at least so many, to fill `games.at_once`
    labellers: int = 1  # processes that label shards side by side
    keep_on_gpu: bool = False  # a round's examples, with each step a CUDA graph. Needs memory
    record_share: float = 0.35  # of the shards, if there are records
    hard_share: float = 0.0  # of the records' positions are near ones that the student misjudges
    move_share: float = 0.25  # of a record's policy label is the move that was played
    result_share: float = 0.25  # of its value label is the game's result
    lead_stretch: float = 0.0  # leads are labelled up to this share larger than the teacher says
    frozen_bn_share: float = 0.25  # of the steps, at the end, keep the batch norms' statistics
    games: GameSettings = GameSettings()
    # `steps` is for one round, and the learning rate falls over all the rounds.
    training: Settings = Settings(
        steps=10_000,
        batch_size=32,
        optimizer="muon",
        value_loss="cross-entropy",
        value_weight=1.5,
        ownership_weight=4,
        validate_every=1000,
        validation_positions=2048,
    )

    def __post_init__(self) -> None:
        counts = ("filters", "depth", "rounds", "shards", "shard_positions", "labellers")
        shares = ("record_share", "hard_share", "move_share", "result_share", "frozen_bn_share")
        check_numbers(self, counts=counts, shares=shares)
        if self.network not in ("dual", "value", "policy", "residual"):
            raise BadInput(f"network must be dual, value, policy or residual, not {self.network!r}")
        if not re.fullmatch(r"(\d+(,\d+)*)?", self.sizes):
            raise BadInput(f"sizes must be numbers between commas, not {self.sizes!r}")
        if self.training.komi_spread:
            raise BadInput("a label is for one komi: set games.lowest_komi and highest_komi")

    @property
    def board_sizes(self) -> list[int]:
        return [check_size(int(size)) for size in self.sizes.split(",") if size]


Plan = TypeVar("Plan", AlphaGoPlan, ZeroPlan, DistillPlan)

_BRIEF = Settings(steps=30, batch_size=32, validate_every=15, validation_positions=128)
_PAPER = Settings(optimizer="sgd", momentum=0, weight_decay=0, validate_every=100_000, patience=0)

ALPHAGO = {
    "smoke": AlphaGoPlan(
        filters=8,
        layers=2,
        most_records=300,
        policy=_BRIEF,
        rollout_steps=20,
        reinforce=ReinforceSettings(
            steps=4, games=8, positions=64, new_opponent_every=2, save_every=2
        ),
        games=300,
        games_per_shard=150,
        value=_BRIEF,
    ),
    "cpu": AlphaGoPlan(),
    "alphago9": AlphaGoPlan(
        games=400_000,
        every_position=True,
        games_per_shard=10_000,
        value_filters=64,
        value_layers=8,
        value=Settings(
            steps=9000,
            batch_size=2048,
            optimizer="muon",
            learning_rate=0.002,
            validate_every=450,
            validation_positions=16_384,
            patience=0,
        ),
    ),
    "colab": AlphaGoPlan(
        filters=96,
        layers=8,
        policy=Settings(steps=40_000, batch_size=512, validate_every=1000),
        reinforce=ReinforceSettings(steps=1500, games=256, positions=4096, new_opponent_every=100),
        games=1_000_000,
        games_per_shard=20_000,
        games_at_once=2048,
        value=Settings(steps=20_000, batch_size=512, learning_rate=0.001, validate_every=1000),
    ),
    "paper": AlphaGoPlan(
        filters=192,
        layers=12,
        policy=replace(_PAPER, steps=340_000_000, batch_size=16),
        rollout_steps=50_000,
        reinforce=ReinforceSettings(
            steps=10_000, games=128, positions=4096, learning_rate=2e-5, new_opponent_every=500
        ),
        games=30_000_000,
        games_per_shard=20_000,
        games_at_once=2048,
        # The paper's 0.003 is for half the squared error.
        value=replace(
            _PAPER, steps=50_000_000, batch_size=32, learning_rate=0.0015, schedule="constant"
        ),
    ),
}

ZERO = {
    "smoke": ZeroPlan(
        filters=8,
        blocks=1,
        most_records=300,
        first=replace(_BRIEF, komi_spread=7),
        rounds=2,
        games=40,
        selfplay=SelfPlaySettings(simulations=4, candidates=2),
        training=replace(_BRIEF, steps=10),
        test_games=4,
    ),
    "cpu": ZeroPlan(),
    "colab": ZeroPlan(
        filters=64,
        blocks=6,
        first=replace(ZeroPlan.first, steps=20_000, batch_size=512, validate_every=1000),
        rounds=50,
        games=4096,
        selfplay=SelfPlaySettings(simulations=32, games_at_once=2048),
        training=replace(ZeroPlan.training, steps=1000, batch_size=512),
        record_share=0.2,
    ),
    "paper": ZeroPlan(
        filters=256,
        blocks=19,
        size=19,
        first=replace(ZeroPlan.first, steps=100_000, batch_size=2048, learning_rate=0.001),
        rounds=196,
        games=25_000,
        selfplay=SelfPlaySettings(
            simulations=1600, candidates=16, value_scale=1, lookahead=1, games_at_once=32
        ),
        training=Settings(steps=3600, batch_size=2048, optimizer="sgd", learning_rate=0.01),
        record_share=0,
    ),
}

_STAGE = replace(
    DistillPlan.training,
    batch_size=512,
    learning_rate=0.001,
    value_weight=2.5,
    lead_weight=2.5,
    validate_every=500,
    validation_positions=4096,
)
_VALUE19 = DistillPlan(
    sizes="19", rounds=1, record_share=0.6, hard_share=0.4, games=GameSettings(komi=7.5)
)

DISTILL = {
    "smoke": DistillPlan(
        filters=8,
        depth=1,
        most_records=300,
        rounds=2,
        shards=3,
        shard_positions=400,
        training=replace(DistillPlan.training, steps=10, validation_positions=128),
    ),
    "cpu": DistillPlan(),
    "colab": DistillPlan(
        filters=96,
        depth=6,
        sizes="19,13,19,10,16,19,13,11,19,14,12,19,17,13,19,15,18,9,9",
        rounds=10,
        shards=10,
        shard_positions=100_000,
        shard_games=1024,
        games=GameSettings(at_once=1024),
        training=replace(DistillPlan.training, batch_size=512),
    ),
    "go9": DistillPlan(
        filters=64,
        depth=6,
        sizes="9",
        rounds=1,
        shards=450,
        record_share=0.5,
        hard_share=0.4,
        result_share=0.3,
        lead_stretch=0.8,
        games=GameSettings(most_handicap=4),
        training=replace(_STAGE, steps=15_700, batch_size=1024, learning_rate=0.002),
    ),
    "go19": DistillPlan(
        filters=64,
        depth=6,
        sizes="19,13,15,19,12,17,19,18,10,13,11,14,16",
        rounds=1,
        shards=500,
        shard_positions=6000,
        hard_share=0.4,
        lead_stretch=0.2,
        games=GameSettings(handicap_share=0.35),
        training=replace(_STAGE, steps=6000, batch_size=1024),
    ),
    "value19": replace(
        _VALUE19,
        network="residual",
        filters=64,
        depth=5,
        shards=125,
        training=replace(_STAGE, steps=5550),
    ),
    "plain19": replace(
        _VALUE19,
        network="value",
        filters=192,
        depth=12,
        shards=500,
        training=replace(_STAGE, steps=6500, learning_rate=0.0015),
    ),
}


def flatten(plan: Any, prefix: str = "") -> dict[str, Any]:
    """Every setting by its dotted name, such as "selfplay.simulations"."""
    flat: dict[str, Any] = {}
    for field in fields(plan):
        value = getattr(plan, field.name)
        name = prefix + field.name
        flat |= flatten(value, f"{name}.") if is_dataclass(value) else {name: value}
    return flat


def with_change(plan: Plan, change: str) -> Plan:
    """The plan with one setting changed, written as "selfplay.simulations=32"."""
    name, _, text = change.partition("=")
    settings = flatten(plan)
    if name not in settings:
        raise BadInput(f"there is no setting {name!r}: --show lists them")
    group, _, last = name.rpartition(".")
    owner = getattr(plan, group) if group else plan
    kind: Any = next(field.type for field in fields(owner) if field.name == last)
    if "komi" in last and isinstance(0.0, kind) and text.lower() != "none":
        text = str(typed_komi(text))
    try:
        value = json.loads(text.lower().replace("none", "null"))
    except json.JSONDecodeError:
        value = text
    if kind is str:
        value = text
    if type(value) is int and isinstance(0.0, kind):
        value = float(value)
    if not isinstance(value, kind) or (type(value) is bool) != (kind is bool):
        raise BadInput(f"{name} cannot be {text!r}: it is now {settings[name]}")
    changed: Any = replace(owner, **{last: value})
    return replace(plan, **{group: changed}) if group else changed
