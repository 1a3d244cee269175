"""A study board's jobs, answered by the library. In the page, `web/engine/jobs.js` answers them.

Figures are for the side to move, unless their name says Black.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from valuenet.display.game_data import Data, as_data, count_data, from_data, report_of
from valuenet.go.coordinates import from_vertex
from valuenet.go.counting.agreed import count
from valuenet.go.counting.playouts import PlayedOut
from valuenet.go.game import Game
from valuenet.go.planes import SENSIBLE
from valuenet.nets.inference import Evaluation
from valuenet.nets.judges import judge_for, judges
from valuenet.nets.loading import load_model
from valuenet.nets.model import Model
from valuenet.play.counter import final_guess
from valuenet.play.player import Player
from valuenet.records.annotation import Record
from valuenet.records.sgf import format_sgf
from valuenet.review.lines import LineFinder
from valuenet.review.page import review_page
from valuenet.review.reviewer import Review, review_record
from valuenet.review.words import annotated_sgf
from valuenet.search.evaluators import Evaluator, Leaves
from valuenet.search.settings import SearchSettings


class Jobs:
    """With no `model`, each size of board has its shipped one.

    The board itself says when a game is outside the model's training, so nothing here refuses one.
    """

    def __init__(self, model: Model | None = None, review: Review | None = None) -> None:
        self.model = model
        self._models: dict[int, Model] = {}  # by size
        self._players: dict[tuple[int, int], Player] = {}  # by size and simulations
        self._guesses: dict[Game, PlayedOut] = {}  # only the last
        self._reviews = {from_data(as_data(review.game)): review} if review else {}  # likewise

    def answer(self, job: str, game: Data, option: Any, on_more: Callable[[Data], object]) -> Any:
        """`on_more` hears how far a review has come."""
        if job == "review":
            return report_of(self._review(from_data(game), lambda done: on_more({"done": done})))
        jobs: dict[str, Callable[[Game, Any], Any]] = {
            "judge": self._judge,
            "values": self._values,
            "line": self._line,
            "move": self._move,
            "count": self._count,
            "page": self._page,
            "annotated": self._annotated,
        }
        return jobs[job](from_data(game), option)

    def _judge(self, game: Game, _: None) -> Data:
        answers = self._evaluate(game, len(game.moves))
        assert answers.value is not None
        has_lead = answers.lead is not None
        return {
            "value": float(answers.value[0]),
            "lead": None if answers.lead is None else float(answers.lead[0]),
            "policy": _listed(answers.policy),
            "ownership": _listed(answers.ownership) if has_lead else None,
        }

    def _values(self, game: Game, first: int) -> list[float] | None:
        return _listed(self._evaluate(game, first).value)

    def _evaluate(self, game: Game, first: int) -> Evaluation:
        """The positions from that move on."""
        numbers = range(first, len(game.moves) + 1)
        positions = [game.area_position(number).without_passes() for number in numbers]
        return self._model_for(game).unchecked().evaluate(positions)

    def _line(self, game: Game, simulations: int) -> Data:
        finder = LineFinder(self._player(game, simulations).search.evaluator, simulations)
        (line,) = finder.best([game.area_position().without_passes()])
        return {
            "value": float(line.value),
            "lead": None if np.isnan(line.lead) else float(line.lead),
            "moves": [from_vertex(move, game.size) for move in line.moves],
        }

    def _move(self, game: Game, strength: Data) -> int:
        player = self._player(game, strength["simulations"])
        if "temperature" in strength:  # a new player, since a kept tree would repeat its draw
            player = _opponent(_drawing(player.search.evaluator, strength["temperature"]), 0)
        return from_vertex(player.move(game), game.size)

    def _count(self, game: Game, option: Data | None) -> Data:
        if game not in self._guesses:
            self._guesses = {game: final_guess(game.position(), self._model_for(game).unchecked())}
        dead = None
        if option and "dead" in option:
            dead = np.isin(np.arange(game.size**2), option["dead"]).reshape(game.size, game.size)
        return count_data(count(game, self._guesses[game], dead))

    def _page(self, game: Game, sgf: str) -> str:
        return review_page(self._review_of_record(game, sgf))

    def _annotated(self, game: Game, sgf: str) -> str:
        return annotated_sgf(self._review_of_record(game, sgf)).decode()

    def _review_of_record(self, game: Game, sgf: str) -> Review:
        """The record has the players' names, and the comments and variations."""
        record = Record.parse(sgf.encode(), "game.sgf")
        return replace(self._review(game), record=record, game=record.game)

    def _review(self, game: Game, on_progress: Callable[[float], object] | None = None) -> Review:
        if game not in self._reviews:
            record = replace(Record.parse(format_sgf(game).encode(), "game.sgf"), game=game)
            review = review_record(
                record,
                extrapolate=True,
                model=self._model_for(game),
                progress_bar=False,
                on_progress=on_progress,
            )
            self._reviews = {game: review}
        return self._reviews[game]

    def _model_for(self, game: Game) -> Model:
        if game.size not in self._models:
            # A board that is too small for any shipped model gets the smallest one's guess.
            model = self.model or load_model(judge_for(max(game.size, min(judges()))).name)
            model.check(game.size, model.usual_komi, extrapolate=True)  # can it read this board?
            self._models[game.size] = model
        return self._models[game.size]

    def _player(self, game: Game, simulations: int) -> Player:
        key = game.size, simulations
        if key not in self._players:
            player = _opponent(self._model_for(game).unchecked(), simulations)
            player.check_memory(game.size)
            self._players[key] = player
        return self._players[key]


def _opponent(evaluator: Model | Evaluator, simulations: int) -> Player:
    return Player(evaluator, SearchSettings(simulations=simulations), resigns=False, refereed=False)


def _drawing(evaluator: Evaluator, temperature: float) -> Evaluator:
    """Its favourite move is a draw from the policy, but for the mover's own eyes."""
    random = np.random.default_rng()

    def evaluate(leaves: Leaves) -> Evaluation:
        answers = evaluator(leaves)
        if answers.policy is None:
            return answers
        # Dividing by exponential noise, and taking the highest, is a draw.
        odds = answers.policy ** (1 / temperature) / random.exponential(size=answers.policy.shape)
        odds[:, :-1] *= leaves.inputs.planes.reshape(len(odds), -1) >> SENSIBLE & 1
        return answers._replace(policy=odds / odds.sum(1, keepdims=True))

    return evaluate


def _listed(array: np.ndarray | None) -> list[float] | None:
    return None if array is None else array.ravel().astype(float).round(4).tolist()
