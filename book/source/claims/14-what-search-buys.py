import numpy as np

from valuenet.analysis import experiments
from valuenet.analysis.experiments import failures
from valuenet.analysis.experiments.simulations import elo_gaps, ratings
from valuenet.analysis.intervals import Estimate, mean_of


def each_of(estimates):
    return [Estimate(*pair) for pair in np.transpose(estimates)]


record = experiments.record("simulations")
run, positions = record.result, record.settings["positions"]
assert record.settings["simulations"] == [1, 4, 16, 64]
match_games = 2 * sum(record.settings["pairs"])

rate_4, rate_16, rate_64 = each_of([run["win_rate"], run["win_margin"]])
assert min(rate_4.low, rate_16.low, rate_64.low) > 0.5
total = each_of(ratings(elo_gaps(run)))[-1]
per_doubling = Estimate(total.value / 6, total.margin / 6)
overruled = run["overruled"][-1]
assert overruled < 0.25

ONE_PASS, SYMMETRIES, BY_4, BY_16, BY_64 = 1, 2, 4, 5, 6
always_zero, one_pass = run["mse"][:2]


def change(row, before=ONE_PASS):
    return Estimate(run["mse"][row] - run["mse"][before], run["margins"][row, before])


symmetries, by_4, by_16, by_64 = map(change, (SYMMETRIES, BY_4, BY_16, BY_64))
assert symmetries.low < 0 < symmetries.high and by_4.low < 0 < by_4.high
assert by_16.high < 0 and by_64.high < 0
assert change(BY_64, SYMMETRIES).high < 0 and change(BY_64, BY_16).high < 0
assert -by_64.low < one_pass / 4

record = experiments.record("failures")
wrong, right = record.settings["searched"]
assert record.settings["simulations"] == [0, 16, 64, 256, 1024]
is_right = dict(zip(failures.KINDS, record.result["searched_right"], strict=True))
SHORT, LONG = 1, -1


def repairs(kind):
    """The count after the long search, and its paired gain over the short one."""
    cases = is_right[kind][:wrong]
    assert not np.isnan(cases).any()
    return cases[:, LONG].sum(), mean_of(cases[:, LONG] - cases[:, SHORT])


(rings, ring_gain), (arches, arch_gain) = repairs("ring"), repairs("arch")
(races, race_gain), (ladders, ladder_gain) = repairs("race"), repairs("blind ladder")
assert min(ring_gain.low, arch_gain.low, ladder_gain.low) > 0
assert race_gain.low < 0 < race_gain.high
assert wrong / 2 < min(rings, races, ladders, arches) and max(rings, races, ladders) < wrong
truth, answer = (
    record.result[name][failures.KINDS.index("blind ladder")] for name in ("truth", "answer")
)
assert np.mean(truth[truth * answer < 0] == 1) > 0.85
spoiled = {kind: right - cases[wrong:].sum(0) for kind, cases in is_right.items()}
spoiled_short, spoiled_long = spoiled["blind ladder"][[SHORT, LONG]]
assert spoiled_short > right / 2 > spoiled_long > 0
spoiled_races = sum(spoiled[kind][LONG] for kind in ("race", "ring", "arch"))
right_races = 3 * right

record = experiments.record("equal_time")
run = record.result
assert record.settings["simulations"] == 4 and record.settings["times"][0] == 1
(go9_cost, pair_cost), fitting = run["costs"], run["simulations"][0]
equal, _, longer, longest = each_of([run["win_rate"], run["win_margin"]])
equal_time, _, longer_time, longest_time = run["milliseconds"][:, 1] / run["milliseconds"][:, 0]
assert 0.8 < equal_time < 1.25
assert max(equal.high, longer.high) < 0.5 <= longest.value
assert equal.high < longer.low and longer_time > 10
