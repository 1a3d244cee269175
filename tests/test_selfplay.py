"""Self-play games and their labels."""

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import constant, played, scatterbrain, sign
from valuenet.data.batches import make_batch
from valuenet.go.coordinates import from_vertex
from valuenet.nets.inputs import run
from valuenet.selfplay.search_games import look_ahead
from valuenet.training.reinforce import reinforce_loss
from valuenet.training.sampled_games import one_position_each, value_games

START = vn.Position(5, 0.5)


def searched(numbers, evaluator=scatterbrain, seed=0, **settings):
    settings = vn.SelfPlaySettings(**{"simulations": 6, "komi_spread": 2} | settings)
    games = vn.search_games(evaluator, numbers, settings, size=5, komi=3, seed=seed)
    return sorted(games, key=lambda entry: entry.number)


@pytest.fixture(scope="module")
def games():
    return searched(range(40), lookahead=1)


def prefers(end):
    """A policy that plays the first (0) or the last (-1) legal point."""

    def evaluate(leaves):
        policy = np.zeros(leaves.legal.shape)
        for row, legal in zip(policy, leaves.legal, strict=True):
            row[np.flatnonzero(legal[:-1])[[end]] if legal[:-1].any() else -1] = 1
        return vn.Evaluation(None, policy, None)

    return evaluate


def test_games_are_legal_counted_and_varied(games):
    for entry in games:
        end = played(vn.Position(5, entry.game.komi), " ".join(entry.game.moves))
        assert end.score() == entry.game.margin
    komi = {entry.game.komi for entry in games}
    assert len({entry.game.moves for entry in games}) == 40
    assert len(komi) > 5 and min(komi) >= 1 and max(komi) <= 5
    assert len({entry.turns[0] for entry in games}) > 5  # the openings' lengths


def test_a_game_depends_only_on_the_seed_and_its_number(games):
    again = searched([31, 5], lookahead=1, games_at_once=1)
    for ours, theirs in zip(again, (games[5], games[31]), strict=True):
        assert ours.game == theirs.game and np.array_equal(ours.policies, theirs.policies)
    assert searched([5], seed=1)[0].game != games[5].game


def test_value_labels_are_for_the_side_to_move(games):
    assert {entry.game.winner for entry in games} >= {vn.BLACK, vn.WHITE}
    for entry in games:
        movers = np.array([sign(entry.game.turns[turn]) for turn in entry.turns])
        assert np.array_equal(entry.values, movers * np.sign(entry.game.margin))
    data = vn.searched_dataset(games)
    targets = make_batch(data, data.examples).targets
    assert np.array_equal(targets.value_target, targets.value)


def test_lookahead_blends_the_search_with_the_result():
    values = np.array([0.2, -0.6, 0.8])
    assert look_ahead(values, 1, 0) == pytest.approx(values)
    assert look_ahead(values, 1, 1) == pytest.approx([1, -1, 1])
    # (0.8 + 1) / 2 = 0.9, then (-0.6 - 0.9) / 2 = -0.75, then (0.2 + 0.75) / 2.
    assert look_ahead(values, 1, 0.5) == pytest.approx([0.475, -0.75, 0.9])


@pytest.mark.parametrize("view", range(8))
def test_policy_labels_turn_with_the_board(games, view):
    data = vn.searched_dataset(games)
    targets = make_batch(data, data.examples, view).targets
    assert np.array_equal(targets.policy_target, vn.transform_policy(data.search_policies, view))
    assert targets.policy_target.sum(1) == pytest.approx(1, abs=0.01)
    at_the_move = targets.policy_target[np.arange(len(data)), targets.move]
    assert np.array_equal(at_the_move, targets.policy_target.max(1))


def test_a_searched_position_keeps_its_komi(games):
    data = vn.searched_dataset(games)
    shifted, plain = (make_batch(data, data.examples, 0, shift).inputs for shift in (3.0, 0.0))
    assert np.array_equal(shifted.komi, plain.komi)


def test_decided_games_are_finished_without_search():
    def counting(leaves):
        evaluated.append(len(leaves))
        return constant(0.99)(leaves)

    evaluated = []
    (entry,) = searched([0], counting)
    assert sum(evaluated) == len(entry.game.moves) > 4 * len(entry.turns) > 0


def test_labels_survive_joining_and_saving(games, small_data, tmp_path):
    parts = [vn.searched_dataset(games[:25]), small_data, vn.searched_dataset(games[25:])]
    vn.Dataset.join(parts).save(tmp_path / "d.safetensors")
    whole = vn.Dataset.load(tmp_path / "d.safetensors")
    each = [make_batch(part, part.examples).targets for part in parts]
    for joined, *pieces in zip(make_batch(whole, whole.examples).targets, *each, strict=True):
        np.testing.assert_array_equal(joined, np.concatenate(pieces))


def test_the_papers_games_change_policy_at_the_random_move():
    games = list(value_games(prefers(0), prefers(-1), range(100, 160), START, at_once=16))
    surprises = 0
    for _, game, random_move in games:
        for number, (position, move) in enumerate(
            zip(game.positions(), game.moves, strict=False), 1
        ):
            points = position.legal_moves()[:-1] or ["pass"]
            if number == random_move:
                surprises += move not in (points[0], points[-1])
            else:
                assert move == points[0 if number < random_move else -1]
    assert surprises > 20 and max(entry.random_move for entry in games) in range(25, 32)


def test_the_papers_example_is_the_position_after_the_random_move():
    uniform = vn.NetworkEvaluator(vn.PolicyNetwork(num_filters=1, num_layers=1, board_size=5))
    games = sorted(value_games(uniform, uniform, range(200), START))
    games[0] = games[0]._replace(random_move=len(games[0].game.moves))  # it ended too soon
    data = one_position_each(games)
    long_enough = [entry for entry in games if entry.random_move < len(entry.game.moves)]
    batch = make_batch(data, data.examples)
    assert len(data) == data.game_count == len(long_enough) < 200
    seen = set()
    for n, (_, game, random_move) in enumerate(long_enough):
        position = game.position(random_move)
        assert np.array_equal(batch.inputs.planes[n] & 1, position.stones == position.to_move)
        assert batch.targets.value[n] == (1 if game.winner == position.to_move else -1)
        seen.add((position.to_move, game.winner))
    assert len(seen) == 4


@pytest.mark.parametrize("turn", [0, 1])
@pytest.mark.parametrize("result", ["B+1", "W+1"])
def test_reinforce_makes_the_winners_moves_likelier(result, turn):
    game = vn.Game(5, 0.5, ("C3", "B2"), result=result)
    data = vn.Dataset.from_games([game])
    batch, move = make_batch(data, data.examples[[turn]]), from_vertex(game.moves[turn], 5)
    network = vn.PolicyNetwork(num_filters=4, num_layers=1, board_size=5)
    before = run(network, batch.inputs).policy.softmax(1)[0, move]
    reinforce_loss(run(network, batch.inputs), batch, batch.targets.value).backward()
    torch.optim.SGD(network.parameters(), lr=0.01).step()
    after = run(network, batch.inputs).policy.softmax(1)[0, move]
    assert (after > before) == (game.winner == game.turns[turn])


def test_the_selfplay_command_writes_games_or_a_dataset(valuenet, tmp_path):
    for name in ("g.sgf", "d.safetensors"):
        assert valuenet(f"selfplay --games 3 --simulations 2 --out {name}")[0] == 0
    data = vn.Dataset.load(tmp_path / "d.safetensors")
    assert np.array_equal(data.keys, vn.Dataset.from_games(vn.read_games(tmp_path / "g.sgf")).keys)
    assert data.played_out.all() and len(data.search_values) == len(data) > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out games.txt", "must end in"),
        ("--komi-spread 9", "trained for komi -7 to 15, not 16"),
        ("--out taken.sgf", "exists already"),
        ("--out=~/taken.sgf", "exists already"),
        ("--out many.sgf --games 50000", "use a .zip"),
        (f"--seed {10**20}", "seed must be at most"),
        ("--simulations -1", "at least 0"),
    ],
)
def test_selfplay_refuses_before_it_plays(valuenet, tmp_path, monkeypatch, options, message):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "taken.sgf").write_text("mine")
    assert message in valuenet(f"selfplay {options}")[0]
    assert (tmp_path / "taken.sgf").read_text() == "mine"


@pytest.mark.parametrize("komi_range", [(0.5, 0.5), (-1, 2)])
def test_the_spread_of_komi_stops_at_the_models_range(komi_range):
    model = vn.Model(vn.DualHeadNetwork(49, 4, 1), 5, komi_range)
    played = vn.search_games(model, range(24), vn.SelfPlaySettings(simulations=0))
    komi = [entry.game.komi for entry in played]
    assert (min(komi), max(komi)) == komi_range
