"""λ from 0 to 1: AlphaGo's search with each mix of network and rollout, against λ = 0.5."""

from collections.abc import Sequence

import numpy as np

from valuenet.analysis.experiments import bench
from valuenet.nets.loading import load_model
from valuenet.play.match import play_match
from valuenet.play.player import Player
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.search.settings import SearchSettings

MODELS = ("alphago9-value", "alphago9-policy", "alphago9-rollout")
REFERENCE = 0.5
SIZES = {  # most simulations play a rollout on the CPU, so a GPU is given no more of them
    "small": dict(mixes=[0, 1], games=12, simulations=12, seed=0),
    "full": dict(mixes=[0, 0.25, 0.75, 1], games=160, simulations=48, seed=0),
    "gpu": dict(mixes=[0, 0.25, 0.75, 1], games=160, simulations=48, seed=1),
}


def run(mixes: Sequence[float], games: int, simulations: int, seed: int) -> bench.Curves:
    """`points` is (mixes,): wins out of `games`, with a draw as half."""
    evaluator = NetworkEvaluator(load_model(MODELS[0]), load_model(MODELS[1]))

    def player(mix: float) -> Player:
        return Player(evaluator, SearchSettings(simulations=simulations, mix=mix, seed=seed))

    points = []
    for mix in bench.progress(mixes):
        match = play_match(player(mix), player(REFERENCE), games, at_once=games, seed=seed)
        points.append(sum(game.points for game in match))
    return {"mixes": np.array(mixes), "points": np.array(points), "games": np.array(games)}
