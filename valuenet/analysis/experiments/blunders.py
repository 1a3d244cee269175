"""Network and rollouts evaluate the same positions, which ever more careless players finish."""

from collections.abc import Sequence

import numpy as np

from valuenet.analysis.experiments import bench
from valuenet.nets.inference import Evaluation
from valuenet.nets.loading import load_model
from valuenet.search.evaluators import Evaluator, Leaves, NetworkEvaluator
from valuenet.training.sampled_games import network_rollouts

GAMES = "expert"
NETWORK = "go9"
PLAYER = "alphago9-policy"
MODELS = (NETWORK, PLAYER, "alphago9-rollout")
RATES = (0, 0.1, 0.25, 0.5, 1)  # the share of moves that are random
SIZES = {  # `rollouts` is the number of uniform ones, and of learned ones
    "small": dict(positions=200, rollouts=[300, 100], seed=0),
    "full": dict(positions=2000, rollouts=[1000, 300], seed=0),
    "gpu": dict(positions=2000, rollouts=[1000, 300], seed=1),
}


def run(positions: int, rollouts: Sequence[int], seed: int) -> bench.Curves:
    """`mse` is (evaluators, rates), for uniform rollouts, learned ones and the network."""
    starts, _ = bench.judged_positions(positions, seed, GAMES)
    values = bench.value_estimates(starts, [NETWORK], rollouts, seed)
    policy = NetworkEvaluator(load_model(PLAYER))
    players = [careless(policy, rate) for rate in RATES]
    results = np.hstack([network_rollouts(starts, 1, p, seed) for p in bench.progress(players)])
    return {"rates": np.array(RATES), "mse": np.mean((values[:, :, None] - results) ** 2, axis=1)}


def careless(policy: Evaluator, rate: float) -> Evaluator:
    """A policy's favourite move, or at this `rate` any move that it does not rule out."""

    def evaluate(leaves: Leaves) -> Evaluation:
        answer = policy(leaves)
        assert answer.policy is not None
        points = answer.policy[:, :-1]
        allowed = points > 0
        favourite = allowed & (points == points.max(1, keepdims=True))
        anywhere = allowed / np.maximum(allowed.sum(1, keepdims=True), 1)
        points[:] = (1 - rate) * favourite + rate * anywhere
        return answer

    return evaluate
