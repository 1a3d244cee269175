"""A person's game against a dual-head model, which ends by agreeing on the dead stones."""

import numpy as np

from valuenet.analysis.judges import judge_for
from valuenet.analysis.judging import as_seen
from valuenet.errors import BadInput
from valuenet.go.board import BLACK, EMPTY
from valuenet.go.counting.agreed import Count, count
from valuenet.go.counting.endgame import is_settled
from valuenet.go.game import Game, counted_result
from valuenet.go.position import Position
from valuenet.nets.model import Model, load_model
from valuenet.play.player import Player
from valuenet.search.evaluators import NetworkEvaluator, judge_positions
from valuenet.search.settings import SearchSettings


class PersonsGame:
    """`colour` is the person's. `tally` is None until the game is being counted."""

    def __init__(
        self, size: int, colour: int, simulations: int, model: Model | None = None
    ) -> None:
        self.model, self.colour = model or load_model(judge_for(size).name), colour
        self._player = Player(self.model, SearchSettings(simulations=simulations), resigns=False)
        self._judge = NetworkEvaluator(self.model, views="all")
        self.positions: list[Position] = []
        self.values: list[float] = []  # for the side to move
        self.tally: Count | None = None
        self._go_to(Position(size, self.model.usual_komi))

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

    def click(self, index: int) -> None:
        """Play there or, during the count, switch its chain between dead and alive."""
        if self.dead is None:
            self.play(index)
        elif self.position.stones.flat[index] != EMPTY:
            chains = self.position.chains
            dead = self.dead ^ (chains == chains.flat[index])
            self.tally = count(self.position, self._for_black, dead)

    def play(self, move: str | int) -> None:
        if self.dead is None:
            self._go_to(self.position.play(move))

    def answer(self) -> None:
        """Play the network's move. It meets a pass with a pass once nothing is left in doubt."""
        position = self.position
        agrees = position.passes and is_settled(position, self._player.ownership(position))
        self.play("pass" if agrees else self._player.move(position))

    def undo(self) -> None:
        """Leave a count that was asked for, or else take back the person's last move."""
        own_turns = [n for n, p in enumerate(self.positions[:-1]) if p.to_move == self.colour]
        if self.dead is not None and not self.position.is_over:
            self.tally = None
        elif own_turns:
            back_to = self.positions[own_turns[-1]]
            del self.positions[own_turns[-1] :], self.values[own_turns[-1] :]
            self._go_to(back_to)

    def count(self) -> None:
        self._for_black = self._player.final_ownership(self.position)
        self.tally = count(self.position, self._for_black)

    def record(self) -> Game:
        moves = tuple(str(position.last_move) for position in self.positions[1:])
        black, white = ("", self.model.name) if self.colour == BLACK else (self.model.name, "")
        result = "" if self.tally is None else counted_result(self.tally.margin)
        size, komi = self.position.size, self.position.komi
        return Game(size, komi, moves, black=black, white=white, result=result, rules="Chinese")

    def _go_to(self, position: Position) -> None:
        seen = as_seen(position)
        answers = judge_positions(self._judge, [seen])
        value, policy, lead = answers.value, answers.policy, answers.lead
        if value is None or policy is None:
            raise BadInput(f"{self.model.name} needs both a value head and a policy head to play")
        self.black_lead = None if lead is None else lead[0] * (1 if seen.to_move == BLACK else -1)
        self.positions.append(position)
        self.values.append(float(value[0]))
        self.policy: np.ndarray = policy[0]
        self.tally = None
        if position.is_over:
            self.count()
