# %% diagram
SIZE = "small"  # or "gpu"

import numpy as np
import torch
from torch import nn

import valuenet as vn
from valuenet.analysis import experiments
from valuenet.display import show
from valuenet.display.language import t

experiments.check_hardware(SIZE)

show.two_heads(filters=256, blocks=19)


# %% block
def convolution(inputs, outputs, width):
    """A convolution that keeps the board's size, and batch normalisation."""
    # Batch normalisation subtracts the mean, which would cancel a bias.
    layer = nn.Conv2d(inputs, outputs, width, padding="same", bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs))


class Block(nn.Module):
    def __init__(self, filters):
        super().__init__()
        self.first = convolution(filters, filters, 3)
        self.second = convolution(filters, filters, 3)

    def forward(self, x):
        # Adding x is the skip connection.
        return torch.relu(x + self.second(torch.relu(self.first(x))))


# %% block-check
from valuenet.nets.dual_head import ResidualBlock

torch.manual_seed(0)
# After `eval()`, batch normalisation uses stored averages, not the batch's.
ours, library = Block(16).eval(), ResidualBlock(16, pooling=False).eval()
ours.load_state_dict(library.state_dict())
features = torch.rand(4, 16, 9, 9)
assert torch.allclose(ours(features), library(features), atol=1e-5)

# With no correction to add, the block passes its input on.
nn.init.zeros_(ours.second[0].weight)
assert torch.equal(ours(features), features)


# %% network
class TwoHeads(nn.Module):
    def __init__(self, filters, blocks, size):
        super().__init__()
        stem = [convolution(49, filters, 3), nn.ReLU()]
        self.trunk = nn.Sequential(*stem, *map(Block, [filters] * blocks))
        self.policy = nn.Sequential(
            *(convolution(filters, 2, 1), nn.ReLU(), nn.Flatten()),
            # One logit for each point, and one for the pass.
            nn.Linear(2 * size**2, size**2 + 1),
        )
        self.value = nn.Sequential(
            *(convolution(filters, 1, 1), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(size**2, 256), nn.ReLU(), nn.Linear(256, 1), nn.Tanh()),
        )

    def forward(self, planes):
        # The trunk runs once, and both heads read what it found.
        features = self.trunk(planes)
        return self.value(features).squeeze(1), self.policy(features)


# %% network-count
# The "meta" device keeps only shapes, so the weights take no memory.
with torch.device("meta"):
    network = TwoHeads(filters=256, blocks=19, size=19)
parts = [network.trunk, network.policy, network.value]
counts = [sum(p.numel() for p in part.parameters()) for part in parts]
assert counts[0] > 0.98 * sum(counts)

names = [t("Trunk"), t("Policy head"), t("Value head")]
rows = [[name, f"{count:,}"] for name, count in zip(names, counts)]
show.table(["", t("Parameters")], rows)

# %% trunks
runs = experiments.both("trunks", SIZE)
for run in runs:
    shared, _, separate, _ = run["test_mse"][:, :, -1].mean(axis=1)
    assert shared < separate + 0.05 < run["test_constant_mse"].mean()
    accuracies = run["test_move_accuracy"]
    # The residual designs are in the even rows, and the plain ones in the odd.
    assert accuracies[::2].mean() > accuracies[1::2].mean()

names = [t("Shared, residual"), t("Shared, plain")]
names += [t("Separate, residual"), t("Separate, plain")]


def lines_of(run):
    constant = run["test_constant_mse"].mean()
    return dict(zip(names, run["test_mse"])) | {t("Always 0"): constant}


show.both_runs(runs, lines_of, "steps", t("Training steps"), t("Test error"))


# %% trunks-policy
def lines_of(run):
    return dict(zip(names, 100 * run["test_move_accuracy"]))


x_label, y_label = t("Training steps"), t("Moves predicted (%)")
show.both_runs(runs, lines_of, "steps", x_label, y_label)

# %% trunks-settings
show.settings("trunks", SIZE)

# %% ownership
game = next(vn.bundled_games())
positions = game.positions()
values, _, ownership = vn.load_model("go9").evaluate(positions)
# Ownership is for the side to move, so turn the sign on White's turns.
signs = np.where(np.equal(game.turns, vn.BLACK), 1, -1)
for_black = signs[:, None, None] * ownership
assert np.mean(np.sign(for_black[-3]) == positions[-1].area()) > 0.9

black_rates = vn.black_win_rate(values, game.turns)
show.game_viewer(positions, black_rates, for_black, start=30)

# %% loop
import copy

from valuenet.analysis.cache import cached
from valuenet.nets.devices import choose_device


def one_turn(model, games, steps):
    """Play games with a search, and return a model trained on them."""
    play = vn.SelfPlaySettings(simulations=8, komi_spread=0)
    data = vn.searched_dataset(vn.search_games(model, range(games), play))
    learn = vn.Settings(steps=steps, batch_size=64, learning_rate=0.005)
    # Train a copy, so that the old network is still there to play against.
    student = copy.deepcopy(model.network)
    return vn.train(student, data, learn, progress_bar=False).model


@cached
def after_against_before(games, steps, test_games):
    torch.manual_seed(0)
    network = vn.DualHeadNetwork(num_filters=16, num_blocks=1)
    network.to(choose_device())  # a model plays wherever its network is
    before = vn.Model(network, board_size=5, komi_range=(7, 7))
    after = one_turn(before, games, steps)
    settings = vn.SearchSettings(simulations=8)
    players = [vn.Player(m, settings, resigns=False) for m in (after, before)]
    # Varied openings keep the games from all being the same.
    match = vn.play_match(*players, test_games, size=5, opening_moves=2)
    return {"points": [game.points for game in match]}


# %% loop-result
from valuenet.analysis.intervals import win_rate_interval

sizes = {"small": (150, 200, 30), "gpu": (5000, 2000, 200)}[SIZE]
points = after_against_before(*sizes)["points"]
low, high = win_rate_interval(points.sum(), len(points))
assert low > 0.5
show.table(
    [t("Games"), t("New network's win rate"), t("95% interval")],
    [[len(points), f"{points.mean():.0%}", f"{low:.0%} – {high:.0%}"]],
)

# %% teacher
runs = experiments.both("teacher", SIZE)
for run in runs:
    taught, recorded, _ = run["test_mse"][:, :, -1].mean(axis=1)
    assert taught < min(recorded, run["test_constant_mse"].mean())

names = [t("Teacher's labels"), t("Records"), t("20 times the records")]


def lines_of(run):
    return dict(zip(names, run["test_mse"]))


def times_of(run):
    return run["seconds"].mean(axis=1)


x_label = t("Seconds of CPU time")
show.both_runs(runs, lines_of, times_of, x_label, t("Test error"))

# %% teacher-table
# The metrics at the end of training, averaged over the seeds.
errors = runs[1]["test_mse"][:, :, -1].mean(axis=1)
accuracies = runs[1]["test_move_accuracy"][:, :, -1].mean(axis=1)
rows = zip(names, errors, 100 * accuracies)
show.table(
    [t("Recorded run"), t("Test error"), t("Moves predicted (%)")],
    [[name, f"{error:.3f}", f"{share:.1f}"] for name, error, share in rows],
)

# %% teacher-settings
show.settings("teacher", SIZE)


# %% exercise-1
def zero_loss(value, result, policy, visits):
    return None


show.check(zero_loss)


# %% solution-1
def zero_loss(value, result, policy, visits):
    target = np.array(visits) / sum(visits)
    # `@` multiplies the two arrays move by move, and adds up the products.
    return (result - value) ** 2 - target @ np.log(policy)


# %% exercise-2
def signal_after(blocks, factor):
    return None


show.check(signal_after)


# %% solution-2
def signal_after(blocks, factor):
    return [factor**blocks, (1 + factor) ** blocks]


# %% exercise-3
def expected_margin(ownership, to_move, komi):
    return None


show.check(expected_margin)


# %% solution-3
def expected_margin(ownership, to_move, komi):
    sign = 1 if to_move == vn.BLACK else -1
    return sign * np.sum(ownership) - komi
