"""Where a search spends its visits: on good moves, likely moves, or moves with a value near 0?"""

import numpy as np

from valuenet.analysis.experiments import bench
from valuenet.nets.loading import load_model
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings

MODELS = ("alphago9-value", "alphago9-policy")
VARIANTS = ("highest Q", "highest prior", "Q nearest 0")
LEAST_MOVES = 3  # with a visit, or there is little to choose between
AT_ONCE = 100
SIZES = {
    "small": dict(positions=100, simulations=64, seed=0),
    "full": dict(positions=1000, simulations=400, seed=0),
    "gpu": dict(positions=5000, simulations=1600, seed=0),
}


def run(positions: int, simulations: int, seed: int) -> bench.Curves:
    """`shares` is (variants,): the mean share of the root's visits that each kind of move gets.

    Only positions in which the mover leads are counted. For a mover who trails, the best move is
    also the one nearest 0, so the two explanations could not be told apart.
    """
    roots, _ = bench.judged_positions(positions, seed)
    evaluator = NetworkEvaluator(*map(load_model, MODELS))
    settings, shares = SearchSettings(simulations=simulations, seed=seed), []
    for first in bench.progress(range(0, positions, AT_ONCE)):
        result = Search(evaluator, settings).run(roots[first : first + AT_ONCE])
        counted = (result.value > 0) & ((result.visits > 0).sum(1) >= LEAST_MOVES)
        q, prior, share = result.q[counted], result.prior[counted], result.policy[counted]
        moves = np.stack([np.nanargmax(q, 1), prior.argmax(1), np.nanargmin(np.abs(q), 1)], 1)
        shares.append(np.take_along_axis(share, moves, 1))
    each = np.concatenate(shares)
    return {"shares": each.mean(0), "positions": np.array(len(each))}
