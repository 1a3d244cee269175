"""Boards to click and step through. All their frames are made at once, so none needs a kernel."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from valuenet.display import scenes
from valuenet.display.language import isolated, t
from valuenet.display.numerals import number, with_local_marks
from valuenet.display.results import count_in_words, result_in_words
from valuenet.display.scenes import frame, move_name, scene, turn_name
from valuenet.display.widget import Board
from valuenet.go import planes
from valuenet.go.board import EMPTY, sign_of
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.game import counted_result
from valuenet.go.position import IllegalMove, Position
from valuenet.go.win_rate import black_win_rate


def game_viewer(
    positions: Sequence[Position],
    black_rates: ArrayLike,
    black_ownership: np.ndarray | None = None,
    start: int = 0,
) -> Board:
    """Step through a game beside its win-rate graph. A click on a stone goes to its move."""
    return Board(scenes.game_scene(positions, black_rates, black_ownership) | {"start": start})


def sequence(positions: Sequence[Position], captions: Sequence[str] | None = None) -> Board:
    """Step through some positions. Each names the move that led to it, and an end is counted."""
    frames = []
    for n, position in enumerate(positions):
        parts = [scenes.last_move(position)] if n and position.last_move else []
        if captions:
            parts.append(with_local_marks(captions[n]))
        elif not position.is_over:
            parts.append(turn_name(position))
        frames.append(frame(position, " · ".join(parts)))
        if position.is_over:
            count = count_in_words(position.area(), position.komi)
            result = result_in_words(counted_result(position.score()))
            note = f"{t('Two passes in a row end the game.')}\n{count} · {result}"
            frames[-1] |= {"owners": scenes.owners(position.area()), "note": note}
    return Board(scene(positions[0].size, frames, milliseconds=700, stones_link=True))


def try_moves(position: Position, values: Mapping[str, float] | None = None) -> Board:
    """A click plays any one move, and another takes it back. An illegal one gives its reason.

    values: for the side to move, by vertex. They are drawn as a heat map of win rates.
    """
    size, reasons = position.size, illegal_reasons()
    first = frame(
        position, f"{turn_name(position)} · {t('Click an empty point.')}", links={}, notes={}
    )
    frames = [first | ({"heat": _heat(values, size)} if values else {})]
    for index in range(size * size):
        vertex = to_vertex(index, size)
        try:
            after = position.play(index)
        except IllegalMove as error:
            first["notes"][index] = reasons[error.reason]
            continue
        taken = np.count_nonzero((after.stones == EMPTY) & (position.stones != EMPTY))
        parts = [move_name(vertex), t("Stones captured: {count}", count=taken)]
        if values and vertex in values:
            rate = isolated(f"{black_win_rate(values[vertex], position.to_move):.0%}")
            parts.append(t("Black's win rate: {rate}", rate=rate))
        first["links"][index] = len(frames)
        frames.append(frame(after, " · ".join(parts), note=t("Click again to go back."), back=0))
    return Board(scene(size, frames, steps=1))


def heat_maps(
    positions: Sequence[Position],
    values: Sequence[Mapping[str, float]],
    captions: Sequence[str],
    curve: tuple[str, ArrayLike, str, Sequence[object]] | None = None,
) -> Board:
    """A heat map of the mover's win rate after each move, for one position after another.

    curve: a metric for each frame, as its name, its numbers, and the x axis's name and places.
    """
    size, frames = positions[0].size, []
    for position, each, caption in zip(positions, values, captions, strict=True):
        heat = _heat(each, size)
        notes = {at: isolated(f"{to_vertex(at, size)}: {rate}%") for at, rate in heat.items()}
        frames.append(frame(position, with_local_marks(caption), heat=heat, notes=notes))
    shown = scene(size, frames, milliseconds=600)
    if curve:
        name, y, x_label, x = curve
        tenths = 10 * np.asarray(y)
        low, high = np.floor(tenths.min()) / 10, np.floor(tenths.max() + 1) / 10
        ticks = [(float(tick), f"{tick:.2f}") for tick in np.linspace(low, high, 3)]
        shown["graph"] = scenes.graph({name: y}, x, x_label, ticks)
    return Board(shown)


def plane_browser(position: Position, start: int = 0) -> Board:
    """Each of the 49 planes in turn. A click on a point lists the planes that are 1 there."""
    stack = planes.feature_planes(position).reshape(planes.PLANES, -1)
    frames = [
        frame(position, t("Plane {n}: {name}", n=n, name=name), ones=np.flatnonzero(plane).tolist())
        for n, (name, plane) in enumerate(zip(plane_names(), stack, strict=True))
    ]
    notes = {
        index: t(
            "Planes that are 1 at {vertex}: {planes}",
            vertex=isolated(to_vertex(index, position.size)),
            planes=isolated(", ".join(map(str, np.flatnonzero(column)))),
        )
        for index, column in enumerate(stack.T)
    }
    return Board(scene(position.size, frames, milliseconds=700, notes=notes, start=start))


def plane_names() -> list[str]:
    counted = [t("Turns since"), t("Liberties"), t("Capture size"), t("Self-atari size")]
    counted.append(t("Liberties after move"))
    bins = [*(f"= {count}" for count in range(1, planes.BINS)), f"≥ {planes.BINS}"]
    return [
        *(t("Own stones"), t("Opponent's stones"), t("Empty points"), t("Ones")),
        *(f"{name} {count}" for name in counted for count in bins),
        *(t("Ladder capture"), t("Ladder escape"), t("Sensible moves"), t("Zeros")),
        t("Black to move"),
    ]


def running_mean(start: Position, ends: Sequence[Position], levels: Mapping[str, float]) -> Board:
    """Finished games from one position, one a frame, and the mean of their results so far."""
    results = np.sign([end.score() for end in ends]) * sign_of(start.to_move)
    means = np.cumsum(results) / np.arange(1, len(ends) + 1)
    frames = []
    for n, end in enumerate(ends):
        numbers = {"result": number(results[n], "+.0f"), "mean": number(means[n], "+.2f")}
        caption = t("Game {n}: result {result}, mean so far {mean}", n=n + 1, **numbers)
        mean = scenes.line(t("Mean result"), means[: n + 1])
        frames.append(frame(end, caption, owners=scenes.owners(end.area()), lines=[mean]))
    lines = {name: np.full(len(ends), level) for name, level in levels.items()}
    graph = scenes.graph(lines, range(1, len(ends) + 1), t("Games"), scenes.VALUE_TICKS)
    return Board(scene(start.size, frames, milliseconds=200, graph=graph))


def changing_values(
    fixed: Mapping[str, ArrayLike],
    changing: Mapping[str, Sequence[np.ndarray]],
    captions: Sequence[str],
    x_label: str,
    dots: bool = False,
) -> Board:
    """A graph of values. Each of `changing` is (frames, n), and each of `fixed` (n,)."""
    frames = [
        {
            "caption": with_local_marks(caption),
            "lines": [scenes.line(k, y[n], dots) for k, y in changing.items()],
        }
        for n, caption in enumerate(captions)
    ]
    places = range(len(next(iter(changing.values()))[0]))
    graph = scenes.graph(fixed, places, x_label, scenes.VALUE_TICKS, follows_frames=False)
    return Board(scene(0, frames, milliseconds=300, graph=graph))


def _heat(values: Mapping[str, float], size: int) -> dict[int, int]:
    points = {from_vertex(vertex, size): v for vertex, v in values.items() if vertex != "pass"}
    return {index: round(50 * (float(value) + 1)) for index, value in points.items()}


def illegal_reasons() -> dict[str, str]:
    return {
        "occupied": t("That point already has a stone."),
        "suicide": t("Not allowed: the stone would have no liberty."),
        "ko": t("Not allowed: it would repeat an earlier board (ko)."),
    }
