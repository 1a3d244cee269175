"""A run's history as a picture: live in a notebook, in its folder, and beside other runs'."""

import io
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

History = list[dict[str, float]]

# A panel's title -> its figure, and whether that is a share.
PANELS = {
    "Value error (MSE)": ("mse", False),
    "Error against the labels (MSE)": ("taught_mse", False),
    "Moves predicted": ("move_accuracy", True),
    "Win rate against the first": ("win_rate_against_first", True),
}
# What a figure was measured on -> its line.
STYLES = {"validation_": "-", "train_": "--", "records_": "-.", "": "-"}


def picture(runs: Mapping[str, History], form: str = "png") -> bytes:
    """Each run has a colour. A dotted line is the error of always answering 0."""
    from matplotlib.figure import Figure  # here, since it takes half a second
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    panels = {title: panel for title, panel in PANELS.items() if _is_worth_drawing(panel[0], runs)}
    figure = Figure((4.4 * max(len(panels), 1), 3.4), layout="constrained")
    for n, (title, (name, is_share)) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), n, title=title, xlabel="Step")
        for colour, (run, history) in enumerate(runs.items()):
            lines = {part + name: (style, part[:-1]) for part, style in STYLES.items()}
            if name == "mse":
                lines["validation_constant_mse"] = (":", "constant")
            for column, (style, part) in lines.items():
                if points := [(row["step"], row[column]) for row in history if column in row]:
                    # A run's name is text: "$" would start a formula, and a first "_" hide it.
                    label = " " + f"{run} {part}".strip().replace("$", r"\$")
                    marker = "." if len(points) < 30 and style != ":" else ""
                    axes.plot(
                        *zip(*points, strict=True),
                        f"{marker}{style}",
                        color=f"C{colour}",
                        label=label,
                    )
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        if is_share:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
        if any(line.get_label() != " " for line in axes.lines):
            axes.legend(fontsize="small")
    figure.savefig(file := io.BytesIO(), format=form)
    return file.getvalue()


def _is_worth_drawing(name: str, runs: Mapping[str, History]) -> bool:
    rows = [row for history in runs.values() for row in history]
    if name == "taught_mse":  # without a search or a teacher, the labels are the results
        return any(row.get("train_taught_mse") != row.get("train_mse") for row in rows)
    return any(part + name in row for row in rows for part in STYLES)


class LiveCurves:
    """In a notebook, one picture that is redrawn for each history. Elsewhere it does nothing."""

    def __init__(self) -> None:
        self._shown: Any = None

    def __call__(self, history: History) -> None:
        with suppress(ImportError):
            from IPython import display, get_ipython

            if not hasattr(get_ipython(), "kernel"):
                return
            image = display.Image(picture({"": history}))
            if self._shown is None:
                self._shown = display.display(image, display_id=True)
            else:
                self._shown.update(image)
