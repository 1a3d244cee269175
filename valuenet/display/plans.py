"""What a board of `web/live/` is given: its *plan*, and the files of the networks that it runs.

A plan says what the board is to be, and has the labels and what each network was trained for.
"""

import json
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any

import numpy as np
import safetensors.numpy

from valuenet.display.language import current_language, direction, t, translations
from valuenet.display.numerals import POINTS
from valuenet.display.scenes import web_file
from valuenet.go.board import BLACK
from valuenet.go.patterns import load_rollout_policy
from valuenet.go.position import Position
from valuenet.go.win_rate import black_win_rate
from valuenet.nets.judges import Judge, judge_of, judges
from valuenet.nets.loading import load_model
from valuenet.nets.model import Model
from valuenet.nets.weights import weights_digest
from valuenet.storage import SHIPPED

Plan = dict[str, Any]

SIZES = (9, 13, 19)
GENTLE = -1  # in place of a number of simulations


def make_plan(kind: str, **details: Any) -> Plan:
    languages = [language_of(current_language())]
    return {"kind": kind, "languages": languages, "networks": networks()} | details


def study_options(
    size: int = 9,
    colour: int = BLACK,
    simulations: int = 100,
    sizes: Iterable[int] = SIZES,
    **more: Any,
) -> dict[str, Any]:
    """`web/live/study/board.js` says what each does. Stored games are found by the name."""
    options = {"size": size, "colour": colour, "simulations": simulations, "sizes": list(sizes)}
    return {"name": f"play {size} {colour} {simulations}"} | options | more


def simple_plan(simulations: int = 0, coaches: bool = False) -> Plan:
    """A game on 9×9, with few menus."""
    options = study_options(simulations=simulations, coaches=coaches, isSimple=True)
    return make_plan("play", options=options | {"name": f"simple play {simulations}"})


def language_of(code: str) -> dict[str, Any]:
    """A language as the boards need it, with only the labels that they use."""
    used = json.loads(web_file("live.json"))
    labels = {english: label for english, label in translations(code).items() if english in used}
    return {
        "code": code,
        "direction": direction(code),
        "labels": labels,
        "points": POINTS.get(code),
    }


def as_html(plan: Plan) -> str:
    """The place for a board, which the page's script fills."""
    data = escape(json.dumps(plan, ensure_ascii=False, separators=(",", ":")))
    waiting = t("This board needs JavaScript on the book's site, or a running notebook.")
    return f'<div data-live="{data}">{escape(waiting)}</div>'


def networks() -> list[dict[str, Any]]:
    """The shipped judge of each size of board, the smallest first."""
    return [_shipped(size, judges()[size]) for size in sorted(judges())]


@cache
def _shipped(size: int, judge: Judge) -> dict[str, Any]:
    model = load_model(judge.name)
    opening = model.evaluate([Position(size, model.usual_komi)]).value
    assert opening is not None
    rate = round(float(black_win_rate(opening[0], BLACK)), 4)
    return describe(model) | {"size": size, "judge": judge._asdict(), "opening_rates": [rate]}


def describe(model: Model) -> dict[str, Any]:
    """The `Network` of `web/engine/jobs.js`."""
    judge = judge_of(model, model.board_size)
    return {
        "name": judge.name,
        "weights": weights_digest(model.network),
        "size": model.board_size,
        "sizes": model.sizes,
        "komi_range": model.komi_range,
        "usual_komi": model.usual_komi,
        "most_handicap": model.most_handicap,
        "opening_rates": [],
        "judge": judge._asdict(),
    }


def weights() -> dict[str, bytes]:
    """The files that the boards ask for, by name: each network's own, and the counter's."""
    names = [judge.name for judge in judges().values()]
    models = {name: (SHIPPED / f"{name}.safetensors").read_bytes() for name in names}
    # A browser's exp can differ in the last bit, and one other move changes every later playout.
    strengths = np.exp(load_rollout_policy().weights.astype(np.float32))
    return models | {"counter": safetensors.numpy.save({"strengths": strengths})}
