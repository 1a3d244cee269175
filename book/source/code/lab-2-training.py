# %% games
import copy
from itertools import islice

import numpy as np
import torch

import valuenet as vn
from valuenet.analysis.cache import cached
from valuenet.display import show
from valuenet.display.language import t
from valuenet.labs import training as check
from valuenet.nets.devices import choose_device

DEVICE = str(choose_device())


def read_games(first, count):
    return islice(vn.bundled_games(), first, first + count)


game = next(read_games(2000, 1))
show.sequence(game.positions())


# %% answer-examples
def examples(game, move_numbers):
    """The planes and the labels of the positions after that many moves."""
    ### BEGIN SOLUTION
    positions = [game.position(n) for n in move_numbers]
    planes = np.stack([vn.feature_planes(p) for p in positions])
    signs = np.array([1 if p.to_move == vn.BLACK else -1 for p in positions])
    labels = np.sign(game.margin) * signs
    return planes, labels
    ### END SOLUTION


# %% check-examples
check.examples(examples)


# %% answer-split
def hold_out(game_numbers, share, random):
    """For each position, True if it is held back for validation."""
    ### BEGIN SOLUTION
    games = np.unique(game_numbers)
    chosen = random.permutation(games)[: round(share * len(games))]
    return np.isin(game_numbers, chosen)
    ### END SOLUTION


# %% check-split
check.hold_out(hold_out)


# %% data
def collect(games, one_each, random):
    """The planes, the labels and the game number of each position."""
    parts = []
    for number, game in enumerate(games):
        moves = np.arange(len(game.moves))
        moves = random.choice(moves, 1) if one_each else moves
        parts.append((*examples(game, moves), [number] * len(moves)))
    planes, labels, numbers = map(np.concatenate, zip(*parts))
    options = {"dtype": torch.float32, "device": DEVICE}
    planes, labels = (torch.tensor(a, **options) for a in (planes, labels))
    return planes, labels, numbers


def prepare(game_count, one_each, seed):
    """A new network, its optimiser, and training and validation data."""
    random = np.random.default_rng(seed)
    games = read_games(2000, game_count)
    planes, labels, numbers = collect(games, one_each, random)
    held = torch.tensor(hold_out(numbers, 0.25, random), device=DEVICE)
    training, validation = ((planes[k], labels[k]) for k in (~held, held))
    torch.manual_seed(seed)
    network = vn.ValueNetwork(num_filters=8, num_layers=2, board_size=9)
    optimizer = torch.optim.Adam(network.to(DEVICE).parameters(), lr=0.001)
    return network, optimizer, training, validation


def test_data():
    return collect(read_games(0, 2000), True, np.random.default_rng(0))[:2]


# %% answer-epoch
def train_epoch(network, optimizer, planes, labels):
    """Learn from every position once, in shuffled batches of 64."""
    ### BEGIN SOLUTION
    network.train()
    for batch in torch.randperm(len(labels)).split(64):
        loss = torch.mean((network(planes[batch]) - labels[batch]) ** 2)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    ### END SOLUTION


# %% check-epoch
check.train_epoch(train_epoch)


# %% answer-error
def error_of(network, planes, labels):
    """The mean squared error, as a Python float."""
    ### BEGIN SOLUTION
    network.eval()
    with torch.no_grad():
        return torch.mean((network(planes) - labels) ** 2).item()
    ### END SOLUTION


# %% check-error
check.error_of(error_of)


# %% overfit
@cached
def overfit(game_count, epochs, seed):
    network, optimizer, training, validation = prepare(game_count, False, seed)
    errors = []
    for epoch in range(epochs + 1):
        if epoch > 0:
            train_epoch(network, optimizer, *training)
        errors.append([error_of(network, *d) for d in (training, validation)])
    return {"errors": errors, "test": error_of(network, *test_data())}


memorised = overfit(game_count=50, epochs=6, seed=0)

# %% overfit-plot
on_training, on_validation = memorised["errors"].T
lines = {t("Training error"): on_training, t("Validation error"): on_validation}
show.curves(range(len(on_training)), lines, t("Epochs"), "MSE")


# %% answer-symmetry
def turned(planes, symmetry):
    """A batch of planes in one of its views, numbered from 0 to 7."""
    ### BEGIN SOLUTION
    mirrored = planes.flip(-1) if symmetry >= 4 else planes
    return torch.rot90(mirrored, symmetry % 4, dims=(-2, -1))
    ### END SOLUTION


# %% check-symmetry
check.turned(turned)


# %% views
def random_views(planes):
    """Each position in a view of its own."""
    symmetries = torch.randint(8, (len(planes),), device=planes.device)
    views = torch.empty_like(planes)
    for symmetry in range(8):
        chosen = symmetries == symmetry
        views[chosen] = turned(planes[chosen], symmetry)
    return views


# %% answer-stopping
def fit(network, one_epoch, validate, patience, most_epochs):
    """Train with early stopping, and return each epoch's validation error."""
    ### BEGIN SOLUTION
    errors = []
    for epoch in range(most_epochs):
        one_epoch()
        errors.append(validate())
        best_epoch = np.argmin(errors)
        if best_epoch == epoch:
            best_weights = copy.deepcopy(network.state_dict())
        if epoch - best_epoch >= patience:
            break
    network.load_state_dict(best_weights)
    return errors
    ### END SOLUTION


# %% check-stopping
check.fit(fit)


# %% cure
@cached
def cure(game_count, one_each, symmetries, seed):
    network, optimizer, training, validation = prepare(
        game_count, one_each, seed
    )

    def one_epoch():
        planes, labels = training
        planes = random_views(planes) if symmetries else planes
        train_epoch(network, optimizer, planes, labels)

    def validate():
        return error_of(network, *validation)

    errors = fit(network, one_epoch, validate, patience=4, most_epochs=15)
    planes, labels = test_data()
    test, constant = error_of(network, planes, labels), labels.square().mean()
    return {"errors": errors, "test": test, "constant": constant.item()}


cured = cure(game_count=4000, one_each=True, symmetries=True, seed=0)

# %% cure-plot
epochs = range(1, len(cured["errors"]) + 1)
lines = {t("Validation error"): cured["errors"]}
lines[t("Weights kept")] = cured["errors"].min()
show.curves(epochs, lines, t("Epochs"), "MSE")

# %% results
names = [t("Always 0"), t("No remedy"), t("With the remedies")]
errors = [cured["constant"], memorised["test"], cured["test"]]
rows = [[name, f"{error:.2f}"] for name, error in zip(names, errors)]
show.table(["", t("Test error")], rows)

# %% check-goal
check.goal(cured["test"], memorised["test"], cured["constant"])
