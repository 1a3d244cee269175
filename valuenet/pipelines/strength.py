"""Matches that tell whether a pipeline's network got stronger."""

from collections.abc import Iterable
from typing import NamedTuple

from valuenet.analysis.intervals import elo_interval
from valuenet.nets.model import Model
from valuenet.pipelines.run import Run
from valuenet.play.match import play_match
from valuenet.play.player import Player
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.search.settings import SearchSettings
from valuenet.storage import write_or_warn

REPORT = "strength.txt"
SIMULATIONS = 32  # for a value network, which cannot play without a search
FEWEST_GAMES = 20  # in fewer, the interval is too rough: it would call 4 wins of 4 sure


class MatchResult(NamedTuple):
    points: float  # the first player's: 1 for a win, 0.5 for a draw
    games: int

    @property
    def is_stronger(self) -> bool:
        """The whole 95% interval is above an even score."""
        _, lowest, _ = elo_interval(self.points, self.games)
        return self.games >= FEWEST_GAMES and lowest > 0

    @property
    def is_weaker(self) -> bool:
        return MatchResult(self.games - self.points, self.games).is_stronger

    @property
    def verdict(self) -> str:
        if self.games < FEWEST_GAMES:
            return "too few games to tell"
        if self.is_stronger:
            return "stronger"
        return "weaker" if self.is_weaker else "no sure difference"

    def __str__(self) -> str:
        elo, lowest, highest = elo_interval(self.points, self.games)
        return (
            f"{self.points:g} of {self.games} games, Elo {elo:+.0f} "
            f"(95% interval {lowest:+.0f} to {highest:+.0f}): {self.verdict}"
        )


def play(
    run: Run, players: tuple[Player, Player], games: int, size: int, komi: float, seed: int
) -> MatchResult:
    match = play_match(*players, games, size=size, komi=komi, seed=seed)
    return MatchResult(sum(game.points for game in run.counting(match, games, "game")), games)


def player_of(model: Model) -> Player:
    """It plays from its policy alone, if it has one."""
    settings = SearchSettings(simulations=0 if model.traits.has_policy else SIMULATIONS)
    return Player(NetworkEvaluator(model), settings, name=model.name)  # in torch, at any size


def report(run: Run, lines: Iterable[str]) -> None:
    """Print the lines, and save them in the run's folder."""
    text = "\n".join(lines)
    run.say(text)
    write_or_warn(run.folder / REPORT, f"{text}\n".encode())
