"""How near a count of each record's last position, as `final_score` makes it, is to its result.

python benchmarks/counting.py MODEL RECORDS [--most 300] [--no-validation-only]
"""

import numpy as np
import typer

import valuenet as vn
from valuenet.data.dataset import VALIDATION_ONE_IN, game_key


def is_counted(game: vn.Game, size: int) -> bool:
    is_whole = len(game.moves) > 0.4 * size**2 and not game.is_set_up
    return game.size == size and bool(game.margin) and is_whole and not game.lacks_komi


def main(name: str, records: str, most: int = 300, validation_only: bool = True) -> None:
    model = vn.load_model(name)
    by_key = {game_key(g): g for g in vn.read_games(records) if is_counted(g, model.board_size)}
    keys = [key for key in sorted(by_key) if key % VALIDATION_ONE_IN == 0 or not validation_only]
    games = [by_key[key] for key in keys[:most]]

    player = vn.Player(model.unchecked())
    counted = np.array([player.count(game.by_area().position()).margin for game in games])
    recorded = np.array([game.margin for game in games])
    off = np.abs(counted - recorded)
    print(
        f"{len(games):,} counted games: within 3 points {(off <= 3).mean():.1%}, "
        f"over 10 off {(off > 10).mean():.1%}, winner named {(counted * recorded > 0).mean():.1%}"
    )


if __name__ == "__main__":
    typer.run(main)
