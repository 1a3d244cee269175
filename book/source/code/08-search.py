# %% result
SIZE = "small"  # or "gpu"

from itertools import islice

import numpy as np

import valuenet as vn
from valuenet.analysis import experiments
from valuenet.display import show
from valuenet.display.language import t
from valuenet.go.coordinates import to_vertex

experiments.check_hardware(SIZE)

model = vn.load_model("go9")
games = list(islice(vn.bundled_games(), 100))
position = games[0].position(12)
search = vn.Search(model, vn.SearchSettings(simulations=99))
# One count for each move, by its index. The last is the pass.
visits = search.run([position]).visits[0]
assert visits.sum() == 99 and np.count_nonzero(visits) < 20
tried = {to_vertex(i, 9): str(visits[i]) for i in np.flatnonzero(visits)}
show.board(position, tried)


# %% node
class Node:
    """A position, with the visits and the total value of each of its moves."""

    def __init__(self, position):
        self.position, self.children = position, {}
        self.visits, self.totals = np.zeros((2, position.size**2 + 1))
        if position.is_over:
            # The score is Black's, but a value is for the side to move.
            sign = 1 if position.to_move == vn.BLACK else -1
            self.value = sign * np.sign(position.score())
        else:
            answer = model.evaluate([position])
            self.value, self.priors = answer.value[0], answer.policy[0]


# %% select
def select(node, c_puct=2.0):
    """The move with the highest Q + U."""
    # The node's own evaluation counts as its first visit.
    count = 1 + node.visits.sum()
    # An untried move is taken to be a little worse than the node's average.
    untried = (node.value + node.totals.sum()) / count - 0.2
    means = node.totals / np.maximum(node.visits, 1)
    q = np.where(node.visits > 0, means, untried)
    u = c_puct * node.priors * np.sqrt(count) / (1 + node.visits)
    # An illegal move has a prior of 0, and must never be chosen.
    return int(np.argmax(np.where(node.priors > 0, q + u, -np.inf)))


# %% simulate
def simulate(root, turn=-1):
    """Run one simulation, and return its moves and its leaf's value."""
    node, path, is_new = root, [], False
    while not is_new and not node.position.is_over:
        move = select(node)
        path.append((node, move))
        is_new = move not in node.children
        if is_new:
            # Expand and evaluate: making a node asks the network.
            node.children[move] = Node(node.position.play(move))
        node = node.children[move]

    value = node.value
    for parent, move in reversed(path):
        # Back up: the player one move higher sees the opposite value.
        value = turn * value
        parent.visits[move] += 1
        parent.totals[move] += value
    return [to_vertex(move, 9) for _, move in path], node.value


# %% watch
root = Node(position)
simulations = [simulate(root) for _ in range(8)]
show.search_viewer(position, simulations)

# %% yours
show.your_position(games[0].opening(12), "tree")

# %% check
for _ in range(92):
    simulate(root)


def same_network(leaves):
    return model.evaluate(leaves.positions())


settings = vn.SearchSettings(simulations=100, leaves_at_once=1)
library = vn.Search(same_network, settings).run([position])
# Rounding can tip a close choice, so a few visits may differ.
assert np.abs(root.visits - library.visits[0]).sum() <= 4

rows = []
for move in np.argsort(-root.visits)[:4]:
    prior, n = root.priors[move], int(root.visits[move])
    q = f"{root.totals[move] / max(n, 1):+.2f}"
    rows.append(
        [to_vertex(move, 9), f"{prior:.0%}", q, n, library.visits[0, move]]
    )
show.table([t("Move"), "P", "Q", "N", t("The library")], rows)

# %% bug
from valuenet.analysis.cache import cached


def duel(position, sound_colour, simulations):
    """Play up to move 30, and return the value for the sound search."""
    while position.move_number < 30 and not position.is_over:
        root = Node(position)
        for _ in range(simulations):
            simulate(root, turn=-1 if position.to_move == sound_colour else +1)
        # Priors are below 1, so they only break ties between visit counts.
        position = position.play(np.argmax(root.visits + root.priors))
    value = Node(position).value
    return value if position.to_move == sound_colour else -value


@cached
def duels(openings, simulations):
    colours = (vn.BLACK, vn.WHITE)
    return {"v": [duel(p, c, simulations) for p in openings for c in colours]}


# %% bug-result
count, simulations = {"small": (6, 24), "gpu": (50, 50)}[SIZE]
values = duels([game.position(8) for game in games[:count]], simulations)["v"]
wins = np.sum(values > 0)
assert wins > 0.6 * len(values) and values.mean() > 0.2
show.table(
    [t("Games"), t("Sound search ahead"), t("Its mean value")],
    [[len(values), wins, f"{values.mean():+.2f}"]],
)

# %% mixing
from valuenet.analysis.intervals import win_rate_interval

runs = experiments.both("mixing", SIZE)


def lines_of(run):
    bounds = [win_rate_interval(won, run["games"]) for won in run["points"]]
    rates = np.vstack([np.transpose(bounds), run["points"] / run["games"]])
    return {t("Against λ = 0.5"): 100 * rates, t("An even match"): 50}


# Given enough games, the network alone does better than rollouts alone.
for run in runs:
    network_alone, rollouts_alone = run["points"][[0, -1]]
    assert run["games"] < 100 or network_alone > rollouts_alone
show.both_runs(runs, lines_of, "mixes", "λ", t("Win rate (%)"))

# %% mixing-settings
show.settings("mixing", SIZE)

# %% visits
runs = experiments.both("visits", SIZE)
for run in runs:
    best, likeliest, nearest_zero = run["shares"]
    assert min(best, likeliest) > 2 * nearest_zero

names = [t("The highest Q"), t("The highest prior"), t("Q nearest to 0")]
shares = zip(names, runs[0]["shares"], runs[1]["shares"])
rows = [[name, f"{ours:.0%}", f"{theirs:.0%}"] for name, ours, theirs in shares]
show.table([t("Move"), t("This run"), t("Recorded run")], rows)

# %% visits-settings
show.settings("visits", SIZE)


# %% exercise-1
def backed_up(leaf_value, depth):
    return None


show.check(backed_up)


# %% solution-1
def backed_up(leaf_value, depth):
    # The sign turns once for each move between a node and the leaf.
    return [leaf_value * (-1) ** (depth - n) for n in range(depth)]


# %% exercise-2
def mixed_value(network, black_result, to_move, mix):
    return None


show.check(mixed_value)


# %% solution-2
def mixed_value(network, black_result, to_move, mix):
    rollout = black_result if to_move == vn.BLACK else -black_result
    return (1 - mix) * network + mix * rollout


# %% exercise-3
def puct_choice(q, priors, visits, c_puct):
    return None


show.check(puct_choice)


# %% solution-3
def puct_choice(q, priors, visits, c_puct):
    u = c_puct * np.array(priors) * np.sqrt(1 + sum(visits))
    return np.argmax(q + u / (1 + np.array(visits)))
