# %% start
import numpy as np

import valuenet as vn
from valuenet.display import show
from valuenet.display.language import t
from valuenet.go.coordinates import to_vertex
from valuenet.labs import search as lab

model = vn.load_model("go9")
position = next(vn.bundled_games()).position(20)


def network(position):
    """The value for the side to move, and a probability for each move."""
    answer = model.evaluate([position])
    return float(answer.value[0]), answer.policy[0]


class Node:
    """A position in the tree. Its numbers are for the side to move there."""

    def __init__(self, position, value, priors):
        self.position = position
        self.value = value  # V
        self.priors = priors  # P
        self.visits = np.zeros(position.size**2 + 1, int)  # N
        self.totals = np.zeros(position.size**2 + 1)  # W
        self.children = {}  # From a move's index to its node.


show.board(position)


# %% answer-priors
def legal_priors(policy, legal):
    """A new array of priors, which add up to 1 over the legal moves."""
    ### BEGIN SOLUTION
    kept = policy * legal
    if kept.sum() == 0:
        return legal / legal.sum()
    return kept / kept.sum()
    ### END SOLUTION


# %% check-priors
lab.check_priors(legal_priors)


# %% answer-leaf
def new_node(position, judge, rollout, mix):
    """A Node for this position, with its value and its priors."""
    ### BEGIN SOLUTION
    sign = 1 if position.to_move == vn.BLACK else -1
    if position.is_over:
        return Node(position, sign * np.sign(position.score()), None)
    value, policy = judge(position)
    if mix > 0:
        result = sign * rollout(position)
        value = (1 - mix) * value + mix * result
    return Node(position, value, legal_priors(policy, position.legal_mask()))
    ### END SOLUTION


# %% check-leaf
lab.check_leaf(new_node)

# %% leaves
rollout, rows = lab.library_rollouts(position), []
for mix in (0, 0.5, 1):
    leaves = [new_node(position, network, rollout, mix) for _ in range(5)]
    rows.append([mix, *(f"{leaf.value:+.2f}" for leaf in leaves)])
show.table(["λ", "1", "2", "3", "4", "5"], rows)


# %% answer-scores
def scores(node, c_puct=2.0, penalty=0.2):
    """An array with Q + U for each move of a node."""
    ### BEGIN SOLUTION
    count = 1 + node.visits.sum()
    untried = (node.value + node.totals.sum()) / count - penalty
    means = node.totals / np.maximum(node.visits, 1)
    q = np.where(node.visits > 0, means, untried)
    u = c_puct * node.priors * np.sqrt(count) / (1 + node.visits)
    return np.where(node.priors > 0, q + u, -np.inf)
    ### END SOLUTION


# %% check-scores
lab.check_scores(scores)

# %% two-moves
node = Node(position, 0.0, np.zeros(82))
node.priors[:2] = 0.9, 0.1
# The first move always brings back 0, and the second 0.3.
results, history = (0.0, 0.3), []
for _ in range(200):
    move = np.argmax(scores(node))
    node.visits[move] += 1
    node.totals[move] += results[move]
    history.append(node.visits[:2].copy())
likely, good = np.transpose(history)
lines = {t("The highest prior"): likely, t("The highest Q"): good}
show.curves(range(1, 201), lines, t("Simulations"), "N")


# %% answer-descent
def descend(root):
    """The path of one simulation, as a list of (node, move) pairs."""
    ### BEGIN SOLUTION
    node, path = root, []
    while node is not None and not node.position.is_over:
        move = int(np.argmax(scores(node)))
        path.append((node, move))
        node = node.children.get(move)
    return path
    ### END SOLUTION


# %% check-descent
lab.check_descent(descend)


# %% answer-backup
def back_up(path, value):
    """Add a leaf's value to the visits and totals along its path."""
    ### BEGIN SOLUTION
    for node, move in reversed(path):
        value = -value
        node.visits[move] += 1
        node.totals[move] += value
    ### END SOLUTION


# %% check-backup
lab.check_backup(back_up)


# %% answer-search
def search(position, judge, rollout, mix, simulations):
    """Grow a tree from this position, and return its root."""
    ### BEGIN SOLUTION
    root = new_node(position, judge, rollout, mix)
    for _ in range(simulations):
        path = descend(root)
        parent, move = path[-1]
        if move not in parent.children:
            after = parent.position.play(move)
            parent.children[move] = new_node(after, judge, rollout, mix)
        back_up(path, parent.children[move].value)
    return root
    ### END SOLUTION


# %% check-search
lab.check_search(search)


# %% compare
def same_network(leaves):
    return model.evaluate(leaves.positions())


def both_searches(position, mix, simulations):
    rollout = lab.library_rollouts(position)
    root = search(position, network, rollout, mix, simulations)
    settings = vn.SearchSettings(
        simulations=simulations, mix=mix, leaves_at_once=1
    )
    library = vn.Search(same_network, settings).run([position])
    return {"ours": root.visits, "library": library.visits[0]}


runs = {mix: both_searches(position, mix, 100) for mix in (0, 0.5)}

# %% visits
moves = np.argsort(-runs[0]["ours"] - runs[0.5]["ours"])[:5]
rows = []
for mix, run in runs.items():
    rows.append([t("Our function"), mix, *run["ours"][moves]])
    rows.append([t("The library"), mix, *run["library"][moves]])
show.table([t("Method"), "λ", *(to_vertex(move, 9) for move in moves)], rows)

# %% board
visits = runs[0.5]["ours"]
tried = {to_vertex(i, 9): str(visits[i]) for i in np.flatnonzero(visits)}
show.board(position, tried)
