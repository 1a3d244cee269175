"""The residual form of the article's value network, and its unrolling."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import played, random_game
from valuenet.nets.residual_value import ResidualValueNetwork, rolled_up, unrolled


def planes_of(*positions):
    return torch.from_numpy(np.stack([vn.feature_planes(p) for p in positions]))


def test_the_default_unrolls_into_the_articles_network():
    assert unrolled(ResidualValueNetwork()).config == vn.ValueNetwork().config
    with pytest.raises(ValueError, match="96 filters takes more than 192"):
        unrolled(ResidualValueNetwork(96, 1))


def test_unrolling_keeps_the_values_for_either_colour():
    torch.manual_seed(0)
    network, start = ResidualValueNetwork(6, 2, 5), vn.Position(5, 7.5)
    planes = planes_of(start, played(start, "C3"), played(start, "C3 B2 D4 B3"))
    with torch.no_grad():
        network(planes)  # moves the batch norms' statistics
        network.to_ownership.weight *= 320  # reaches the flat ends of tanh
        network.output.weight *= 20
        network.per_point.fill_(0.2)
        expected = network.eval()(planes)
        assert expected.abs().max() < 0.95 and expected.std() > 0.05
        assert unrolled(network, 70)(planes) == pytest.approx(expected, abs=2e-3)


def test_a_board_that_nobody_owns_is_whites_by_the_komi():
    network, start = ResidualValueNetwork(2, 1, 5), vn.Position(5, 7.5)
    for weights in (*network.to_ownership.parameters(), *network.output.parameters()):
        weights.detach().zero_()
    values = unrolled(network, 70)(planes_of(start, start.play("C3"))).tolist()
    assert values == pytest.approx(np.tanh([-7.5 / 5, 7.5 / 5]), abs=1e-5)


def test_value19_loads_as_the_articles_network_and_draws_no_random_number():
    state, own = torch.get_rng_state(), vn.ValueNetwork()
    torch.set_rng_state(state)
    model = vn.load_model("value19", "cpu")
    assert type(model.network) is vn.ValueNetwork and model.network.config == own.config
    assert torch.equal(torch.get_rng_state(), state)
    assert vn.load_model("value19", "cpu", network=own).network is own
    assert torch.equal(own.hidden.weight, model.network.hidden.weight)


def test_a_small_step_changes_value19_a_little(tmp_path):
    games = [random_game(19, np.random.default_rng(seed)).opening(40) for seed in range(3)]
    games = [replace(game, komi=7.5, result="B+R") for game in games]
    model, positions = vn.load_model("value19", "cpu"), games[0].positions()[::10]
    before = model.evaluate(positions).value
    result = vn.train(
        model,
        vn.Dataset.from_games(games[1:]),
        vn.Settings(steps=3, batch_size=8),
        loss=lambda outputs, batch: -outputs["value"].mean(),  # any step lowers it
        validation=vn.Dataset.from_games(games[:1]).sample(8),
        folder=tmp_path,
        progress_bar=False,
    )
    after = model.evaluate(positions).value
    assert result.best["step"] == 3 and 0 < np.abs(after - before).mean() < 0.15
    assert vn.load_model(tmp_path).evaluate(positions).value == pytest.approx(after, abs=0.01)
    assert rolled_up(model.network) is not None  # so it can be trained further
    model.network.output.bias.data += 1
    assert rolled_up(model.network) is None
