"""The checks of lab 2: a training loop that overfits, and its cure."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from valuenet.display.language import t
from valuenet.go.game import Game
from valuenet.go.planes import PLANES, feature_planes
from valuenet.go.symmetry import SYMMETRIES, transform_planes
from valuenet.labs.checking import check, require
from valuenet.nets.devices import choose_device

Answer = Callable[..., Any]

BATCH_SIZE = 64
MARGIN = 0.1  # by which the cured network's error must beat both of its rivals


class Probe(nn.Module):
    """A value network with three weights, which notes how it is used."""

    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.tensor([0.5, -0.3, 0.8], device=choose_device()))
        self.batches: list[list[int]] = []  # the numbers of the positions in each call
        self.modes: set[bool] = set()
        self.with_gradients = False

    def values(self, planes: Tensor) -> Tensor:
        """(n, 49, 9, 9) -> (n,), without taking notes."""
        return torch.tanh((planes[:, 1:4, 0, 0] * self.weight).sum(1))

    def forward(self, planes: Tensor) -> Tensor:
        self.batches.append(planes[:, 0, 0, 0].long().tolist())
        self.modes.add(self.training)
        self.with_gradients |= torch.is_grad_enabled()
        return self.values(planes)


def _numbered_data(count: int) -> tuple[Tensor, Tensor]:
    """Planes (count, 49, 9, 9) whose first entry is the position's number, and labels (count,)."""
    planes = np.zeros((count, PLANES, 9, 9), np.float32)
    planes[:, 0, 0, 0] = np.arange(count)
    planes[:, 1:4, 0, 0] = np.random.default_rng(0).normal(size=(count, 3))
    tensor = torch.from_numpy(planes).to(choose_device())
    return tensor, tensor[:, 1, 0, 0].sign()


def _same(first: Tensor, second: Tensor) -> bool:
    return torch.allclose(first, second, atol=1e-4)


def _broadcast_hint() -> str:
    return t("Every value is compared with every label. Both need the shape (n,), and not (n, 1).")


@check
def examples(answer: Answer) -> None:
    numbers, turns = [3, 0, 2, 1], np.array([-1, 1, 1, -1])
    for result, for_black in (("B+1", 1), ("W+1", -1), ("B+12", 1), ("0", 0)):
        game = Game(9, 7, ("E5", "C3", "G4", "C7", "pass", "pass"), result=result)
        pair = answer(game, numbers)
        require(
            isinstance(pair, tuple | list)
            and [np.shape(each) for each in pair] == [(4, PLANES, 9, 9), (4,)],
            t("Return planes of shape (n, 49, 9, 9), and labels of shape (n,)."),
        )
        planes, labels = map(np.asarray, pair)
        require(
            np.array_equal(planes, [feature_planes(game.position(n)) for n in numbers]),
            t("These are not the planes of the positions that were asked for, in their order."),
        )
        require(
            not for_black or np.any(labels != for_black),
            t("Every label is Black's result. It should be the result for the side to move."),
        )
        require(
            np.array_equal(labels, for_black * turns),
            t("A label is 1 if the side to move won, -1 if it lost, and 0 after a draw."),
        )


@check
def hold_out(answer: Answer) -> None:
    # Forty games of different lengths, neither in order nor numbered from 0.
    lengths = np.arange(40) % 7 + 5
    numbers = np.random.default_rng(0).permutation(np.repeat(100 + 3 * np.arange(40), lengths))
    choices = set()
    for seed, share in enumerate((0.25, 0.25, 0.25, 0.12)):
        held = np.asarray(answer(numbers.copy(), share, np.random.default_rng(seed)))
        require(
            held.dtype == bool and held.shape == numbers.shape,
            t("Return one True or False for each position."),
        )
        games = frozenset(numbers[held])
        require(
            games.isdisjoint(numbers[~held]),
            t("Some games have positions on both sides, so their results leak. Split by game."),
        )
        require(
            len(games) == round(40 * share),
            t("You held back {n} of 40 games, for a share of {share}.", n=len(games), share=share),
        )
        choices.add(games)
    require(len(choices) > 2, t("The same games are held back each time. Choose them at random."))


@check
def train_epoch(answer: Answer) -> None:
    last = 20  # a short batch, which is easily dropped
    network, (planes, labels) = Probe().eval(), _numbered_data(3 * BATCH_SIZE + last)
    optimizer = torch.optim.SGD(network.parameters(), lr=0.1)
    steps: list[Tensor] = []

    def inspect(*_: object) -> None:
        gradient = network.weight.grad
        require(
            gradient is not None and gradient.any(),
            t("The optimiser stepped with no gradient. Look at the order of your calls."),
        )
        assert gradient is not None
        batch = network.batches[-1]
        _judge_gradient(gradient, steps[-1:], network, planes[batch], labels[batch])
        steps.append(gradient.clone())

    optimizer.register_step_pre_hook(inspect)
    answer(network, optimizer, planes, labels)
    require(steps, t("The weights never changed. The optimiser has to take a step."))
    order = [number for batch in network.batches for number in batch]
    require(
        sorted(order) == list(range(len(labels)))
        and sorted(map(len, network.batches)) == [last] + [BATCH_SIZE] * (len(steps) - 1),
        t("Use every position once, in batches of 64, with one step for each batch."),
    )
    require(order != sorted(order), t("Shuffle the positions, or a batch holds a single game."))
    require(network.modes == {True}, t("Put the network into training mode first."))


@torch.enable_grad()
def _judge_gradient(
    gradient: Tensor, earlier: list[Tensor], network: Probe, planes: Tensor, labels: Tensor
) -> None:
    """`earlier` holds the gradient (3,) of the step before, if there was one."""

    def gradient_for(targets: Tensor) -> Tensor:
        loss = torch.mean((network.values(planes) - targets) ** 2)
        return torch.autograd.grad(loss, network.weight)[0]

    right = gradient_for(labels)
    if _same(gradient, right):
        return
    require(not _same(gradient, gradient_for(labels[:, None])), _broadcast_hint())
    require(
        not any(_same(gradient, right + old) for old in earlier),
        t("Each gradient is added to the earlier ones. Clear them at every step."),
    )
    require(
        False, t("The loss should be the mean squared error, each position with its own label.")
    )


@check
def error_of(answer: Answer) -> None:
    network, (planes, labels) = Probe(), _numbered_data(150)
    values = network.values(planes).detach()
    error = answer(network, planes, labels)
    require(isinstance(error, float | np.floating), t("Return a Python float, and not a tensor."))
    broadcast = torch.mean((values - labels[:, None]) ** 2).item()
    require(abs(error - broadcast) > 1e-4, _broadcast_hint())
    require(
        abs(error - torch.mean((values - labels) ** 2).item()) < 1e-4,
        t("This is not the mean of the squared errors of all the positions."),
    )
    require(
        network.modes == {False},
        t("The network was measured in training mode, where dropout would still be on."),
    )
    require(
        not network.with_gradients,
        t("Gradients were being recorded. That wastes time and memory, so switch it off."),
    )


@check
def turned(answer: Answer) -> None:
    original = np.arange(2 * PLANES * 81, dtype=np.float32).reshape(2, PLANES, 9, 9)
    right = {transform_planes(original, symmetry).tobytes() for symmetry in range(SYMMETRIES)}
    views = set()
    for symmetry in range(SYMMETRIES):
        view = answer(torch.tensor(original, device=choose_device()), symmetry)
        require(isinstance(view, Tensor), t("Return a tensor."))
        views.add(view.cpu().numpy().tobytes())
        require(
            view.shape == original.shape and views <= right,
            t("Turn and mirror only the rows and columns, which are the last two axes."),
        )
    require(views == right, t("Only {n} of your 8 views are different.", n=len(views)))


@check
def fit(answer: Answer) -> None:
    # The validation errors, the patience, the most epochs, and the epochs that should be run.
    _stop_early(answer, [0.9, 0.6, 0.7, 0.5, 0.8, 0.7, 0.6, 0.1, 0.2, 0.3], 3, 10, 7)
    _stop_early(answer, [1.2, 1.3, 1.2, 0.1, 0.2], 2, 5, 3)
    _stop_early(answer, [0.9, 0.8, 0.7, 0.75, 0.1], 3, 4, 4)


def _stop_early(answer: Answer, errors: list[float], patience: int, most: int, run: int) -> None:
    """The network's weights count the epochs, so they show which epoch was kept."""
    network, epochs = Probe(), 0
    when_hint = t("Stop after `patience` epochs in a row with no new best, or at `most_epochs`.")

    def one_epoch() -> None:
        nonlocal epochs
        epochs += 1
        require(epochs <= run, when_hint)
        nn.init.constant_(network.weight, epochs)

    def validate() -> float:
        require(epochs, t("Validate after each epoch, and return the list of those errors."))
        return errors[epochs - 1]

    returned = answer(network, one_epoch, validate, patience=patience, most_epochs=most)
    require(epochs == run, when_hint)
    require(
        np.shape(returned) == (run,) and np.allclose(returned, errors[:run]),
        t("Validate after each epoch, and return the list of those errors."),
    )
    kept = network.weight[0].item()
    require(
        kept != run,
        t("The last weights were kept. Restore the best, from a copy that training cannot change."),
    )
    require(
        kept == 1 + np.argmin(errors[:run]),
        t("The weights are not those of the epoch with the lowest validation error."),
    )


@check
def goal(cured: float, overfitted: float, constant: float) -> None:
    """Each is a mean squared error on the test games."""
    require(
        cured < min(overfitted, constant) - MARGIN,
        t("The remedies should clearly beat both other rows. Do all the checks above pass?"),
    )
