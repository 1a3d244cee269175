import numpy as np

from valuenet.analysis import experiments
from valuenet.analysis.experiments import failures
from valuenet.analysis.intervals import Estimate, mean_of

record = experiments.record("probes")
probe_games, test_games = record.settings["games"], record.settings["tests"]
dead_share = float(record.result["dead_share"])
# Each is (trained or not, depth, groups of test games).
go9, alphago = record.result["life"]
life_input, life_go9 = mean_of(go9[0, 0]), mean_of(go9[0, 7])
life_untrained = mean_of(go9[1, 7])
life_middle, life_last = mean_of(alphago[0, 5]), mean_of(alphago[0, 8])
assert mean_of(np.diff(go9[0, :8], axis=0).T).low.min() > 0
assert mean_of(go9[1, 0] - go9[1, 7]).low > 0
for other in (alphago[0, 0], alphago[1, 5], alphago[0, 8]):
    assert mean_of(alphago[0, 5] - other).low > 0
assert mean_of(go9[0, 7] - alphago[0, 5]).low > 0

go9, alphago = record.result["ownership"]
first_layer, owner_go9 = mean_of(go9[0, 1]), mean_of(go9[0, 7])
assert mean_of(alphago[0, 3] - alphago[0, 8]).low > 0
for (trained, untrained), last in ((go9, 7), (alphago, 8)):
    assert mean_of((trained - untrained)[1 : last + 1].T).low.min() > 0

record = experiments.record("failures")
cases, endings, moves = (record.settings[name] for name in ("positions", "endings", "moves"))
at_first, by_chance, by_search = record.result["winner_value"] < 0
wrong_at_first, wrong_by_chance = at_first.sum(), by_chance.sum()
wrong_by_search = by_search.sum()
assert wrong_by_search > 0
lowest = record.result["winner_value"][2]
lowest_rate = (lowest.min() + 1) / 2
assert lowest_rate < 0.25

truth = dict(zip(failures.KINDS, record.result["truth"], strict=True))
answer = dict(zip(failures.KINDS, record.result["answer"], strict=True))
escapes = truth["ladder"] == 1
seeing, blind = ((answer[kind] + 1) / 2 for kind in ("ladder", "blind ladder"))
runs_free, runs_caught = mean_of(seeing[escapes]), mean_of(seeing[~escapes])
runs_blind = mean_of(blind[escapes])
assert runs_free.low > runs_caught.high and mean_of((seeing - blind)[escapes]).low > 0.4
blind_caught = mean_of(blind[~escapes])
blind_gap = Estimate(
    runs_blind.value - blind_caught.value,
    np.hypot(runs_blind.margin, blind_caught.margin),
)
assert abs(blind_gap.value) + blind_gap.margin < 0.1

agreement = {kind: truth[kind] * answer[kind] for kind in failures.KINDS}
assert (agreement["seki"] > 0).all()
race_right, ring_right = (mean_of(agreement[k] > 0) for k in ("race", "ring"))
assert race_right.low > 0.5 and race_right.high < 0.8
assert mean_of(1.0 * (agreement["arch"] > 0) - (agreement["ring"] > 0)).low > 0
# The true winner is given less than 10%.
is_badly_wrong = {kind: each < -0.8 for kind, each in agreement.items()}
race_bad, ring_bad, arch_bad = (is_badly_wrong[kind].sum() for kind in ("race", "ring", "arch"))
assert mean_of(1.0 * is_badly_wrong["ring"] - is_badly_wrong["arch"]).low > 0.05
assert race_bad < 0.02 * cases
shown = np.argmin(agreement["ring"] - agreement["arch"])
assert agreement["ring"][shown] < -0.8 and agreement["arch"][shown] > 0

record = experiments.record("spread")
spread_games = record.settings["positions"]
error, variance = record.result["error"][:, 0], record.result["variance"][:, 0]
game_error, game_variance, ring_error, ring_variance = (
    each[row] for row in (0, 2) for each in (error, variance)
)
any_gap = Estimate(*record.result["any_pairs"][0])
matched = Estimate(*record.result["matched_pairs"].T)
matched_gap = Estimate(*record.result["matched_pairs"][0])
assert matched_gap.low > 0 and matched_gap.high < any_gap.low / 2
assert matched.low[1] < 0 < matched.high[1] and matched.high[2] < 0
assert ring_variance > 4 * game_variance and ring_error > 10 * ring_variance
