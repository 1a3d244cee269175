"""Train alphago9-value for one more stage, on the results of its own reinforced policy's games.

python scripts/train_alphago_value.py RUN [--games N] [--steps N] [--players N]

It starts from stages/alphago9-value.safetensors if there is one. Those weights enter the seed, so
the games are new. The same command resumes it. Then give RUN to scripts/keep_if_better.py.
"""

import math
import time
from functools import partial
from pathlib import Path

import torch
import typer

import valuenet as vn
from valuenet.nets.weights import weights_digest
from valuenet.pipelines.workers import in_parallel
from valuenet.training.run_folder import CHECKPOINT
from valuenet.training.sampled_games import positions_after_random_move, value_games

START = Path(__file__).parents[1] / "stages" / "alphago9-value.safetensors"
FILTERS, LAYERS = 64, 8  # of a new network
GAMES_PER_SHARD = 10_000


def play_shard(numbers: range, run: Path, seed: int, at_once: int, deadline: float) -> None:
    """Unless it is on disk already, or time is up."""
    path = run / "games" / f"{seed}-{numbers.start}-{numbers.stop}.safetensors"
    if not path.exists() and time.time() < deadline:
        names = "alphago9-policy", "alphago9-reinforced"
        supervised, reinforced = (vn.NetworkEvaluator(vn.load_model(name)) for name in names)
        games = value_games(supervised, reinforced, numbers, vn.Position(9, 7), seed, at_once)
        positions_after_random_move(games).save(path)
        print(f"Played games {numbers.start:,} to {numbers.stop - 1:,}", flush=True)


def main(
    run: Path,
    games: int = 200_000,
    steps: int = 40_000,
    batch_size: int = 128,
    learning_rate: float = 0.001,
    players: int = typer.Option(1, help="Processes that play the games."),
    playing_minutes: float = typer.Option(math.inf, help="No shard of games begins later."),
    at_once: int = 256,
    seed: int = 1,
) -> None:
    start = vn.load_model(START) if START.exists() else None
    if start:
        seed ^= int(weights_digest(start.network), 16)
    (run / "games").mkdir(parents=True, exist_ok=True)
    firsts = range(0, games, GAMES_PER_SHARD)
    shards = [range(first, min(first + GAMES_PER_SHARD, games)) for first in firsts]
    deadline = time.time() + 60 * playing_minutes
    play = partial(play_shard, run=run, seed=seed, at_once=at_once, deadline=deadline)
    if not (run / CHECKPOINT).exists():  # once training has begun, its games stay the same
        in_parallel(play, shards, players)
    data = vn.Dataset.join([vn.Dataset.load(path) for path in sorted(run.glob("games/[!.]*"))])
    print(data, flush=True)

    torch.manual_seed(seed)
    new = vn.ValueNetwork(num_filters=FILTERS, num_layers=LAYERS, board_size=9)
    settings = vn.Settings(
        steps=steps,
        batch_size=batch_size,
        optimizer="muon",
        learning_rate=learning_rate,
        validate_every=max(steps // 20, 1),
        validation_positions=16_384,
        patience=0,
        seed=seed,
    )
    result = vn.train(start or new, data, settings, folder=run)
    print(f"Validation MSE {result.best['validation_mse']:.3f}, at step {result.best['step']:,.0f}")


if __name__ == "__main__":
    typer.run(main)
