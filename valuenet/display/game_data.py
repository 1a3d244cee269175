"""A game, its count and its review as the page's JavaScript holds them. Points are move indices."""

from typing import Any

import numpy as np

from valuenet.display.scenes import owners
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.counting.agreed import Count
from valuenet.go.game import Game, SetUp
from valuenet.go.win_rate import black_win_rate
from valuenet.review.reviewer import Review
from valuenet.review.turning_points import TurningPoint

Data = dict[str, Any]


def as_data(game: Game) -> Data:
    """The `Game` of `web/engine/game.js`."""
    setup = [
        {"afterMoves": after_moves, "colour": colour, "point": from_vertex(vertex, game.size)}
        for after_moves, colour, vertex in game.setup
    ]
    return {
        "size": game.size,
        "komi": game.komi,
        "rules": game.ruleset.name,
        "handicap": game.handicap,
        "setup": setup,
        "moves": [from_vertex(move, game.size) for move in game.moves],
        "turns": list(game.turns),
        "result": game.result,
    }


def from_data(data: Data) -> Game:
    size = data["size"]
    setup = tuple(
        SetUp(stone["afterMoves"], stone["colour"], to_vertex(stone["point"], size))
        for stone in data["setup"]
    )
    return Game(
        size,
        data["komi"],
        tuple(to_vertex(move, size) for move in data["moves"]),
        tuple(data["turns"]),
        setup,
        result=data.get("result", ""),
        handicap=data["handicap"],
        rules=data["rules"],
    )


def count_data(tally: Count) -> Data:
    """The `Count` of `web/engine/counting/agreed.js`."""
    return {
        "dead": np.flatnonzero(tally.dead).tolist(),
        "area": tally.area.ravel().tolist(),
        "gaps": np.flatnonzero(tally.gaps).tolist(),
        "margin": tally.margin,
        "seki": np.flatnonzero(tally.seki).tolist(),
        "prisoners": list(tally.prisoners),
    }


def report_of(review: Review) -> Data:
    """The `Report` of `web/live/study/findings.js`."""
    game, leads, ownership = review.game, review.black_leads, review.black_ownership
    return {
        "done": 1,
        "blackRates": black_win_rate(review.values, game.turns).astype(float).round(4).tolist(),
        "blackLeads": [] if leads is None else leads.astype(float).round(3).tolist(),
        "owners": [] if ownership is None else list(map(owners, ownership)),
        "turningPoints": [_turning_point(point, game.size) for point in review.turning_points],
        "isGuess": bool(review.is_guess),
        "margin": review.count.margin if review.count else None,
        "judge": review.judge._asdict(),
    }


def _turning_point(point: TurningPoint, size: int) -> Data:
    return {
        "move": int(point.move),
        "before": float(point.before),
        "after": float(point.after),
        "preferred": from_vertex(point.preferred, size),
        "pointsLost": None if point.points_lost is None else float(point.points_lost),
        "variation": [from_vertex(move, size) for move in point.variation],
        "seenAt": point.seen_at,
        "runsLadder": point.runs_ladder,
    }
