"""The best line of play from a record's positions, by a search that the ladder reader corrects."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.dead_ladders import chasing_moves, dead_ladder_moves
from valuenet.go.position import Position
from valuenet.search.evaluators import Evaluator
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings
from valuenet.search.variations import principal_variation

SEARCHED_AT_ONCE = 4
LONGEST_LINE = 6  # moves; a short search has hardly looked at later ones


class Line(NamedTuple):
    """The value and the lead are for the side that plays the first move."""

    value: float
    lead: float  # in points; NaN if the judge gives none
    moves: tuple[str, ...]


class LineFinder:
    """Searches each position once. No line runs a dead ladder."""

    def __init__(
        self,
        evaluator: Evaluator,
        simulations: int,
        on_progress: Callable[[int], object] = lambda simulations: None,
    ) -> None:
        self.evaluator = evaluator
        self.simulations = simulations
        self.on_progress = on_progress
        self._found: dict[Position, Line] = {}

    def best(self, positions: Sequence[Position]) -> list[Line]:
        new = [position for position in dict.fromkeys(positions) if position not in self._found]
        for first in range(0, len(new), SEARCHED_AT_ONCE):
            batch = new[first : first + SEARCHED_AT_ONCE]
            allowed = ~np.stack([dead_ladder_moves(position) for position in batch])
            self._found.update(zip(batch, self._search(batch, allowed), strict=True))
        return [self._found[position] for position in positions]

    def best_without(self, position: Position, vertex: str) -> Line | None:
        """The best line that starts with another move, if there is one."""
        allowed = position.legal_mask() & ~dead_ladder_moves(position)
        allowed[from_vertex(vertex, position.size)] = False
        return self._search([position], allowed[None])[0] if allowed.any() else None

    def followed(self, position: Position, line: Line, moves: int) -> Line:
        """The line with its value and lead after that many moves of it, if they are worse."""
        ahead, left = line, moves
        while left:
            for move in ahead.moves[:left]:
                position = position.play(move).without_passes()
                left -= 1
            (ahead,) = self.best([position])
        turn = (-1) ** moves
        value, lead = min(line.value, turn * ahead.value), min(line.lead, turn * ahead.lead)
        return Line(value, lead, line.moves)

    def chase(self, position: Position, runner: str) -> Line:
        """The move `runner` has just run a dead ladder. One more atari, and it gives up."""
        ataris = chasing_moves(position, from_vertex(runner, position.size))
        replies = self.best([position.play(atari) for atari in ataris])
        atari, reply = min(zip(ataris, replies, strict=True), key=lambda pair: pair[1].value)
        moves = (to_vertex(atari, position.size), *reply.moves)
        return Line(-reply.value, -reply.lead, _worth_showing(position, moves))

    def _search(self, positions: list[Position], allowed: np.ndarray) -> list[Line]:
        lines = search_lines(self.evaluator, positions, self.simulations, allowed)
        self.on_progress(len(positions) * self.simulations)
        return [
            line._replace(moves=_worth_showing(position, line.moves))
            for position, line in zip(positions, lines, strict=True)
        ]


def search_lines(
    evaluator: Evaluator, positions: list[Position], simulations: int, allowed: np.ndarray
) -> list[Line]:
    """The search's choice among the `allowed` (n, moves) first moves, and what it expects next."""
    search = Search(evaluator, SearchSettings(simulations=simulations))
    result = search.run(positions, allowed=allowed)
    lines = []
    assert search.forest is not None
    for slot, move in enumerate(result.ranking.argmax(1).tolist()):
        indices = principal_variation(search.forest, slot, move)
        moves = tuple(to_vertex(index, search.forest.size) for index in indices)
        lines.append(Line(float(result.q[slot, move]), float(result.leads[slot, move]), moves))
    return lines


def _worth_showing(position: Position, moves: tuple[str, ...]) -> tuple[str, ...]:
    """A line's first move, and the next few, as far as a pass or a dead ladder."""
    for count, move in enumerate(moves[:LONGEST_LINE]):
        if move == "pass" or dead_ladder_moves(position)[from_vertex(move, position.size)]:
            return moves[: max(count, 1)]
        position = position.play(move)
    return moves[:LONGEST_LINE]
