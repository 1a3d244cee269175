"""A game's review: the value and lead of every position, and the moves that decided the game."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from tqdm.auto import tqdm

from valuenet import _html
from valuenet.errors import BadInput, refused_as
from valuenet.go.counting.agreed import Count
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.nets.judges import Judge, judge_for, judge_of
from valuenet.nets.loading import as_model
from valuenet.nets.model import Model
from valuenet.records.annotation import Record
from valuenet.records.sgf import format_sgf
from valuenet.review.final_count import end_on_count
from valuenet.review.judging import black_signs, judge_game, naming, views_for
from valuenet.review.lines import LineFinder
from valuenet.review.mistakes import Inquiry
from valuenet.review.turning_points import TurningPoint
from valuenet.search.evaluators import NetworkEvaluator, precision_for
from valuenet.storage import expanded

MAX_MOVES = 4000
FEWEST_SUSPECTS, MOST_SUSPECTS, MOVES_PER_SUSPECT = 15, 30, 8


@dataclass(frozen=True)
class Review:
    record: Record
    game: Game  # the record's, with the komi and rules that the reader stated
    judge: Judge
    positions: list[Position]  # with the komi that the judge was given
    values: np.ndarray  # (moves + 1,) for the side to move; the search's, around each suspect
    black_leads: np.ndarray | None  # (moves + 1,) in points; likewise. None if the judge has none
    black_ownership: np.ndarray | None  # (moves + 1, size, size)
    turning_points: list[TurningPoint]  # the most decisive first
    is_guess: bool  # the game is outside the judge's training, and the reader insisted
    count: Count | None = None  # of a finished game; the graphs end on it
    model: Model | None = field(default=None, repr=False)  # the judge's

    def _repr_html_(self) -> str:
        headings = ["Turning point", "Value before", "Value after", "Preferred", "Points lost"]
        rows = [
            [
                *point[:4],
                "" if point.points_lost is None else point.points_lost,
                " ".join(point.variation),
            ]
            for point in self.turning_points
        ]
        return _html.table([*headings, "Variation"], rows)


def review_game(
    game: Game | str | Path,
    komi: float | None = None,
    extrapolate: bool = False,
    model: Model | str | Path | None = None,
    rules: str | None = None,
    precision: str | None = None,
) -> Review:
    """The review of a game, or of the first in an SGF, GIB or NGF file.

    precision: as for `NetworkEvaluator`. By default, all but the shortest reviews search in "int8".
    """
    if isinstance(game, Game):
        record = Record.parse(format_sgf(game).encode(), "game.sgf")
    else:
        record = Record.read(expanded(game))
    return review_record(
        record,
        komi,
        rules=rules,
        extrapolate=extrapolate,
        model=model,
        precision=precision,
        progress_bar=False,
    )


def review_record(
    record: Record,
    komi: float | None = None,
    *,
    rules: str | None = None,
    extrapolate: bool = False,
    model: Model | str | Path | None = None,
    device: str = "auto",
    precision: str | None = None,
    progress_bar: bool = True,
    on_progress: Callable[[float], object] | None = None,
) -> Review:
    """Raises `BadInput`, with a one-line reason and its kind, for a game that cannot be judged.

    The default model is the shipped one for the board's size. `on_progress` hears what share of the
    work is done.
    """
    game = record.game.as_stated(komi, rules)
    with refused_as("untrained size", size=game.size), naming(game):
        model = model or judge_for(game.size).name
    if not 0 < len(game.moves) <= MAX_MOVES:
        cause = f"a review needs 1 to {MAX_MOVES:,} moves, not {len(game.moves):,}"
        raise BadInput(f"{game.source}: {cause}", "too long" if game.moves else "no moves")
    model = as_model(model, device)
    judge, sides = judge_of(model, game.size), black_signs(game)

    count = suspect_count(len(game.moves))
    searched = 2 * count * judge.simulations
    work = len(views_for(game.size)) * len(sides) + searched
    done = 0
    form = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(
        total=work,
        desc="Reviewing",
        bar_format=form,
        leave=False,
        disable=not progress_bar,
        delay=0.5,
    ) as bar:

        def advance(evaluations: int) -> None:
            nonlocal done
            more = min(evaluations, work - done)  # how many searches it takes is a guess
            done += more
            bar.update(more)
            if on_progress:
                on_progress(done / work)

        judgement = judge_game(game, model, extrapolate, advance, precision)
        for_searches = precision or precision_for(model, searched, game.size)
        evaluator = NetworkEvaluator(model.unchecked(), precision=for_searches)
        finder = LineFinder(evaluator, judge.simulations, advance)
        turning_points = Inquiry(game, judgement, judge, finder).turning_points(count)
        tally = end_on_count(game, judgement, model)

    positions, values, leads, ownership, is_guess = judgement
    return Review(
        record,
        game,
        judge,
        positions,
        values,
        None if leads is None else sides * leads,
        None if ownership is None else sides[:, None, None] * ownership,
        turning_points,
        is_guess,
        tally,
        model,
    )


def suspect_count(moves: int) -> int:
    """A longer game has more fights, whose zigzags would crowd its real mistakes out."""
    return min(max(moves // MOVES_PER_SUSPECT, FEWEST_SUSPECTS), MOST_SUSPECTS, moves)
