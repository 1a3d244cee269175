"""A Go Text Protocol (version 2) engine. Each `gtp_` method is the command of that name."""

import inspect
import math
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TextIO

import numpy as np

from valuenet import __version__
from valuenet.go.board import BLACK, EMPTY, WHITE, opponent
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.endgame import agreed_score, dead_stones, without_stones
from valuenet.go.game import Game, SetUp, counted_result
from valuenet.go.handicap import fixed_handicap, most_fixed_stones
from valuenet.go.position import IllegalMove, Position, check_size
from valuenet.go.seki import seki_stones
from valuenet.search.clock import Clock
from valuenet.search.player import RESIGN, Player

COLOURS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}
SYNTAX_ERROR = "syntax error"


class Engine:
    """`check(size, komi)` raises ValueError for a game that the player was not trained for."""

    def __init__(
        self, player: Player, size: int, komi: float, check: Callable[[int, float], None]
    ) -> None:
        self.player, self.check = player, check
        self.game = Game(size, komi, ())
        self.own_komi = komi
        self.full_clock: Clock | None = None
        self.has_quit = False
        self.gtp_clear_board()

    def warm_up(self) -> None:
        """Compile all that a game needs before any clock is running, in a short game of its own."""
        search = self.player.search
        player = Player(search.evaluator, replace(search.settings, simulations=2))
        engine = Engine(player, self.game.size, self.own_komi, self.check)
        for line in ("genmove b", "genmove w", "final_status_list seki"):
            engine.reply(line)
        without_stones(engine.game.position(), engine.game.position().stones != EMPTY)

    def serve(self, lines: Iterable[str], output: TextIO) -> None:
        for line in lines:
            output.write(self.reply(line))
            output.flush()
            if self.has_quit:
                return

    def reply(self, line: str) -> str:
        """The whole response to a line of input. A blank line or a comment gets none."""
        words = re.sub(r"#.*|[\x00-\x08\x0a-\x1f\x7f\ufeff]", "", line).split()
        if not words:
            return ""
        number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        name, *arguments = words or [""]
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
        return __version__

    def gtp_known_command(self, name: str) -> str:
        return str(hasattr(self, f"gtp_{name}")).lower()

    def gtp_list_commands(self) -> str:
        return "\n".join(name[4:] for name in dir(self) if name.startswith("gtp_"))

    def gtp_quit(self) -> None:
        self.has_quit = True

    def gtp_boardsize(self, size: str) -> None:
        number = _count(size)
        try:
            self.check(check_size(number), self.own_komi)
        except ValueError:
            raise ValueError("unacceptable size") from None
        self.game = Game(number, self.game.komi, ())
        self.gtp_clear_board()

    def gtp_clear_board(self) -> None:
        self.game = Game(self.game.size, self.game.komi, ())
        self._reset_clocks()

    def gtp_komi(self, komi: str) -> None:
        """The protocol has any komi accepted. One that the model does not know fails `genmove`."""
        self.game = replace(self.game, komi=_number(komi))

    def gtp_fixed_handicap(self, stones: str) -> str:
        vertices = fixed_handicap(self.game.size, _count(stones))
        self.gtp_set_free_handicap(*vertices)
        return " ".join(vertices)

    def gtp_place_free_handicap(self, stones: str) -> str:
        """The protocol lets an engine place fewer stones than were asked for."""
        if not 2 <= _count(stones) < self.game.size**2:
            raise ValueError("invalid number of stones")
        return self.gtp_fixed_handicap(str(min(int(stones), most_fixed_stones(self.game.size))))

    def gtp_set_free_handicap(self, *vertices: str) -> None:
        if self.game.position().stones.any():
            raise ValueError("board not empty")
        size, points = self.game.size, {self._vertex(v, "bad vertex list") for v in vertices}
        if "pass" in points or not 2 <= len(points) == len(vertices) < size**2:
            raise ValueError("bad vertex list")
        setup = tuple(SetUp(0, BLACK, point) for point in sorted(points))
        self.game = Game(size, self.game.komi, (), (WHITE,), setup, handicap=len(setup))

    def gtp_play(self, colour: str, vertex: str) -> None:
        mover, move = _colour(colour), self._vertex(vertex, "illegal move")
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
        self.clocks[_colour(colour)].spend(time.monotonic() - started)
        return move

    def gtp_reg_genmove(self, colour: str) -> str:
        position = self._position(_colour(colour))
        self.check(position.size, position.komi)
        seconds = self.clocks[position.to_move].allowance(int((position.stones == EMPTY).sum()))
        return self.player.move(position, seconds)

    def gtp_undo(self) -> None:
        if not self.game.moves:
            raise ValueError("cannot undo")
        self.game = replace(self.game, moves=self.game.moves[:-1], turns=self.game.turns[:-1])

    def gtp_time_settings(self, main_time: str, period: str, stones: str) -> None:
        self.full_clock = Clock(_number(period), _count(stones), _number(main_time))
        self._reset_clocks()

    def gtp_time_left(self, colour: str, seconds: str, stones: str) -> None:
        left, clock = (_number(seconds), _count(stones)), self.clocks[_colour(colour)]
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


def _colour(text: str) -> int:
    if text.lower() not in COLOURS:
        raise ValueError(SYNTAX_ERROR)
    return COLOURS[text.lower()]


def _count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text):
        raise ValueError(SYNTAX_ERROR)
    return int(text)


def _number(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise ValueError(SYNTAX_ERROR)
