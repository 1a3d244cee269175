"""Pictures of Go boards."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from valuenet.display.figures.canvas import BLUE, INK, WIDTH, picture
from valuenet.display.language import t
from valuenet.go.board import BLACK, EMPTY
from valuenet.go.coordinates import COLUMNS, from_vertex
from valuenet.go.position import Position

WOOD, LINES = "#e8c580", "#5c4520"


@picture
def board(position: Position, labels: Mapping[str, str] | None = None) -> Figure:
    """One board. `labels` puts a short text on some vertices."""
    figure = Figure((3.8, 4))
    axes = figure.subplots()
    draw_board(axes, position)
    axes.set_title(t("Black to move") if position.to_move == BLACK else t("White to move"))
    for vertex, label in (labels or {}).items():
        if vertex != "pass":
            x, y = _place(vertex, position.size)
            axes.add_patch(Circle((x, y), 0.42, color=BLUE, zorder=4))
            axes.text(x, y, label, color="white", ha="center", va="center_baseline", zorder=5)
    return figure


@picture
def boards(positions: Sequence[Position], titles: Sequence[str], counted: bool = False) -> Figure:
    """Boards side by side, two to a row. If `counted`, small squares show each side's area."""
    rows = math.ceil(len(positions) / 2)
    figure = Figure((WIDTH, 3.45 * rows))
    for number, (position, title) in enumerate(zip(positions, titles, strict=True), 1):
        axes = figure.add_subplot(rows, 2, number)
        draw_board(axes, position)
        axes.set_title(title)
        area = counted * position.area() * (position.stones == EMPTY)
        for y, x in np.argwhere(area):
            colour = INK if area[y, x] > 0 else "white"
            axes.add_patch(Rectangle((x - 0.17, y - 0.17), 0.34, 0.34, color=colour, zorder=3))
    return figure


@picture
def policy_and_value(position: Position, policy: np.ndarray, black_rate: float) -> Figure:
    """A policy (size*size + 1,) in percent on the board, beside Black's win rate as a bar."""
    figure = Figure((WIDTH, 4.2))
    left, right = figure.subplots(1, 2, width_ratios=(4, 1))
    draw_board(left, position)
    left.set_title(t("Policy: where to play? (%)"))
    points = policy[:-1].reshape(position.size, position.size)
    for y, x in np.argwhere(points >= 0.02):
        strength = 0.6 + 0.4 * points[y, x] / points.max()
        left.add_patch(Circle((x, y), 0.44, color=BLUE, alpha=strength, zorder=4))
        label = f"{100 * points[y, x]:.0f}"
        left.text(x, y, label, color="white", ha="center", va="center_baseline", zorder=5)

    right.bar(0, 1, color="white", edgecolor=INK)
    right.bar(0, black_rate, color=INK)
    right.set(xticks=[], ylim=(0, 1), xlim=(-0.6, 0.6), ylabel=t("Black's win rate"))
    right.set_yticks([black_rate], [f"{black_rate:.0%}"])
    right.spines[:].set_visible(False)
    right.set_title(t("Value"))
    return figure


@picture
def planes(position: Position, named_planes: Mapping[str, np.ndarray]) -> Figure:
    """Planes (size, size) by title, three to a row, with a square wherever one is not zero."""
    rows = math.ceil(len(named_planes) / 3)
    figure = Figure((WIDTH, 2.3 * rows))
    for number, (title, plane) in enumerate(named_planes.items(), 1):
        axes = figure.add_subplot(rows, 3, number)
        draw_board(axes, position, coordinates=False)
        axes.add_patch(Rectangle((-1, -1), 21, 21, color="white", alpha=0.55, zorder=4))
        for y, x in np.argwhere(plane):
            axes.add_patch(Rectangle((x - 0.25, y - 0.25), 0.5, 0.5, color=BLUE, zorder=5))
        axes.set_title(title, fontsize=11)
    return figure


def draw_board(axes: Axes, position: Position, coordinates: bool = True) -> None:
    """Lines and stones, with a ring on the last move. x is the column and y the row."""
    size, last = position.size, position.size - 1
    axes.set(xlim=(-0.6, last + 0.6), ylim=(last + 0.6, -0.6), aspect="equal", facecolor=WOOD)
    axes.hlines(range(size), 0, last, LINES, linewidth=0.7)
    axes.vlines(range(size), 0, last, LINES, linewidth=0.7)
    shown = range(size if coordinates else 0)
    axes.set_xticks(shown, [COLUMNS[column] for column in shown])
    axes.set_yticks(shown, [str(size - row) for row in shown])
    axes.tick_params(length=0, labelsize=10 if size <= 13 else 7)
    axes.spines[:].set_visible(False)
    for (y, x), stone in np.ndenumerate(position.stones):
        if stone != EMPTY:
            colour = INK if stone == BLACK else "white"
            axes.add_patch(Circle((x, y), 0.46, facecolor=colour, edgecolor=INK, lw=0.7, zorder=3))
    if position.last_move not in (None, "pass"):
        x, y = _place(str(position.last_move), size)
        ring = "white" if position.stones[y, x] == BLACK else INK
        axes.add_patch(Circle((x, y), 0.22, fill=False, edgecolor=ring, lw=1.3, zorder=3))


def _place(vertex: str, size: int) -> tuple[int, int]:
    row, column = divmod(from_vertex(vertex, size), size)
    return column, row
