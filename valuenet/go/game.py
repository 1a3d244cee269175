"""A recorded game: its main line, its players and its result."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from valuenet import _html
from valuenet.errors import BadInput
from valuenet.go.board import BLACK, BOARD, EMPTY, WHITE, cell_of, give_turn, opponent, sign_of
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.position import Position, check_size, refusal
from valuenet.go.replay import FIRST_MOVE_ACTION, KIND, MOVE, SET_UP, replay, stones_lost
from valuenet.go.rules import KO, OCCUPIED, SUICIDE, SUPERKO, hash_after, judge_move
from valuenet.go.rulesets import TROMP_TAYLOR, Rules, known_rules, rules_by_komi, rules_named


class RecordError(BadInput):
    """A game record that cannot be used. The message is one line: the file, then the cause."""


class SetUp(NamedTuple):
    """A stone put on the board outside play, such as a handicap stone. EMPTY removes one."""

    after_moves: int
    colour: int
    vertex: str


@dataclass(frozen=True)
class Game:
    size: int
    komi: float
    moves: tuple[str, ...]  # vertices, passes included
    turns: tuple[int, ...] = ()  # who makes each move, and who is next; by default they alternate
    setup: tuple[SetUp, ...] = ()
    black: str = ""
    white: str = ""
    result: str = ""  # as in SGF: "B+3.5", "W+R" (resignation), "B+T" (time), "0" (draw)
    handicap: int = 0
    rules: str = ""
    date: str = ""
    has_komi: bool = True  # False if the record gives none; `komi` is then 0
    source: str = "game"  # where it was read, for messages
    usual_rules: str = field(default="", compare=False)  # its server's, for want of `rules`

    def __post_init__(self) -> None:
        check_size(self.size)
        turns = self.turns or [(BLACK, WHITE)[n % 2] for n in range(len(self.moves) + 1)]
        if len(turns) != len(self.moves) + 1 or not set(turns) <= {BLACK, WHITE}:
            raise BadInput("turns must be BLACK or WHITE for each move, and once more after them")
        object.__setattr__(self, "moves", tuple(self.moves))
        object.__setattr__(self, "turns", tuple(turns))

    @property
    def winner(self) -> int | None:
        """BLACK, WHITE, EMPTY for a draw, or None if the record does not say."""
        return {"B+": BLACK, "W+": WHITE, "0": EMPTY}.get(self.result[:2])

    @property
    def margin(self) -> float | None:
        """Black's margin after komi, if the game was counted."""
        if self.winner == EMPTY:
            return 0.0
        if not re.fullmatch(r"[BW]\+\d+(\.\d+)?", self.result):
            return None
        return float(self.result[2:]) * sign_of(self.winner)

    def outcome_for(self, colour: int) -> float:
        """Of a counted game: +1 if that side won, -1 if it lost, and otherwise 0."""
        return float(np.sign(self.margin or 0) * sign_of(colour))

    @property
    def handicap_stones(self) -> int:
        """The handicap that the record states or, if it states none, that its set-up shows."""
        shown = 0 if self.is_set_up else len(set(self.setup))
        return self.handicap or (shown if shown >= 2 else 0)

    @property
    def placing_moves(self) -> int:
        """How many of the first moves only place the handicap, with any passes between them."""
        stones = sum(stone.after_moves == 0 for stone in self.setup)
        for number, (colour, move) in enumerate(zip(self.turns, self.moves, strict=False)):
            if stones >= self.handicap or (colour == WHITE and move != "pass"):
                return number
            stones += move != "pass"
        return len(self.moves)

    @property
    def ruleset(self) -> Rules:
        """The rules that it names, or else its source's, or else those that suit its komi."""
        return rules_named(self.rules) or rules_named(self.usual_rules) or rules_by_komi(self.komi)

    @property
    def assumes_rules(self) -> bool:
        return rules_named(self.rules) is None

    @property
    def compensation(self) -> int:
        """What White gets for the handicap, beside komi, if the board is counted by area."""
        return self.ruleset.compensation(self.handicap_stones)

    def by_area(self) -> "Game":
        """The game as training and `Position.score` count it, with the compensation in its komi."""
        if not self.compensation:
            return self
        return replace(self, komi=self.komi + self.compensation, rules=TROMP_TAYLOR.name)

    def area_komi(self, move_number: int | None = None) -> float:
        """The komi at which counting area, as models do, gives this game's result from there on.

        Territory is area less the stones played. So Black owes a point for each stone that it has
        played beyond White's, and half a point for being next, since it may also be last.
        """
        return self.area_position(move_number).komi

    def area_position(self, move_number: int | None = None) -> Position:
        """The position as models must be shown it, with the `area_komi`."""
        position = self.position(move_number)
        if not self.ruleset.by_territory:
            return position.with_komi(self.komi + self.compensation)
        lost = stones_lost(self.size, self._actions_until(position.move_number))
        black, white = (np.sum(position.stones == side) + lost[side] for side in (BLACK, WHITE))
        return position.with_komi(self.komi + black - white + sign_of(position.to_move) / 2)

    def captured_by(self, colour: int) -> int:
        """How many of the other side's stones have left the board in play."""
        return int(stones_lost(self.size, self.actions)[opponent(colour)])

    def as_stated(self, komi: float | None = None, rules: str | None = None) -> "Game":
        """The game with a reader's own komi and rules, where given, in place of the record's."""
        game = self if komi is None else replace(self, komi=komi, has_komi=True)
        return game if rules is None else replace(game, rules=known_rules(rules).name)

    def with_turn(self, colour: int) -> "Game":
        return replace(self, turns=(*self.turns[:-1], colour))

    def play(self, move: str) -> "Game":
        """The game with one more move. Raises `IllegalMove` if its rules forbid that."""
        mover = self.turns[-1]
        index = from_vertex(move, self.size)
        move = to_vertex(index, self.size)
        after = replace(self, moves=(*self.moves, move), turns=(*self.turns, opponent(mover)))
        if move != "pass":
            before = self.position()
            verdict = judge_move(before.board, cell_of(index, self.size), before.history)
            if verdict in (OCCUPIED, KO) or (
                verdict == SUICIDE and not self.ruleset.allows_suicide
            ):
                raise refusal(mover, move, verdict)
            if after._breaks_superko():
                raise refusal(mover, move, SUPERKO)
        return after

    def _breaks_superko(self) -> bool:
        if self.ruleset.repetition == "ko":
            return False
        history = self.position().history
        repeats = history[:-1] == history[-1]
        if self.ruleset.repetition == "situational":
            repeats &= np.array(self.turns[-len(history) : -1]) == self.turns[-1]
        return bool(repeats.any())

    @property
    def lacks_komi(self) -> bool:
        """Is it an even game with no stated komi? In a handicap game, none means 0."""
        return not self.has_komi and not self.handicap_stones

    @property
    def is_set_up(self) -> bool:
        """Were stones placed or removed outside play, other than Black's before the first move?"""
        return any(stone.after_moves or stone.colour != BLACK for stone in self.setup)

    @cached_property
    def actions(self) -> np.ndarray:
        """(n,) of int16: the set-up stones and moves in order, as `replay` takes them."""
        moves = [
            (MOVE + colour) * KIND + from_vertex(vertex, self.size)
            for colour, vertex in zip(self.turns, self.moves, strict=False)
        ]
        if not self.setup:
            return np.array(moves, np.int16)
        stones = [(SET_UP + s.colour) * KIND + from_vertex(s.vertex, self.size) for s in self.setup]
        return np.insert(np.array(moves, np.int16), [s.after_moves for s in self.setup], stones)

    def position(self, move_number: int | None = None) -> Position:
        """The position after that many moves; by default, after all of them."""
        count = len(self.moves) if move_number is None else move_number
        if not 0 <= count <= len(self.moves):
            raise IndexError(f"{self.source} has positions 0 to {len(self.moves)}, not {count}")
        actions = self._actions_until(count)
        board, history = np.zeros(1, BOARD)[0], np.empty(len(actions) + 1, np.uint64)
        done, hashes = replay(board, self.size, actions, history)
        if done < len(actions):
            played = int(board["move_number"])
            is_move = bool(actions[done] >= FIRST_MOVE_ACTION)
            if is_move:
                cause = f"move {played + 1} ({self.moves[played]}) is on an occupied point"
            else:
                cause = f"the stones set up before move {played + 1} include some with no liberty"
            raise RecordError(f"{self.source}: {cause}", "impossible move", move=played + is_move)
        give_turn(board, self.turns[count])
        return Position.from_board(board, history[:hashes], self.komi)

    def _actions_until(self, moves: int) -> np.ndarray:
        return self.actions[: moves + sum(stone.after_moves <= moves for stone in self.setup)]

    def opening(self, moves: int | None) -> "Game":
        """The game as it stood after at most that many moves."""
        if moves is None or moves >= len(self.moves):
            return self
        setup = tuple(stone for stone in self.setup if stone.after_moves <= moves)
        turns = self.turns[: moves + 1]
        return replace(self, moves=self.moves[:moves], turns=turns, setup=setup, result="")

    def positions(self) -> list[Position]:
        """Every position, from before the first move to after the last."""
        return [self.position(count) for count in range(len(self.moves) + 1)]

    def _repr_html_(self) -> str:
        known: dict[str, object] = {"Black": self.black, "White": self.white, "Date": self.date}
        known |= {"Handicap": self.handicap or "", "Moves": len(self.moves), "Result": self.result}
        try:
            return _html.facts("Game", known) + self.position()._repr_html_()
        except RecordError as error:
            return _html.facts("Game", known | {"Broken": error})


def game_leading_to(position: Position) -> Game | None:
    """The moves to a position, found from its history of hashes.

    None unless the sides took turns from the empty board, with legal moves and no edits.
    """
    size, moves = position.size, []
    current = Position(size, position.komi)
    for next_hash in position.history[1:].tolist():
        move = _move_to_hash(current, next_hash)
        if move is None:
            return None
        moves.append(to_vertex(move, size))
        current = current.play(move)
    return Game(size, position.komi, tuple(moves)) if current == position else None


def _move_to_hash(position: Position, next_hash: int) -> int | None:
    """The index of the legal move after which the board has that hash."""
    board, size = position.board, position.size
    if int(board["hash"]) == next_hash:
        return size * size  # a pass
    for index in np.flatnonzero(position.legal_mask()[:-1]).tolist():
        if int(hash_after(board, cell_of(index, size))) == next_hash:
            return index
    return None


def counted_result(margin: float) -> str:
    """The SGF result for Black's margin."""
    return "0" if margin == 0 else f"{'B' if margin > 0 else 'W'}+{abs(margin):g}"
