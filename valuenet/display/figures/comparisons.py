"""Graphs that put a chapter's own run of an experiment beside the recorded one."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike

from valuenet.analysis.experiments import Result
from valuenet.display.figures.canvas import (
    GREY,
    RED_TO_BLUE,
    WIDTH,
    Picture,
    add_legend,
    picture,
    wrapped,
)
from valuenet.display.language import t
from valuenet.go.coordinates import vertices

Lines = Mapping[str, ArrayLike]
MARKERS = "os^Dv"


@picture
def both_runs(
    runs: Sequence[Result],
    lines_of: Callable[[Result], Lines],
    x: str | Callable[[Result], Any],
    x_label: str,
    y_label: str,
    *,
    log_x: bool = False,
) -> Figure:
    """A panel for this run and one for the recorded run. `x` is a result's name, or makes the x.

    The x is (n,), or has such a row for each line.
    A line is (n,), or (seeds, n) for its median in a band from lowest to highest. One number is
    drawn as a level.
    """
    figure, panels = _panels(x_label, y_label)
    for axes, run in zip(panels, runs, strict=True):
        places = run[x] if isinstance(x, str) else x(run)
        curves = 0
        levels = cycle(("--", ":", "-."))
        for name, y in lines_of(run).items():
            if np.ndim(y) == 0:
                axes.axhline(float(np.asarray(y)), color=GREY, ls=next(levels), label=name)
                continue
            rows, own = np.atleast_2d(y), places[curves] if np.ndim(places[0]) else places
            style = {"marker": MARKERS[curves % len(MARKERS)], "markersize": 4, "label": name}
            (drawn,) = axes.plot(own, np.median(rows, axis=0), **style)  # type: ignore[arg-type]
            axes.fill_between(own, rows.min(0), rows.max(0), color=(drawn.get_color(), 0.18), lw=0)
            curves += 1
        if log_x:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(FuncFormatter(lambda tick, _: f"{tick:g}"))
            axes.xaxis.get_major_locator().set_params(numticks=3)  # type: ignore[call-arg]
        else:
            axes.xaxis.set_major_locator(MaxNLocator(3, steps=(1, 2, 2.5, 5)))
        axes.grid()
    add_legend(figure, panels[0])
    return figure


@picture
def both_bars(
    runs: Sequence[Result],
    bars_of: Callable[[Result], Lines],
    x: ArrayLike,
    x_label: str,
    y_label: str,
) -> Figure:
    """Likewise, with a group of bars at each of the evenly spaced `x`."""
    figure, panels = _panels(x_label, y_label)
    places = np.asarray(x)
    for axes, run in zip(panels, runs, strict=True):
        bars = bars_of(run)
        width = 0.85 * (places[1] - places[0]) / len(bars)
        for n, (name, heights) in enumerate(bars.items()):
            axes.bar(places + (n - (len(bars) - 1) / 2) * width, heights, width, label=name)
    add_legend(figure, panels[0])
    return figure


@picture
def surfaces(named_tables: Mapping[str, np.ndarray], limit: float = 1) -> Figure:
    """Tables (9, 9) of numbers from -`limit` to `limit`, by Black's move and White's reply."""
    columns = min(len(named_tables), 2)
    rows, names = -(-len(named_tables) // columns), vertices(3)[:-1]
    figure = Picture((WIDTH, 2.25 * rows + 1.1 if columns == 2 else 3.8))
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, (title, numbers) in zip(panels, named_tables.items(), strict=True):
        image = axes.imshow(numbers, RED_TO_BLUE, vmin=-limit, vmax=limit)
        axes.set_title(wrapped(title, 3.9 / columns), fontsize=10)
        axes.set_xticks(range(9), names, rotation=90 if columns == 2 else 0)
        axes.set_yticks(range(9), names)
        axes.set_facecolor("#b8bec4")
        for draw_lines in (axes.hlines, axes.vlines):
            draw_lines(np.arange(8) + 0.5, -0.5, 8.5, "white", linewidth=0.8)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        for y, x in np.argwhere(~np.isnan(numbers)) if columns == 1 else ():
            axes.text(x, y, f"{numbers[y, x]:+g}", ha="center", va="center", size=10)
    figure.supxlabel(t("White's reply"))
    figure.supylabel(t("Black's first move"))
    side = "top" if columns == 2 else "right"
    figure.colorbar(image, ax=panels, location=side, shrink=0.6, ticks=[-limit, 0, limit])
    return figure


def _panels(x_label: str, y_label: str) -> tuple[Figure, list[Axes]]:
    figure = Picture((WIDTH, 3.1))
    panels = list(figure.subplots(1, 2, sharey=True))
    for axes, title in zip(panels, (t("This run"), t("Recorded run")), strict=True):
        axes.set_title(title)
    figure.supxlabel(x_label)
    panels[0].set_ylabel(y_label)
    return figure, panels
