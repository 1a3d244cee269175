"""A run's history as a picture: live in a notebook, in its folder, and beside other runs'.

It is plain SVG, since training must not need the plotting packages or wait for them.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from typing import Any, NamedTuple

import numpy as np

from valuenet.errors import BadInput

History = list[dict[str, float]]

X_AXES = {"step": "Step", "seconds": "Seconds"}
PANELS = {
    "mse": "Value error (MSE)",
    "taught_mse": "Error against the labels (MSE)",
    "move_accuracy": "Share of moves predicted",
    "win_rate_against_first": "Win rate against the first",
}
# What a metric was measured on -> the dashes of its line. The constant always answers 0.
DASHES = {"validation": "none", "train": "7 4", "records": "9 3 2 3", "": "none", "constant": "2 3"}
COLOURS = ("#1f6fc4", "#d1590f", "#23864a", "#a03bb0", "#8a6d00", "#c2255c", "#0b8793", "#555555")
WIDTH, HEIGHT, LINE = 380, 250, 18  # pixels: of a panel, and of a line of the key
LEFT, RIGHT, TOP, BOTTOM = 48, WIDTH - 24, 30, HEIGHT - 42


class Band(NamedTuple):
    """One metric of one design, over its seeds. Each array is (n,)."""

    x: np.ndarray  # steps, or seconds since the start
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


def band(name: str, seeds: Sequence[History], metric: str, against: str) -> Band:
    """The mean and range of a design's runs, over the span in which they were all measured.

    Seeds are measured at different times, so each is interpolated at the times of the others.
    """
    if against not in X_AXES:
        raise BadInput(f"against must be 'seconds' or 'step', not {against!r}")
    if not seeds:
        raise BadInput(f"{name}: it has no runs")
    curves = [_curve(name, history, metric, against) for history in seeds]
    start = max(x[0] for x, _ in curves)
    end = min(x[-1] for x, _ in curves)
    if start > end:
        raise BadInput(
            f"{name}: one run ends at {end:g} ({against}), before another is first measured at "
            f"{start:g}, so they have no mean: validate more often"
        )
    shared = np.unique(np.concatenate([x for x, _ in curves]))
    shared = shared[(start <= shared) & (shared <= end)]
    values = np.array([np.interp(shared, x, y) for x, y in curves])  # (seeds, n)
    return Band(shared, values.mean(0), values.min(0), values.max(0))


def _curve(name: str, history: History, metric: str, against: str) -> tuple[np.ndarray, np.ndarray]:
    """The x (n,) and y (n,) of the rows that have the metric."""
    if not _has(history, metric):
        known = ", ".join(dict.fromkeys(column for row in history for column in row))
        raise BadInput(f"{name}: a run has no numbers for {metric!r}. It has: {known or 'no rows'}")
    x = np.array([row.get(against, math.nan) for row in history], float)
    y = np.array([row.get(metric, math.nan) for row in history], float)
    if against == "seconds":
        x = x.cumsum()  # each row has the time since the row before
    if not np.isfinite(x).all() or (np.diff(x) < 0).any():
        raise BadInput(f"{name}: each row of a run needs its {against!r}, in the order of training")
    return x[np.isfinite(y)], y[np.isfinite(y)]


def _has(history: History, metric: str) -> bool:
    return any(math.isfinite(row.get(metric, math.nan)) for row in history)


class _Line(NamedTuple):
    label: str
    colour: str
    dashes: str
    band: Band

    @property
    def pen(self) -> str:
        return (
            f'fill="none" stroke="{self.colour}" stroke-width="2" stroke-dasharray="{self.dashes}"'
        )


def picture(runs: Mapping[str, History], against: str = "step") -> str:
    """A panel for each metric that the runs have, with a colour for each run."""
    return banded_picture({name: [history] for name, history in runs.items()}, against)


def banded_picture(designs: Mapping[str, Sequence[History]], against: str = "step") -> str:
    """Likewise, with a colour for each design, and a band over the range of its runs."""
    panels = {metric: list(_lines(metric, designs, against)) for metric in PANELS}
    panels = {metric: lines for metric, lines in panels.items() if lines}
    rows = [row for seeds in designs.values() for history in seeds for row in history]
    if all(row.get("train_taught_mse") == row.get("train_mse") for row in rows):
        panels.pop("taught_mse", None)  # without a search or a teacher, the labels are the results

    shapes: list[str] = []
    key: dict[str, str] = {}
    for n, (metric, lines) in enumerate(panels.items()):
        key |= {line.label: line.pen for line in lines if line.label}
        place = f"translate({n % 2 * WIDTH} {n // 2 * HEIGHT})"
        panel = _panel(PANELS[metric], X_AXES[against], lines)
        shapes += [f'<g transform="{place}">', *panel, "</g>"]
    width = WIDTH * min(max(len(panels), 1), 2)
    y = HEIGHT * math.ceil(len(panels) / 2)
    for label, pen in key.items():
        y += LINE
        shapes += [f'<path d="M{LEFT} {y - 4}h32" {pen}/>', _text(LEFT + 40, y, label, "start")]
    if any(len(seeds) > 1 for seeds in designs.values()):
        y += LINE
        shapes.append(_text(LEFT, y, "Line: mean of n runs. Band: their range.", "start"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {y + LINE}" width="{width}" '
        f'role="img" aria-label="Learning curves" font-family="sans-serif" font-size="12" '
        f'style="max-width:100%;direction:ltr"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(shapes)}</svg>"
    )


def _lines(metric: str, designs: Mapping[str, Sequence[History]], against: str) -> Iterator[_Line]:
    for colour, (name, seeds) in zip(COLOURS, designs.items(), strict=False):
        count = f" (n = {len(seeds)})" if len(seeds) > 1 else ""
        for part, dashes in DASHES.items():
            column = f"{part}_{metric}".replace("constant", "validation_constant").lstrip("_")
            if all(_has(history, column) for history in seeds):
                label = f"{name}{count} {part}".strip()
                yield _Line(label, colour, dashes, band(name, seeds, column, against))


def _panel(title: str, x_label: str, lines: list[_Line]) -> Iterator[str]:
    bands = [line.band for line in lines]
    across, x_ticks = _axis(np.concatenate([[0], *(each.x for each in bands)]), LEFT, RIGHT)
    up, y_ticks = _axis(np.concatenate([[*each.low, *each.high] for each in bands]), BOTTOM, TOP)

    def points(xs: np.ndarray, ys: np.ndarray) -> str:
        return " ".join(f"{across(x):.1f},{up(y):.1f}" for x, y in zip(xs, ys, strict=True))

    yield _text(WIDTH / 2, 18, title) + _text(WIDTH / 2, HEIGHT - 8, x_label)
    for tick in x_ticks:
        yield _text(across(tick), BOTTOM + 16, f"{tick:,.10g}")
    for tick in y_ticks:
        yield f'<path d="M{LEFT} {up(tick):.1f}H{RIGHT}" stroke="#ddd"/>'
        yield _text(LEFT - 6, up(tick) + 4, f"{tick:.4g}", "end")
    for line in lines:
        x, mean, low, high = line.band
        if (low < high).any():
            outline = f"{points(x, low)} {points(x[::-1], high[::-1])}"
            paint = f'fill="{line.colour}" stroke="{line.colour}" opacity="0.18"'
            yield f'<polygon points="{outline}" {paint}/>'
        stub = "h4" if len(x) == 1 else ""  # one point would be a line of no length
        yield f'<path d="M{points(x, mean)}{stub}" {line.pen}/>'


def _axis(values: np.ndarray, start: int, end: int) -> tuple[Callable[[float], float], np.ndarray]:
    """From a value to its pixel, and some round values that span them all."""
    rough = max(np.ptp(values), 0.01) / 5
    power = 10 ** math.floor(math.log10(rough))
    gap = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= rough)
    first = math.floor(values.min() / gap)
    ticks = gap * np.arange(first, max(math.ceil(values.max() / gap), first + 1) + 1)
    return lambda value: float(np.interp(value, ticks[[0, -1]], (start, end))), ticks


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


class LiveCurves:
    """In a notebook, one picture that is redrawn for each history. Elsewhere it does nothing."""

    def __init__(self) -> None:
        self._shown: Any = None

    def __call__(self, history: History) -> None:
        with suppress(ImportError):
            from IPython import display, get_ipython

            if not hasattr(get_ipython(), "kernel"):
                return
            image = display.HTML(picture({"": history}))
            if self._shown is None:
                self._shown = display.display(image, display_id=True)
            else:
                self._shown.update(image)
