"""Did a pipeline's network get stronger? It plays its own earlier stages."""

from collections.abc import Mapping

from valuenet.analysis.intervals import elo_interval
from valuenet.nets.any_module import copy_of
from valuenet.nets.model import Model, load_model, weights_digest
from valuenet.pipelines.run import Run
from valuenet.play.match import play_match
from valuenet.play.player import Player
from valuenet.search.settings import SearchSettings
from valuenet.storage import write_or_warn
from valuenet.training import distributed

START, HALFWAY, REPORT = "start.safetensors", "halfway.safetensors", "strength.txt"
SIMULATIONS = 32  # for a value network, which cannot play without a search
Pair = tuple[Player, Player]


class Stages:
    """The networks that a run began with and had halfway, kept in its folder."""

    def __init__(self, run: Run, first: Model) -> None:
        self.run, self.first = run, first

    def keep_first(self) -> Model | None:
        """None if the run resumed without it, from a folder that never had it."""
        if weights_digest(self.first.network) == self.run.origin(self.first.network):
            self._keep(self.first, START)
        distributed.gather(None)
        return self._load(START)

    def keep_halfway(self, model: Model, step: int, last_step: int) -> None:
        if last_step / 2 <= step < last_step:
            self._keep(model, HALFWAY)

    def report(self, last: Model) -> None:
        if self.run.report_games and distributed.is_first():
            names = {"its start": START, "itself at halfway": HALFWAY}
            kept = {label: model for label, name in names.items() if (model := self._load(name))}
            pairs = {f"Against {name}": (player_of(last), player_of(m)) for name, m in kept.items()}
            report(self.run, pairs, last.board_size, last.usual_komi)

    def _keep(self, model: Model, name: str) -> None:
        if distributed.is_first() and not (self.run.folder / name).exists():
            model.save(self.run.folder / name)

    def _load(self, name: str) -> Model | None:
        if not (path := self.run.folder / name).exists():
            return None
        return load_model(path, self.run.device, network=copy_of(self.first.network))


def report(run: Run, pairs: Mapping[str, Pair], size: int, komi: float) -> None:
    """Say and save how the first player of each pair does against the second."""
    lines, games = [], run.report_games
    for label, players in pairs.items():
        points = points_won(run, players, games, size, komi, run.seed)
        elo, lowest, highest = elo_interval(points, games)
        verdict = "stronger" if lowest > 0 else "weaker" if highest < 0 else "no sure difference"
        lines.append(
            f"{label}: {points:g} of {games} games, Elo {elo:+.0f} "
            f"(95% interval {lowest:+.0f} to {highest:+.0f}): {verdict}"
        )
        run.say(lines[-1])
    write_or_warn(run.folder / REPORT, "".join(f"{line}\n" for line in lines).encode())


def points_won(run: Run, players: Pair, games: int, size: int, komi: float, seed: int) -> float:
    match = play_match(*players, games, size=size, komi=komi, seed=seed)
    return sum(game.points for game in run.counting(match, games, "game"))


def player_of(model: Model) -> Player:
    return Player(model, SearchSettings(simulations=0 if model.traits.has_policy else SIMULATIONS))
