"""A person's game against a model, which ends by agreeing on the dead stones."""

from dataclasses import replace

import numpy as np

from valuenet.go.board import BLACK, EMPTY, sign_of
from valuenet.go.coordinates import to_vertex
from valuenet.go.counting.agreed import Count, count
from valuenet.go.game import Game, counted_result
from valuenet.go.position import Position
from valuenet.nets.model import Model
from valuenet.play.counter import final_guess
from valuenet.play.player import Player
from valuenet.search.evaluators import NetworkEvaluator, judge_positions
from valuenet.search.settings import SearchSettings


class PersonsGame:
    """`colour` is the person's. `tally` is None until the game is being counted."""

    def __init__(self, model: Model, start: Game, colour: int, simulations: int) -> None:
        self.model = model
        self.colour = colour
        model.check_game(start)
        model = model.unchecked()  # by territory, a pass moves the komi that it is shown
        settings = SearchSettings(simulations=simulations if model.traits.has_value else 0)
        self._player = Player(model, settings, resigns=False, refereed=False)
        self._player.check_memory(start.size)
        self._evaluator = NetworkEvaluator(model, views="all")
        self.positions: list[Position] = []
        self.values: list[float] = []  # for the side to move; NaN if the model has none
        self.tally: Count | None = None
        self._go_to(start)

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def dead(self) -> np.ndarray | None:
        """(size, size) of bool, during the count."""
        return None if self.tally is None else self.tally.dead

    @property
    def is_networks_turn(self) -> bool:
        return self.dead is None and self.position.to_move != self.colour

    @property
    def has_begun(self) -> bool:
        """Has the person made a move?"""
        return any(position.to_move == self.colour for position in self.positions[:-1])

    @property
    def is_decided(self) -> bool:
        """Have both passed, with every border closed? Any other count is an estimate."""
        return self.tally is not None and self.position.is_over and not self.tally.gaps.any()

    def click(self, index: int) -> None:
        """Play there or, during the count, switch its chain between dead and alive."""
        if self.dead is None:
            self.play(index)
        elif self.position.stones.flat[index] != EMPTY:
            chains = self.position.chains
            dead = self.dead ^ (chains == chains.flat[index])
            self.tally = count(self.game, self._guess, dead)

    def play(self, move: str | int) -> None:
        if self.dead is None:
            vertex = move if isinstance(move, str) else to_vertex(move, self.game.size)
            self._go_to(self.game.play(vertex))

    def answer(self) -> None:
        """Play the network's move."""
        self.play(self._player.move(self.game))

    def undo(self) -> None:
        """Leave a count that was asked for, or else take back the person's last move."""
        own_turns = [n for n, p in enumerate(self.positions[:-1]) if p.to_move == self.colour]
        if self.dead is not None and not self.position.is_over:
            self.tally = None
        elif own_turns:
            del self.positions[own_turns[-1] :], self.values[own_turns[-1] :]
            self._go_to(self.game.opening(own_turns[-1]))

    def count(self) -> None:
        self._guess = final_guess(self.position, self._player.search.evaluator)
        self.tally = count(self.game, self._guess)

    def record(self) -> Game:
        """It has a result only if the game is decided."""
        black, white = ("", self.model.name) if self.colour == BLACK else (self.model.name, "")
        result = counted_result(self.tally.margin) if self.tally and self.is_decided else ""
        return replace(self.game, black=black, white=white, result=result)

    def _go_to(self, game: Game) -> None:
        self.game = game
        position = game.position()
        seen = game.area_position().without_passes()
        answers = judge_positions(self._evaluator, [seen])
        value, policy, lead = answers.value, answers.policy, answers.lead
        self.black_lead = None if lead is None else lead[0] * sign_of(seen.to_move)
        self.positions.append(position)
        self.values.append(np.nan if value is None else float(value[0]))
        self.policy = np.zeros(position.size**2 + 1) if policy is None else policy[0]
        self.tally = None
        if position.is_over:
            self.count()
