"""The protocol's own commands. Each `gtp_` method is the command of that name."""

import inspect
import re
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from valuenet import __version__
from valuenet.go.board import BLACK, EMPTY, WHITE, opponent
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.endgame import agreed_score, dead_stones, without_stones
from valuenet.go.game import Game, SetUp, counted_result
from valuenet.go.handicap import fixed_handicap, most_fixed_stones
from valuenet.go.position import IllegalMove, Position, check_size
from valuenet.go.seki import seki_stones
from valuenet.gtp.words import SYNTAX_ERROR, parse, to_colour, to_count, to_number
from valuenet.search.clock import Clock
from valuenet.search.player import RESIGN, Player


class Seat(NamedTuple):
    """Who plays on a board of one size."""

    player: Player
    komi: float  # until another is given
    check: Callable[[int, float], None]  # raises ValueError for a size and komi it does not know


class Engine:
    """`seat_for(size)` raises ValueError if there is no player for that size."""

    version = __version__

    def __init__(self, seat_for: Callable[[int], Seat], size: int) -> None:
        self.seat_for = seat_for
        self.player, self.own_komi, self.check = seat_for(size)
        self.game = Game(size, self.own_komi, (), has_komi=False)
        self.full_clock: Clock | None = None
        self.has_quit = False
        self.watch: Callable[[], bool] | None = None  # for the search of `genmove`
        self.gtp_clear_board()

    def warm_up(self) -> None:
        """Compile all that a game needs before any clock is running, in a short game of its own."""
        search = self.player.search
        player = Player(search.evaluator, replace(search.settings, simulations=2))
        engine = Engine(lambda _: Seat(player, self.own_komi, self.check), self.game.size)
        for line in ("genmove b", "genmove w", "final_status_list seki"):
            engine.reply(line)
        without_stones(engine.game.position(), engine.game.position().stones != EMPTY)

    def reply(self, line: str) -> str:
        """The whole response to a line of input. A blank line or a comment gets none."""
        if not (parsed := parse(line)):
            return ""
        number, name, arguments = parsed
        command = getattr(self, f"gtp_{name}", None)
        if command is None:
            return f"?{number} unknown command\n\n"
        try:
            inspect.signature(command).bind(*arguments)
        except TypeError:
            return f"?{number} {SYNTAX_ERROR}\n\n"
        try:
            return f"={number} {command(*arguments) or ''}\n\n"
        except ValueError as error:
            return f"?{number} {error}\n\n"

    def gtp_protocol_version(self) -> str:
        return "2"

    def gtp_name(self) -> str:
        return "valuenet"

    def gtp_version(self) -> str:
        return self.version

    def gtp_known_command(self, name: str) -> str:
        return str(hasattr(self, f"gtp_{name}")).lower()

    def gtp_list_commands(self) -> str:
        return "\n".join(name[4:] for name in dir(self) if name.startswith("gtp_"))

    def gtp_quit(self) -> None:
        self.has_quit = True

    def gtp_boardsize(self, size: str) -> None:
        number = to_count(size)
        try:
            seat = self.seat_for(check_size(number))
            seat.check(number, seat.komi)
        except ValueError:
            raise ValueError("unacceptable size") from None
        self.player, self.own_komi, self.check = seat
        komi = self.game.komi if self.game.has_komi else self.own_komi
        self.game = Game(number, komi, (), has_komi=self.game.has_komi)
        self._reset_clocks()

    def gtp_clear_board(self) -> None:
        self.game = Game(self.game.size, self.game.komi, (), has_komi=self.game.has_komi)
        self._reset_clocks()

    def gtp_komi(self, komi: str) -> None:
        """The protocol has any komi accepted. One that the model does not know fails `genmove`."""
        self.game = replace(self.game, komi=to_number(komi), has_komi=True)

    def gtp_fixed_handicap(self, stones: str) -> str:
        vertices = fixed_handicap(self.game.size, to_count(stones))
        self.gtp_set_free_handicap(*vertices)
        return " ".join(vertices)

    def gtp_place_free_handicap(self, stones: str) -> str:
        """The protocol lets an engine place fewer stones than were asked for."""
        if not 2 <= to_count(stones) < self.game.size**2:
            raise ValueError("invalid number of stones")
        return self.gtp_fixed_handicap(str(min(int(stones), most_fixed_stones(self.game.size))))

    def gtp_set_free_handicap(self, *vertices: str) -> None:
        if self.game.position().stones.any():
            raise ValueError("board not empty")
        size, points = self.game.size, {self._vertex(v, "bad vertex list") for v in vertices}
        if "pass" in points or not 2 <= len(points) == len(vertices) < size**2:
            raise ValueError("bad vertex list")
        setup = tuple(SetUp(0, BLACK, point) for point in sorted(points))
        self.game = replace(self.game, moves=(), turns=(WHITE,), setup=setup, handicap=len(setup))

    def gtp_play(self, colour: str, vertex: str) -> None:
        mover, move = to_colour(colour), self._vertex(vertex, "illegal move")
        try:
            self._position(mover).play(move)
        except IllegalMove:
            raise ValueError("illegal move") from None
        turns = (*self.game.turns[:-1], mover, opponent(mover))
        self.game = replace(self.game, moves=(*self.game.moves, move), turns=turns)

    def gtp_genmove(self, colour: str) -> str:
        started = time.monotonic()
        move = self.gtp_reg_genmove(colour)
        if move != RESIGN:
            self.gtp_play(colour, move)
        self.clocks[to_colour(colour)].spend(time.monotonic() - started)
        return move

    def gtp_reg_genmove(self, colour: str) -> str:
        position = self._position(to_colour(colour))
        self.check(position.size, position.komi)
        seconds = self.clocks[position.to_move].allowance(int((position.stones == EMPTY).sum()))
        return self.player.move(position, seconds, self.watch)

    def gtp_undo(self) -> None:
        if not self.game.moves:
            raise ValueError("cannot undo")
        self.game = replace(self.game, moves=self.game.moves[:-1], turns=self.game.turns[:-1])

    def gtp_time_settings(self, main_time: str, period: str, stones: str) -> None:
        self.full_clock = Clock(to_number(period), to_count(stones), to_number(main_time))
        self._reset_clocks()

    def gtp_time_left(self, colour: str, seconds: str, stones: str) -> None:
        left, clock = (to_number(seconds), to_count(stones)), self.clocks[to_colour(colour)]
        clock.seconds_left, clock.stones_left = left
        if self.full_clock is None:
            clock.period = 0  # there is a limit after all

    def gtp_final_score(self) -> str:
        return counted_result(agreed_score(self.game.position(), self._ownership()))

    def gtp_final_status_list(self, status: str) -> str:
        """A line for each chain."""
        if status not in ("alive", "dead", "seki"):
            raise ValueError(SYNTAX_ERROR)
        position = self.game.position()
        dead = dead_stones(position, self._ownership())
        seki = seki_stones(without_stones(position, dead))
        listed = {"dead": dead, "seki": seki, "alive": (position.stones != EMPTY) & ~dead & ~seki}
        chains = position.chains
        lines = (
            np.flatnonzero(chains == chain).tolist() for chain in np.unique(chains[listed[status]])
        )
        return "\n".join(" ".join(to_vertex(i, position.size) for i in line) for line in lines)

    def gtp_showboard(self) -> str:
        return f"\n{self.game.position()}"

    def _position(self, to_move: int) -> Position:
        return replace(self.game, turns=(*self.game.turns[:-1], to_move)).position()

    def _ownership(self) -> np.ndarray:
        """Life and death do not depend on komi, so they are judged at one that the model knows."""
        return self.player.ownership(replace(self.game, komi=self.own_komi).position())

    def _reset_clocks(self) -> None:
        self.clocks = {colour: replace(self.full_clock or Clock()) for colour in (BLACK, WHITE)}

    def _vertex(self, text: str, off_the_board: str) -> str:
        if not re.fullmatch(r"(?i)[a-hj-z][0-9]{1,2}|pass", text):
            raise ValueError(SYNTAX_ERROR)
        try:
            return to_vertex(from_vertex(text, self.game.size), self.game.size)
        except ValueError:
            raise ValueError(off_the_board) from None
