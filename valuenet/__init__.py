"""AlphaGo's value network, from the rules of Go to a trained model.

The names below load on first use, so the rules and records work without importing torch.
"""

from importlib import import_module
from typing import Any

__version__ = "0.4.0"

_HOMES = {
    "go.board": ("BLACK", "WHITE", "EMPTY"),
    "go.position": ("Position", "IllegalMove"),
    "go.planes": ("feature_planes",),
    "go.symmetry": ("transform_planes", "transform_policy"),
    "go.rollouts": ("rollout_value", "rollout_results"),
    "go.patterns": ("RolloutPolicy", "load_rollout_policy"),
    "go.game": ("Game", "RecordError"),
    "records.files": ("read_games", "write_games", "bundled_games"),
    "nets.alphago": ("ValueNetwork", "PolicyNetwork"),
    "nets.dual_head": ("DualHeadNetwork",),
    "nets.inference": ("Evaluation",),
    "nets.model": ("Model", "load_model", "OutsideTraining"),
    "search.settings": ("SearchSettings",),
    "search.evaluators": ("NetworkEvaluator",),
    "search.search": ("Search",),
    "play.player": ("Player",),
    "play.engines": ("GtpPlayer",),
    "play.match": ("play_match",),
    "storage": ("StorageError",),
    "data.dataset": ("Dataset",),
    "training.settings": ("Settings",),
    "training.trainer": ("train",),
    "training.losses": ("measure",),
    "training.selfplay": ("policy_games",),
    "selfplay.search_games": ("SelfPlaySettings", "search_games", "searched_dataset"),
    "training.rollout_fit": ("fit_rollout_policy",),
    "analysis.review": ("review_game",),
    "display.win_rate": ("black_win_rate",),
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'valuenet' has no attribute {name!r}")
    return getattr(import_module(f"valuenet.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
