"""Figures with one look, and with letters that are right in every edition."""

import io
import math
from collections.abc import Callable, Sequence
from functools import cache, wraps
from pathlib import Path
from typing import ParamSpec

import matplotlib
import numpy as np
from cycler import cycler
from IPython.display import Image
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Formatter

from valuenet.display.language import current_language
from valuenet.display.numerals import with_local_marks

Arguments = ParamSpec("Arguments")

FONTS = Path(__file__).parent.parent / "fonts"
WIDTH = 4.3  # inches. A phone shows that as 343 pixels, and so 10-point letters as 11
INK, GREY, BLUE, ORANGE, GREEN = "#1f2328", "#6e7781", "#0b62b0", "#c4540a", "#1a7f4b"
PURPLE = "#8250df"

_STYLE = {
    "font.size": 11,
    "axes.titlesize": 11,
    "figure.labelsize": 11,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE, INK]),
    "grid.color": "#e4e7ea",
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.3,
    "figure.constrained_layout.use": True,
}


def picture(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Image]:
    """Turn a function that draws a figure into one that returns an image for a notebook."""

    @wraps(draw)
    def render(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Image:
        with matplotlib.rc_context({**_STYLE, "font.family": font_families()}):  # type: ignore[dict-item]
            figure = draw(*args, **kwargs)
            _localise_numbers(figure)
            if current_language() == "ar" and matplotlib.__version_info__ < (3, 11):
                _shape_arabic(figure)
            png = io.BytesIO()
            figure.savefig(png, format="png", dpi=260, facecolor="white")
        return Image(png.getvalue(), width=round(120 * figure.get_figwidth()))

    return render


def wrapped(text: str, inches: float) -> str:
    """The text, with a new line at each space after which it would be wider than that."""
    lines = []
    for paragraph in text.split("\n"):
        first, *words = paragraph.split(" ")
        lines.append(first)
        for word in words:
            if _inches(f"{lines[-1]} {word}") > inches:
                lines.append(word)
            else:
                lines[-1] += f" {word}"
    return "\n".join(lines)


def add_legend(figure: Figure, axes: Axes) -> None:
    """Name what `axes` shows, in as many columns as fit. The figure grows to make room above."""
    handles, names = axes.get_legend_handles_labels()
    if not names:
        return
    for columns in range(min(len(names), 3), 0, -1):
        # A column is as wide as its longest name, and 0.55 inches more for its sample of line.
        widths = np.array_split([_inches(name) + 0.55 for name in names], columns)
        if sum(map(max, widths)) <= WIDTH:
            break
    figure.legend(handles, names, loc="outside upper center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.22 * math.ceil(len(names) / columns))


def _inches(line: str) -> float:
    font = font_manager.FontProperties()
    return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] / 72


@cache
def font_families() -> list[str]:
    """DejaVu comes with matplotlib, and has Arabic. Japanese and Korean fall back to our fonts."""
    paths = sorted(FONTS.glob("*.otf"))
    for path in paths:
        font_manager.fontManager.addfont(path)
    return ["DejaVu Sans", *(font_manager.FontProperties(fname=path).get_name() for path in paths)]


class _LocalTicks(Formatter):
    """What another formatter writes, with the reader's marks."""

    def __init__(self, english: Formatter) -> None:
        self.english = english

    def __call__(self, x: float, pos: int | None = None) -> str:
        return with_local_marks(str(self.english(x, pos)))

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        return [with_local_marks(str(text)) for text in self.english.format_ticks(list(values))]

    def get_offset(self) -> str:
        return with_local_marks(self.english.get_offset())


def _localise_numbers(figure: Figure) -> None:
    """Ticks get their text only as the figure is drawn."""
    for text in set(figure.findobj(Text)):
        text.set_text(with_local_marks(text.get_text()))
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if not isinstance(english := axis.get_major_formatter(), _LocalTicks):  # axes may share one
            axis.set_major_formatter(_LocalTicks(english))


def _shape_arabic(figure: Figure) -> None:
    """Join and reorder Arabic letters, which matplotlib does itself from 3.11."""
    from arabic_reshaper import reshape
    from bidi import get_display

    for text in set(figure.findobj(Text)):
        text.set_text("\n".join(get_display(reshape(line)) for line in text.get_text().split("\n")))
