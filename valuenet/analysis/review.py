"""A game's review: the value of every position, and the moves that lost the most.

The network alone judges every position. It zigzags in a fight, and may see a blunder only after the
reply. So the moves that look worst are only suspects, and a search before and after each decides.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm.auto import tqdm

from valuenet.analysis.judges import Judge, judge_for
from valuenet.go.annotation import Record
from valuenet.go.board import BLACK
from valuenet.go.game import Game
from valuenet.go.position import Position
from valuenet.go.sgf import format_sgf
from valuenet.nets.model import Model, OutsideTraining, load_model
from valuenet.search.evaluators import NetworkEvaluator, judge_positions
from valuenet.search.search import Search
from valuenet.search.settings import SearchSettings

MAX_MOVES = 4000
SUSPECTS, TURNING_POINTS = 10, 5
AT_ONCE = 16  # positions
SEARCHED_AT_ONCE = 4


class TurningPoint(NamedTuple):
    move: int  # counted from 1
    before: float  # the value for the player of the move
    after: float
    preferred: str


@dataclass(frozen=True)
class Review:
    record: Record
    game: Game  # the record's, with the komi that the reader stated
    judge: Judge
    positions: list[Position]  # with the komi that the judge was given
    values: np.ndarray  # (moves + 1,) for the side to move; the search's, around each suspect
    black_ownership: np.ndarray  # (moves + 1, size, size)
    turning_points: list[TurningPoint]  # the largest loss first
    is_guess: bool  # the game is outside the judge's training, and the reader insisted


def review_game(
    game: Game | str | Path, komi: float | None = None, extrapolate: bool = False
) -> Review:
    """The review of a game, or of the first in an SGF, GIB or NGF file."""
    if isinstance(game, Game):
        record = Record.parse(format_sgf(game).encode(), "game.sgf")
    else:
        record = Record.read(Path(game).expanduser())
    return review_record(record, komi, extrapolate=extrapolate, progress_bar=False)


def review_record(
    record: Record,
    komi: float | None = None,
    *,
    extrapolate: bool = False,
    device: str = "auto",
    progress_bar: bool = True,
) -> Review:
    """Raises ValueError, with a one-line reason, for a game that no shipped model can judge."""
    game = record.game if komi is None else replace(record.game, komi=komi, has_komi=True)
    try:
        judge = judge_for(game.size)
        if not 0 < len(game.moves) <= MAX_MOVES:
            raise ValueError(f"a review needs 1 to {MAX_MOVES:,} moves, not {len(game.moves):,}")
        model = load_model(judge.name, device)
        judged, is_guess = as_judged(game, model, extrapolate)
    except ValueError as error:
        raise type(error)(f"{game.source}: {error}") from None
    positions = judged.positions()
    # After a pass, a network expects a count with every stone alive. People take the dead ones off.
    seen = [position.with_turn(position.to_move) for position in positions]
    model = replace(model, komi_range=(judged.komi, judged.komi))  # it has been checked

    work = 8 * len(positions) + 2 * min(SUSPECTS, len(game.moves)) * judge.simulations
    form = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(
        total=work, desc="Reviewing", bar_format=form, leave=False, disable=not progress_bar
    ) as bar:
        evaluator, parts = NetworkEvaluator(model, views="all"), []
        for first in range(0, len(positions), AT_ONCE):
            parts.append(judge_positions(evaluator, seen[first : first + AT_ONCE]))
            bar.update(8 * len(seen[first : first + AT_ONCE]))
        values, _, ownership = (np.concatenate(head) for head in zip(*parts, strict=True))

        suspects = _suspects(game, values)
        searched = sorted({number for move in suspects for number in (move - 1, move)})
        evaluator = NetworkEvaluator(model)
        preferred: dict[int, str] = {}
        for first in range(0, len(searched), SEARCHED_AT_ONCE):
            numbers = searched[first : first + SEARCHED_AT_ONCE]
            found, moves = search_values(evaluator, [seen[n] for n in numbers], judge.simulations)
            values[numbers] = found
            preferred |= dict(zip(numbers, moves, strict=True))
            bar.update(len(numbers) * judge.simulations)

    points = [_turning_point(game, values, move, preferred[move - 1]) for move in suspects]
    mistakes = [
        point
        for point in points
        if point.before - point.after > judge.noise
        and point.preferred != game.moves[point.move - 1]
    ]
    mistakes.sort(key=lambda point: point.after - point.before)
    for_black = ownership * np.where(np.equal(game.turns, BLACK), 1, -1)[:, None, None]
    return Review(
        record, game, judge, positions, values, for_black, mistakes[:TURNING_POINTS], is_guess
    )


def as_judged(game: Game, model: Model, extrapolate: bool = False) -> tuple[Game, bool]:
    """The game as a model should see it, and whether that is outside the model's training.

    Unless told to `extrapolate`, it raises `OutsideTraining` for such a game.

    Models count area, where each handicap stone is a point for Black. Common rules give that point
    back to White, or count territory and never award it, so it is added to komi.
    """
    model.check(game.size, model.usual_komi, extrapolate=extrapolate)
    if not game.has_komi and not game.handicap_stones:
        raise ValueError("the record gives no komi: state it with --komi")
    judged = replace(game, komi=game.komi + game.handicap_stones)
    try:
        model.check_set_up(judged)
        model.check(judged.size, judged.komi)
    except OutsideTraining as error:
        if not extrapolate:
            raise OutsideTraining(f"{error}: --extrapolate makes it guess") from None
        return judged, True
    return judged, False


def search_values(
    evaluator: NetworkEvaluator, positions: list[Position], simulations: int
) -> tuple[np.ndarray, list[str]]:
    """Each position's value (n,) if the search's own move is played, and that move."""
    result = Search(evaluator, SearchSettings(simulations=simulations)).run(positions)
    return result.q[np.arange(len(positions)), result.ranking.argmax(1)], result.moves


def _suspects(game: Game, values: np.ndarray) -> list[int]:
    """The moves after which their player's chances fell most, at once or with the reply."""
    sides = np.where(np.equal(game.turns, BLACK), 1, -1)
    for_black = sides * values
    later = np.stack([for_black[1:], np.append(for_black[2:], for_black[-1])])
    losses = (sides[:-1] * (for_black[:-1] - later)).max(0)
    return (np.argsort(-losses)[:SUSPECTS] + 1).tolist()


def _turning_point(game: Game, values: np.ndarray, move: int, preferred: str) -> TurningPoint:
    same_side = game.turns[move] == game.turns[move - 1]  # a record may let one side move twice
    after = values[move] if same_side else -values[move]
    return TurningPoint(move, float(values[move - 1]), float(after), preferred)
