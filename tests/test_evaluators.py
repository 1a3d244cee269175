import numpy as np
import pytest
import torch
from torch import nn

import valuenet as vn
from helpers import drawn, played
from valuenet.go.coordinates import from_vertex
from valuenet.go.planes import CAPTURE_SIZE, ENEMY_STONE, OWN_STONE

POSITION = played(vn.Position(9, 7), "E5 C4 G3 D7 C5")
ONE_PASS = vn.SearchSettings(simulations=0)


class StoneCounter(nn.Module):
    def forward(self, planes):
        return torch.tanh((planes[:, OWN_STONE] - planes[:, ENEMY_STONE]).sum((1, 2)) / 4)


class LovesCaptures(nn.Module):
    def forward(self, planes):
        return 10 * planes[:, CAPTURE_SIZE].flatten(1)


ATARI = """
    . . . . .
    . . . . .
    . X . . .
    X O . . .
    . X . . .
"""


def test_a_model_gives_the_search_its_own_answers(go9):
    result = vn.Search(vn.NetworkEvaluator(go9, views="upright"), ONE_PASS).run([POSITION])
    value, policy, ownership = go9.evaluate([POSITION])
    assert result.value == pytest.approx(value, abs=0.04)  # it may run in 16 bits
    assert result.prior == pytest.approx(policy, abs=0.03)
    assert result.ownership == pytest.approx(ownership, abs=0.05)


def test_random_views_are_turned_back(go9):
    searches = [vn.Search(go9, vn.SearchSettings(simulations=0, seed=n)) for n in range(24)]
    results = [search.run([POSITION]) for search in searches]
    _, policy, ownership = go9.evaluate([POSITION], all_symmetries=True)
    assert len({result.value[0] for result in results}) > 3
    assert np.mean([r.prior for r in results], axis=0) == pytest.approx(policy, abs=0.08)
    assert np.mean([r.ownership for r in results], axis=0) == pytest.approx(ownership, abs=0.1)


def test_all_views_are_averaged(go9):
    result = vn.Search(vn.NetworkEvaluator(go9, views="all"), ONE_PASS).run([POSITION])
    value, policy, _ = go9.evaluate([POSITION], all_symmetries=True)
    assert result.value == pytest.approx(value, abs=0.02)
    assert result.prior == pytest.approx(policy, abs=0.02)


def test_a_readers_own_modules_plug_in():
    by_value = vn.Search(StoneCounter(), vn.SearchSettings(simulations=200, first_play_penalty=0))
    assert by_value.run([drawn(ATARI)]).moves == ["C2"]
    both = vn.NetworkEvaluator(StoneCounter(), policy=LovesCaptures())
    for seed in range(8):
        result = vn.Search(both, vn.SearchSettings(simulations=0, seed=seed)).run([drawn(ATARI)])
        assert result.moves == ["C2"] and result.value[0] == pytest.approx(np.tanh(0.5))


def test_a_policy_with_no_pass_never_fills_an_eye_and_may_still_pass():
    prior = vn.Search(LovesCaptures(), ONE_PASS).run([drawn(". X .\nX X .\n. . .")]).prior[0]
    assert prior[from_vertex("A3", 3)] == 0 and 0 < prior[-1] < 0.01


def test_a_value_network_takes_its_priors_from_a_policy_network():
    torch.manual_seed(0)
    value, policy = (
        vn.Model(network(num_filters=4, num_layers=2, board_size=5), 5, (0, 0))
        for network in (vn.ValueNetwork, vn.PolicyNetwork)
    )
    evaluator = vn.NetworkEvaluator(value, policy, views="upright")
    result = vn.Search(evaluator, ONE_PASS).run([drawn(ATARI, vn.WHITE)])
    assert result.value == pytest.approx(value.evaluate([drawn(ATARI, vn.WHITE)]).value, abs=0.02)
    assert result.prior == pytest.approx(policy.evaluate([drawn(ATARI, vn.WHITE)]).policy, abs=0.01)
    with pytest.raises(ValueError, match="no policy head"):
        vn.Search(vn.NetworkEvaluator(policy, value), ONE_PASS).run([drawn(ATARI)])


@pytest.mark.parametrize("position", [vn.Position(13, 7), vn.Position(9, 30)])
def test_a_search_refuses_what_its_model_was_not_trained_for(go9, position):
    with pytest.raises(vn.OutsideTraining):
        vn.Search(go9).run([position])


def test_a_module_with_a_strange_output_is_refused():
    with pytest.raises(ValueError, match="shape .1, 49, 9, 9.. It should return values"):
        vn.Search(nn.Identity()).run([POSITION])
