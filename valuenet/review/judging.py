"""A network's pass over every position of a record, for `evaluate` and for a review."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import sign_of
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.nets.inference import Evaluation, join_evaluations, mean_evaluation
from valuenet.nets.model import Model, OutsideTraining
from valuenet.search.evaluators import Evaluator, NetworkEvaluator, judge_positions

AT_ONCE = 32  # positions
VIEWS = (0, 7, 2, 5, 1, 6, 3, 4)  # each upright or turned one is followed by a mirrored one
SMALL = 9  # on such a board, all 8 views in 32 bits take about a second
MEDIUM = 13
KOMI_SLACK = 2  # points


class Judgement(NamedTuple):
    """Each array has a row for the start and for each move, and speaks for the side to move."""

    positions: list[Position]  # with the komi that the model was given
    values: np.ndarray  # (moves + 1,)
    leads: np.ndarray | None  # (moves + 1,) in points; None if the model gives none
    ownership: np.ndarray | None  # (moves + 1, size, size); likewise
    is_guess: bool  # the game is outside the model's training, and the reader insisted


def judge_game(
    game: Game,
    model: Model,
    extrapolate: bool = False,
    on_progress: Callable[[int], object] = lambda evaluations: None,
    precision: str | None = None,
) -> Judgement:
    """The mean of the model's answers over the symmetries in `views_for`.

    precision: as for `NetworkEvaluator`. One game would not repay a copy in 8 bits.
    """
    game.position(game.placing_moves)  # an impossible start is refused with the name once
    with naming(game):
        is_guess = needs_guessing(game, model, extrapolate)
    positions = [game.area_position(number) for number in range(len(game.moves) + 1)]
    lowest, highest = model.komi_range  # by territory, each pass moves the komi by a point
    shown = [position.komi for position in positions[game.placing_moves :]]
    is_guess |= min(shown) < lowest - KOMI_SLACK or max(shown) > highest + KOMI_SLACK
    if not is_guess:  # a model that was trained at one komi learned such games at that one
        positions = [p.with_komi(model.nearest_komi(p.komi)) for p in positions]
    precision = precision or ("exact" if game.size <= SMALL else "mixed")
    evaluator = NetworkEvaluator(model.unchecked(), precision=precision)
    answers = _evaluated(evaluator, positions, on_progress)
    values, leads = answers.value, answers.lead
    assert values is not None
    ownership = None if leads is None else answers.ownership

    # While a handicap is placed move by move, the game stands as it will once that is done.
    placed, sides = game.placing_moves, black_signs(game)
    for array in [each for each in (values, leads, ownership) if each is not None]:
        for number in range(placed):
            array[number] = sides[number] * sides[placed] * array[placed]
    return Judgement(positions, values, leads, ownership, is_guess)


def views_for(size: int) -> tuple[int, ...]:
    """Fewer on a larger board, where each costs more. The mean of 2 is within about 0.02 of the
    mean of 8, which is a twentieth of the network's own error.
    """
    if size <= SMALL:
        return VIEWS
    return VIEWS[:4] if size <= MEDIUM else VIEWS[:2]


def _evaluated(
    evaluator: Evaluator, positions: list[Position], on_progress: Callable[[int], object]
) -> Evaluation:
    views = views_for(positions[0].size)
    parts = []
    for first in range(0, len(positions), AT_ONCE):
        batch = [position.without_passes() for position in positions[first : first + AT_ONCE]]
        parts.append(mean_evaluation([judge_positions(evaluator, batch, view) for view in views]))
        on_progress(len(views) * len(batch))
    return join_evaluations(parts)


def black_signs(game: Game) -> np.ndarray:
    """(moves + 1,): each turns a position's value or lead from the mover's view to Black's."""
    return sign_of(np.array(game.turns))


@contextmanager
def naming(game: Game) -> Iterator[None]:
    """Put the record's name before the reason why it cannot be judged."""
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{game.source}: {error}", error.kind, **error.facts) from None


def needs_guessing(game: Game, model: Model, extrapolate: bool = False) -> bool:
    """Is the game outside the model's training?

    Unless told to `extrapolate`, it raises `OutsideTraining` for such a game.
    """
    model.check(game.size, model.usual_komi, extrapolate=extrapolate)
    if not model.traits.has_value:
        raise BadInput(f"{model.name} has no value head", "no value head")
    if game.lacks_komi:
        raise BadInput("the record gives no komi: state it with --komi", "no komi")
    try:
        model.check_game(game)
    except OutsideTraining as doubt:
        if extrapolate:
            return True
        advice = f"{doubt}: --extrapolate makes it guess"
        raise OutsideTraining(advice, doubt.kind, **doubt.facts) from None
    return False
