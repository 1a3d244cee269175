"""An engine that serves a stream, and reports on its search while it thinks."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from queue import SimpleQueue
from typing import TextIO

from valuenet.go.dead_ladders import dead_ladder_moves
from valuenet.go.position import Position
from valuenet.gtp.engine import Engine
from valuenet.gtp.info import info_line
from valuenet.gtp.requests import SHORTEST_INTERVAL, Ban, Request, read_request, with_bans
from valuenet.gtp.words import parse, reason
from valuenet.play.engines import GTP_COLOURS
from valuenet.play.player import Player
from valuenet.search.search import Search

ANALYSES = ("lz-analyze", "kata-analyze", "analyze")
MOVES = ("lz-genmove_analyze", "kata-genmove_analyze", "genmove_analyze")
UNLISTED = ("analyze", "genmove_analyze")  # Sabaki would prefer these, which give no lead
SIMULATIONS_AT_A_TIME = 256
MOST_NODES = 20_000  # then it rests: that is 200 MB on 19×19


class AnalysingEngine(Engine):
    _search: Search | None = None
    _heading = ""

    def serve(self, lines: Iterable[str], output: TextIO) -> None:
        """A thread reads ahead, so that an analysis can see that the next command has come."""
        self._output = output
        self._waiting = SimpleQueue[str | None]()
        threading.Thread(target=self._read, args=(lines,), daemon=True).start()
        while not self.has_quit and (line := self._waiting.get()) is not None:
            number, name, arguments = parse(line) or ("", "", [])
            if name in ANALYSES + MOVES:
                self._stream(number, name, arguments)
            else:
                self._write(self.reply(line))

    def gtp_list_commands(self) -> str:
        listed = (name for name in ANALYSES + MOVES if name not in UNLISTED)
        return "\n".join([super().gtp_list_commands(), *listed])

    def _read(self, lines: Iterable[str]) -> None:
        try:
            for line in lines:
                self._waiting.put(line)
                if (parse(line) or ())[1:] == ("quit", []):
                    return  # Python cannot exit cleanly while a thread reads its input
        finally:
            self._waiting.put(None)

    def _stream(self, number: str, name: str, arguments: list[str]) -> None:
        # Success is announced with the first report, so that a failure before it can be an error.
        self._heading = f"={number}\n"
        self.can_refuse = False  # Sabaki and Lizzie would hide that, and seem to hang
        player = self.player
        try:
            request = read_request(arguments, name.startswith("kata-"), self.game.size)
            colour = request.colour or GTP_COLOURS[self.game.turns[-1]]
            self._wanted = request.report
            if request.bans and self.name.startswith("KataGo"):
                # Lizzie asks for these by `lz-analyze`, but reads the answer in the named format.
                self._wanted = self._wanted._replace(like_katago=True)
            position = self._task(colour)[0].area_position()
            if name in ANALYSES:
                search = self._analyser(position, request.bans)
                search.run([position], seconds=0)  # fails now, if it has no value head
                self._write("")
                self._analyse(search, position, request)
            else:
                self.seat = self.seat._replace(player=_banned(player, position, request.bans))
                self.watch = self._reporter(self.player.search, request.seconds)
                move = self.gtp_genmove(colour)
                self._report(self.player.search)
                self._write(f"play {move}\n")
        except Exception as error:
            has_begun = not self._heading
            self._heading = ""
            cause = reason(error)
            self._write("" if has_begun else f"?{number} {cause}\n")
        self.watch = None
        self.can_refuse = True
        self.seat = self.seat._replace(player=player)
        self._write("\n")

    def _analyse(self, search: Search, position: Position, request: Request) -> None:
        allowed = None if request.bans else ~dead_ladder_moves(position)[None]
        report = self._reporter(search, request.seconds)
        assert search.forest
        for _ in range(MOST_NODES // SIMULATIONS_AT_A_TIME):
            search.run(
                [position], watch=lambda: report() or not self._waiting.empty(), allowed=allowed
            )
            if not self._waiting.empty() or search.forest.trees.games["nodes"][0] >= MOST_NODES:
                break
        self._report(search)
        while self._waiting.empty():
            time.sleep(SHORTEST_INTERVAL)

    def _analyser(self, position: Position, bans: tuple[Ban, ...]) -> Search:
        """Its tree is kept while the reader steps forward through a game, if no move is banned."""
        playing = self.player.search
        if bans or self._search is None or self._search.evaluator is not playing.evaluator:
            settings = replace(playing.settings, simulations=SIMULATIONS_AT_A_TIME, root="puct")
            evaluator = with_bans(playing.evaluator, position, bans)
            self._search = Search(evaluator, settings, steers=True)
        return self._search

    def _reporter(self, search: Search, seconds: float) -> Callable[[], bool]:
        due = time.monotonic() + seconds

        def report_if_due() -> bool:
            nonlocal due
            if time.monotonic() >= due:
                self._report(search)
                due = time.monotonic() + seconds
            return False

        return report_if_due

    def _report(self, search: Search) -> None:
        line = info_line(search.forest, self._wanted) if search.forest else ""
        if line:
            self._write(f"{line}\n")

    def _write(self, text: str) -> None:
        self._output.write(self._heading + text)
        self._heading = ""
        self._output.flush()


def _banned(player: Player, position: Position, bans: tuple[Ban, ...]) -> Player:
    if not bans:
        return player
    evaluator = with_bans(player.search.evaluator, position, bans)
    return player.with_priors_of(evaluator, position)
