"""The shipped networks of the alphago pipeline."""

from itertools import islice

import pytest

import valuenet as vn
from valuenet.nets.weights import weights_digest


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("alphago9-policy", "19efbbe828ac"),
        ("alphago9-reinforced", "3b328a68a723"),
        ("alphago9-value", "b7bfe4eb7348"),
    ],
)
def test_the_weights_that_recorded_results_rest_on_are_frozen(name, digest):
    assert weights_digest(vn.load_model(name, "cpu").network) == digest


def test_the_value_network_predicts_the_results_of_other_players_games():
    data = vn.Dataset.from_games(islice(vn.bundled_games(), 200)).sample(1000)
    figures = vn.measure(vn.load_model("alphago9-value", "cpu").network, data)
    assert figures["mse"] < 0.85 * figures["constant_mse"]


def test_alphagos_search_plays_through_the_command(valuenet):
    searcher = "alphago9-value --policy alphago9-policy --mix 0.5 --simulations 4"
    status, output = valuenet(f"match '{searcher}' 'alphago9-policy --simulations 0' --games 2")
    assert status == 0 and "2 games" in output and "illegal" not in output
    assert "no value head" in valuenet("match alphago9-policy go9")[0]
    assert "no policy head" in valuenet("match 'go9 --policy alphago9-value' go9")[0]


def test_the_papers_sampling_through_the_command(valuenet):
    options = "--supervised alphago9-policy --model alphago9-reinforced --out d.safetensors"
    assert "Saved 4 positions of 4 games" in valuenet(f"selfplay {options} --games 4")[1]
