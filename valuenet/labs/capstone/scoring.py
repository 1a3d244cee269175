"""A network's capstone score: its error on the held-out games, and a match."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from torch import nn

from valuenet.analysis.experiments.bench import progress
from valuenet.analysis.intervals import Z
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import Game
from valuenet.labs.capstone_training import (
    KOMI,
    SIZE,
    Build,
    Rules,
    built,
    check_finite,
    expert_games,
    game_errors,
    parameter_count,
    train_within,
)
from valuenet.nets.loading import load_model
from valuenet.play.match import play_match
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings
from valuenet.training.settings import Settings

POLICY = "alphago9-policy"  # the opponent, and the source of every design's priors


class Score(NamedTuple):
    parameters: int
    positions: int | None  # that it trained on within the budget; None if it was not trained here
    mse: float
    margin: float  # half the width of the MSE's 95% interval
    points: float  # in the match: 1 for a win, 0.5 for a draw


class Searcher:
    """Plays its search's first choice to the end. Unlike a `Player`, it needs no rollouts."""

    def __init__(self, name: str, evaluator: NetworkEvaluator, simulations: int) -> None:
        self.name = name
        self.search = Search(evaluator, SearchSettings(simulations=simulations))

    def moves(self, games: Mapping[int, Game]) -> list[str]:
        result = self.search.run([game.position() for game in games.values()], slots=list(games))
        return [to_vertex(int(move), SIZE) for move in result.ranking.argmax(1)]


def match_points(network: nn.Module, rules: Rules) -> float:
    """A search with the network's values and a fixed policy's priors, against that policy alone."""
    policy = load_model(POLICY, "cpu")
    design = Searcher("design", NetworkEvaluator(network, policy), rules.simulations)
    opponent = Searcher(POLICY, NetworkEvaluator(policy), 0)
    count = rules.match_games
    games = play_match(design, opponent, count, size=SIZE, komi=KOMI, at_once=count)
    return sum(next(games).points for _ in progress(range(count)))


def score_network(network: nn.Module, rules: Rules, positions: int | None = None) -> Score:
    held_out = expert_games(rules.games, rules.held_out_games)[2]
    errors = game_errors(network, held_out, rules.positions_per_game)
    # One game's positions share a result, so the games are the independent samples.
    margin = float(Z * errors.std(ddof=1) / np.sqrt(len(errors)))
    points = match_points(network, rules)
    return Score(parameter_count(network), positions, float(errors.mean()), margin, points)


def score_design(build: Build, settings: Settings, rules: Rules) -> Score:
    network = built(build, settings, rules)
    training = expert_games(rules.games, rules.held_out_games)[0]
    done = train_within(network, settings, training, seconds=60 * rules.minutes)
    check_finite(done.errors)
    return score_network(network, rules, done.positions)
