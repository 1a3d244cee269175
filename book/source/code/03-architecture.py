# %% diagram
SIZE = "small"  # or "gpu"

from itertools import islice

import numpy as np
import torch
from torch import nn

import valuenet as vn
from valuenet.display import show
from valuenet.display.language import t

show.architecture(size=19, filters=192, layers=12)

# %% planes
games = list(islice(vn.bundled_games(), 16))
position = games[0].position(30)
planes = vn.feature_planes(position)
assert planes.shape == (49, 9, 9)

names = [t("Own stones"), t("Opponent's stones"), t("Last move")]
names += [t("Two liberties"), t("Sensible moves"), t("Black to move")]
chosen = zip([0, 1, 4, 13, 46, 48], names)
show.planes(position, {f"{n}: {name}": planes[n] for n, name in chosen})


# %% build
class OurValueNetwork(nn.Module):
    def __init__(self, filters=192, layers=12, size=19):
        super().__init__()
        trunk = [nn.Conv2d(49, filters, 5, padding=2), nn.ReLU()]
        for _ in range(layers - 1):
            trunk += [nn.Conv2d(filters, filters, 3, padding=1), nn.ReLU()]
        self.trunk = nn.Sequential(*trunk)
        self.to_points = nn.Conv2d(filters, 1, 1)
        self.hidden = nn.Linear(size * size, 256)
        self.output = nn.Linear(256, 1)

    def forward(self, planes):  # (n, 49, size, size)
        points = self.to_points(self.trunk(planes)).flatten(1)  # (n, size²)
        hidden = torch.relu(self.hidden(points))  # (n, 256)
        return torch.tanh(self.output(hidden)).squeeze(1)  # (n,)


# %% by-hand
by_hand = {
    t("First convolution"): 192 * (49 * 5**2 + 1),
    t("{count} more convolutions", count=11): 11 * 192 * (192 * 3**2 + 1),
    t("Last convolution"): 1 * (192 + 1),
    t("Fully connected"): 256 * (361 + 1),
    t("Output"): 1 * (256 + 1),
}
total = sum(by_hand.values())
rows = [[name, f"{count:,}"] for name, count in by_hand.items()]
show.table([t("Layer"), t("Parameters")], [*rows, [t("Total"), f"{total:,}"]])


# %% by-torch
def count_parameters(network):
    return sum(parameter.numel() for parameter in network.parameters())


assert count_parameters(OurValueNetwork()) == total == 3_980_162
networks = {
    "OurValueNetwork()": OurValueNetwork(),
    "vn.ValueNetwork()": vn.ValueNetwork(),
    "vn.ValueNetwork(board_size=9)": vn.ValueNetwork(board_size=9),
    "vn.PolicyNetwork()": vn.PolicyNetwork(),
}
rows = [[name, f"{count_parameters(net):,}"] for name, net in networks.items()]
show.table([t("Network"), t("Parameters")], rows)

# %% heads
model = vn.load_model("go9")
result = model.evaluate([position])
assert result.value.shape == (1,) and np.isclose(result.policy.sum(), 1)
black_rate = vn.black_win_rate(result.value[0], position.to_move)
show.policy_and_value(position, result.policy[0], black_rate)

# %% yours
show.your_position(next(vn.bundled_games()).opening(20), "layers")


# %% tanh
def sigmoid(x):
    return 1 / (1 + np.exp(-x))


x = np.linspace(-4, 4, 161)
assert np.allclose(np.tanh(x), 2 * sigmoid(2 * x) - 1)

lines = {"tanh(x)": np.tanh(x), "σ(x)": sigmoid(x), "σ(2x)": sigmoid(2 * x)}
show.curves(x, lines, "x", t("Output"))

# %% pass
from time import perf_counter

big_board = vn.Position(size=19, komi=7.5).play("Q16").play("D4").play("Q3")
batch = torch.from_numpy(vn.feature_planes(big_board))[None]
torch.manual_seed(0)
ours, library = OurValueNetwork(), vn.ValueNetwork()
ours.load_state_dict(library.state_dict())

with torch.no_grad():
    expected = library(batch)
    started = perf_counter()
    value = ours(batch)
    milliseconds = 1000 * (perf_counter() - started)
assert value.shape == (1,) and torch.allclose(value, expected, atol=1e-6)

# %% cost
uses = {nn.Conv2d: 19 * 19, nn.Linear: 1}
layers = [layer for layer in ours.modules() if type(layer) in uses]
multiplications = sum(x.weight.numel() * uses[type(x)] for x in layers)
show.table(
    [t("Value"), t("Multiplications"), t("Milliseconds per position")],
    [[f"{value.item():+.3f}", f"{multiplications:,}", f"{milliseconds:.0f}"]],
)


# %% he
def he_initialise(network):
    for layer in network.modules():
        if hasattr(layer, "weight") and layer is not network.output:
            inputs = layer.weight[0].numel()
            nn.init.normal_(layer.weight, std=(2 / inputs) ** 0.5)
            nn.init.zeros_(layer.bias)
    return network


@torch.no_grad()
def signal_by_layer(network, features):
    spreads = []
    for layer in network.trunk:
        features = layer(features)
        if isinstance(layer, nn.ReLU):
            spreads.append(features.std(dim=0).mean().item())
    return spreads


# %% signal
stack = np.stack([vn.feature_planes(game.position(30)) for game in games])
batch = torch.from_numpy(stack)
torch.manual_seed(0)
default = signal_by_layer(OurValueNetwork(size=9), batch)
he = signal_by_layer(he_initialise(OurValueNetwork(size=9)), batch)
assert default[-1] < default[0] / 1000 and he[-1] > he[0] / 10

lines = {t("He initialisation"): he, t("PyTorch's default"): default}
show.curves(
    range(1, 13), lines, t("Layer"), t("Spread between positions"), log_y=True
)

# %% race
from valuenet.analysis import experiments

runs = experiments.both("initialisation", SIZE)
for run in runs:
    constant = run["test_constant_mse"].mean()
    he_error, default_error = run["test_mse"][:, :, -1].mean(axis=1)
    assert he_error < constant - 0.05 and default_error > constant - 0.03


def lines_of(run):
    names = [t("He initialisation"), t("PyTorch's default")]
    lines = dict(zip(names, run["test_mse"]))
    return lines | {t("Always 0"): run["test_constant_mse"].mean()}


show.both_runs(runs, lines_of, "steps", t("Training steps"), t("Test error"))

# %% race-settings
show.settings("initialisation", SIZE)


# %% exercise-1
def policy_parameters(filters, layers, size):
    return None


show.check(policy_parameters)


# %% solution-1
def policy_parameters(filters, layers, size):
    first = filters * (48 * 25 + 1)
    others = (layers - 1) * filters * (filters * 9 + 1)
    return first + others + filters + size * size


# %% exercise-2
def layers_to_span(size):
    return None


show.check(layers_to_span)


# %% solution-2
def layers_to_span(size):
    return size - 2


# %% exercise-3
def he_deviation(input_channels, kernel_width):
    return None


show.check(he_deviation)


# %% solution-3
def he_deviation(input_channels, kernel_width):
    return (2 / (input_channels * kernel_width**2)) ** 0.5
