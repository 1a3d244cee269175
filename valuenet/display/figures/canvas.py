"""Figures with one look, and with letters that are right in every edition."""

import inspect
import io
import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec

import matplotlib
import numpy as np
from cycler import cycler
from IPython.display import Image, display
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import Formatter

from valuenet.display.language import current_language, without_isolation
from valuenet.display.numerals import ARABIC_LETTER, with_local_marks
from valuenet.errors import BadInput

Arguments = ParamSpec("Arguments")

FONTS = Path(__file__).parent.parent / "fonts"
WIDTH = 4.3  # inches. A phone shows that as 343 pixels, and so 10-point letters as 11
INK, GREY, BLUE, ORANGE, GREEN = "#1f2328", "#6e7781", "#0b62b0", "#c4540a", "#1a7f4b"
PURPLE = "#8250df"
# From negative to positive. Both ends are light enough for black text, even on a dimmed page.
RED_TO_BLUE = LinearSegmentedColormap.from_list("red to blue", ["#f4795b", "white", "#5aa2dc"])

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
    "savefig.dpi": 260,
    "savefig.facecolor": "white",
}


class Picture(Figure):
    """A figure that shows itself in a notebook. Pyplot does not know of it, so it shows once."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with _style():  # ticks are made as the figure is drawn
            super().savefig(*args, **kwargs)

    def _ipython_display_(self) -> None:
        # Once pyplot is in use, IPython would pass over a `_repr_png_` for its own, coarser one.
        png = io.BytesIO()
        self.savefig(png, format="png")
        display(Image(png.getvalue(), width=round(120 * self.get_figwidth())))


def picture(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Run a function that draws a figure in the book's style, and localise what it wrote.

    If it is given the reader's own `ax`, the other axes of that figure are left alone.
    """

    @wraps(draw)
    def styled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        ax = inspect.signature(draw).bind(*args, **kwargs).arguments.get("ax")
        if ax is not None and not isinstance(ax, Axes):
            raise BadInput(f"ax must be one matplotlib Axes, not a {type(ax).__name__}")
        others = set() if ax is None else set(ax.figure.axes) - {ax}
        with _style():
            figure = draw(*args, **kwargs)
            if ax is None:
                _localise(figure)
            else:
                for text in ax.findobj(Text):  # made with the reader's fonts, which may lack ours
                    text.set_fontfamily([*text.get_fontfamily(), *font_families()])
                for axes in set(figure.axes) - others:
                    _localise(axes)
        return figure

    return styled


def figure_and_axes(ax: Axes | None, inches: tuple[float, float]) -> tuple[Figure, Axes]:
    """The reader's own `ax` and its figure, or else a new picture of that width and height."""
    if ax is None:
        ax = Picture(inches).subplots()
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure, ax


def _style() -> AbstractContextManager[None]:
    return matplotlib.rc_context({**_STYLE, "font.family": font_families()})  # type: ignore[dict-item]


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


def _localise(drawing: Artist) -> None:
    """Give the texts of a figure, or of one of its axes, the reader's numerals and letters."""
    texts = set(drawing.findobj(Text))
    for text in texts:
        lines = with_local_marks(text.get_text()).split("\n")
        text.set_text("\n".join(map(_with_direction_marks, lines)))
    for axis in drawing.findobj(Axis):  # ticks get their text only as the figure is drawn
        english = axis.get_major_formatter()
        if not isinstance(english, _LocalTicks):  # axes may share one
            axis.set_major_formatter(_LocalTicks(english))
    if current_language() == "ar" and matplotlib.__version_info__ < (3, 11):
        _shape_arabic(texts)


def _with_direction_marks(line: str) -> str:
    """The font lacks Unicode's isolates. Its older marks, RLM and LRM, do the same for a number."""
    if not ARABIC_LETTER.search(line):
        return without_isolation(line)
    return line.replace("\u2066", "\u200f\u200e").replace("\u2069", "\u200e\u200f")


def _shape_arabic(texts: set[Text]) -> None:
    """Join and reorder Arabic letters, which matplotlib does itself from 3.11."""
    from arabic_reshaper import reshape
    from bidi import get_display

    for text in texts:
        text.set_text("\n".join(get_display(reshape(line)) for line in text.get_text().split("\n")))
