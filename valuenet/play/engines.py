"""Other Go programs as players, through the Go Text Protocol."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath
from queue import Empty, Queue
from typing import Self

from valuenet.errors import BadInput, printable
from valuenet.go.board import BLACK, WHITE
from valuenet.go.game import Game
from valuenet.go.rulesets import KGS_NAMES, Rules, known_rules
from valuenet.search.settings import REPLY_SECONDS

GNU_GO_OPTIONS = ("--mode", "gtp", "--level", "10")
GNU_GO_SUPERKO = {"positional": "--positional-superko", "situational": "--situational-superko"}
GTP_COLOURS = {BLACK: "black", WHITE: "white"}
DEBIAN_GAMES = "/usr/games"  # where `gnugo` is installed, and often not on the PATH
QUIT_SECONDS = 2
WAITING_LINES = 1000  # a program that writes more than is read has to wait


class EngineError(OSError):
    """Another program stopped answering, or refused a command."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def split_command(command: str) -> list[str]:
    """A command's words, as this system's shell reads them. On Windows, "\\" parts folders."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    if sys.platform == "win32":
        words.escape = ""
        words.quotes = '"'
    try:
        return list(words)
    except ValueError as error:
        raise BadInput(f"{command}: {error}") from None


class GtpPlayer:
    """Any GTP command. Each game that is played at the same time gets a process of its own.

    timeout: the seconds that it may take over any one reply.
    rules:   for GNU Go's options. A program that knows `kgs-rules` is told each game's.
    """

    def __init__(
        self, command: str | Sequence[str], timeout: float = REPLY_SECONDS, rules: str = "Chinese"
    ) -> None:
        if not timeout > 0:
            raise BadInput(f"the timeout must be above 0, not {timeout}")
        words = split_command(command) if isinstance(command, str) else list(command)
        if words and PureWindowsPath(words[0]).name.lower() in ("gnugo", "gnugo.exe"):
            # The user's own options come later, and so count.
            words[1:1] = _gnu_go_options(known_rules(rules))
        folders = os.pathsep.join([*os.get_exec_path(), DEBIAN_GAMES])
        program = shutil.which(os.path.expanduser(words[0]) if words else "", path=folders)  # noqa: PTH111
        if program is None:
            raise FileNotFoundError(f"{shlex.join(words[:1])}: no such program")
        self._start = partial(_Engine, [program, *words[1:]], timeout)
        self._engines = {0: self._start()}
        try:
            self.name = f"{self.ask('name')} {self.ask('version')}".strip()
        except BaseException:
            self.close()
            raise

    def moves(self, games: Mapping[int, Game]) -> list[str]:
        for slot in games.keys() - self._engines.keys():
            self._engines[slot] = self._start()
        return [self._engines[slot].next_move(game) for slot, game in games.items()]

    def ask(self, command: str) -> str:
        """Its reply to any command."""
        self._engines[0].forget_board()
        return self._engines[0].ask(command)

    def close(self) -> None:
        while self._engines:
            self._engines.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _gnu_go_options(rules: Rules) -> list[str]:
    if rules.by_territory:
        return [*GNU_GO_OPTIONS, "--japanese-rules"]
    options = ["--chinese-rules", "--capture-all-dead", GNU_GO_SUPERKO[rules.repetition]]
    return [*GNU_GO_OPTIONS, *options, *(["--allow-suicide"] if rules.allows_suicide else [])]


class _Engine:
    def __init__(self, command: list[str], timeout: float) -> None:
        self._name = Path(command[0]).name
        self._timeout = timeout
        self._errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=self._errors, text=True, errors="replace"
        )
        self._told: list[str] = []  # the commands that give its board
        # A pipe cannot be read with a time limit on every system, but a queue can.
        self._lines: Queue[str] = Queue(WAITING_LINES)
        threading.Thread(target=self._listen, daemon=True).start()

    def next_move(self, game: Game) -> str:
        commands = [f"boardsize {game.size}", "clear_board", f"komi {game.komi:g}"]
        if self._knows_kgs_rules and game.ruleset in KGS_NAMES:
            commands.append(f"kgs-rules {KGS_NAMES[game.ruleset]}")
        if game.is_set_up:
            raise BadInput(f"{self._name} cannot be told of set-up stones, other than a handicap")
        if len(game.setup) == 1:
            commands.append(f"play black {game.setup[0].vertex}")
        elif game.setup:
            commands.append(
                " ".join(["set_free_handicap", *(stone.vertex for stone in game.setup)])
            )
        for colour, move in zip(game.turns, game.moves, strict=False):
            commands.append(f"play {GTP_COLOURS[colour]} {move.lower()}")
        known = len(self._told) if commands[: len(self._told)] == self._told else 0
        for command in commands[known:]:
            self.ask(command)
        mover = GTP_COLOURS[game.turns[-1]]
        move = self.ask(f"genmove {mover}").lower()
        self._told = [*commands, f"play {mover} {move}"]
        return move if move in ("pass", "resign") else move.upper()

    def forget_board(self) -> None:
        self._told = []

    @cached_property
    def _knows_kgs_rules(self) -> bool:
        try:
            return self.ask("known_command kgs-rules") == "true"
        except EngineError:  # if it has stopped, the next command will say so
            return False

    def ask(self, command: str) -> str:
        self._tell(command)
        deadline = time.monotonic() + self._timeout
        reply: list[str] = []
        while True:
            line = self._next_line(command, deadline)
            if reply and not line.strip():  # a blank line ends it
                break
            if reply or line.startswith(("=", "?")):  # some programs greet first
                reply.append(line)
        text = " ".join("".join(reply)[1:].split())
        if reply[0].startswith("?"):
            raise EngineError(f"{self._name} refused {command!r}: {text}")
        return text

    def close(self) -> None:
        assert self._process.stdin
        self._tell("quit")
        with suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(QUIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._errors.close()

    def _tell(self, command: str) -> None:
        with suppress(OSError):  # it has stopped, which the reading will show
            print(command, file=self._process.stdin, flush=True)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                self._lines.put(line)
        self._lines.put("")

    def _next_line(self, command: str, deadline: float) -> str:
        try:
            left = deadline - time.monotonic()
            if left <= 0:
                raise Empty
            if line := self._lines.get(timeout=min(left, threading.TIMEOUT_MAX)):
                return line
        except Empty:
            raise EngineError(
                f"{self._name} did not answer {command!r} in {self._timeout:g} seconds: "
                "--timeout allows more"
            ) from None
        self._lines.put("")
        self._errors.seek(0)
        last_words = self._errors.read().strip().splitlines()[-1:]
        raise EngineError(": ".join([f"{self._name} stopped at {command!r}", *last_words]))
