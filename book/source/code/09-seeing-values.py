# %% heat-map
SIZE = "small"  # or "gpu"

import numpy as np

import valuenet as vn
from valuenet.analysis import experiments
from valuenet.display import show
from valuenet.display.language import t

experiments.check_hardware(SIZE)

model = vn.load_model("go9")
position = next(vn.bundled_games()).position(12)
moves = position.legal_moves()
after = model.evaluate([position.play(move) for move in moves]).value
# After a move the network speaks for the opponent, so turn the sign.
show.try_moves(position, dict(zip(moves, -after)))

# %% yours
show.your_position(next(vn.bundled_games()).opening(12), "moves")

# %% solve
from valuenet.analysis.solver import solve

# `solution.margin` gives the margin of perfect play, for the side to move.
solution = solve(3)
empty = vn.Position(size=3, komi=0)
assert solution.is_legal.sum() == 12_675 and solution.margin(empty) == 9

names = {"B2": t("Centre"), "B1": t("Sides"), "A1": t("Corners")}
# After Black's move it is White's turn, so turn the sign.
margins = [-solution.margin(empty.play(move)) for move in names]
assert margins == [9, 3, -9]
rows = zip(names.values(), names, [f"{margin:+}" for margin in margins])
show.table(
    [t("Black's first move"), t("Coordinates"), t("Black's margin")], rows
)


# %% minimax
def by_looking_ahead(position):
    """The minimax rule: the best margin that any move leads to."""
    after = [position.play(move) for move in position.legal_moves()]
    return max(-solution.margin(each) for each in after)


surface = np.full((9, 9), np.nan)
# Every pair of two different points.
for black, white in np.argwhere(~np.eye(9, dtype=bool)):
    opening = empty.play(black).play(white)
    surface[black, white] = solution.margin(opening)
    assert surface[black, white] == by_looking_ahead(opening)
# Points are numbered from the top left, so 4, 7 and 6 are B2, B1 and A1.
assert np.nanmin(surface[[4, 7, 6]], axis=1).tolist() == margins
show.surfaces({t("Black's margin"): surface}, limit=9)

# %% signs
show.surfaces({t("Exact value"): np.sign(surface)})

# %% learned
runs = experiments.both("surface", SIZE)
names = [t("Taught by random games"), t("Taught by the solver")]
tables = {}
for title, run in zip([t("This run"), t("Recorded run")], runs):
    assert np.array_equal(run["exact"], np.sign(surface), equal_nan=True)
    for name, frames in zip(names, run["learned"]):
        # There is one surface for each moment in training. Take the last.
        tables[f"{name}\n{title}"] = frames[-1]
show.surfaces(tables)


# %% errors
def lines_of(run):
    # Average over each table, leaving out the NaN on its diagonal.
    errors = np.nanmean((run["learned"] - run["exact"]) ** 2, axis=(2, 3))
    return dict(zip(names, errors)) | {t("Always 0"): 1}


for run in runs:
    by_results, by_solver, _ = lines_of(run).values()
    assert by_solver[-1] < 0.25 and by_results[-1] > 0.4
y_label = t("Error against the exact values")
show.both_runs(runs, lines_of, "steps", t("Training steps"), y_label)

# %% learned-settings
show.settings("surface", SIZE)

# %% stakes
from valuenet.analysis.cache import cached
from valuenet.analysis.experiments import bench

positions, _ = bench.judged_positions({"small": 400, "gpu": 5000}[SIZE], seed=0)


@cached
def values_and_stakes(positions):
    values, policies, _ = model.evaluate(positions)
    stakes = []
    for position, policy in zip(positions, policies):
        likely = [move for move in np.argsort(-policy)[:3] if policy[move] > 0]
        after = model.evaluate([position.play(move) for move in likely]).value
        # `ptp` is the highest minus the lowest, so the sign does not matter.
        stakes.append(np.ptp(after))
    return {"values": values, "stakes": stakes}


values, stakes = values_and_stakes(positions).values()

# %% stakes-table
bands = {"−1 … −0.8": values < -0.8, "−0.3 … +0.3": np.abs(values) < 0.3}
bands["+0.8 … +1"] = values > 0.8
rows = []
for name, band in bands.items():
    spread = np.quantile(stakes[band], [0.1, 0.5, 0.9])
    rows.append([name, band.sum(), *(f"{each:.2f}" for each in spread)])
headings = [t("10th percentile"), t("Median"), t("90th percentile")]
show.table([t("Value"), t("Positions"), *headings], rows)

# %% hard
even = np.flatnonzero(np.abs(values) < 0.3)
# Among the even positions, find the lowest and the highest stakes.
calm, sharp = even[stakes[even].argmin()], even[stakes[even].argmax()]
assert stakes[calm] < 0.1 and stakes[sharp] > 0.5

titles = [
    t("Stakes: {stakes}", stakes=f"{stakes[n]:.2f}") + f"\nv = {values[n]:+.2f}"
    for n in (calm, sharp)
]
show.boards([positions[calm], positions[sharp]], titles)


# %% exercise-1
def best_first_move(surface):
    return None


show.check(best_first_move)


# %% solution-1
def best_first_move(surface):
    return np.argmax(np.nanmin(surface, axis=1))


# %% exercise-2
def exact_value(black_margin, komi, to_move):
    return None


show.check(exact_value)


# %% solution-2
def exact_value(black_margin, komi, to_move):
    for_black = np.sign(black_margin - komi)
    return for_black if to_move == vn.BLACK else -for_black


# %% exercise-3
def certainty_needed(error):
    return None


show.check(certainty_needed)


# %% solution-3
def certainty_needed(error):
    # The square root is the value, and the rest turns it into a win rate.
    return (1 + np.sqrt(1 - error)) / 2
