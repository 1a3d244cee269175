"""Where handicap stones go, and how many a record shows."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from valuenet.errors import BadInput
from valuenet.go.board import BLACK, WHITE
from valuenet.go.coordinates import COLUMNS
from valuenet.go.game import Game, RecordError, SetUp
from valuenet.go.position import Position


def handicap_position(size: int, komi: float, stones: Iterable[str]) -> Position:
    """Black's stones on these vertices, and White to move."""
    setup = tuple(SetUp(0, BLACK, vertex) for vertex in stones)
    return Game(size, komi, (), (WHITE,), setup).position()


def most_fixed_stones(size: int) -> int:
    """A board with no middle line, or no room on it, has only its corners."""
    if size < 7:
        return 0
    return 9 if size % 2 and size > 7 else 4


def fixed_handicap(size: int, stones: int, turned: bool = False) -> list[str]:
    """The vertices of 2 or more stones, as the Go Text Protocol fixes them.

    turned: the other custom, which differs for 3, 6 and 7 stones.
    """
    if not 2 <= stones <= most_fixed_stones(size):
        raise BadInput("invalid number of stones")
    low = 3 if size >= 13 else 2
    middle, high = size // 2, size - 1 - low
    corners = [(low, low), (high, high), (low, high), (high, low)]
    sides = [(low, middle), (high, middle), (middle, low), (middle, high)]
    centre = [(middle, middle)] if stones > 4 and stones % 2 else []
    points = (corners + sides)[: stones - len(centre)] + centre
    if turned:
        points = [(row, column) for column, row in points]
    return [f"{COLUMNS[column]}{row + 1}" for column, row in points]


def with_fixed_stones(game: Game, top_and_bottom: bool = False) -> Game:
    """A game that states its handicap without placing it, with the stones where its moves allow.

    top_and_bottom: prefer those sides for 6 and 7 stones, as Fox did before 2018.
    """
    preferred = top_and_bottom and game.handicap in (6, 7)
    for turned in (
        (preferred, not preferred) if game.handicap <= most_fixed_stones(game.size) else ()
    ):
        stones = [SetUp(0, BLACK, v) for v in fixed_handicap(game.size, game.handicap, turned)]
        placed = replace(game, setup=(*stones, *game.setup))
        with suppress(RecordError):
            placed.position()
            return placed
    raise BadInput(f"it does not say where its {game.handicap} handicap stones are")


def stones_before_white(game: Game) -> int:
    """The handicap that a record shows: Black's stones, set up or played, before White's first."""
    first = {stone.vertex: stone.colour for stone in game.setup if not stone.after_moves}
    if WHITE in first.values() or (first and game.handicap and game.turns[0] == BLACK):
        return game.handicap
    stones = list(first.values()).count(BLACK)
    for colour, move in zip(game.turns, game.moves, strict=False):
        # White may pass between the stones, but only a stated handicap makes that their meaning.
        if colour == WHITE and (move != "pass" or stones >= game.handicap):
            break
        stones += move != "pass"
    else:
        if not first and not game.handicap:  # White never plays: a diagram, or a problem
            return 0
    return stones if stones >= 2 else 0
