"""A value network that plays alone, by its best value after one move."""

import io
import sys

import numpy as np
import pytest
import torch
from torch import nn

import valuenet as vn
from helpers import constant, drawn, scatterbrain
from valuenet.go.coordinates import from_vertex
from valuenet.go.planes import ENEMY_STONE, OWN_STONE
from valuenet.gtp.requests import Ban, with_bans
from valuenet.search.lookahead import values_after_one_move

NO_SEARCH = vn.SearchSettings(simulations=0)

# Black can take two stones at D3, or one at A2. White can take one at D1.
CAPTURES = """
    . . . . .
    . X X . .
    X O O . .
    . X X . O
    O X . . X
"""
# Only eyes are left. Black has 14 points and White 11.
FINISHED = """
    . X X O .
    X X X O O
    . X X O .
    X X O O O
    X X X O O
"""


class StoneCounter(nn.Module):
    """A reader's value network, which likes to have more stones. `sign` -1 makes it like fewer."""

    def __init__(self, sign=1.0):
        super().__init__()
        self.weight = nn.Parameter(torch.tensor(sign / 20))

    def forward(self, planes):
        lead = (planes[:, OWN_STONE] - planes[:, ENEMY_STONE]).sum((1, 2))
        return torch.tanh(self.weight * lead)


@pytest.mark.parametrize(("colour", "best"), [(vn.BLACK, "D3"), (vn.WHITE, "D1")])
def test_a_network_that_counts_stones_makes_the_largest_capture(colour, best):
    assert vn.Player(StoneCounter(), NO_SEARCH).move(drawn(CAPTURES, colour)) == best


def test_each_value_is_minus_the_opponents_and_games_share_their_batches():
    def recording(leaves):
        batches.append(len(leaves))
        return evaluator(leaves)

    batches = []
    evaluator = vn.NetworkEvaluator(StoneCounter())
    positions = [drawn(CAPTURES), vn.Position(5)]
    legal = np.stack([position.legal_mask() for position in positions])
    values = values_after_one_move(recording, positions, legal, NO_SEARCH)
    assert batches == [2, legal.sum()] and np.all(values[~legal] == -np.inf)
    leads = {"D3": 8 - 2, "A2": 8 - 3, "E5": 8 - 4, "pass": 7 - 4}
    for move, lead in leads.items():
        assert values[0, from_vertex(move, 5)] == pytest.approx(np.tanh(lead / 20), abs=0.01)


def test_it_fills_no_eye_however_much_its_network_likes_stones():
    for colour in (vn.BLACK, vn.WHITE):
        player = vn.Player(StoneCounter(), NO_SEARCH, resigns=False)
        assert player.move(drawn(FINISHED, colour, komi=0.5)) == "pass"


def test_it_does_not_pass_early_however_much_its_network_dislikes_stones():
    assert vn.Player(StoneCounter(-1.0), NO_SEARCH).move(vn.Position(5)) != "pass"


def test_a_banned_move_gives_way_to_the_next_best():
    player = vn.Player(StoneCounter(), NO_SEARCH)
    position = drawn(CAPTURES)
    ban = Ban(vn.BLACK, np.arange(26) == from_vertex("D3", 5), depth=1)
    evaluator = with_bans(player.search.evaluator, position, (ban,))
    assert player.with_priors_of(evaluator, position).move(position) == "A2"


def test_its_games_end_by_passes_and_do_not_depend_on_each_other():
    def only_value(leaves):
        return scatterbrain(leaves)._replace(policy=None)

    def games(at_once):
        players = [vn.Player(each, NO_SEARCH, resigns=False) for each in (only_value, constant())]
        return sorted(vn.play_match(*players, 4, size=5, komi=0.5, at_once=at_once))

    together = games(4)
    assert together == games(1)
    assert all(entry.game.moves[-2:] == ("pass", "pass") for entry in together)


def test_the_commands_play_a_value_network_alone(valuenet, monkeypatch):
    position = vn.Position(9, 7).play("E5")
    replies = [move for move in position.legal_moves() if move != "pass"]
    model = vn.load_model("alphago9-value", "cpu")
    for_black = model.evaluate([position.play(move) for move in replies]).value
    monkeypatch.setattr(sys, "stdin", io.StringIO("play b E5\ngenmove w\nquit\n"))
    status, output = valuenet("gtp --model alphago9-value --simulations 0 --views upright")
    chosen = output.split()[2]
    assert status == 0 and for_black[replies.index(chosen)] < for_black.min() + 0.03

    vn.Model(vn.ValueNetwork(49, 2, 1, 5), 5, (0.5, 0.5)).save("tiny.safetensors")
    side = "'tiny.safetensors --simulations 0'"
    status, output = valuenet(f"match {side} {side} --games 2")
    assert status == 0 and "2 games" in output and "illegal" not in output
