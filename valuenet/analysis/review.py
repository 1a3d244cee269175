"""A game's review: the value and lead of every position, and the moves that lost the most.

The network alone judges every position. It zigzags in a fight, and may see a blunder only after the
reply. So the moves that look worst are only suspects, and a search before and after each decides.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm.auto import tqdm

from valuenet import glance
from valuenet.analysis.judges import Judge, judge_for, judge_of
from valuenet.analysis.judging import black_signs, judge_game, naming
from valuenet.errors import BadInput, refused_as
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.nets.model import Model, as_model
from valuenet.records.annotation import Record
from valuenet.records.sgf import format_sgf
from valuenet.search.evaluators import NetworkEvaluator
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings
from valuenet.storage import expanded

MAX_MOVES = 4000
FEWEST_SUSPECTS, MOST_SUSPECTS, MOVES_PER_SUSPECT = 15, 30, 8
TURNING_POINTS = 5
GRAVE_WIN_RATE, GRAVE_POINTS = 0.3, 8.0  # losses that count as equally bad; the first is sharpened
SEARCHED_AT_ONCE = 4

Figures = float | np.ndarray


class TurningPoint(NamedTuple):
    move: int  # counted from 1
    before: float  # the value for the player of the move
    after: float
    preferred: str
    points_lost: float | None  # None if the judge gives no lead

    @property
    def severity(self) -> float:
        return float(severity(self.before, self.after, self.points_lost))


@dataclass(frozen=True)
class Review:
    record: Record
    game: Game  # the record's, with the komi that the reader stated
    judge: Judge
    positions: list[Position]  # with the komi that the judge was given
    values: np.ndarray  # (moves + 1,) for the side to move; the search's, around each suspect
    black_leads: np.ndarray | None  # (moves + 1,) in points; likewise. None if the judge has none
    black_ownership: np.ndarray | None  # (moves + 1, size, size)
    turning_points: list[TurningPoint]  # the largest loss first
    is_guess: bool  # the game is outside the judge's training, and the reader insisted

    def _repr_html_(self) -> str:
        headings = ["Turning point", "Value before", "Value after", "Preferred", "Points lost"]
        rows = [[cell for cell in point if cell is not None] for point in self.turning_points]
        return glance.table(headings, rows)


def review_game(
    game: Game | str | Path,
    komi: float | None = None,
    extrapolate: bool = False,
    model: Model | str | Path | None = None,
) -> Review:
    """The review of a game, or of the first in an SGF, GIB or NGF file."""
    if isinstance(game, Game):
        record = Record.parse(format_sgf(game).encode(), "game.sgf")
    else:
        record = Record.read(expanded(game))
    return review_record(record, komi, extrapolate=extrapolate, model=model, progress_bar=False)


def review_record(
    record: Record,
    komi: float | None = None,
    *,
    extrapolate: bool = False,
    model: Model | str | Path | None = None,
    device: str = "auto",
    progress_bar: bool = True,
) -> Review:
    """Raises `BadInput`, with a one-line reason and its kind, for a game that cannot be judged.

    The default model is the shipped one for the board's size.
    """
    game = record.game if komi is None else replace(record.game, komi=komi, has_komi=True)
    with refused_as("untrained size", size=game.size), naming(game):
        model = model or judge_for(game.size).name
    if not 0 < len(game.moves) <= MAX_MOVES:
        cause = f"a review needs 1 to {MAX_MOVES:,} moves, not {len(game.moves):,}"
        raise BadInput(f"{game.source}: {cause}", "too long" if game.moves else "no moves")
    model = as_model(model, device)
    judge, sides = judge_of(model, game.size), black_signs(game)

    count = suspect_count(len(game.moves))
    work = 8 * len(sides) + 2 * count * judge.simulations
    form = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(
        total=work,
        desc="Reviewing",
        bar_format=form,
        leave=False,
        disable=not progress_bar,
        delay=0.5,
    ) as bar:
        positions, values, leads, ownership, is_guess = judge_game(
            game, model, extrapolate, lambda done: bar.update(8 * done)
        )
        suspects = _suspects(sides, values, leads, after=game.placing_moves)[:count]
        searched = sorted({number for move in suspects for number in (move - 1, move)})
        evaluator = NetworkEvaluator(model.unchecked())
        preferred: dict[int, str] = {}
        for first in range(0, len(searched), SEARCHED_AT_ONCE):
            numbers = searched[first : first + SEARCHED_AT_ONCE]
            seen = [positions[number].as_seen() for number in numbers]
            found = search_values(evaluator, seen, judge.simulations)
            values[numbers] = found.values
            if leads is not None:
                leads[numbers] = found.leads
            preferred |= dict(zip(numbers, found.moves, strict=True))
            bar.update(len(numbers) * judge.simulations)

    points = [_turning_point(sides, values, leads, move, preferred[move - 1]) for move in suspects]
    mistakes = [point for point in points if _is_mistake(point, game, judge)]
    mistakes.sort(key=lambda point: -point.severity)
    return Review(
        record,
        game,
        judge,
        positions,
        values,
        None if leads is None else sides * leads,
        None if ownership is None else sides[:, None, None] * ownership,
        mistakes[:TURNING_POINTS],
        is_guess,
    )


def suspect_count(moves: int) -> int:
    """A longer game has more fights, whose zigzags would crowd its real mistakes out."""
    return min(max(moves // MOVES_PER_SUSPECT, FEWEST_SUSPECTS), MOST_SUSPECTS, moves)


def sharpened(value: Figures) -> Figures:
    """The value with its odds of winning cubed, so that 60% becomes 77%, and 80% becomes 98%.

    A small network doubts advantages that a strong player would keep. To that player, a slide from
    bad to worse costs little, and the move that costs the game is the one that crosses 50%.
    """
    wins, losses = (1 + value) ** 3, (1 - value) ** 3
    return (wins - losses) / (wins + losses)


def severity(before: Figures, after: Figures, points_lost: Figures | None) -> np.ndarray:
    """How bad a move was; from 1 up it can be a turning point. Win rate is half of value."""
    by_rate = np.divide(sharpened(before) - sharpened(after), 2 * GRAVE_WIN_RATE)
    return by_rate if points_lost is None else np.maximum(by_rate, points_lost / GRAVE_POINTS)


class Searched(NamedTuple):
    """For the side to move, if the search's own move is played."""

    values: np.ndarray  # (n,)
    leads: np.ndarray  # (n,); NaN if the judge gives none
    moves: list[str]


def search_values(
    evaluator: NetworkEvaluator, positions: list[Position], simulations: int
) -> Searched:
    result = Search(evaluator, SearchSettings(simulations=simulations)).run(positions)
    chosen = np.arange(len(positions)), result.ranking.argmax(1)
    return Searched(result.q[chosen], result.leads[chosen], result.moves)


def _suspects(
    sides: np.ndarray, values: np.ndarray, leads: np.ndarray | None, after: int
) -> list[int]:
    """The moves, starting with the one whose player lost most, at once or with the reply."""

    def before_and_after(figures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        for_black = sides * figures
        later = np.stack([for_black[1:], np.append(for_black[2:], for_black[-1])])
        return figures[:-1], sides[:-1] * later  # (moves,), (2, moves); for the move's player

    points_lost = None if leads is None else np.subtract(*before_and_after(leads))
    worst = severity(*before_and_after(values), points_lost).max(0)
    return (np.argsort(-worst[after:]) + after + 1).tolist()


def _turning_point(
    sides: np.ndarray, values: np.ndarray, leads: np.ndarray | None, move: int, preferred: str
) -> TurningPoint:
    turn = sides[move - 1] * sides[move]  # -1, unless a record lets one side move twice
    lost = None if leads is None else float(leads[move - 1] - turn * leads[move])
    return TurningPoint(move, float(values[move - 1]), float(turn * values[move]), preferred, lost)


def _is_mistake(point: TurningPoint, game: Game, judge: Judge) -> bool:
    by_value, by_points = point.before - point.after, point.points_lost or 0
    above_noise = by_value > judge.noise or by_points > judge.lead_noise
    return point.severity >= 1 and above_noise and point.preferred != game.moves[point.move - 1]
