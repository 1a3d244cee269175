"""Each `gtp_` method is the command of that name, with `kgs-` for `kgs_`."""

import inspect
import logging
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from valuenet import __version__
from valuenet.errors import BadInput
from valuenet.go.board import BLACK, EMPTY, WHITE
from valuenet.go.coordinates import from_vertex, to_vertex, vertices_of
from valuenet.go.counting.agreed import Count
from valuenet.go.game import Game, SetUp, counted_result
from valuenet.go.handicap import fixed_handicap, most_fixed_stones, stones_before_white
from valuenet.go.position import IllegalMove, check_size
from valuenet.go.rulesets import CHINESE, rules_named
from valuenet.gtp.words import SYNTAX_ERROR, parse, reason, to_clock, to_colour, to_count, to_number
from valuenet.nets.model import Model, OutsideTraining
from valuenet.play.clock import Clock
from valuenet.play.ending import RESIGN
from valuenet.play.player import Player
from valuenet.records.annotation import Record
from valuenet.records.dialects import typed_komi
from valuenet.storage import expanded

log = logging.getLogger(__name__)


class Seat(NamedTuple):
    """Who plays on a board of one size."""

    player: Player
    komi: float  # until another is given
    models: Sequence[Model] = ()  # the player's, whose training each game is checked against
    extrapolates: bool = False


class Engine:
    """`seat_for(size)` raises BadInput if there is no player for that size.

    rules: those of every game, a record's too. By default a record has its own, and any
           other game those of `kgs-rules`, or else Chinese ones.
    """

    name = "valuenet"
    version = __version__

    def __init__(self, seat_for: Callable[[int], Seat], size: int, rules: str = "") -> None:
        self.rules = self._option = rules
        self.seat_for = seat_for
        self.seat = seat_for(size)
        self.game = Game(size, self.seat.komi, (), has_komi=False)
        self.full_clock: Clock | None = None
        self.has_quit = False
        self.can_refuse = True  # a komi that the model does not know
        self.watch: Callable[[], bool] | None = None  # for the search of `genmove`
        self.gtp_clear_board()

    @property
    def player(self) -> Player:
        return self.seat.player

    def warm_up(self) -> None:
        """Compile all that a move needs before any clock is running, in a short game of its own."""
        search = self.player.search
        player = Player(search.evaluator, replace(search.settings, simulations=2))
        engine = Engine(lambda _: self.seat._replace(player=player), self.game.size)
        for line in ("genmove b", "genmove w"):
            engine.reply(line)
        engine.gtp_kgs_rules("japanese")
        engine.player.count(engine.game)

    def reply(self, line: str) -> str:
        """The whole response to a line of input. A blank line or a comment gets none."""
        parsed = parse(line)
        if not parsed:
            return ""
        number, name, arguments = parsed
        command = self._commands().get(name)
        if command is None:
            return f"?{number} unknown command\n\n"
        try:
            inspect.signature(command).bind(*arguments)
        except TypeError:
            return f"?{number} {SYNTAX_ERROR}\n\n"
        try:
            return f"={number} {command(*arguments) or ''}\n\n"
        except Exception as error:
            return f"?{number} {reason(error)}\n\n"

    def gtp_protocol_version(self) -> str:
        return "2"

    def gtp_name(self) -> str:
        return self.name

    def gtp_version(self) -> str:
        return self.version

    def gtp_known_command(self, name: str) -> str:
        return str(name in self.gtp_list_commands().split()).lower()

    def gtp_list_commands(self) -> str:
        return "\n".join(self._commands())

    def gtp_quit(self) -> None:
        self.has_quit = True

    def gtp_boardsize(self, size: str) -> None:
        number = to_count(size)
        try:
            seat = self.seat_for(check_size(number))
            for model in seat.models:
                model.check(number, model.usual_komi, extrapolate=seat.extrapolates)
        except BadInput:
            raise BadInput("unacceptable size") from None
        self.seat = seat
        self._start_game(number, self.game.komi if self.game.has_komi else seat.komi)

    def gtp_clear_board(self) -> None:
        self._start_game(self.game.size, self.game.komi)

    def gtp_komi(self, komi: str) -> None:
        """The protocol has any komi accepted. One that the model does not know fails `genmove`."""
        try:
            self.game = replace(self.game, komi=typed_komi(komi), has_komi=True)
        except BadInput:
            raise BadInput(SYNTAX_ERROR) from None

    def gtp_kgs_rules(self, rules: str) -> None:
        if rules_named(rules) is None:
            raise BadInput("unknown rules")
        self.rules = rules
        self.game = replace(self.game, rules=rules)

    def gtp_kgs_game_over(self) -> None:
        """There is nothing to tidy: the next game starts with `clear_board`."""

    def gtp_loadsgf(self, name: str, before_move: str | None = None) -> None:
        moves = None if before_move is None else max(to_count(before_move) - 1, 0)
        try:
            game = Record.read(expanded(name)).game.opening(moves)
            game.position()
            self.gtp_boardsize(str(game.size))
        except (BadInput, OSError) as error:
            raise BadInput(f"cannot load file: {error}") from None
        if game.lacks_komi:
            game = replace(game, komi=self.game.komi, has_komi=self.game.has_komi)
        self.game = replace(game, rules=self._option or game.rules)
        if self.game.assumes_rules:
            log.warning("The record names no rules, so it is taken as %s", game.ruleset.name)
            self.game = replace(self.game, rules=game.ruleset.name)

    def gtp_fixed_handicap(self, stones: str) -> str:
        vertices = fixed_handicap(self.game.size, to_count(stones))
        self.gtp_set_free_handicap(*vertices)
        return " ".join(vertices)

    def gtp_place_free_handicap(self, stones: str) -> str:
        """The protocol lets an engine place fewer stones than were asked for."""
        if not 2 <= to_count(stones) < self.game.size**2:
            raise BadInput("invalid number of stones")
        return self.gtp_fixed_handicap(str(min(int(stones), most_fixed_stones(self.game.size))))

    def gtp_set_free_handicap(self, *vertices: str) -> None:
        if self.game.position().stones.any():
            raise BadInput("board not empty")
        points = {self._vertex(vertex, "bad vertex list") for vertex in vertices}
        if "pass" in points or not 2 <= len(points) == len(vertices) < self.game.size**2:
            raise BadInput("bad vertex list")
        setup = tuple(SetUp(0, BLACK, point) for point in sorted(points))
        self.game = replace(self.game, moves=(), turns=(WHITE,), setup=setup, handicap=len(setup))

    def gtp_play(self, colour: str, vertex: str) -> None:
        mover, move = to_colour(colour), self._vertex(vertex, "illegal move")
        try:
            self.game = self.game.with_turn(mover).play(move)
        except IllegalMove:
            raise BadInput("illegal move") from None

    def gtp_genmove(self, colour: str) -> str:
        return self._play_own(colour, lambda: self.gtp_reg_genmove(colour))

    def gtp_kgs_genmove_cleanup(self, colour: str) -> str:
        return self._play_own(colour, lambda: self.player.cleanup_move(*self._task(colour)))

    def gtp_reg_genmove(self, colour: str) -> str:
        return self.player.move(*self._task(colour), self.watch)

    def gtp_undo(self) -> None:
        if not self.game.moves:
            raise BadInput("cannot undo")
        self.game = self.game.opening(len(self.game.moves) - 1)

    def gtp_time_settings(self, main_time: str, period: str, stones: str) -> None:
        self.gtp_kgs_time_settings("canadian", main_time, period, stones)

    def gtp_kgs_time_settings(self, system: str, *numbers: str) -> None:
        self.full_clock = to_clock(system, numbers)
        self._reset_clocks()

    def gtp_time_left(self, colour: str, seconds: str, stones: str) -> None:
        clock = self.clocks[to_colour(colour)]
        clock.report(to_number(seconds), to_count(stones))
        if self.full_clock is None:
            clock.period = 0  # there is a limit after all

    def gtp_final_score(self) -> str:
        tally = self._count()
        if tally.gaps.any():
            gaps = vertices_of(tally.gaps)
            log.warning("The border is open at %s, so this count is a guess", gaps)
        return counted_result(tally.margin)

    def gtp_final_status_list(self, status: str) -> str:
        """A line for each chain."""
        if status not in ("alive", "dead", "seki"):
            raise BadInput(SYNTAX_ERROR)
        position, tally = self.game.position(), self._count()
        dead, seki = tally.dead, tally.seki
        listed = {"dead": dead, "seki": seki, "alive": (position.stones != EMPTY) & ~dead & ~seki}
        chains = position.chains
        return "\n".join(
            vertices_of(chains == chain) for chain in np.unique(chains[listed[status]])
        )

    def gtp_showboard(self) -> str:
        return f"\n{self.game.position()}"

    def _commands(self) -> dict[str, Callable[..., str | None]]:
        methods = (name for name in dir(self) if name.startswith("gtp_"))
        return {name[4:].replace("kgs_", "kgs-"): getattr(self, name) for name in methods}

    def _start_game(self, size: int, komi: float) -> None:
        self.game = Game(
            size, komi, (), rules=self.rules or CHINESE.name, has_komi=self.game.has_komi
        )
        self._warnings: set[str] = set()
        self._reset_clocks()

    def _game(self, to_move: int) -> Game:
        """A controller may send a handicap as plain moves. They count as in a record.

        It sends a diagram so too, but there the sides do not go on to take turns.
        """
        game = self.game.with_turn(to_move)
        going_on = replace(game, moves=(*game.moves, "A1"), turns=(*game.turns, to_move))
        stones = stones_before_white(going_on)
        takes_turns = all(one != other for one, other in pairwise(game.turns[stones:-1]))
        return replace(game, handicap=stones) if takes_turns and not game.setup else game

    def _task(self, colour: str) -> tuple[Game, float]:
        """The game that a side must move in, and the seconds that it may take."""
        game = self._game(to_colour(colour))
        self._check_training(game)
        empty_points = int((game.position().stones == EMPTY).sum())
        return game, self.clocks[game.turns[-1]].allowance(empty_points)

    def _check_training(self, game: Game) -> None:
        """An unknown komi is refused. A handicap only warns: people expect the game to go on."""
        for model in self.seat.models:
            doubt = model.doubt_about(game)  # the rules' own points may bring a komi into range
            try:
                if doubt and self.can_refuse:
                    model.check(game.size, game.komi, extrapolate=self.seat.extrapolates)
            except OutsideTraining as error:
                raise OutsideTraining(f"{error}: --extrapolate makes it play anyway") from None
            if doubt and doubt not in self._warnings:
                self._warnings.add(doubt)
                log.warning("Warning: %s, so its moves and win rates are guesses", doubt)

    def _play_own(self, colour: str, choose: Callable[[], str]) -> str:
        started = time.monotonic()
        move = choose()
        if move != RESIGN:
            self.gtp_play(colour, move)
        self.clocks[to_colour(colour)].spend(time.monotonic() - started)
        return move

    def _count(self) -> Count:
        return self.player.count(self._game(self.game.turns[-1]))

    def _reset_clocks(self) -> None:
        self.clocks = {colour: replace(self.full_clock or Clock()) for colour in (BLACK, WHITE)}

    def _vertex(self, text: str, off_the_board: str) -> str:
        if not re.fullmatch(r"(?i)[a-hj-z][0-9]{1,2}|pass", text):
            raise BadInput(SYNTAX_ERROR)
        try:
            return to_vertex(from_vertex(text, self.game.size), self.game.size)
        except BadInput:
            raise BadInput(off_the_board) from None
