"""The checks of the capstone's notebook."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from valuenet.data.inputs import encode
from valuenet.display.language import t
from valuenet.errors import BadInput
from valuenet.go.position import Position
from valuenet.labs.capstone_training import KOMI, SIZE, Build, about_the_heads, built
from valuenet.labs.checking import NotYet, check, require
from valuenet.nets.inputs import run
from valuenet.training.settings import Settings

LEAST_GAIN = 0.03  # in MSE, over always answering 0
MOVES = ("E5", "C4", "G3", "D7", "F7", "C6")


@check
def check_cost(convolution_cost: Callable[..., Any]) -> None:
    for inputs, outputs, width in ((49, 16, 3), (7, 5, 1), (4, 6, 5)):
        answer = convolution_cost(inputs, outputs, width)
        require(np.shape(answer) == (2,), t("Return two numbers: parameters and multiplications."))
        weights, (parameters, products) = inputs * outputs * width**2, answer
        require(parameters != weights, t("Each filter also has a bias."))
        require(
            parameters == weights + outputs,
            t("Each filter has a weight for every input plane and every point of its kernel."),
        )
        require(products != parameters * SIZE**2, t("A bias is added, not multiplied."))
        require(products == weights * SIZE**2, t("Each weight is used once at each of 81 points."))


@check
def check_design(build: Build) -> None:
    """The interface, the range and the budget, and that the value can learn from the board."""
    positions = [Position(SIZE, KOMI)]
    for move in MOVES:
        positions.append(positions[-1].play(move))
    try:
        network = built(build, Settings())
    except BadInput as error:
        raise NotYet(str(error)) from error
    try:
        run(network.train(), encode(positions))
        value = run(network.eval(), encode(positions)).value
        with torch.no_grad():
            alone = run(network, encode(positions[-1:])).value
            # A new network's outputs are small even without a tanh, so push them outwards.
            loud = built(build, Settings())
            for weight in loud.parameters():
                weight.normal_()
            run(loud.train(), encode(positions))
    except BadInput as error:
        raise NotYet(about_the_heads()) from error
    assert value is not None and alone is not None
    require(value.requires_grad, t("The value has no gradient: compute it with torch throughout."))
    require(
        torch.allclose(value[-1:], alone, atol=1e-3),
        t("A position's value depends on the rest of its batch: check which dimensions you pool."),
    )


@check
def check_learning(result: dict[str, Any]) -> None:
    """`result` is from `trial`."""
    gain = np.mean(result["always_zero"]) - np.mean(result["errors"])
    require(
        gain > LEAST_GAIN,
        t(
            "The trial must beat always 0 by {gain}. Try another learning rate, smaller batches, "
            "or batch normalisation.",
            gain=LEAST_GAIN,
        ),
    )


@check
def check_interval(gain_interval: Callable[..., Any]) -> None:
    random = np.random.default_rng(0)
    for games in (300, 400):
        old = random.uniform(0.3, 2, games)
        new = old - random.normal(0.1, 0.05, games)
        answer = gain_interval(old.copy(), new.copy())
        require(np.shape(answer) == (2,), t("Return two numbers: the low end and the high end."))
        centre, margin = np.mean(answer), (answer[1] - answer[0]) / 2
        require(
            np.isclose(centre, np.mean(old - new), rtol=1e-4),
            t("Centre the interval on the mean gain: old error minus new error."),
        )
        # Either estimate of the standard deviation will do, and so will 2 for 1.96.
        ratio = margin / (1.96 * np.std(old - new) / np.sqrt(games))
        require(
            not np.isclose(ratio, np.sqrt(games), rtol=0.03),
            t("That is the spread of single games. Their mean varies less."),
        )
        require(ratio < 5, t("Too wide: subtract game by game before you measure the spread."))
        require(
            np.isclose(ratio, 1, rtol=0.03),
            t("Go 1.96 standard errors each way from the mean, with the low end first."),
        )
