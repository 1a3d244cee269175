"""One network pass against rollouts on the 19×19 board, by the number of moves played."""

import itertools
from collections.abc import Sequence

import numpy as np

from valuenet.analysis.calibration import mean_by_bin
from valuenet.analysis.experiments import bench
from valuenet.records.files import bundled_games

GAMES = "expert19"
NETWORKS = ("value19", "go19")
MODELS = (*NETWORKS, "alphago9-rollout")
STAGE = 50  # moves
STAGES = 6
SIZES = {  # `rollouts` is the number of uniform ones, and of learned ones
    "small": dict(games=80, rollouts=[300, 50], seed=0),
    "full": dict(games=240, rollouts=[3000, 300], seed=0),
    "gpu": dict(games=240, rollouts=[3000, 300], seed=1),  # there are no more games
}


def run(games: int, rollouts: Sequence[int], seed: int) -> bench.Curves:
    """`mse` is (evaluators, stages), for uniform rollouts, learned ones and each network.

    A game gives one random position from each stage that it reaches.
    """
    random = np.random.default_rng(seed)
    starts, results = [], []
    for game in itertools.islice(bundled_games(GAMES), games):
        numbers = STAGE * np.arange(STAGES) + random.integers(STAGE, size=STAGES)
        for position in map(game.position, numbers[numbers < len(game.moves)].tolist()):
            starts.append(position)
            results.append(game.outcome_for(position.to_move))
    moves = np.array([position.move_number for position in starts])
    errors = (bench.value_estimates(starts, NETWORKS, rollouts, seed) - results) ** 2
    return {
        "mean_moves": mean_by_bin(moves, moves // STAGE, STAGES),
        "mse": np.array([mean_by_bin(each, moves // STAGE, STAGES) for each in errors]),
    }
