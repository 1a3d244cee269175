# %% diagram
from itertools import islice

import numpy as np
import torch
from torch import nn

import valuenet as vn
from valuenet.display import show
from valuenet.display.language import t

show.architecture(size=19, filters=192, layers=12)

# %% planes
games = list(islice(vn.bundled_games(), 2000))
position = games[0].position(30)
planes = vn.feature_planes(position)
assert planes.shape == (49, 9, 9)

names = {0: t("Own stones"), 1: t("Opponent's stones"), 4: t("Last move")}
names |= {13: t("Two liberties"), 46: t("Sensible moves"), 48: t("Black to move")}
show.planes(position, {f"{number}: {name}": planes[number] for number, name in names.items()})


# %% build
class OurValueNetwork(nn.Module):
    def __init__(self, filters=192, layers=12, size=19):
        super().__init__()
        self.trunk = nn.Sequential(nn.Conv2d(49, filters, 5, padding=2), nn.ReLU())
        for _ in range(layers - 1):
            self.trunk.extend([nn.Conv2d(filters, filters, 3, padding=1), nn.ReLU()])
        self.to_points = nn.Conv2d(filters, 1, 1)
        self.hidden = nn.Linear(size * size, 256)
        self.output = nn.Linear(256, 1)

    def forward(self, planes):  # (n, 49, size, size)
        points = self.to_points(self.trunk(planes)).flatten(1)  # (n, size * size)
        hidden = torch.relu(self.hidden(points))  # (n, 256)
        return torch.tanh(self.output(hidden)).squeeze(1)  # (n,)


# %% by-hand
by_hand = [
    (t("First convolution"), "192 × (49 × 25 + 1)", 192 * (49 * 25 + 1)),
    (
        t("{count} more convolutions", count=11),
        "11 × 192 × (192 × 9 + 1)",
        11 * 192 * (192 * 9 + 1),
    ),
    (t("Last convolution"), "192 + 1", 192 + 1),
    (t("Fully connected"), "256 × (361 + 1)", 256 * (361 + 1)),
    (t("Output"), "256 + 1", 256 + 1),
]
total = sum(count for _, _, count in by_hand)
rows = [
    [name, working, f"{count:,}"] for name, working, count in [*by_hand, (t("Total"), "", total)]
]
show.table([t("Layer"), t("Calculation"), t("Parameters")], rows)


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
rows = [[name, f"{count_parameters(network):,}"] for name, network in networks.items()]
show.table([t("Network"), t("Parameters")], rows)

# %% heads
model = vn.load_model("go9")
result = model.evaluate([position])
assert result.value.shape == (1,) and np.isclose(result.policy.sum(), 1)
black_rate = vn.black_win_rate(result.value[0], position.to_move)
show.policy_and_value(position, result.policy[0], black_rate)

# %% tanh
x = torch.linspace(-4, 4, 161)
assert torch.allclose(torch.tanh(x), 2 * torch.sigmoid(2 * x) - 1, atol=1e-6)

lines = {"tanh(x)": torch.tanh(x), "σ(x)": torch.sigmoid(x), "σ(2x)": torch.sigmoid(2 * x)}
show.curves(x.numpy(), {name: y.numpy() for name, y in lines.items()}, "x", t("Output"))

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
multiplications = sum(layer.weight.numel() * uses[type(layer)] for layer in layers)
show.table(
    [t("Value"), t("Multiplications"), t("Milliseconds per position")],
    [[f"{value.item():+.3f}", f"{multiplications:,}", f"{milliseconds:.0f}"]],
)


# %% he
def he_initialise(network):
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.Linear) and layer is not network.output:
            nn.init.normal_(layer.weight, std=(2 / layer.weight[0].numel()) ** 0.5)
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
batch = torch.from_numpy(np.stack([vn.feature_planes(game.position(30)) for game in games[:16]]))
torch.manual_seed(0)
default = signal_by_layer(OurValueNetwork(size=9), batch)
he = signal_by_layer(he_initialise(OurValueNetwork(size=9)), batch)
assert default[-1] < default[0] / 1000 and he[-1] > he[0] / 10

lines = {t("He initialisation"): he, t("PyTorch's default"): default}
show.curves(range(1, 13), lines, t("Layer"), t("Spread between positions"), log_y=True)

# %% race
from valuenet.analysis.cache import cached


@cached
def race(games, steps, seed):
    data = vn.Dataset.from_games(games)
    checks = {"validate_every": steps // 8, "validation_positions": 1024}
    settings = vn.Settings(steps=steps, batch_size=32, optimizer="sgd", seed=seed, **checks)
    torch.manual_seed(seed)
    errors = {}
    for name in ("he", "default"):
        start = OurValueNetwork(filters=16, size=9)
        network = vn.ValueNetwork(num_filters=16, num_layers=12, board_size=9)
        network.load_state_dict((he_initialise(start) if name == "he" else start).state_dict())
        history = vn.train(network, data, settings, progress_bar=False).history
        errors[name] = [row["validation_mse"] for row in history]
    steps = [row["step"] for row in history]
    return {**errors, "steps": steps, "constant": history[0]["validation_constant_mse"]}


# %% race-plot
errors = race(games, steps=640, seed=0)
assert errors["default"][-1] > errors["constant"] - 0.03
assert errors["he"][-1] < errors["constant"] - 0.08

lines = {t("He initialisation"): errors["he"], t("PyTorch's default"): errors["default"]}
lines[t("Always 0")] = errors["constant"]
show.curves(errors["steps"], lines, t("Training steps"), t("Mean squared error"))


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
