# %% landscape
SIZE = "small"  # or "gpu"

import numpy as np
import torch

import valuenet as vn
from valuenet.analysis import experiments
from valuenet.analysis.cache import cached
from valuenet.display import show
from valuenet.display.language import t

experiments.check_hardware(SIZE)


@cached
def values_after(position):
    after = [position.play(move) for move in position.legal_moves()]
    # After a move the network speaks for the opponent, so turn the sign.
    return {"v": -vn.load_model("go9").evaluate(after).value}


game = next(vn.bundled_games())
positions = game.positions()[:40:2]
maps = [dict(zip(p.legal_moves(), values_after(p)["v"])) for p in positions]
captions = [f"{t('Moves played')}: {p.move_number}" for p in positions]
show.heat_maps(positions, maps, captions)

# %% start
start = game.position(20)
show.board(start)

# %% expectation
from valuenet.training.sampled_games import sampled_games

policy = vn.NetworkEvaluator(vn.load_model("alphago9-reinforced"))
# Policy number 0 plays every move of 80 games, all from the same start.
played = sampled_games(
    [policy], lambda n, _: 0 * n, range(80), lambda _: start, 0
)
ends = [finished.position() for _, finished in sorted(played)]
# Black is to move at the start, so Black's results are the ones we want.
results = np.sign([end.score() for end in ends])
assert start.to_move == vn.BLACK and {-1, 1} <= set(results)

predicted = vn.load_model("alphago9-value").evaluate([start]).value[0]
show.running_mean(start, ends, {"alphago9-value": predicted})

# %% table
from valuenet.analysis.solver import solve

random, exact = np.random.default_rng(0), {}
for _ in range(200):
    position = vn.Position(size=3, komi=0)
    for _ in range(12):
        position = position.play(random.choice(position.legal_moves()))
        # Forget any pass, since the planes do not show it.
        position = position.with_turn(position.to_move)
        planes = vn.feature_planes(position)
        views = [vn.transform_planes(planes[:2], k).tobytes() for k in range(8)]
        # All 8 symmetries share one key, so only one of them is kept.
        exact.setdefault(min(views), (planes, solve(3).margin(position) / 9))

order = random.permutation(len(exact))
inputs, targets = (np.array(part)[order] for part in zip(*exact.values()))
# The first 100 positions are the hidden ones. Sort them by their margin.
unseen = np.argsort(targets[:100])

# %% approximate
from valuenet.nets.devices import choose_device


@cached
def approximate(inputs, targets, steps):
    device = choose_device()
    planes = torch.tensor(inputs).to(device)
    labels = torch.tensor(targets).float().to(device)
    torch.manual_seed(0)
    network = vn.ValueNetwork(num_filters=16, num_layers=2, board_size=3)
    network.to(device)
    optimizer, frames = torch.optim.Adam(network.parameters(), lr=0.001), []
    for step in range(steps + 1):
        if step % (steps // 40) == 0:
            frames.append(network(planes[unseen]).tolist())
        # Draw from number 100 on, so that no hidden position is trained on.
        batch = torch.randint(100, len(planes), (64,))
        loss = torch.mean((network(planes[batch]) - labels[batch]) ** 2)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return {"frames": frames}


# %% approximate-show
steps = {"small": 400, "gpu": 4000}[SIZE]
frames = approximate(inputs, targets, steps)["frames"]
errors = np.mean((frames - targets[unseen]) ** 2, axis=1)
assert errors[-1] < errors[0] / 2

captions = [f"{t('Training steps')}: {n * steps // 40}" for n in range(41)]
fixed, changing = {t("Exact"): targets[unseen]}, {t("Network"): frames}
x_label = t("Unseen positions, in order of their exact margin")
show.changing_values(fixed, changing, captions, x_label, dots=True)

# %% temporal-difference
MOVES, RESULT, RATE = 20, 1.0, 1.0
by_result, by_next = [np.zeros(MOVES)], [np.zeros(MOVES)]
for _ in range(MOVES):
    values = by_result[-1]
    # Monte Carlo: every value moves towards the result.
    by_result.append(values + RATE * (RESULT - values))
    values = by_next[-1]
    # TD: each value moves towards the next, and the last towards the result.
    following = np.append(values[1:], RESULT)
    by_next.append(values + RATE * (following - values))
# After 19 passes, TD's news has still not reached the first position.
assert by_next[MOVES - 1][0] == 0 < by_result[1][0] and by_next[-1][0] > 0.99

changing = {t("From the result"): by_result, t("From the next value"): by_next}
captions = [t("Passes over the game: {n}", n=n) for n in range(MOVES + 1)]
show.changing_values({}, changing, captions, t("Moves played"))

# %% bootstrapping
runs = experiments.both("bootstrapping", SIZE)
for run in runs:
    # Average over the seeds and the whole run, so that slow learning counts.
    one_move, eight_moves, result = run["test_mse"].mean(axis=(1, 2))
    assert result < one_move - 0.05 and result < eight_moves

names = [t("The value 1 move later"), t("The value 8 moves later")]
names.append(t("The final result"))


def lines_of(run):
    constant = run["test_constant_mse"].mean()
    return dict(zip(names, run["test_mse"])) | {t("Always 0"): constant}


show.both_runs(runs, lines_of, "steps", t("Training steps"), t("Test error"))

# %% bootstrapping-settings
show.settings("bootstrapping", SIZE)


# %% exercise-1
def value_under(policy, values_after):
    return None


show.check(value_under)


# %% solution-1
def value_under(policy, values_after):
    # This is the Bellman equation, with the sign turned for the opponent.
    return -np.dot(policy, values_after)


# %% exercise-2
def td_update(value, next_value, rate):
    return None


show.check(td_update)


# %% solution-2
def td_update(value, next_value, rate):
    # The bracket is the TD error: the target minus the present value.
    return value + rate * (-next_value - value)


# %% exercise-3
def n_step_labels(values, last_movers_result, n):
    return None


show.check(n_step_labels)


# %% solution-3
def n_step_labels(values, last_movers_result, n):
    # A label turns its sign once for each move that it travels back.
    last = len(values) - 1
    return [
        (-1) ** n * values[turn + n]
        if turn + n <= last
        else (-1) ** (last - turn) * last_movers_result
        for turn in range(len(values))
    ]
