"""The learning curves of several designs, each trained with several seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from valuenet.display.figures.canvas import (
    GREY,
    WIDTH,
    add_legend,
    figure_and_axes,
    picture,
    wrapped,
)
from valuenet.display.language import t
from valuenet.errors import BadInput
from valuenet.storage import expanded
from valuenet.training.curves import History, band
from valuenet.training.run_folder import HISTORY, read_history
from valuenet.training.trainer import TrainingResult

Run: TypeAlias = TrainingResult | History | str | Path


@picture
def runs(
    designs: Mapping[str, Sequence[Run]],
    metric: str = "validation_mse",
    against: str = "seconds",
    ax: Axes | None = None,
) -> Figure:
    """A line for each design's mean over its seeds, in a band from their lowest to their highest.

    designs: for each name, a run for each seed: what `train` returned, its history, or its folder.
    metric:  a column of the histories. An MSE is drawn beside that of always answering 0.
    against: "seconds" or "step". A line covers only the span in which all its seeds were measured.
    ax:      your own axes to draw into, as in `board`.
    """
    if not isinstance(designs, Mapping) or not designs:
        raise BadInput('give each design a name and its runs: {"name": [run, run, run]}')
    histories = {name: _histories(name, seeds) for name, seeds in designs.items()}
    bands = {name: band(name, seeds, metric, against) for name, seeds in histories.items()}

    figure, axes = figure_and_axes(ax, (WIDTH, 3.2))
    levels = {}  # the constant's error, by the colour of each design
    for name, (x, mean, low, high) in bands.items():
        (line,) = axes.plot(x, mean, label=f"{name} (n = {len(histories[name])})")
        colour = line.get_color()
        axes.fill_between(x, low, high, color=colour, alpha=0.18, lw=0)
        if len(x) == 1:  # neither a line nor a band has any length
            axes.errorbar(x, mean, [abs(mean - low), abs(high - mean)], fmt="o", color=colour)
        errors = _constant_errors(histories[name], metric)
        if errors:
            levels[colour] = float(np.mean(errors))
    if levels and np.ptp(list(levels.values())) < 0.005:  # designs on the same data share one
        levels = {GREY: float(np.mean(list(levels.values())))}
    for number, (colour, level) in enumerate(levels.items()):
        axes.axhline(level, color=colour, ls=":", label=t("Always 0") if number == 0 else None)

    axes.set_xlabel(t("Training time (seconds)") if against == "seconds" else t("Training steps"))
    axes.set_ylabel(t("Validation MSE") if metric == "validation_mse" else metric)
    axes.grid(True)
    key = t("Line: mean of n seeds. Band: their range.")
    if ax is None:
        axes.set_title(wrapped(key, WIDTH - 0.7), fontsize=10)
        add_legend(figure, axes)
    else:
        axes.legend(title=key, fontsize=10, title_fontsize=9, frameon=True)
    return figure


def _histories(name: str, seeds: Sequence[Run]) -> list[History]:
    if isinstance(seeds, TrainingResult | str | Path) or any(isinstance(s, dict) for s in seeds):
        raise BadInput(f"{name}: give a list with a run for each seed, even if there is only one")
    return [_history(name, run) for run in seeds]


def _history(name: str, run: Run) -> History:
    if isinstance(run, TrainingResult):
        return run.history
    if isinstance(run, str | Path):
        path = expanded(run) / HISTORY
        if not path.is_file():
            raise BadInput(f"{run}: it is not a run folder with a {HISTORY}")
        return read_history(path)
    if isinstance(run, list) and all(isinstance(row, dict) for row in run):
        return run
    raise BadInput(
        f"{name}: a run is what `train` returned, its history or its folder, "
        f"not a {type(run).__name__}"
    )


def _constant_errors(histories: list[History], metric: str) -> list[float]:
    """Each error of always answering 0, if the metric is an MSE that was measured beside it."""
    if not metric.endswith("_mse"):
        return []
    column = metric.removesuffix("mse") + "constant_mse"
    return [row[column] for history in histories for row in history if column in row]
