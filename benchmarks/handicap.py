"""A model gives GNU Go a handicap on 19×19, at komi 0.5 under Chinese rules.

python benchmarks/handicap.py [MODEL] [--stones 4] [--games 10] [--simulations 100] [--out FILE]
"""

from pathlib import Path

import typer

import valuenet as vn
from valuenet.analysis.intervals import win_rate_interval
from valuenet.go.game import SetUp
from valuenet.go.handicap import fixed_handicap
from valuenet.play.match import after_move

SIZE, KOMI = 19, 0.5


def one_game(model: vn.Model, stones: int, simulations: int, seed: int) -> vn.Game:
    setup = tuple(SetUp(0, vn.BLACK, vertex) for vertex in fixed_handicap(SIZE, stones))
    game = vn.Game(SIZE, KOMI, (), (vn.WHITE,), setup, handicap=stones, rules="Chinese")
    white = vn.Player(model, vn.SearchSettings(simulations=simulations, seed=seed))
    with vn.GtpPlayer(f"gnugo --never-resign --seed {seed}") as black:
        while not game.result:
            mover = white if game.turns[-1] == vn.WHITE else black
            game = after_move(game, *mover.moves({0: game}))
    return game


def main(
    name: str = typer.Argument("go19"),
    stones: int = 4,
    games: int = 10,
    simulations: int = 100,
    out: Path | None = None,
) -> None:
    model, played = vn.load_model(name), []
    for seed in range(1, games + 1):
        played.append(one_game(model, stones, simulations, seed))
        print(f"Game {seed}: {played[-1].result} after {len(played[-1].moves)} moves", flush=True)
        if out:
            vn.write_games(played, out)
    wins = sum(game.winner == vn.WHITE for game in played)
    low, high = win_rate_interval(wins, games)
    print(f"{name} won {wins} of {games} (95% interval {low:.0%} to {high:.0%})")
    print(f"The shortest game had {min(len(game.moves) for game in played)} moves")


if __name__ == "__main__":
    typer.run(main)
