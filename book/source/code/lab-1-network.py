# %% start
import numpy as np
import torch

import valuenet as vn
from valuenet.display import show
from valuenet.display.language import t
from valuenet.labs import network as lab

model = vn.load_model("alphago9-value")
stored = model.network.state_dict()
weights = {name: tensor.cpu().contiguous() for name, tensor in stored.items()}

game = next(vn.bundled_games())
position = game.position(30)
planes = torch.from_numpy(vn.feature_planes(position))[None]  # (1, 49, 9, 9)
show.board(position)


# %% answer-convolution
def convolve(features, weight, bias):
    """Slide each filter over each board, keeping the board's size."""
    # (n, c, size, size), (f, c, k, k), (f,) -> (n, f, size, size)
    ### BEGIN SOLUTION
    size, k = features.shape[-1], weight.shape[-1]
    padded = torch.nn.functional.pad(features, [k // 2] * 4)
    total = bias[:, None, None]
    for i in range(k):
        for j in range(k):
            shifted = padded[:, :, i : i + size, j : j + size]
            tap = weight[:, :, i, j]  # (f, c)
            total = total + torch.einsum("ncyx,fc->nfyx", shifted, tap)
    return total
    ### END SOLUTION


# %% check-convolution
lab.check_convolution(convolve)

# %% one-filter
cross = torch.zeros(1, 49, 3, 3)
# Plane 1 holds the opponent's stones.
cross[0, 1] = torch.tensor([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
maps = {t("Opponent's stones"): planes[0, 1].numpy()}
for bias in (0, -1):
    found = torch.relu(convolve(planes, cross, torch.full((1,), float(bias))))
    maps[f"b = {bias}"] = found[0, 0].numpy()
show.planes(position, maps)


# %% answer-shapes
def weight_shapes(filters, layers, size):
    """A dictionary from each tensor's name to its shape, as a tuple."""
    ### BEGIN SOLUTION
    by_layer = {"trunk.0": (filters, 49, 5, 5)}
    for layer in range(1, layers):
        by_layer[f"trunk.{2 * layer}"] = (filters, filters, 3, 3)
    by_layer["to_points"] = (1, filters, 1, 1)
    by_layer["hidden"] = (256, size * size)
    by_layer["output"] = (1, 256)

    shapes = {}
    for name, shape in by_layer.items():
        shapes[f"{name}.weight"] = shape
        shapes[f"{name}.bias"] = shape[:1]
    return shapes
    ### END SOLUTION


# %% check-shapes
lab.check_shapes(weight_shapes)

# %% sizes
designs = {"alphago9-value": (64, 8, 9), "AlphaGo": (192, 12, 19)}
counts = {
    name: sum(np.prod(shape) for shape in weight_shapes(*design).values())
    for name, design in designs.items()
}
rows = [[name, f"{count:,}"] for name, count in counts.items()]
show.table([t("Network"), t("Parameters")], rows)


# %% answer-trunk
def trunk(planes, weights):
    """Run every layer of the trunk that the weights hold."""
    # (n, 49, size, size) -> (n, filters, size, size)
    ### BEGIN SOLUTION
    features, step = planes, 0
    while f"trunk.{step}.weight" in weights:
        weight = weights[f"trunk.{step}.weight"]
        bias = weights[f"trunk.{step}.bias"]
        features = torch.relu(convolve(features, weight, bias))
        step += 2
    return features
    ### END SOLUTION


# %% check-trunk
lab.check_trunk(trunk)

# %% activations
features = trunk(planes, weights)[0].numpy()
liveliest = np.argsort(-features.std(axis=(1, 2)))[:6]
# A square marks each point where the filter is above its own mean.
maps = {str(f): features[f] > features[f].mean() for f in liveliest}
show.planes(position, maps)


# %% answer-head
def head(features, weights):
    """Turn the trunk's planes into one value for each position."""

    # (n, filters, size, size) -> (n,)
    ### BEGIN SOLUTION
    def connect(inputs, name):
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    weight, bias = weights["to_points.weight"], weights["to_points.bias"]
    points = convolve(features, weight, bias).flatten(1)  # (n, size²)
    hidden = torch.relu(connect(points, "hidden"))  # (n, 256)
    return torch.tanh(connect(hidden, "output"))[:, 0]
    ### END SOLUTION


# %% check-head
lab.check_head(head)


# %% answer-values
def values(positions, weights, symmetries):
    """A tensor of each position's value, averaged over the symmetries."""
    ### BEGIN SOLUTION
    upright = np.stack([vn.feature_planes(p) for p in positions])
    answers = []
    for symmetry in symmetries:
        turned = torch.from_numpy(vn.transform_planes(upright, symmetry))
        answers.append(head(trunk(turned, weights), weights))
    return torch.stack(answers).mean(dim=0)
    ### END SOLUTION


# %% check-values
lab.check_values(values)

# %% whole-game
moves = range(len(game.moves))
positions = [game.position(move) for move in moves]
ours = np.asarray(values(positions, weights, [0]))
shipped = model.evaluate(positions).value

signs = np.array([1 if p.to_move == vn.BLACK else -1 for p in positions])
lines = {t("Our function"): signs * ours, t("The library"): signs * shipped}
show.curves(moves, lines, t("Moves played"), t("For Black"))

# %% views
views = [float(values([position], weights, [s])[0]) for s in range(8)]
lines = {t("One view"): views, t("Mean of the views"): np.mean(views)}
show.curves(range(8), lines, t("Symmetry"), t("Value"))
