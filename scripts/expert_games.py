"""Play the games of `vn.bundled_games("expert")` again, or those of "expert19".

python scripts/expert_games.py [TEACHER] [--name expert19] [--games N] [--out FILE]
"""

from pathlib import Path
from typing import Literal

import typer
from tqdm.auto import tqdm

import valuenet as vn
from valuenet.data.dataset import game_key
from valuenet.records.files import BUNDLED
from valuenet.selfplay.teacher_games import GameSettings, teacher_games

SIZE_KOMI_AND_GAMES = {"expert": (9, 7, 22_000), "expert19": (19, 7.5, 240)}


def main(
    teacher: str = typer.Argument("katago-b6"),
    name: Literal["expert", "expert19"] = "expert",
    games: int | None = None,
    out: Path | None = None,
) -> None:
    size, komi, usual_games = SIZE_KOMI_AND_GAMES[name]
    games = games or usual_games
    out = out or BUNDLED[name]
    # No blunders: the opening is drawn from the policy, and each later move is its favourite.
    settings = GameSettings(
        komi=komi,
        lowest_komi=komi,
        highest_komi=komi,
        most_handicap=0,
        most_blunders=0,
        habit_share=0,
        race_share=0,
        careful_after=0.1,
    )
    evaluator = vn.NetworkEvaluator(vn.load_model(teacher))
    playing = teacher_games(evaluator, range(games), size, settings, name="katago-b6")
    by_number = {number: game for number, game, *_ in tqdm(playing, total=games, unit="game")}
    different = {game_key(game): game for _, game in sorted(by_number.items())}
    vn.write_games(different.values(), out)
    print(f"Saved {len(different):,} different games in {out}")


if __name__ == "__main__":
    typer.run(main)
