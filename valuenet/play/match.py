"""Matches between two players: each opening is played twice, with the colours changed."""

import itertools
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import BLACK, EMPTY, WHITE
from valuenet.go.coordinates import to_vertex
from valuenet.go.counting.endgame import without_stones
from valuenet.go.game import Game, counted_result
from valuenet.go.position import Position
from valuenet.go.rollouts import is_finished
from valuenet.go.rulesets import known_rules
from valuenet.go.symmetry import move_table
from valuenet.nets.judges import judge_for
from valuenet.nets.loading import load_model
from valuenet.play.counter import count_game
from valuenet.play.ending import RESIGN
from valuenet.search.evaluators import Evaluator, NetworkEvaluator
from valuenet.validation import check_most

OPENING_MOVES = 4
OPENING_TRIES = 100  # for one that has not been played yet


class Contestant(Protocol):
    name: str

    def moves(self, games: Mapping[int, Game]) -> list[str]:
        """A vertex, "pass" or "resign" for each game. A game keeps its key while it lasts."""


class MatchGame(NamedTuple):
    number: int
    game: Game

    @property
    def colour(self) -> int:
        """The first player's."""
        return WHITE if self.number % 2 else BLACK

    @property
    def points(self) -> float:
        """The first player's: 1 for a win, 0.5 for a draw."""
        return 0.5 if self.game.winner == EMPTY else float(self.game.winner == self.colour)

    def _repr_html_(self) -> str:
        return self.game._repr_html_()


def play_match(
    first: Contestant,
    second: Contestant,
    games: int,
    *,
    size: int = 9,
    komi: float = 7,
    rules: str = "Chinese",
    opening_moves: int | None = None,
    at_once: int = 32,
    seed: int = 0,
    skip: Container[int] = (),
) -> Iterator[MatchGame]:
    """Yield each game as it ends. After two passes, dead stones come off for the count.

    skip: the numbers of games that have been played already.
    """
    check_most(games=games, at_once=at_once)
    rules = known_rules(rules).name
    if min(games, at_once) < 1:
        raise BadInput("a match needs at least 1 game, and 1 at a time")
    if opening_moves is None:
        opening_moves = min(OPENING_MOVES, size - 1)
    openings = random_openings(Position(size, komi), opening_moves, seed)
    twice = (opening for opening in openings for _ in range(2))
    waiting = (pair for pair in zip(range(games), twice, strict=False) if pair[0] not in skip)
    playing: dict[int, MatchGame] = {}
    while True:
        free = [slot for slot in range(at_once) if slot not in playing]
        for slot, (number, opening) in zip(free, waiting, strict=False):
            black, white = (second, first) if number % 2 else (first, second)
            game = Game(size, komi, opening, black=black.name, white=white.name, rules=rules)
            playing[slot] = MatchGame(number, game)
        if not playing:
            return
        for player, is_first in ((first, True), (second, False)):
            due = {
                slot: entry.game
                for slot, entry in playing.items()
                if (entry.game.turns[-1] == entry.colour) == is_first
            }
            for slot, move in zip(due, player.moves(due) if due else [], strict=True):
                playing[slot] = playing[slot]._replace(game=after_move(due[slot], move))
                if playing[slot].game.result:
                    yield playing.pop(slot)


def random_openings(start: Position, moves: int, seed: int) -> Iterator[tuple[str, ...]]:
    """Random moves on the third line or above. None repeats, in any view, while others are left."""
    size = start.size
    random = np.random.default_rng(seed)
    margin = 2 if size >= 7 else 0
    inner = slice(margin, size - margin)
    points = np.arange(size * size).reshape(size, size)[inner, inner].ravel()
    if not 0 <= moves <= points.size // 2:
        raise BadInput(f"an opening on {size}x{size} has 0 to {points.size // 2} moves")
    seen = set()
    while True:
        for tries in itertools.count():
            position = start
            indices = []
            for _ in range(moves):
                indices.append(random.choice(points[position.legal_mask()[points]]))
                position = position.play(indices[-1])
            views = move_table(size)[:, indices].tolist()
            key = min((*sorted(view[::2]), *sorted(view[1::2])) for view in views)
            if key not in seen or tries == OPENING_TRIES:
                break
        seen.add(key)
        yield tuple(to_vertex(index, size) for index in indices)


def after_move(game: Game, move: str) -> Game:
    """The game with one more move, and its result if that ends it. An illegal move forfeits."""
    other = "W" if game.turns[-1] == BLACK else "B"
    if move == RESIGN:
        return replace(game, result=f"{other}+R")
    try:
        game = game.play(move)
    except BadInput:
        return replace(game, result=f"{other}+F")
    return replace(game, result=_result(game)) if is_finished(game.position()) else game


def _result(game: Game) -> str:
    tally = count_game(game, _referee(game.size))
    if tally.gaps.any():  # nobody owns what is behind an open border, whatever the count guesses
        return counted_result(without_stones(game.by_area().position(), tally.dead).score())
    return counted_result(tally.margin)


@cache
def _referee(size: int) -> Evaluator | None:
    """The shipped model for the size, whoever is playing."""
    try:
        return NetworkEvaluator(load_model(judge_for(size).name, "cpu").unchecked())
    except BadInput:
        return None
