"""Other Go programs as players, through the Go Text Protocol."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from valuenet.go.board import BLACK, WHITE
from valuenet.go.game import Game

GNU_GO_OPTIONS = ("--mode", "gtp", "--chinese-rules", "--capture-all-dead", "--level", "10")
GTP_COLOURS = {BLACK: "black", WHITE: "white"}
DEBIAN_GAMES = "/usr/games"  # where `gnugo` is installed, and often not on the PATH
QUIT_SECONDS = 2


class EngineError(OSError):
    """Another program stopped answering, or refused a command."""


class GtpPlayer:
    """Any GTP command. Each game that is played at the same time gets a process of its own."""

    def __init__(self, command: str | Sequence[str]) -> None:
        words = shlex.split(command) if isinstance(command, str) else list(command)
        if words and Path(words[0]).name == "gnugo":
            words[1:1] = GNU_GO_OPTIONS  # the user's own come later, and so count
        folders = os.pathsep.join([*os.get_exec_path(), DEBIAN_GAMES])
        program = shutil.which(Path(words[0]).expanduser(), path=folders) if words else None
        if program is None:
            raise FileNotFoundError(f"{shlex.join(words[:1])}: no such program")
        self._command = [str(program), *words[1:]]
        self._engines = {0: _Engine(self._command)}
        try:
            self.name = f"{self._engines[0].ask('name')} {self._engines[0].ask('version')}".strip()
        except BaseException:
            self.close()
            raise

    def moves(self, games: Mapping[int, Game]) -> list[str]:
        for slot in games.keys() - self._engines.keys():
            self._engines[slot] = _Engine(self._command)
        return [self._engines[slot].next_move(game) for slot, game in games.items()]

    def close(self) -> None:
        while self._engines:
            self._engines.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Engine:
    def __init__(self, command: list[str]) -> None:
        self._name = Path(command[0]).name
        self._errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=self._errors, text=True, errors="replace"
        )
        self._told: list[str] = []  # the commands that give its board

    def next_move(self, game: Game) -> str:
        commands = [f"boardsize {game.size}", "clear_board", f"komi {game.komi:g}"]
        for colour, move in zip(game.turns, game.moves, strict=False):
            commands.append(f"play {GTP_COLOURS[colour]} {move.lower()}")
        known = len(self._told) if commands[: len(self._told)] == self._told else 0
        for command in commands[known:]:
            self.ask(command)
        mover = GTP_COLOURS[game.turns[-1]]
        move = self.ask(f"genmove {mover}").lower()
        self._told = [*commands, f"play {mover} {move}"]
        return move if move in ("pass", "resign") else move.upper()

    def ask(self, command: str) -> str:
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            print(command, file=self._process.stdin, flush=True)
        reply: list[str] = []
        for line in self._process.stdout:
            if reply and not line.strip():
                break
            if reply or line.startswith(("=", "?")):  # some programs greet first
                reply.append(line)
        else:
            self._errors.seek(0)
            last_words = self._errors.read().strip().splitlines()[-1:]
            raise EngineError(": ".join([f"{self._name} stopped at {command!r}", *last_words]))
        text = " ".join("".join(reply)[1:].split())
        if reply[0].startswith("?"):
            raise EngineError(f"{self._name} refused {command!r}: {text}")
        return text

    def close(self) -> None:
        try:
            self._process.communicate("quit\n", timeout=QUIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._errors.close()
