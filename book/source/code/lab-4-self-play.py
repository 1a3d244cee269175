# %% start
import copy

import numpy as np
import torch

import valuenet as vn
from valuenet.analysis.cache import cached
from valuenet.display import show
from valuenet.display.language import t
from valuenet.go.coordinates import from_vertex
from valuenet.go.planes import SENSIBLE
from valuenet.go.rollouts import is_finished
from valuenet.labs import self_play as check
from valuenet.nets.devices import choose_device

DEVICE = str(choose_device())
START = vn.Position(size=5, komi=0.5)


def new_policy(seed):
    torch.manual_seed(seed)
    network = vn.PolicyNetwork(49, num_filters=16, num_layers=2, board_size=5)
    return network.to(DEVICE)


def planes_of(positions):
    planes = np.stack([vn.feature_planes(p) for p in positions])
    return torch.from_numpy(planes).to(DEVICE)  # (n, 49, 5, 5)


# %% answer-moves
def log_chances(network, planes):
    """The logarithm of each move's probability, with the pass last."""
    ### BEGIN SOLUTION
    sensible = planes[:, SENSIBLE].flatten(1) == 1
    must_pass = ~sensible.any(1, keepdim=True)
    allowed = torch.cat([sensible, must_pass], 1)
    logits = torch.nn.functional.pad(network(planes), (0, 1))
    return logits.masked_fill(~allowed, -torch.inf).log_softmax(1)
    ### END SOLUTION


@torch.no_grad()
def draw_moves(network, positions):
    """A list with one move index for each position, drawn from the policy."""
    ### BEGIN SOLUTION
    chances = log_chances(network, planes_of(positions)).exp()
    return torch.multinomial(chances, 1).flatten().tolist()
    ### END SOLUTION


# %% check-moves
check.moves(log_chances, draw_moves)


# %% answer-games
def play_games(black, white, count):
    """A list of games, each a list of positions from START to the end."""
    ### BEGIN SOLUTION
    games = [[START] for _ in range(count)]
    while going := [game for game in games if not is_finished(game[-1])]:
        positions = [game[-1] for game in going]
        network = black if positions[0].to_move == vn.BLACK else white
        for game, move in zip(going, draw_moves(network, positions)):
            game.append(game[-1].play(move))
    return games
    ### END SOLUTION


# %% check-games
check.play_games(play_games)

# %% first-game
beginner = new_policy(seed=0)
show.sequence(play_games(beginner, beginner, 1)[0])


# %% answer-match
def win_rate(player, opponent, count):
    """The share of an even number of games that the player wins."""
    ### BEGIN SOLUTION
    as_black = play_games(player, opponent, count // 2)
    as_white = play_games(opponent, player, count // 2)
    wins = sum(game[-1].score() > 0 for game in as_black)
    wins += sum(game[-1].score() < 0 for game in as_white)
    return wins / count
    ### END SOLUTION


# %% check-match
check.win_rate(win_rate)


# %% answer-lessons
def lessons(game, colour):
    """A list of (position, move index, result), for each turn of one side."""
    ### BEGIN SOLUTION
    black_result = 1.0 if game[-1].score() > 0 else -1.0
    result = black_result if colour == vn.BLACK else -black_result
    return [
        (before, from_vertex(after.last_move, 5), result)
        for before, after in zip(game, game[1:])
        if before.to_move == colour
    ]
    ### END SOLUTION


# %% check-lessons
check.lessons(lessons)


# %% batch
def as_batch(rows):
    """The planes, the moves and the results of some lessons, as tensors."""
    positions, moves, results = zip(*rows)
    moves = torch.tensor(moves, dtype=torch.int64, device=DEVICE)
    results = torch.tensor(results, dtype=torch.float32, device=DEVICE)
    return planes_of(positions), moves, results


# %% answer-loss
def reinforce_loss(network, planes, moves, results):
    """The loss of REINFORCE, with the mean result as its baseline."""
    ### BEGIN SOLUTION
    played = log_chances(network, planes)[range(len(moves)), moves]
    return -torch.mean((results - results.mean()) * played)
    ### END SOLUTION


# %% check-loss
check.reinforce_loss(reinforce_loss)


# %% answer-training
def improve(learner, optimizer, steps, count, copy_every):
    """Train the learner by self-play, and return the pool of its versions."""
    ### BEGIN SOLUTION
    pool = [copy.deepcopy(learner)]
    for step in range(1, steps + 1):
        opponent = pool[torch.randint(len(pool), ())]
        rows = []
        for game in play_games(learner, opponent, count // 2):
            rows += lessons(game, vn.BLACK)
        for game in play_games(opponent, learner, count // 2):
            rows += lessons(game, vn.WHITE)
        loss = reinforce_loss(learner, *as_batch(rows))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % copy_every == 0:
            pool.append(copy.deepcopy(learner))
    return pool
    ### END SOLUTION


# %% check-training
check.improve(improve)


# %% train
@cached
def train(steps, count, learning_rate, seed):
    first, learner = new_policy(seed), new_policy(seed)
    optimizer = torch.optim.Adam(learner.parameters(), lr=learning_rate)
    pool = improve(learner, optimizer, steps, count, copy_every=10)
    game = play_games(learner, first, 1)[0]
    return {
        "curve": [win_rate(version, first, 60) for version in pool],
        "moves": [from_vertex(p.last_move, 5) for p in game[1:]],
        "match": win_rate(learner, first, 400),
    }


run = train(steps=50, count=32, learning_rate=0.005, seed=0)

# %% curve
steps = 10 * np.arange(len(run["curve"]))
lines = {t("Against the starting policy"): run["curve"], t("Even"): 0.5}
show.curves(steps, lines, t("Training steps"), t("Win rate"))

# %% last-game
game = [START]
for move in run["moves"]:
    game.append(game[-1].play(move))
show.sequence(game)

# %% result
from valuenet.analysis.intervals import win_rate_interval

low, high = win_rate_interval(400 * run["match"], 400)
show.table(
    [t("Games"), t("Win rate"), t("95% interval")],
    [[400, f"{run['match']:.0%}", f"{low:.0%} – {high:.0%}"]],
)

# %% check-goal
check.goal(run["match"], games=400)
