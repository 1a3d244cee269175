"""Figures with one look, and with letters that are right in every edition."""

import io
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import ParamSpec

import matplotlib
from cycler import cycler
from IPython.display import Image
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from valuenet.display.language import current_language

Arguments = ParamSpec("Arguments")

FONTS = Path(__file__).parent.parent / "fonts"
WIDTH = 6.2  # inches: small enough that labels can be read on a phone
INK, GREY, BLUE, ORANGE, GREEN = "#1f2328", "#6e7781", "#0b62b0", "#c4540a", "#1a7f4b"
PURPLE = "#8250df"

_STYLE = {
    "font.size": 12,
    "axes.titlesize": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE, INK]),
    "grid.color": "#e4e7ea",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


def picture(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Image]:
    """Turn a function that draws a figure into one that returns an image for a notebook."""

    @wraps(draw)
    def render(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Image:
        with matplotlib.rc_context({**_STYLE, "font.family": font_families()}):  # type: ignore[dict-item]
            figure = draw(*args, **kwargs)
            if current_language() == "ar" and matplotlib.__version_info__ < (3, 11):
                _shape_arabic(figure)
            png = io.BytesIO()
            figure.savefig(png, format="png", dpi=200, facecolor="white")
        return Image(png.getvalue(), width=round(100 * figure.get_figwidth()))

    return render


@cache
def font_families() -> list[str]:
    """DejaVu comes with matplotlib, and has Arabic. Japanese and Korean fall back to our fonts."""
    paths = sorted(FONTS.glob("*.otf"))
    for path in paths:
        font_manager.fontManager.addfont(path)
    return ["DejaVu Sans", *(font_manager.FontProperties(fname=path).get_name() for path in paths)]


def _shape_arabic(figure: Figure) -> None:
    """Join and reorder Arabic letters, which matplotlib does itself from 3.11."""
    from arabic_reshaper import reshape
    from bidi import get_display

    for text in set(figure.findobj(Text)):
        text.set_text("\n".join(get_display(reshape(line)) for line in text.get_text().split("\n")))
