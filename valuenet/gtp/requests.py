"""The arguments of the analysis commands: what to report, and which moves to leave out."""

from typing import Any, NamedTuple

import numpy as np

from valuenet.errors import BadInput
from valuenet.go.coordinates import from_vertex
from valuenet.go.position import Position
from valuenet.gtp.info import Report
from valuenet.gtp.words import COLOURS, SYNTAX_ERROR, to_colour, to_count
from valuenet.nets.inference import Evaluation
from valuenet.search.evaluators import LEAST_PRIOR, Evaluator, Leaves

SWITCHES = {"ownership": "ownership", "rootInfo": "root"}  # KataGo's, by their names in `Report`
USUAL_INTERVAL, SHORTEST_INTERVAL = 1.0, 0.05  # seconds


class Ban(NamedTuple):
    colour: int
    moves: np.ndarray  # (size*size + 1,) of bool
    depth: int  # it holds for this many moves from the root


class Request(NamedTuple):
    colour: str | None
    seconds: float  # between reports
    report: Report
    bans: tuple[Ban, ...]


def read_request(arguments: list[str], like_katago: bool, size: int) -> Request:
    """`[colour] [centiseconds]`, then any of `key value` and `avoid|allow colour points depth`."""
    words = list(arguments)
    seconds = USUAL_INTERVAL
    report = Report(like_katago)
    bans = []
    colour = words.pop(0) if words and words[0].lower() in COLOURS else None
    if words and words[0].isdigit():
        words.insert(0, "interval")
    while words:
        match words:
            case ["avoid" | "allow" as kind, side, points, depth, *words]:
                named = _points(points, size)
                bans.append(Ban(to_colour(side), named == (kind == "avoid"), to_count(depth)))
            case ["interval", value, *words]:
                seconds = to_count(value) / 100
            case ["maxmoves", value, *words]:
                report = report._replace(most_moves=to_count(value))
            case ["minmoves", value, *words]:  # only moves with visits have anything to report
                to_count(value)
            case [key, "true" | "false" as value, *words] if like_katago and key in SWITCHES:
                switch: dict[str, Any] = {SWITCHES[key]: value == "true"}
                report = report._replace(**switch)
            case _:
                raise BadInput(SYNTAX_ERROR)
    return Request(colour, max(seconds, SHORTEST_INTERVAL), report, tuple(bans))


def with_bans(evaluator: Evaluator, root: Position, bans: tuple[Ban, ...]) -> Evaluator:
    """The evaluator, with no prior for a banned move, so that a search never tries it."""

    def evaluate(leaves: Leaves) -> Evaluation:
        answers = evaluator(leaves)
        boards = leaves.boards()
        allowed = leaves.legal.copy()
        depths = boards["move_number"] - root.move_number
        for ban in bans:
            allowed[(boards["to_move"] == ban.colour) & (depths < ban.depth)] &= ~ban.moves
        allowed[:, -1] |= ~allowed.any(1)  # with nothing else left, a pass
        priors = np.maximum(1 if answers.policy is None else answers.policy, LEAST_PRIOR)
        return Evaluation(answers.value, priors * allowed, answers.ownership, answers.lead)

    return evaluate if bans else evaluator


def _points(text: str, size: int) -> np.ndarray:
    """(size*size + 1,) of bool, for a list such as `C3,pass,E5:G7`. The last is a rectangle."""
    named = np.zeros(size * size + 1, np.bool_)
    for item in filter(None, text.lower().split(",")):
        try:
            corners = [] if item == "resign" else [from_vertex(v, size) for v in item.split(":")]
        except BadInput:
            raise BadInput(SYNTAX_ERROR) from None
        named[corners] = True
        if len(corners) == 2 and size * size not in corners:
            (top, bottom), (left, right) = np.sort(np.divmod(corners, size))
            named[:-1].reshape(size, size)[top : bottom + 1, left : right + 1] = True
    return named
