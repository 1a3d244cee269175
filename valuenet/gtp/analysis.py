"""An engine that serves a stream, and reports on its search while it thinks."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from queue import SimpleQueue
from typing import Any, TextIO

from valuenet.errors import BadInput
from valuenet.go.board import BLACK
from valuenet.go.position import Position
from valuenet.gtp.engine import Engine
from valuenet.gtp.words import COLOURS, SYNTAX_ERROR, parse, reason, to_count
from valuenet.search.search import Search
from valuenet.search.variations import Report, info_line

ANALYSES = ("lz-analyze", "kata-analyze", "analyze")
MOVES = ("lz-genmove_analyze", "kata-genmove_analyze", "genmove_analyze")
SWITCHES = {"ownership": "ownership", "rootInfo": "root"}  # KataGo's, by their names in `Report`
SIMULATIONS_AT_A_TIME = 256
MOST_NODES = 20_000  # then it rests: that is 200 MB on 19×19
USUAL_INTERVAL, SHORTEST_INTERVAL = 1.0, 0.05  # seconds


class AnalysingEngine(Engine):
    _search: Search | None = None
    _heading = ""

    def serve(self, lines: Iterable[str], output: TextIO) -> None:
        """A thread reads ahead, so that an analysis can see that the next command has come."""
        self._output, self._waiting = output, SimpleQueue[str | None]()
        threading.Thread(target=self._read, args=(lines,), daemon=True).start()
        while not self.has_quit and (line := self._waiting.get()) is not None:
            number, name, arguments = parse(line) or ("", "", [])
            if name in ANALYSES + MOVES:
                self._stream(number, name, arguments)
            else:
                self._write(self.reply(line))

    def gtp_list_commands(self) -> str:
        return "\n".join([super().gtp_list_commands(), *ANALYSES, *MOVES])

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
        try:
            colour, seconds, self._wanted = _request(arguments, name.startswith("kata-"))
            colour = colour or ("b" if self.game.turns[-1] == BLACK else "w")
            position, _ = self._task(colour)
            if name in ANALYSES:
                self._analyser().run([position], seconds=0)  # fails now, if it has no value head
                self._write("")
                self._analyse(position, seconds)
            else:
                self.watch = self._reporter(self.player.search, seconds)
                move = self.gtp_genmove(colour)
                self._report(self.player.search)
                self._write(f"play {move}\n")
        except Exception as error:
            has_begun, self._heading = not self._heading, ""
            cause = reason(error)
            self._write("" if has_begun else f"?{number} {cause}\n")
        self.watch = None
        self._write("\n")

    def _analyse(self, position: Position, seconds: float) -> None:
        search = self._analyser()
        report = self._reporter(search, seconds)
        assert search.forest
        for _ in range(MOST_NODES // SIMULATIONS_AT_A_TIME):
            search.run([position], watch=lambda: report() or not self._waiting.empty())
            if not self._waiting.empty() or search.forest.trees.games["nodes"][0] >= MOST_NODES:
                break
        self._report(search)
        while self._waiting.empty():
            time.sleep(SHORTEST_INTERVAL)

    def _analyser(self) -> Search:
        """Its tree is kept while the reader steps forward through a game."""
        playing = self.player.search
        if self._search is None or self._search.evaluator is not playing.evaluator:
            settings = replace(playing.settings, simulations=SIMULATIONS_AT_A_TIME, root="puct")
            self._search = Search(playing.evaluator, settings)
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
        if search.forest and (line := info_line(search.forest, self._wanted)):
            self._write(f"{line}\n")

    def _write(self, text: str) -> None:
        self._output.write(self._heading + text)
        self._heading = ""
        self._output.flush()


def _request(arguments: list[str], like_katago: bool) -> tuple[str | None, float, Report]:
    """`[colour] [centiseconds] [key value]...` as the colour, the interval and what to report."""
    words, seconds, report = list(arguments), USUAL_INTERVAL, Report(like_katago)
    colour = words.pop(0) if words and words[0].lower() in COLOURS else None
    if len(words) % 2:
        words.insert(0, "interval")
    for key, value in zip(words[::2], words[1::2], strict=True):
        if key == "interval":
            seconds = to_count(value) / 100
        elif key == "maxmoves":
            report = report._replace(most_moves=to_count(value))
        elif key == "minmoves":  # only moves with visits have anything to report
            to_count(value)
        elif like_katago and key in SWITCHES and value in ("true", "false"):
            switch: dict[str, Any] = {SWITCHES[key]: value == "true"}
            report = report._replace(**switch)
        else:
            raise BadInput(SYNTAX_ERROR)
    return colour, max(seconds, SHORTEST_INTERVAL), report
