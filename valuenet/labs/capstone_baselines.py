"""What a capstone design is compared with. To record their scores again:

python -m valuenet.labs.capstone_baselines
"""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from torch import nn

from valuenet.labs.capstone.scoring import Score, score_design, score_network
from valuenet.labs.capstone_training import RULES, SIZE, AlwaysZero, Rules
from valuenet.nets.alphago import ValueNetwork
from valuenet.nets.devices import device_name
from valuenet.nets.loading import load_model
from valuenet.nets.weights import weights_digest
from valuenet.storage import write_atomically
from valuenet.training.settings import Settings

RECORD = Path(__file__).with_suffix(".json")
SHIPPED_MODELS = ("alphago9-value", "go9")  # neither was trained on the expert games
REFERENCE_SETTINGS = Settings(batch_size=64)


def reference_design() -> nn.Module:
    """AlphaGo's value network, narrowed until it fits the budget."""
    return ValueNetwork(num_filters=16, num_layers=4, board_size=SIZE)


def measure_baselines(rules: Rules) -> dict[str, Score]:
    scores = {
        "zero": score_network(AlwaysZero(), rules),
        "reference": score_design(reference_design, REFERENCE_SETTINGS, rules),
    }
    for name in SHIPPED_MODELS:
        scores[name] = score_network(load_model(name, "cpu").network, rules)
    return scores


def conditions(rules: Rules) -> dict[str, object]:
    """What must be the same for a recorded score to stand."""
    models = (*SHIPPED_MODELS, "alphago9-policy")
    weights = {name: weights_digest(load_model(name, "cpu").network) for name in models}
    return {"rules": asdict(rules), "weights": weights}


def recorded_baselines(rules: Rules) -> tuple[dict[str, Score], str] | None:
    """The scores and their hardware, unless they were recorded under other conditions."""
    record = json.loads(RECORD.read_text(encoding="utf-8"))
    if record["conditions"] != conditions(rules):
        return None
    return {name: Score(**score) for name, score in record["scores"].items()}, record["hardware"]


def record_baselines(rules: Rules = RULES) -> None:
    record = {
        "hardware": device_name(torch.device("cpu")),
        "conditions": conditions(rules),
        "scores": {name: score._asdict() for name, score in measure_baselines(rules).items()},
    }
    write_atomically(RECORD, (json.dumps(record, indent=2) + "\n").encode())


if __name__ == "__main__":
    record_baselines()
