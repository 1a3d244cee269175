"""Scenes: the data that `web/viewer.js` draws, in a notebook, on the site or in a review.

A scene has `frames`, of which one shows at a time. Points are move indices. A frame may have:

stones   a character for each point: X, O or .     last   the point just played
marks    a short text, by point                    heat   a percentage, by point
owners   a digit for each point, 0 (White) to 8    dead   points whose stones are faded
ones     points with a blue square                 tree   the nodes of a search tree
lines    more lines for the scene's `graph`        links  the frame that a click leads to, by point
caption  a line of text                            back   where any other click leads
note     a smaller text                            notes  the note that a click gives, by point
"""

import json
import uuid
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from valuenet.display.language import current_language, direction, isolated, t
from valuenet.display.numerals import number, with_local_marks
from valuenet.go.board import BLACK
from valuenet.go.coordinates import from_vertex
from valuenet.go.position import SYMBOLS, Position

Scene = dict[str, Any]
Frame = dict[str, Any]

WEB = Path(__file__).parent / "web"
MOST_TICKS = 6  # along a graph
PERCENT_TICKS = [(0, "0%"), (0.5, "50%"), (1, "100%")]
VALUE_TICKS = [(-1, "−1"), (0, "0"), (1, "+1")]


def scene(size: int, frames: Sequence[Frame], milliseconds: int = 400, **more: Any) -> Scene:
    """`milliseconds` is a frame's time on show while the scene plays."""
    labels = {
        "play": t("Play"),
        "pause": t("Pause"),
        "previous": t("Previous step"),
        "next": t("Next step"),
        "frame": t("Step"),
        "board": t("Go board"),
        "tree": t("Search tree"),
        "black": t("Black stone"),
        "white": t("White stone"),
        "empty": t("Empty point"),
        "dead": t("Dead"),
        "blacks": t("Black's point"),
        "whites": t("White's point"),
        "keys": t("Arrow keys choose a point, and Enter plays or picks it."),
    }
    language = current_language()
    basics = {"size": size, "frames": list(frames), "milliseconds": milliseconds, "labels": labels}
    return basics | {"language": language, "direction": direction(language)} | more


def frame(position: Position, caption: str = "", **more: Any) -> Frame:
    stones = "".join(SYMBOLS[stone] for stone in position.stones.ravel().tolist())
    last = from_vertex(position.last_move or "pass", position.size)
    return {"stones": stones, "last": last, "caption": caption} | more


def owners(for_black: np.ndarray) -> str:
    """A frame's `owners`, from ownership (size, size) between -1 and +1."""
    return "".join(map(str, np.round(4 * for_black + 4).astype(int).ravel().tolist()))


def line(name: str, y: ArrayLike, dots: bool = False) -> dict[str, Any]:
    heights = np.asarray(y, float).round(3).tolist()
    return {"name": with_local_marks(name), "y": heights, "dots": dots}


def graph(
    lines: Mapping[str, ArrayLike],
    x: Sequence[object],
    x_label: str,
    ticks: Sequence[tuple[float, str]],
    follows_frames: bool = True,
) -> dict[str, Any]:
    """Lines over the evenly spaced places that `x` names. The `ticks` also set the y range.

    follows_frames: each place is a frame, which a cursor shows and a click chooses.
    """
    return {
        "lines": [line(name, y) for name, y in lines.items()],
        "count": len(x),
        "x_ticks": [(n, with_local_marks(str(x[n]))) for n in _round_places(x)],
        "x_label": with_local_marks(x_label),
        "ticks": [(height, with_local_marks(text)) for height, text in ticks],
        "follows_frames": follows_frames,
    }


def _round_places(x: Sequence[object]) -> list[int]:
    """The few places to name on an axis: those of round numbers, or else evenly spaced ones."""
    if all(isinstance(each, int | np.integer) for each in x):
        numbers = np.asarray(x)
        for step in (digit * 10**power for power in range(10) for digit in (1, 2, 5)):
            places: list[int] = np.flatnonzero(numbers % step == 0).tolist()
            if 2 <= len(places) <= MOST_TICKS:
                return places
    return list(range(0, len(x), len(x) // MOST_TICKS + 1))


def game_scene(
    positions: Sequence[Position],
    black_rates: ArrayLike,
    for_black: np.ndarray | None = None,
) -> Scene:
    """A game beside its win-rate graph. `for_black` is ownership (positions, size, size)."""
    rates = np.asarray(black_rates)
    frames = [frame(each[0], move_caption(*each)) for each in zip(positions, rates, strict=True)]
    for each, ownership in zip(frames, () if for_black is None else for_black, strict=False):
        each["owners"] = owners(ownership)
    lines = {t("Black's win rate"): rates}
    shown = graph(lines, range(len(rates)), t("Moves played"), PERCENT_TICKS)
    return scene(positions[0].size, frames, stones_link=True, graph=shown)


def move_caption(position: Position, black_rate: float) -> str:
    move = [last_move(position)] if position.move_number else []
    return " · ".join(move + standing(black_rate, None))


def last_move(position: Position) -> str:
    """Its number and its point. A pass leaves no stone to see, so it says who passed."""
    name = move_name(position.last_move)
    if position.last_move == "pass":
        name = t("White passes") if position.to_move == BLACK else t("Black passes")
    return t("Move {n}: {vertex}", n=position.move_number, vertex=name)


def standing(black_rate: float, black_lead: float | None) -> list[str]:
    """Black's win rate and, if it is known, who is ahead by how many points."""
    rate = t("Black's win rate: {rate}", rate=isolated(f"{black_rate:.0%}"))
    return [rate] if black_lead is None else [rate, lead_in_words(black_lead)]


def lead_in_words(black_lead: float) -> str:
    points = number(abs(black_lead), ".1f")
    if black_lead < 0:
        return t("White leads by {points} points", points=points)
    return t("Black leads by {points} points", points=points)


def move_name(vertex: str | None) -> str:
    return t("Pass") if vertex == "pass" else isolated(vertex or "")


def turn_name(position: Position) -> str:
    return t("Black to move") if position.to_move == BLACK else t("White to move")


@cache
def web_file(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def as_html(shown: Scene, afterwards: str = "") -> str:
    """The scene and all that draws it, for a page with no kernel. `afterwards` sees `viewer`."""
    name = f"vn-{uuid.uuid4().hex[:12]}"
    data = json.dumps(shown, separators=(",", ":")).replace("<", "\\u003c")  # stays in the script
    start = f'const viewer = mount(document.getElementById("{name}"), {data});'
    script = f'<script type="module">\n{web_file("viewer.js")}\n{start}\n{afterwards}\n</script>'
    return f'<style>{web_file("viewer.css")}</style><div id="{name}"></div>{script}'
