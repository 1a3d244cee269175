"""Pictures of Go boards."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from numpy.typing import ArrayLike

from valuenet.display.figures.canvas import (
    BLUE,
    INK,
    RED_TO_BLUE,
    WIDTH,
    Picture,
    figure_and_axes,
    picture,
    wrapped,
)
from valuenet.display.language import t
from valuenet.errors import BadInput
from valuenet.go.board import BLACK, EMPTY
from valuenet.go.coordinates import COLUMNS, from_vertex
from valuenet.go.position import Position

WOOD, LINES = "#e8c580", "#5c4520"


@picture
def board(
    position: Position,
    labels: Mapping[str, str] | None = None,
    *,
    heat: ArrayLike | torch.Tensor | None = None,
    ax: Axes | None = None,
) -> Figure:
    """One board. `labels` puts a short text on some vertices.

    heat: (size, size), a number for each point, drawn as a colour under smaller stones. The scale
          starts at 0, or is centred on 0 if any number is negative. NaN and infinity stay blank.
    ax:   your own axes to draw into. Pyplot shows their figure itself, so in a notebook, end a
          cell's last call with a semicolon.
    """
    numbers = None if heat is None else _as_heat(heat, position.size)
    width, height = (3.4, 3.6) if position.size <= 13 else (WIDTH, 4.5)
    if numbers is not None:
        width, height = WIDTH, 3.6  # with room for the colour bar
    figure, axes = figure_and_axes(ax, (width, height))
    if numbers is None:
        draw_board(axes, position)
    else:
        _draw_heat(axes, numbers)
        draw_board(axes, position, named_lines=13, over_heat=True)
    if not axes.get_title():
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
    rows, columns = math.ceil(len(positions) / 2), min(len(positions), 2)
    titles = [wrapped(title, 1.9 if columns == 2 else 3.2) for title in titles]
    figure = Picture((WIDTH, (2.2 + _height(titles)) * rows) if columns == 2 else (3.4, 3.6))
    for number, (position, title) in enumerate(zip(positions, titles, strict=True), 1):
        axes = figure.add_subplot(rows, columns, number)
        draw_board(axes, position, named_lines=10 if columns == 2 else 13)
        axes.set_title(title)
        if not counted:
            continue
        area = np.where(position.stones == EMPTY, position.area(), 0)
        for y, x in np.argwhere(area):
            colour = INK if area[y, x] > 0 else "white"
            axes.add_patch(Rectangle((x - 0.17, y - 0.17), 0.34, 0.34, color=colour, zorder=3))
    return figure


@picture
def policy_and_value(position: Position, policy: np.ndarray, black_rate: float) -> Figure:
    """A policy (size*size + 1,) in percent on the board, beside Black's win rate as a bar."""
    figure = Picture((WIDTH, 3.4))
    left, right = figure.subplots(1, 2, width_ratios=(7, 1))
    draw_board(left, position, named_lines=13)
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
    titles = [wrapped(title, 1.45) for title in named_planes]
    figure = Picture((WIDTH, (1.5 + _height(titles)) * rows))
    for number, (title, plane) in enumerate(zip(titles, named_planes.values(), strict=True), 1):
        axes = figure.add_subplot(rows, 3, number)
        draw_board(axes, position, named_lines=0)
        axes.add_patch(Rectangle((-1, -1), 21, 21, color="white", alpha=0.55, zorder=4))
        for y, x in np.argwhere(plane):
            axes.add_patch(Rectangle((x - 0.25, y - 0.25), 0.5, 0.5, color=BLUE, zorder=5))
        axes.set_title(title, fontsize=10)
    return figure


def draw_board(
    axes: Axes, position: Position, named_lines: int = 19, over_heat: bool = False
) -> None:
    """Lines and stones, with a ring on the last move. x is the column and y the row.

    named_lines: the most coordinates that there is room for along one side.
    over_heat:   the stones are small and outlined, so that they and any colour behind both show.
    """
    radius, ring_radius = (0.3, 0.14) if over_heat else (0.46, 0.22)
    size, last = position.size, position.size - 1
    axes.set(xlim=(-0.6, last + 0.6), ylim=(last + 0.6, -0.6), aspect="equal", facecolor=WOOD)
    axes.hlines(range(size), 0, last, LINES, linewidth=0.7)
    axes.vlines(range(size), 0, last, LINES, linewidth=0.7)
    shown = range(0, size, math.ceil(size / named_lines)) if named_lines else range(0)
    axes.set_xticks(shown, [COLUMNS[column] for column in shown])
    axes.set_yticks(shown, [str(size - row) for row in shown])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for (y, x), stone in np.ndenumerate(position.stones):
        if stone != EMPTY:
            colour = INK if stone == BLACK else "white"
            edge = "white" if over_heat and stone == BLACK else INK
            axes.add_patch(Circle((x, y), radius, fc=colour, ec=edge, lw=0.7, zorder=3))
    if position.last_move not in (None, "pass"):
        x, y = _place(str(position.last_move), size)
        ring = "white" if position.stones[y, x] == BLACK else INK
        axes.add_patch(Circle((x, y), ring_radius, fill=False, edgecolor=ring, lw=1.3, zorder=3))


def _as_heat(heat: ArrayLike | torch.Tensor, size: int) -> np.ma.MaskedArray:
    """(size, size) of float, masked where there is nothing to draw."""
    if isinstance(heat, torch.Tensor):
        heat = heat.detach().cpu().double().numpy()
    try:
        numbers: np.ma.MaskedArray = np.ma.masked_invalid(np.ma.asarray(heat, float))
    except (TypeError, ValueError):
        raise BadInput(f"heat must be an array of numbers, of shape {size, size}") from None
    if numbers.shape != (size, size):
        raise BadInput(
            f"heat must have a number for each point, in the shape {size, size}, "
            f"not {numbers.shape}"
        )
    return numbers


def _draw_heat(axes: Axes, numbers: np.ma.MaskedArray) -> None:
    """A square of colour on each point, and a colour bar. Blue is positive, and red negative."""
    known = numbers.filled(0)
    limit = np.abs(known).max() or 1.0
    colours, lowest = (RED_TO_BLUE, -limit) if known.min() < 0 else ("Blues", 0.0)
    image = axes.imshow(numbers, colours, vmin=lowest, vmax=limit, interpolation="nearest")
    axes.figure.colorbar(image, ax=axes, fraction=0.046, pad=0.04)


def _height(titles: Sequence[str]) -> float:
    """In inches, of the one with the most lines."""
    return 0.2 * max(title.count("\n") + 1 for title in titles)


def _place(vertex: str, size: int) -> tuple[int, int]:
    row, column = divmod(from_vertex(vertex, size), size)
    return column, row
