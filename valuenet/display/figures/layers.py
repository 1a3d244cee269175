"""Pictures of what a network's layers do: a convolution at work, and an error on its way back."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from valuenet.display.figures.boards import draw_board
from valuenet.display.figures.canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    WIDTH,
    Picture,
    picture,
    wrapped,
)
from valuenet.display.language import t
from valuenet.go.coordinates import from_vertex
from valuenet.go.position import Position
from valuenet.nets.alphago import ValueNetwork


@picture
def sliding_convolution(
    plane: np.ndarray, kernel: np.ndarray, output: np.ndarray, stops: Sequence[str]
) -> Figure:
    """A row for each vertex in `stops`: the window there, the kernel, and the output so far.

    plane and output are (size, size), and the kernel (3, 3).
    """
    size = len(plane)
    figure = Picture((WIDTH, 0.5 + 1.7 * len(stops)))
    rows = figure.subplots(len(stops), 3, width_ratios=(size + 2, 5.5, size), squeeze=False)
    for (left, middle, right), vertex in zip(rows, stops, strict=True):
        point = from_vertex(vertex, size)
        row, column = divmod(point, size)
        _numbers(left, np.pad(plane, 1), border=1)
        _frame(left, row, column, 3)
        _numbers(middle, kernel)
        _frame(middle, 0, 0, 3)
        middle.set_xlim(-1.75, 3.75)
        for x, sign in ((-1.3, "×"), (3.3, "→")):
            middle.text(x, 1, sign, ha="center", va="center_baseline")
        _numbers(right, output, count=point + 1)
        _frame(right, row, column, 1)
    titles = t("Input, with padding"), t("Kernel"), t("Output so far")
    for axes, title, inches in zip(rows[0], titles, (1.6, 1.1, 1.1), strict=True):
        axes.set_title(wrapped(title, inches), fontsize=10)
    return figure


def _numbers(axes: Axes, grid: np.ndarray, border: int = 0, count: int | None = None) -> None:
    """A grid with its first `count` numbers. Those of the border are grey."""
    size = len(grid)
    axes.set(xlim=(-0.6, size - 0.4), ylim=(size - 0.4, -0.6), aspect="equal")
    axes.set_axis_off()
    for point, ((y, x), number) in enumerate(np.ndenumerate(grid)):
        is_shown = count is None or point < count
        is_inside = border <= min(y, x) and max(y, x) < size - border
        strength = 0.35 * abs(number) / (np.abs(grid).max() or 1) * is_shown
        if is_inside:
            square = Rectangle((x - 0.5, y - 0.5), 1, 1, fc=(BLUE, strength), ec=GREY, lw=0.5)
            axes.add_patch(square)
        if is_shown:
            look = {"color": INK if is_inside else GREY, "fontsize": 10}
            axes.text(x, y, f"{number:g}", look, ha="center", va="center_baseline")


def _frame(axes: Axes, row: int, column: int, width: int) -> None:
    axes.add_patch(Rectangle((column - 0.5, row - 0.5), width, width, fill=False, ec=ORANGE, lw=2))


@picture
def receptive_fields(position: Position, named_fields: Mapping[str, np.ndarray]) -> Figure:
    """Fields (size, size) by title, three to a row, shaded where they are 1."""
    rows = math.ceil(len(named_fields) / 3)
    figure = Picture((WIDTH, 1.7 * rows))
    for number, (title, field) in enumerate(named_fields.items(), 1):
        axes = figure.add_subplot(rows, 3, number)
        draw_board(axes, position, named_lines=0)
        axes.imshow(np.ones(field.shape), "Blues", vmin=0, vmax=1.6, alpha=0.7 * field, zorder=2)
        axes.set_title(title, fontsize=10)
    return figure


@picture
def error_flowing_back(network: ValueNetwork, planes: np.ndarray, result: float) -> Figure:
    """Each step's activations on the way to the loss, beside the loss's gradient there."""
    steps = traced_back(network, planes, result)
    steps[0] = steps[0][0][:1], steps[0][1]  # only the mover's stones, as all planes average out
    layers = [t("Layer {n}", n=n) for n in range(1, len(steps) - 2)]
    names = [t("Input planes"), *layers, t("Fully connected"), t("Value")]
    figure = Picture((WIDTH, 1.3 + 0.85 * len(steps)))
    axes = figure.subplots()
    axes.set(xlim=(-2.5, 2.5), ylim=(len(steps) + 0.2, -0.5), aspect="equal")
    axes.set_axis_off()
    (value, slope), last = steps[-1], len(steps) - 1
    columns = (
        (-1.35, t("Forwards: activations"), "Blues", BLUE, "->", f"v = {value:+.2f}"),
        (1.35, t("Backwards: gradients"), "Oranges", ORANGE, "<-", f"2(v − z) = {slope:+.2f}"),
    )
    for side, (x, title, shades, colour, arrow, formula) in enumerate(columns):
        axes.text(x, -0.5, wrapped(title, 1.5), color=colour, ha="center", va="bottom")
        axes.text(x, last, formula, color=colour, ha="center", va="center", fontsize=10)
        for row, step in enumerate(steps[:-1]):
            extent = (x - 0.36, x + 0.36, row + 0.36, row - 0.36)
            axes.imshow(_as_map(step[side]), shades, vmin=0, extent=extent)
            axes.add_patch(Rectangle((x - 0.36, row - 0.36), 0.72, 0.72, fill=False, ec=GREY))
        for row in range(len(steps)):
            start = x, row + (0.15 if row == last else 0.36)
            end = (x / 2, row + 0.75) if row == last else (x, row + 0.64 + 0.2 * (row == last - 1))
            axes.annotate("", end, start, arrowprops={"arrowstyle": arrow, "color": colour})
    for row, name in enumerate(names[:-1]):
        axes.text(0, row, wrapped(name, 1.4), ha="center", va="center", fontsize=10)
    axes.text(0, last, names[-1], ha="center", va="center", fontsize=10)
    loss = f"(v − z)² = {(value - result) ** 2:.2f}\nz = {result:+g}"
    axes.text(0, last + 1, loss, ha="center", va="center", fontsize=10)
    return figure


def traced_back(
    network: ValueNetwork, planes: np.ndarray, result: float
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Numbers and their gradients: of the planes, each trunk layer, the hidden units, the value."""
    weight = network.output.weight
    features = torch.tensor(planes[None], dtype=weight.dtype, device=weight.device)
    steps = [features.requires_grad_()]
    for layer in network.trunk:
        features = layer(features)
        if isinstance(layer, torch.nn.ReLU):
            steps.append(features)
    steps.append(torch.relu(network.hidden(network.to_points(features).flatten(1))))
    steps.append(torch.tanh(network.output(steps[-1])))
    gradients = torch.autograd.grad(((steps[-1] - result) ** 2).sum(), steps)
    return [
        (step.numpy(force=True).squeeze(), gradient.numpy(force=True).squeeze())
        for step, gradient in zip(steps, gradients, strict=True)
    ]


def _as_map(numbers: np.ndarray) -> np.ndarray:
    """The mean size at each point of (channels, size, size), or hidden units laid in a square."""
    return np.abs(numbers).mean(0) if numbers.ndim == 3 else np.abs(numbers).reshape(16, -1)
