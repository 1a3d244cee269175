"""A network's pass over every position of a record, for `evaluate` and for a review."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.board import sign_of
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.nets.inference import join_evaluations
from valuenet.nets.model import Model, OutsideTraining

AT_ONCE = 32  # positions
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
    on_progress: Callable[[int], object] = lambda positions: None,
) -> Judgement:
    """The mean of the model's answers over the 8 symmetries."""
    game.position(game.placing_moves)  # an impossible start is refused with the name once
    with naming(game):
        is_guess = needs_guessing(game, model, extrapolate)
    positions = [game.area_position(number) for number in range(len(game.moves) + 1)]
    lowest, highest = model.komi_range  # by territory, each pass moves the komi by a point
    shown = [position.komi for position in positions[game.placing_moves :]]
    is_guess |= min(shown) < lowest - KOMI_SLACK or max(shown) > highest + KOMI_SLACK
    if not is_guess:  # a model that was trained at one komi learned such games at that one
        positions = [p.with_komi(min(max(p.komi, lowest), highest)) for p in positions]
    model, parts = model.unchecked(), []
    for first in range(0, len(positions), AT_ONCE):
        batch = positions[first : first + AT_ONCE]
        parts.append(model.evaluate(map(Position.without_passes, batch), all_symmetries=True))
        on_progress(len(batch))
    answers = join_evaluations(parts)
    values, leads = answers.value, answers.lead
    assert values is not None
    ownership = None if leads is None else answers.ownership

    # While a handicap is placed move by move, the game stands as it will once that is done.
    placed, sides = game.placing_moves, black_signs(game)
    for figures in [each for each in (values, leads, ownership) if each is not None]:
        for number in range(placed):
            figures[number] = sides[number] * sides[placed] * figures[placed]
    return Judgement(positions, values, leads, ownership, is_guess)


def black_signs(game: Game) -> np.ndarray:
    """(moves + 1,): each turns a position's figures from the mover's view to Black's."""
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
