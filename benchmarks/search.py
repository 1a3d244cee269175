"""The speed of search and self-play on one core, beside peers. See docs/benchmarks.md.

python benchmarks/search.py
"""

import os
import sys
from collections.abc import Callable
from functools import partial

import jax
import numpy as np
import pgx
import torch

import valuenet as vn
from timing import race, report
from valuenet.gpu_check.rates import bare_inference
from valuenet.search.evaluators import Evaluator, Leaves
from valuenet.selfplay.loop import GAMES_AT_ONCE


def constant(leaves: Leaves) -> vn.Evaluation:
    return vn.Evaluation(np.zeros(len(leaves)), None, None)


def self_play(evaluator: Evaluator, games: int) -> int:
    """Whole games with the default settings, made into a dataset. Returns the leaves evaluated."""
    batches = []

    def counting(leaves: Leaves) -> vn.Evaluation:
        batches.append(len(leaves))
        return evaluator(leaves)

    vn.searched_dataset(vn.search_games(counting, range(games)))
    return sum(batches)


def bare_network(model: vn.Model, batches: int) -> int:
    """The copy that the search runs, on one full batch that is already in memory."""
    one_pass = bare_inference(model, GAMES_AT_ONCE)
    for _ in range(batches):
        one_pass()
    return batches * GAMES_AT_ONCE


def pgx_moves(turns: int) -> Callable[[], int]:
    """Pgx's compiled `step` on a batch of games. The random moves are chosen beforehand."""
    game = pgx.make("go_9x9")
    step = jax.jit(jax.vmap(game.step))
    start = jax.vmap(game.init)(jax.random.split(jax.random.key(0), GAMES_AT_ONCE))
    state, moves, random = start, [], np.random.default_rng(0)
    for _ in range(turns):
        legal = np.asarray(state.legal_action_mask)
        moves.append(jax.numpy.asarray((random.random(legal.shape) * legal).argmax(1)))
        state = step(state, moves[-1])

    def replay() -> int:
        state = start
        for move in moves:
            state = step(state, move)
        jax.block_until_ready(state)
        return turns * GAMES_AT_ONCE

    return replay


def main() -> bool:
    torch.set_num_threads(1)
    if sys.platform == "linux":  # JAX would spread its work, and waste CPU time on doing so
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    self_play(constant, 1)  # compiles
    ours, theirs = race(partial(self_play, constant, 2 * GAMES_AT_ONCE), pgx_moves(90))
    figures = f"{ours:,.0f} leaves/s, Pgx {theirs:,.0f} moves/s: {ours / theirs:.1f}x"
    met = [report("self-play with a constant evaluator (3x)", figures, ours >= 3 * theirs)]

    model = vn.load_model("go9", "cpu")
    ours, theirs = race(
        partial(self_play, vn.NetworkEvaluator(model), GAMES_AT_ONCE),
        partial(bare_network, model, 50),
        rounds=1,
    )
    figures = f"{ours:,.0f} leaves/s, bare network {theirs:,.0f}: {ours / theirs:.1%}"
    met.append(report("self-play with go9 (85%)", figures, ours >= 0.85 * theirs))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
