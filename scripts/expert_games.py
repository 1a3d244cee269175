"""Play the games of `vn.bundled_games("expert")` again.

python scripts/expert_games.py [TEACHER] [--games N] [--out FILE]
"""

from pathlib import Path

import typer
from tqdm.auto import tqdm

import valuenet as vn
from valuenet.data.dataset import game_key
from valuenet.records.files import EXPERT_GAMES
from valuenet.selfplay.teacher_games import GameSettings, teacher_games

# No blunders: 9 moves are drawn from the policy, and each later one is its favourite.
SETTINGS = GameSettings(
    lowest_komi=7, highest_komi=7, most_handicap=0, most_blunders=0, careful_after=0.1
)


def main(
    teacher: str = typer.Argument("katago-b6"), games: int = 22_000, out: Path = EXPERT_GAMES
) -> None:
    evaluator = vn.NetworkEvaluator(vn.load_model(teacher))
    playing = teacher_games(evaluator, range(games), 9, SETTINGS, name="katago-b6")
    by_number = {number: game for number, game, _ in tqdm(playing, total=games, unit="game")}
    different = {game_key(game): game for _, game in sorted(by_number.items())}
    vn.write_games(different.values(), out)
    print(f"Saved {len(different):,} different games in {out}")


if __name__ == "__main__":
    typer.run(main)
