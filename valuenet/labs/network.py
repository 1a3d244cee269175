"""Lab 1's checks. A wrong answer is compared with what each usual mistake would give."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.overrides import TorchFunctionMode

from valuenet.display.language import isolated, t
from valuenet.go.board import sign_of
from valuenet.go.planes import PLANES, feature_planes
from valuenet.go.symmetry import SYMMETRIES, transform_planes
from valuenet.labs.checking import NotYet, check, require
from valuenet.nets.alphago import ValueNetwork
from valuenet.nets.loading import load_model
from valuenet.records.files import bundled_games

TOLERANCE = 1e-3  # far above rounding, and far below any mistake
Weights: TypeAlias = dict[str, Tensor]
Step: TypeAlias = Callable[[Tensor], Tensor]


@check
def check_convolution(convolve: Callable[..., Any]) -> None:
    bias_hint = t("Add each filter's bias exactly once at every point.")
    turned_hint = t("Your window is flipped or transposed. Its first row lies above the point.")
    border_hint = t("Only the edges are wrong. Points outside the board must count as 0.")
    size_hint = t("This works for some sizes of window, but not all. Work out the border from k.")
    suits_some_size = _convolves(convolve, 3) or _convolves(convolve, 5)
    for k in (3, 5, 1):
        features, weight, bias = _convolution_inputs(k)
        try:
            with _WithoutConvolutions():
                answer = convolve(features.clone(), weight.clone(), bias.clone())
        except (RuntimeError, ValueError, IndexError) as error:
            if _convolves(convolve, k, bias_shape=(-1, 1, 1)):
                raise NotYet(t("Line the bias up with the filters: shape it (f, 1, 1).")) from error
            if suits_some_size:
                raise NotYet(size_hint) from error
            raise
        right = F.conv2d(features, weight, bias, padding="same")
        require(_convolves(convolve, k) or not suits_some_size, size_hint)
        require(
            k == 1 or np.shape(answer) != (2, 4, 8 - k, 8 - k),
            t("The board has shrunk. Give it a border of zeros first."),
        )
        answer = _shaped(answer, right.shape)
        if _close(answer, right):
            continue
        for times in (0, k * k, len(weight[0])):
            _reject(answer, right + (times - 1) * bias[:, None, None], bias_hint)
        for turned in (weight.flip(2, 3), weight.flip(2), weight.flip(3), weight.mT):
            _reject(answer, F.conv2d(features, turned, bias, padding="same"), turned_hint)
        _reject(answer, right.relu(), t("Leave the ReLU to the trunk: it is a step of its own."))
        _reject(answer[..., 2:-2, 2:-2], right[..., 2:-2, 2:-2], border_hint)
        raise NotYet(t("Centre the window on the point, and add up over all the input planes."))


def _convolution_inputs(k: int) -> list[Tensor]:
    """Features, weights and biases, for a window of k by k."""
    return _random((2, 3, 7, 7), (4, 3, k, k), (4,))


def _convolves(convolve: Callable[..., Any], k: int, bias_shape: tuple[int, ...] = (-1,)) -> bool:
    """Are its numbers right for this window, if it is given the bias in this shape?"""
    features, weight, bias = _convolution_inputs(k)
    right = F.conv2d(features, weight, bias, padding="same")
    try:
        answer = torch.as_tensor(convolve(features, weight, bias.reshape(bias_shape))).float()
    except (RuntimeError, ValueError, IndexError, TypeError):
        return False
    return answer.shape == right.shape and _close(answer, right)


@check
def check_shapes(weight_shapes: Callable[..., Any]) -> None:
    for filters, layers, size in ((32, 6, 9), (192, 12, 19), (8, 1, 5)):
        answer = weight_shapes(filters, layers, size)
        right = _shapes(filters, layers, size)
        require(isinstance(answer, dict), t("Return a dictionary from names to shapes."))
        require("trunk.1.weight" not in answer, t("The trunk's convolutions have even numbers."))
        for name, shape in right.items():
            require(name in answer, t("{name} is missing.", name=isolated(name)))
            given = tuple(np.atleast_1d(answer[name]).tolist())
            require(
                given == shape,
                t(
                    "{name} cannot have the shape {shape}. Count its outputs, then its inputs.",
                    name=isolated(name),
                    shape=isolated(given),
                ),
            )
        for name in answer:
            require(name in right, t("This network has no {name}.", name=isolated(name)))


@check
def check_trunk(trunk: Callable[..., Any]) -> None:
    relu_hint = t("A ReLU follows every convolution of the trunk, including the last.")
    for layers in (7, 2):  # neither is the shipped network's depth
        weights, (planes,) = _random_weights(layers), _random((2, PLANES, 5, 5))
        names = [f"trunk.{2 * layer}" for layer in range(layers)]
        run = partial(_trunk, planes, weights)
        right = run(names)
        answer = _shaped(trunk(planes.clone(), dict(weights)), right.shape)
        if _close(answer, right):
            continue
        require(answer.min() >= 0, relu_hint)
        _reject(answer, run(names, after=torch.clone).relu(), relu_hint)
        _reject(answer, run(sorted(names)), t("Take the layers by number: as text, 10 precedes 2."))
        for depth in range(1, layers):
            _reject(answer, run(names[:depth]), t("You stop early. Run every layer in `weights`."))
        raise NotYet(t("Give each layer its own weight and bias, and the output before it."))


@check
def check_head(head: Callable[..., Any]) -> None:
    weights, (features,) = _random_weights(layers=1), _random((3, 6, 5, 5))
    apart_hint = t("Positions get mixed together. Keep the first axis when you flatten.")
    alone = head(features[:1].clone(), dict(weights))
    try:
        answer = head(features.clone(), dict(weights))
    except RuntimeError as error:  # one position worked, and several do not
        raise NotYet(apart_hint) from error
    run = partial(_head, features, weights)
    answer, alone = _shaped(answer, (3,)), _shaped(alone, (1,))
    require(_close(answer[:1], alone), apart_hint)
    if not _close(answer, run()):
        tanh_hint = t("End with tanh, so that a value runs from −1 to +1.")
        relu_hint = t("The head has one ReLU, and it follows the 256 hidden units.")
        for end in (torch.sigmoid, torch.clone):
            _reject(answer, run(end=end), tanh_hint)
        _reject(answer, run(on_points=torch.relu), relu_hint)
        _reject(answer, run(on_hidden=torch.clone), relu_hint)
        _reject(answer, run().relu(), relu_hint)
        _reject(answer, run(on_points=lambda x: x.mT), t("Flatten row by row, not by columns."))
        raise NotYet(t("The head has three layers. Does each use its weight and its bias?"))


@check
def check_values(values: Callable[..., Any]) -> None:
    """The student's whole network against the shipped one, on positions of both colours."""
    network = load_model("alphago9-value", "cpu").network  # a GPU would round the reference
    assert isinstance(network, ValueNetwork)
    weights = {name: w.contiguous().clone() for name, w in network.state_dict().items()}
    games = islice(bundled_games(), 6)
    positions = [game.position(10 + 3 * number) for number, game in enumerate(games)]
    planes = np.stack([feature_planes(position) for position in positions])
    signs = torch.tensor([sign_of(position.to_move) for position in positions])
    with torch.no_grad():
        views = [torch.from_numpy(transform_planes(planes, s)) for s in range(SYMMETRIES)]
        before_tanh = torch.stack([network.before_tanh(view) for view in views])  # (8, n)

    for symmetries in ([0], [1, 6], list(range(SYMMETRIES))):
        each = before_tanh[symmetries].tanh()
        right = each.mean(0)
        answer = _shaped(
            values(list(positions), weights, list(symmetries)), right.shape, is_last=True
        )
        if _close(answer, right):
            continue
        _reject(answer, signs * right, t("Keep each value for the side to move, not for Black."))
        for wrong in (
            each.sum(0),
            each.sum(0) / SYMMETRIES,
            before_tanh[symmetries].mean(0).tanh(),
        ):
            _reject(answer, wrong, t("Take the mean of the finished values, one for each view."))
        require(
            symmetries == [0],
            t("Upright boards are right. Apply each listed symmetry to the original planes."),
        )
        raise NotYet(t("Pass the planes, unchanged and in order, through your trunk and head."))


class _WithoutConvolutions(TorchFunctionMode):
    """Stops code that has PyTorch do the convolution."""

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if getattr(func, "__name__", "").startswith("conv"):
            raise NotYet(t("Do the sums yourself, without PyTorch's own convolution."))
        return func(*args, **(kwargs or {}))


def _trunk(
    features: Tensor, weights: Weights, names: Iterable[str], after: Step = torch.relu
) -> Tensor:
    for name in names:
        features = after(F.conv2d(features, *_layer(weights, name), padding="same"))
    return features


def _head(
    features: Tensor,
    weights: Weights,
    on_points: Step = torch.clone,
    on_hidden: Step = torch.relu,
    end: Step = torch.tanh,
) -> Tensor:
    points = on_points(F.conv2d(features, *_layer(weights, "to_points")))
    hidden = on_hidden(F.linear(points.flatten(1), *_layer(weights, "hidden")))
    return end(F.linear(hidden, *_layer(weights, "output"))).flatten()


def _layer(weights: Weights, name: str) -> tuple[Tensor, Tensor]:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def _shapes(filters: int, layers: int, size: int) -> dict[str, tuple[int, ...]]:
    with torch.device("meta"):
        network = ValueNetwork(num_filters=filters, num_layers=layers, board_size=size)
    return {name: tuple(tensor.shape) for name, tensor in network.state_dict().items()}


def _random_weights(layers: int) -> Weights:
    """For 6 filters on 5×5, scaled so that the signal neither dies nor flattens tanh."""
    shapes = _shapes(filters=6, layers=layers, size=5)
    return {
        name: tensor * (0.3 if tensor.ndim == 1 else 2 / tensor[0].numel() ** 0.5)
        for name, tensor in zip(shapes, _random(*shapes.values()), strict=True)
    }


def _random(*shapes: tuple[int, ...]) -> list[Tensor]:
    """The same numbers from -1 to 1 on every machine."""
    generator = np.random.RandomState(0)
    return [torch.from_numpy(generator.uniform(-1, 1, shape)).float() for shape in shapes]


def _shaped(answer: Any, shape: tuple[int, ...], is_last: bool = False) -> Tensor:
    """is_last: no other answer takes this one as its input, so any kind of array will do."""
    require(answer is not None, t("Not answered yet: make the function return its result."))
    require(
        is_last or (isinstance(answer, Tensor) and answer.dtype == torch.float32),
        t("The next steps need a tensor of type torch.float32."),
    )
    tensor = torch.as_tensor(answer).detach().cpu().float()
    require(
        tensor.shape == shape,
        t(
            "The result should have the shape {expected}, but has {shape}.",
            expected=isolated(tuple(shape)),
            shape=isolated(tuple(tensor.shape)),
        ),
    )
    return tensor


def _close(answer: Tensor, other: Tensor) -> bool:
    return torch.allclose(answer, other, rtol=0, atol=TOLERANCE)


def _reject(answer: Tensor, mistake: Tensor, hint: str) -> None:
    require(not _close(answer, mistake), hint)
