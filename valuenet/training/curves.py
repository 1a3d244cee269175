"""A run's history as a picture: live in a notebook, in its folder, and beside other runs'.

It is plain SVG, since training must not need the plotting packages or wait for them.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from html import escape
from typing import Any

import numpy as np

History = list[dict[str, float]]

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


def picture(runs: Mapping[str, History]) -> str:
    """A panel for each metric that the runs have, with a colour for each run."""
    panels = {name: lines for name in PANELS if (lines := list(_lines(name, runs)))}
    rows = [row for history in runs.values() for row in history]
    if all(row.get("train_taught_mse") == row.get("train_mse") for row in rows):
        panels.pop("taught_mse", None)  # without a search or a teacher, the labels are the results
    shapes, key = [], dict[str, str]()
    for n, (name, lines) in enumerate(panels.items()):
        key |= {label: pen for label, pen, _ in lines if label}
        place = f"translate({n % 2 * WIDTH} {n // 2 * HEIGHT})"
        shapes += [f'<g transform="{place}">', *_panel(PANELS[name], lines), "</g>"]
    width, y = WIDTH * min(max(len(panels), 1), 2), HEIGHT * math.ceil(len(panels) / 2)
    for label, pen in key.items():
        y += LINE
        shapes += [f'<path d="M{LEFT} {y - 4}h32" {pen}/>', _text(LEFT + 40, y, label, "start")]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {y + LINE}" width="{width}" '
        f'role="img" aria-label="Learning curves" font-family="sans-serif" font-size="12" '
        f'style="max-width:100%;direction:ltr"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(shapes)}</svg>"
    )


def _lines(name: str, runs: Mapping[str, History]) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each line's label, pen, and points (n, 2)."""
    for colour, (run, history) in zip(COLOURS, runs.items(), strict=False):
        for part, dashes in DASHES.items():
            column = f"{part}_{name}".replace("constant", "validation_constant").lstrip("_")
            points = [
                (r["step"], r[column]) for r in history if math.isfinite(r.get(column, math.nan))
            ]
            if points:
                pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
                yield f"{run} {part}".strip(), pen, np.array(points)


def _panel(title: str, lines: list[tuple[str, str, np.ndarray]]) -> Iterator[str]:
    steps, metrics = np.concatenate([points for _, _, points in lines]).T
    across, step_ticks = _axis(np.append(steps, 0), LEFT, RIGHT)
    up, figure_ticks = _axis(metrics, BOTTOM, TOP)
    yield _text(WIDTH / 2, 18, title) + _text(WIDTH / 2, HEIGHT - 8, "Step")
    for tick in step_ticks:
        yield _text(across(tick), BOTTOM + 16, f"{tick:,.10g}")
    for tick in figure_ticks:
        yield f'<path d="M{LEFT} {up(tick):.1f}H{RIGHT}" stroke="#ddd"/>'
        yield _text(LEFT - 6, up(tick) + 4, f"{tick:.4g}", "end")
    for _, pen, points in lines:
        path = " ".join(f"{across(step):.1f},{up(metric):.1f}" for step, metric in points)
        yield f'<path d="M{path}{"h4" * (len(points) == 1)}" {pen}/>'


def _axis(values: np.ndarray, start: int, end: int) -> tuple[Callable[[float], float], np.ndarray]:
    """From a value to its pixel, and some round values that span them all."""
    rough = max(np.ptp(values), 0.01) / 5
    gap = next(g for k in (1, 2, 5, 10) if (g := k * 10 ** math.floor(math.log10(rough))) >= rough)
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
