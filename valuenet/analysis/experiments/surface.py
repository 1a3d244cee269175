"""The value of every first move and reply on 3×3: exact, and as two networks learn it.

results  one network learns how random games ended
solver   the other learns the exact values of those games' positions, from three moves on
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from valuenet.analysis.experiments import bench
from valuenet.analysis.solver import solve
from valuenet.data.dataset import Dataset
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import Game, counted_result
from valuenet.go.planes import SENSIBLE, packed_planes
from valuenet.go.position import Position
from valuenet.go.rollouts import is_finished
from valuenet.nets.model import Model
from valuenet.training.settings import Settings

VARIANTS = ("results", "solver")
START = Position(3, komi=0)
POINTS = 9
FRAMES = 20
SIZES = {
    "small": dict(games=1500, filters=16, steps=400, seed=0),
    "full": dict(games=20_000, filters=32, steps=6000, seed=0),
    "gpu": dict(games=50_000, filters=192, steps=20_000, seed=0),
}


def run(games: int, filters: int, steps: int, seed: int) -> bench.Curves:
    """`exact` is (9, 9): Black's value after each of its first moves and each of White's replies.

    `learned` is (variants, frames, 9, 9), from the untrained networks on. Diagonals are NaN.
    """
    openings = [START.play(b).play(w) for b in range(POINTS) for w in range(POINTS) if b != w]
    by_results, by_solver = _datasets(list(_random_games(games, seed)))
    frames = np.round(np.linspace(0, 1, FRAMES) ** 2 * steps).astype(int)  # early ones differ most
    learned = []
    for data in bench.progress([by_results, by_solver]):
        network = bench.new_value_network(seed, filters, layers=3, board_size=3)
        settings = Settings(steps=steps, batch_size=128, learning_rate=0.004, seed=seed)
        model = Model(network, 3, (0, 0))
        pauses = bench.stages(network, data, settings, frames)
        learned.append([_as_table(model.evaluate(openings).value) for _ in pauses])
    exact = _as_table([exact_value(position) for position in openings])
    return {"exact": exact, "learned": np.array(learned), "steps": frames}


def exact_value(position: Position) -> float:
    """+1, 0 or -1 for the side to move, without komi."""
    return float(np.sign(solve(3).margin(position)))


def _as_table(values: object) -> np.ndarray:
    table = np.full((POINTS, POINTS), np.nan)
    table[~np.eye(POINTS, dtype=bool)] = values
    return table


def _random_games(count: int, seed: int) -> Iterator[tuple[Game, list[float]]]:
    """Games of sensible random moves, with the exact value before each move."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        position = START
        moves, values = [], []
        while not is_finished(position):
            sensible = np.flatnonzero(packed_planes([position]) >> SENSIBLE & 1)
            moves.append(to_vertex(int(random.choice(sensible)) if len(sensible) else POINTS, 3))
            values.append(exact_value(position))
            position = position.play(moves[-1])
        yield Game(3, 0, tuple(moves), result=counted_result(position.score())), values


def _datasets(games: list[tuple[Game, list[float]]]) -> tuple[Dataset, Dataset]:
    # Dropping the games that repeat would change the odds.
    data, _ = Dataset.numbered([game for game, _ in games], duplicates=True)
    exact = np.concatenate([values for _, values in games]).astype(np.float32)
    moves_played = data.examples - data.starts[data.games_of(data.examples)]
    by_solver = replace(
        data,
        examples=data.examples[moves_played > 2],
        searched=data.examples,
        search_values=exact,
        search_policies=np.zeros((len(data), POINTS + 1), np.float16),
    )
    return data, by_solver
