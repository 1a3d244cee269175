"""The page says of a review what the library says, and has words for each of its refusals."""

import re
from dataclasses import replace
from typing import get_args

import valuenet as vn
from helpers import quick_judges
from page_engine import ask, needs_node
from valuenet.display import plans, show
from valuenet.display.game_data import as_data, report_of
from valuenet.display.language import LANGUAGES
from valuenet.errors import Kind
from valuenet.nets.judges import Judge
from valuenet.review.turning_points import TurningPoint
from valuenet.review.words import about_the_judge, describe

pytestmark = needs_node

WALLS = [move for row in range(1, 10) for move in (f"E{row}", f"F{row}")]


def test_turning_points_and_the_judge_in_every_language(monkeypatch):
    quick_judges(monkeypatch)
    points = [
        TurningPoint(2, 0.2, -0.4, "C3", 9.0, ("C3", "G3", "D2"), seen_at=3, runs_ladder=True),
        TurningPoint(1, 0.5, 0.1, "pass", None, ("pass",)),
    ]
    counted = vn.review_game(vn.Game(9, 6.5, [*WALLS, "B5", "pass", "pass"]))
    counted = replace(counted, turning_points=points)
    handicap = replace(counted.game, komi=0.5, rules="Chinese", handicap=2)
    guess = replace(counted, game=handicap, judge=Judge("mine"), count=None, is_guess=True)
    cases, expected = [], []
    for code in LANGUAGES:
        show.use_language(code)
        for review in (counted, guess):
            given = {"game": as_data(review.game), "report": report_of(review)}
            cases.append(given | {"language": plans.language_of(code)})
            expected.append([describe(review, point) for point in points] + about_the_judge(review))
    show.use_language("en")
    assert counted.count and ask("words/review", cases) == expected


def test_each_kind_of_refusal_is_said_in_the_readers_language():
    names = ("mebibytes", "line", "move", "lowest", "highest", "size", "komi", "most")
    errors = [{"kind": kind, "facts": dict.fromkeys(names, 2)} for kind in get_args(Kind)]
    cases = [{"language": plans.language_of("ar"), "error": error} for error in errors]
    said = ask("words/refusal", cases)
    assert len(set(said)) == len(errors)
    assert all(re.search("[ء-ي]", each) and not re.search("[a-z]", each) for each in said)
