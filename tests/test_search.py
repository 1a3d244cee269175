import numpy as np
import pytest

import valuenet as vn
from helpers import constant, drawn, played, scatterbrain
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.search.gumbel import halving_visits

START = vn.Position(3, 0.5)

# The moves so far -> the value for the side to move, and the priors.
TOY_TREE = {
    "": (0.0, {"B2": 0.6, "A1": 0.4}),
    "B2": (0.5, {"C3": 1}),
    "B2 C3": (-0.8, {"A1": 1}),
    "A1": (-0.2, {"B2": 1}),
    "A1 B2": (0.6, {"C3": 1}),
    "A1 B2 C3": (0.1, {"A3": 1}),
}

# Both sides have two eyes. Whoever takes C3 wins by half a point or more.
LAST_POINT = """
    . X X O .
    X X X O O
    . X . O .
    X X O O O
    X X X O O
"""
FULL_BOARD = LAST_POINT.replace(". X . O .", ". X X O .")  # Black leads by 3


def toy(leaves):
    table = {played(START, moves): entry for moves, entry in TOY_TREE.items()}
    values, policies = np.zeros(len(leaves)), np.zeros(leaves.legal.shape)
    for n, position in enumerate(leaves.positions()):
        values[n], priors = table[position]
        for vertex, prior in priors.items():
            policies[n, from_vertex(vertex, 3)] = prior
    return vn.Evaluation(values, policies, None)


def search(evaluator, **settings):
    return vn.Search(evaluator, vn.SearchSettings(**{"first_play_penalty": 0} | settings))


def visited(result, n=0):
    """Each visited move's N and Q."""
    size = result.ownership.shape[1]
    return {
        to_vertex(move, size): (result.visits[n, move], round(float(result.q[n, move]), 4))
        for move in np.flatnonzero(result.visits[n])
    }


def assert_same(result, other, n=0, other_n=0):
    for ours, theirs in zip(result, other, strict=True):
        if ours is not result.ranking:
            np.testing.assert_array_equal(ours[n], theirs[other_n])
    assert result.moves[n] == other.moves[other_n]


@pytest.mark.parametrize(
    ("c_puct", "simulations", "expected"),
    [
        # The higher prior goes first. White's +0.5 is Black's -0.5.
        (1, 1, {"B2": (1, -0.5)}),
        # B2: -0.5 + 0.6 √2 / 2 = -0.08. A1, untried, has its parent's mean: -0.25 + 0.4 √2 = 0.32.
        (1, 2, {"B2": (1, -0.5), "A1": (1, 0.2)}),
        # B2: -0.5 + 0.6 √3 / 2 = 0.02. A1: 0.2 + 0.4 √3 / 2 = 0.55. Two plies keep the sign.
        (1, 3, {"B2": (1, -0.5), "A1": (2, (0.2 + 0.6) / 2)}),
        # Three plies turn it again.
        (1, 4, {"B2": (1, -0.5), "A1": (3, round((0.2 + 0.6 - 0.1) / 3, 4))}),
        # Priors weigh five times as much. B2: -0.5 + 2.60 = 2.10. A1: 0.2 + 1.73 = 1.93.
        (5, 3, {"B2": (2, (-0.5 - 0.8) / 2), "A1": (1, 0.2)}),
    ],
)
def test_backups_on_a_toy_tree(c_puct, simulations, expected):
    assert visited(search(toy, c_puct=c_puct, simulations=simulations).run([START])) == expected


def test_the_most_visited_move_is_chosen_and_the_value_is_the_mean_of_the_leaves():
    result = search(toy, c_puct=1, simulations=3).run([START])
    assert result.moves == ["A1"] and result.value[0] == pytest.approx((-0.5 + 0.2 + 0.6) / 3)
    assert result.policy[0, from_vertex("A1", 3)] == pytest.approx(2 / 3)


def test_with_no_simulations_the_evaluator_decides_alone():
    result = search(toy, simulations=0).run([played(START, "B2")])
    assert result.moves == ["C3"] and result.value[0] == 0.5 and not result.visits.any()


def test_the_penalty_keeps_a_search_on_a_move_that_is_holding_up():
    # After one simulation, B2: -0.5 + 0.42 = -0.08. A1: -0.25 - 0.5 + 0.57 = -0.18.
    result = search(toy, c_puct=1, simulations=2, first_play_penalty=0.5).run([START])
    assert visited(result) == {"B2": (2, -0.65)}


@pytest.mark.parametrize("root", ["puct", "gumbel"])
@pytest.mark.parametrize(("colour", "komi"), [(vn.BLACK, 2.5), (vn.WHITE, 1.5)])
def test_a_constant_network_finds_the_only_winning_move(colour, komi, root):
    settings = vn.SearchSettings(simulations=400, root=root, value_scale=1)
    result = vn.Search(constant(), settings).run([drawn(LAST_POINT, colour, komi)])
    assert result.moves == ["C3"] and result.value[0] > 0


@pytest.mark.parametrize(("komi", "for_black"), [(2.5, 1), (3, 0), (3.5, -1)])
@pytest.mark.parametrize("colour", [vn.BLACK, vn.WHITE])
def test_a_finished_game_is_counted_whatever_the_network_says(colour, komi, for_black):
    position = drawn(FULL_BOARD, colour, komi).play("pass")
    result = search(constant(0.7), simulations=50).run([position])
    assert result.q[0, -1] == (for_black if position.to_move == vn.BLACK else -for_black)


@pytest.mark.parametrize("rollouts", ["uniform", "learned"])
@pytest.mark.parametrize("mix", [0, 0.25, 1])
@pytest.mark.parametrize(("colour", "rollout"), [(vn.BLACK, 1), (vn.WHITE, -1)])
def test_a_leaf_mixes_the_network_with_a_rollout(colour, rollout, mix, rollouts):
    searcher = search(constant(0.4), simulations=0, mix=mix, rollouts=rollouts)
    result = searcher.run([drawn(FULL_BOARD, colour, komi=0.5)])
    assert result.value[0] == pytest.approx((1 - mix) * 0.4 + mix * rollout)


def test_mix_0_ignores_rollouts_and_mix_1_ignores_the_network():
    position = vn.Position(5, 0.5).play("B2")

    def run(value, mix, seed):
        return search(constant(value), simulations=60, mix=mix, seed=seed).run([position])

    assert_same(run(0.3, mix=0, seed=1), run(0.3, mix=0, seed=2))
    assert_same(run(0.3, mix=1, seed=1), run(-0.9, mix=1, seed=1))
    assert visited(run(0.3, mix=0, seed=1)) != visited(run(-0.9, mix=0, seed=1))
    assert visited(run(0.3, mix=1, seed=1)) != visited(run(0.3, mix=1, seed=2))


def test_at_mix_1_leaf_values_average_to_the_rollout_value():
    position = vn.Position(5, 0.5).play("C3")
    searches = [
        search(constant(1), simulations=0, mix=1, rollouts="uniform", seed=n) for n in range(400)
    ]
    mean = np.mean([each.run([position]).value for each in searches])
    assert mean == pytest.approx(vn.rollout_value(position, 5000), abs=0.17)


@pytest.mark.parametrize(
    "settings", [{}, {"mix": 0.5, "leaves_at_once": 4}, {"root": "gumbel", "leaves_at_once": 2}]
)
def test_games_in_a_batch_do_not_affect_each_other(small_games, settings):
    positions = [game.position(min(n, len(game.moves))) for n, game in enumerate(small_games[:40])]
    together = search(scatterbrain, simulations=40, **settings).run(positions)
    for n in (0, 7, 23, 39):
        alone = search(scatterbrain, simulations=40, **settings).run([positions[n]])
        assert_same(alone, together, 0, n)


def test_virtual_loss_fills_a_batch_with_different_leaves_and_leaves_no_trace():
    batches = []

    def recording(leaves):
        batches.append(leaves.positions())
        return constant()(leaves)

    result = search(recording, simulations=20, leaves_at_once=8).run([vn.Position(5, 0.5)])
    assert [len(set(batch)) for batch in batches] == [1, 8, 8, 4]
    assert result.visits.sum() == 20 and np.nanmax(np.abs(result.q)) == 0


@pytest.mark.parametrize(
    ("settings", "batches"),
    [({}, [*[12] * 33, 4]), ({"simulations": 20}, [1] * 20), ({"leaves_at_once": 20}, [20] * 20)],
)
def test_a_longer_search_has_larger_batches(settings, batches):
    sizes = []

    def recording(leaves):
        sizes.append(len(leaves))
        return constant()(leaves)

    vn.Search(recording, vn.SearchSettings(**settings)).run([vn.Position(9, 7)])
    assert sizes == [1, *batches]


def test_a_batch_ends_early_rather_than_evaluate_a_leaf_twice():
    result = search(toy, c_puct=1, simulations=2, leaves_at_once=8).run([played(START, "A1")])
    assert visited(result) == {"B2": (2, round((-0.6 + 0.1) / 2, 4))}


def test_the_subtree_below_a_move_is_kept():
    searcher = search(toy, c_puct=1, simulations=4)
    searcher.run([START])
    # With no time for more, only what was kept shows. White's view of Black's 0.6 and -0.1:
    assert visited(searcher.run([played(START, "A1")], seconds=0)) == {"B2": (2, -0.25)}
    assert visited(searcher.run([played(START, "A1 B2")], seconds=0)) == {"C3": (1, -0.1)}
    assert visited(searcher.run([START], seconds=0)) == {}


def test_a_result_keeps_its_variations_when_the_tree_moves_on():
    searcher = search(toy, c_puct=1, simulations=4)
    result = searcher.run([START])
    later = searcher.run([played(START, "A1")], seconds=0)
    assert later.principal_variation() == ("B2", "C3")
    assert result.principal_variation() == ("A1", "B2", "C3")
    assert result.principal_variation(0, "b2") == ("B2",)
    assert list(result.variations[0]) == ["A1", "B2"]
    assert ">A1 B2 C3<" in result._repr_html_()


def test_each_position_has_its_own_variations_and_an_illegal_move_has_none():
    searcher = search(toy, simulations=2)
    result = searcher.run([played(START, "A1"), START], slots=[3, 1])
    assert result.principal_variation(0) == ("B2", "C3")
    assert result.variations[1] == {"B2": ("B2",), "A1": ("A1",)}
    with pytest.raises(ValueError, match="A1 has no variation"):
        result.principal_variation(0, "A1")
    assert search(toy, simulations=0).run([START]).principal_variation(0, "A1") == ("A1",)


def test_every_edge_of_a_reused_tree_sums_up_the_leaves_below_it():
    searcher, position = search(scatterbrain, simulations=150, mix=0.3), vn.Position(3, 0.5)
    for _ in range(4):
        result = searcher.run([position])
        position = position.play(result.moves[0])
    assert result.visits.sum() > 150
    games, _, (nodes,), (edges,), _ = searcher.forest.trees
    for number in range(1, games["nodes"][0]):
        node = nodes[number]
        above = edges[node["parent"], node["move"]]
        assert above["child"] == number and above["virtual_loss"] == 0
        if searcher.forest.position(0, number).is_over:
            assert above["total"] == -above["visits"] * node["value"]
        else:
            assert above["visits"] == 1 + edges["visits"][number].sum()
            below = node["value"] + edges["total"][number].sum()
            assert above["total"] == pytest.approx(-below, abs=1e-3)


def test_a_tree_is_not_reused_at_another_komi():
    searcher = search(constant(), simulations=30)
    searcher.run([vn.Position(3, 0.5)])
    assert searcher.run([vn.Position(3, 5.5)]).visits.sum() == 30


def test_a_deep_search_obeys_superko():
    def checking(leaves):
        positions = leaves.positions()  # made by `Position.play`, which refuses an illegal move
        assert np.array_equal(leaves.legal, [position.legal_mask() for position in positions])
        depths.extend(position.move_number for position in positions)
        return constant()(leaves)

    depths = []
    search(checking, simulations=600).run([vn.Position(2, 0)])
    assert max(depths) > 8


def test_sequential_halving_shares_out_the_simulations():
    # 4 moves get 2 tries each, and then the best 2 get 4 more.
    assert [halving_visits(n, 16, 4) for n in range(16)] == [0] * 4 + [1] * 4 + [
        2,
        2,
        3,
        3,
        4,
        4,
        5,
        5,
    ]
    assert [halving_visits(n, 3, 1) for n in range(3)] == [0, 1, 2]
    result = search(scatterbrain, root="gumbel", simulations=16, candidates=4).run([START])
    assert sorted(n for n, _ in visited(result).values()) == [2, 2, 6, 6]
    assert visited(result)[result.moves[0]][0] == 6


def test_gumbels_improved_policy_on_the_toy_tree():
    result = search(toy, root="gumbel", simulations=2, value_scale=0.1).run([START])
    # Q is scaled to [0, 1], and weighs (50 + the most visits) * 0.1.
    odds = 0.4 / 0.6 * np.exp(5.1 * (0.2 - -0.5) / 2)
    assert result.policy[0, from_vertex("A1", 3)] == pytest.approx(odds / (1 + odds))


def test_gumbel_noise_alone_draws_from_the_priors():
    moves = [
        search(toy, root="gumbel", simulations=0, seed=n).run([START]).moves for n in range(400)
    ]
    assert moves.count(["B2"]) / 400 == pytest.approx(0.6, abs=0.08)


def test_an_interrupted_search_does_not_spoil_the_next():
    def failing_once(leaves):
        calls.append(len(leaves))
        if len(calls) == 3:
            raise KeyboardInterrupt
        return scatterbrain(leaves)

    calls, searcher = [], search(failing_once, simulations=30)
    with pytest.raises(KeyboardInterrupt):
        searcher.run([START])
    assert_same(searcher.run([START]), search(scatterbrain, simulations=30).run([START]))


@pytest.mark.parametrize(
    ("value", "policy", "message"),
    [
        (np.zeros(2), None, r"values must have shape \(1,\)"),
        (np.array([np.nan]), None, "values must be numbers from -1 to 1"),
        (np.zeros(1), np.ones((1, 9)), r"policy must have shape \(1, 10\)"),
        (np.zeros(1), -np.ones((1, 10)), "policy must be numbers from 0 to 1"),
        (None, None, "no value head"),
    ],
)
def test_a_bad_answer_from_an_evaluator_is_refused(value, policy, message):
    with pytest.raises(ValueError, match=message):
        search(lambda _: vn.Evaluation(value, policy, None)).run([START])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mix": 1.5}, "from 0 to 1"),
        ({"simulations": -1}, "at least 0"),
        ({"root": "ucb"}, "puct or gumbel"),
        ({"simulations": 10**9}, "at most 10,000,000"),
        ({"mix": 1, "rollouts": "missing"}, "no such file"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        search(constant(), **settings).run([START])


def test_leads_are_backed_up_like_values_and_a_finished_game_is_counted():
    def four_for_black(leaves):
        leads = np.array([4.0 if p.to_move == vn.BLACK else -4.0 for p in leaves.positions()])
        return vn.Evaluation(np.zeros(len(leaves)), None, None, leads)

    position = vn.Position(3, 0.5).play("B2").play("pass")
    result = vn.Search(four_for_black, vn.SearchSettings(simulations=6)).run([position])
    tried = result.visits[0, :-1] > 0
    assert (result.leads[0, :-1][tried] == 4).all() and np.isnan(result.leads[0, :-1][~tried]).all()
    result = vn.Search(four_for_black, vn.SearchSettings(simulations=200)).run([position])
    assert result.leads[0, -1] == 8.5 and 4 < result.lead[0] <= 8.5
    assert np.isnan(vn.Search(constant(), vn.SearchSettings(simulations=200)).run([position]).lead)


def test_a_tree_that_would_fill_the_memory_is_refused():
    with pytest.raises(ValueError, match="fewer simulations"):
        vn.Search(constant(), vn.SearchSettings(simulations=10**6)).run([vn.Position(19)])
