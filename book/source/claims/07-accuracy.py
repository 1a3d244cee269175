import numpy as np

from valuenet.analysis import experiments
from valuenet.analysis.intervals import Estimate

OWN, EXPERT = 0, 1  # the sets of games
UNIFORM, LEARNED, POLICY = 0, 1, 2  # the kinds of rollout
HUNDRED, ENDLESS = 0, 1  # their numbers
ALL = ZERO = -1  # all stages together, and the evaluator that always answers 0


def negated(estimate):
    return Estimate(-estimate.value, estimate.margin)


def is_null(estimate):
    return np.all((estimate.low < 0) & (estimate.high > 0))


def gap(run, first, second, part):
    """One evaluator's error minus another's."""
    errors = run["mse"][:, part]
    return Estimate(errors[first] - errors[second], run["margins"][first, second, part])


# The paper's comparison.
record = experiments.record("own_rollouts")
paper, positions = record.result, record.settings["positions"]
played = record.settings["rollouts"][POLICY]
network, constant = paper["network_mse"], paper["constant_mse"]


def network_minus(kind, games=EXPERT, count=HUNDRED, stage=ALL):
    place = games, kind, count, stage
    return Estimate(network[games, stage] - paper["mse"][place], paper["margin"][place])


opening_error, ending_error = network[EXPERT, [0, -2]]
opening_constant = constant[EXPERT, 0]
assert abs(opening_error - opening_constant) < 0.02
methods = np.vstack([network[EXPERT], paper["mse"][EXPERT, :, HUNDRED]])[:, :ALL]
assert np.ptp(methods, axis=1).min() > 2 * np.ptp(methods, axis=0).max()

endless_lead = negated(network_minus(UNIFORM, count=ENDLESS))
late_deficit = network_minus(LEARNED, stage=-2)
assert network_minus(UNIFORM).high < 0 < endless_lead.low
assert is_null(network_minus(LEARNED)) and is_null(network_minus(LEARNED, stage=slice(-2)))
assert network_minus(LEARNED, count=ENDLESS).low > 0 > network_minus(POLICY, stage=0).high
assert late_deficit.low > 0 and network_minus(POLICY).low > 0

pass_time = paper["network_milliseconds"][EXPERT]
uniform_time, learned_time, policy_time = 100 * paper["milliseconds"][EXPERT]
cost_ratio = round(policy_time / pass_time, -2)
assert learned_time < 10 * pass_time and cost_ratio > 100

own_constant, own_error = constant[OWN, ALL], network[OWN, ALL]
of_a_hundred, own_floor = paper["mse"][OWN, POLICY, :, ALL]
own_gap = network_minus(POLICY, OWN, ENDLESS)
assert own_gap.low > 0 and own_gap.high < own_error / 4
variance = 100 * (of_a_hundred - own_floor)
worth_low, worth, worth_high = variance / np.array([own_gap.high, own_gap.value, own_gap.low])

record = experiments.record("rollouts")
long_positions = record.settings["positions"]
at_1000, at_15000 = record.result["mse"][UNIFORM, np.isin(record.result["counts"], [1000, 15_000])]
long_gain = at_1000 - at_15000
assert 0 < long_gain < 0.001

# Games and size. The shipped network comes after the runs.
record = experiments.record("scaling")
scaling, steps = record.result, record.settings["steps"]
assert (record.settings["layers"], record.settings["filters"]) == ([4, 6, 8], [16, 32, 64])
fewest, _, enough, most = scaling["games"]
errors = np.append(scaling["mse"][OWN], scaling["shipped_mse"][OWN])
small, _, large, _ = np.arange(len(errors) - 1).reshape(4, -1)


def between(first, second):
    return Estimate(errors[first] - errors[second], scaling["margins"][OWN, first, second])


games_gain, last_gain = between(large[0], large[2]), between(large[2], large[3])
size_with_few, size_with_many = between(large[0], small[0]), between(large[3], small[3])
shipped_lead = between(large[3], -1)
assert games_gain.low > -size_with_many.low and is_null(last_gain) and shipped_lead.low > 0
assert size_with_many.high < 0 < size_with_few.low

# Calibration, on the expert games.
record = experiments.record("calibration")
calibration, calibration_positions = record.result, record.settings["positions"]
go9_lead = gap(calibration, 0, 1, ALL)
assert go9_lead.low > 0

said, happened, margins = (calibration[name] for name in ("said", "happened", "margin"))
modest_said, go9_said = said[:, 7]
modest_happened, go9_happened = map(Estimate, happened[:, 7], margins[:, 7])
beyond = (np.sign(said) * (happened - said) / margins)[:, np.abs(said[0]) > 0.2]
assert np.all(beyond[0] > 1) and np.all(beyond[1] < -1)

early, late = calibration["histogram"][1, :2].sum(0), calibration["histogram"][1, -1]
assert early[3:7].sum() > early.sum() / 2 and late[[0, -1]].sum() > 0.8 * late.sum()

# Blunders.
blunders, ALPHAGO9, GO9 = experiments.record("blunders").result, 2, 3
go9_deficit, go9_excess = gap(blunders, GO9, LEARNED, 0), gap(blunders, GO9, ZERO, -1)
careful_gap, careless_gap = (gap(blunders, ALPHAGO9, UNIFORM, rate) for rate in (0, -1))
assert go9_deficit.low > 0 and go9_excess.low > 0 and gap(blunders, GO9, ALPHAGO9, 0).value > 0
assert careful_gap.high < 0 < careless_gap.low
assert gap(blunders, GO9, UNIFORM, 0).value < 0 < gap(blunders, GO9, UNIFORM, -1).low

# The full board.
record = experiments.record("full_board")
full, full_games = record.result, record.settings["games"]
NETWORKS, GO19 = (2, 3, 4), 4
EARLY, MIDDLE, LATE = -4, -3, -2  # a hundred moves each
for each in NETWORKS:
    assert gap(full, each, UNIFORM, LATE).high < 0
    assert all(gap(full, each, UNIFORM, part).high > 0 for part in (EARLY, MIDDLE))
    assert all(is_null(gap(full, each, kind, ALL)) for kind in (UNIFORM, LEARNED))
early_excess = gap(full, GO19, ZERO, EARLY)
assert early_excess.low > 0
