"""The engine that runs in the page agrees with the library."""

from itertools import islice

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

import valuenet as vn
from page_engine import ask, needs_node
from valuenet.data.inputs import encode
from valuenet.display.game_data import as_data
from valuenet.go import planes
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import SetUp
from valuenet.go.handicap import fixed_handicap
from valuenet.nets.dual_head import DualHeadNetwork
from valuenet.nets.inference import infer

pytestmark = needs_node


def random_game(random, size, stones=0):
    """Half of its moves are near the last one, which makes for fights. A few are passes."""
    setup = tuple(SetUp(0, vn.BLACK, v) for v in (fixed_handicap(size, stones) if stones else ()))
    turns = [vn.WHITE if stones else vn.BLACK]
    position, moves, last = vn.Game(size, 7, (), tuple(turns), setup).position(), [], 0
    for _ in range(2 * size * size):
        legal = np.flatnonzero(position.legal_mask())
        near = legal[abs(legal // size - last // size) + abs(legal % size - last % size) <= 2]
        last = int(random.choice(near if len(near) and random.random() < 0.5 else legal))
        moves.append(to_vertex(last, size))
        position = position.play(last)
        turns.append(position.to_move)
    return vn.Game(size, 7, tuple(moves), tuple(turns), setup)


@pytest.fixture(scope="module")
def games():
    """1,000 positions, each as the game that leads to it."""
    random = np.random.default_rng(0)
    boards = [(3, 0)] * 8 + [(5, 0)] * 8 + [(9, 0), (9, 2), (13, 5), (19, 0), (19, 9), (19, 2)] * 4
    whole = [random_game(random, *board) for board in boards] + [*islice(vn.bundled_games(), 10)]
    openings = []
    for game in whole:
        kos = [n for n, position in enumerate(game.positions()) if position.board["ko"]][:5]
        others = random.integers(len(game.moves), size=20 - len(kos)).tolist()
        openings += map(game.opening, kos + others)
    return openings


def objections(position):
    for move in np.flatnonzero(~position.legal_mask()):
        with pytest.raises(vn.IllegalMove) as refusal:
            position.play(move)
        yield str(refusal.value).split(": ")[-1]


def test_legal_moves_and_all_49_planes_of_1000_positions(games):
    positions = [game.position() for game in games]
    answers = ask("network/planes", list(map(as_data, games)))
    ones = np.zeros(planes.PLANES, int)
    for position, answer in zip(positions, answers, strict=True):
        assert answer["legal"] == np.flatnonzero(position.legal_mask()).tolist(), position
        assert answer["packed"] == planes.packed_planes([position]).ravel().tolist(), position
        ones += vn.feature_planes(position).any((1, 2))

    # The positions do hold what is hard to get right.
    assert len(positions) == 1000
    assert np.flatnonzero(ones == 0).tolist() == [planes.ZEROS]
    assert min(ones[planes.LADDER_CAPTURE], ones[planes.LADDER_ESCAPE]) > 100
    reasons = [reason for position in positions for reason in objections(position)]
    assert sum("retake" in reason for reason in reasons) > 50
    assert any("superko" in reason for reason in reasons)


def assert_agrees(network, games, answers):
    """The page was shown the games in each view by turns."""
    for n, (game, answer) in enumerate(zip(games, answers, strict=True)):
        position = game.by_area().position()
        ours = infer(network, encode([position]), position.legal_mask()[None], np.array([n % 8]))
        for head in ("value", "policy", "ownership", "lead"):
            expected = getattr(ours, head).ravel()
            assert np.allclose(answer[head], expected, atol=0.01 if head == "lead" else 0.001), head


@pytest.mark.parametrize(
    ("path", "chosen"),
    [
        ("go9", lambda games: [game for game in games if game.size <= 9]),
        ("go19", lambda games: [game for game in games if game.size > 9][::3]),
    ],
    ids=["go9", "go19"],
)
def test_each_head_in_each_view(games, path, chosen):
    network, games = vn.load_model(path, "cpu").network, chosen(games)
    cases = [{"game": as_data(game), "view": n % 8} for n, game in enumerate(games)]
    assert_agrees(network, games, ask("network/evaluate", cases, path))


def test_any_number_of_filters_on_boards_that_its_tiles_fit_or_overhang(tmp_path):
    torch.manual_seed(0)
    network = DualHeadNetwork(num_filters=21, num_blocks=2).eval()
    path = tmp_path / "odd.safetensors"
    vn.Model(network, 9, (7.0, 7.0)).save(path)
    random = np.random.default_rng(0)
    games = [random_game(random, size).opening(size) for size in (2, 4, 6, 7, 8, 12, 16)]
    (answers,) = ask("network/evaluateFile", [{"path": str(path), "games": [*map(as_data, games)]}])
    assert_agrees(network, games, answers)


def test_every_finite_16_bit_float_is_read_exactly(tmp_path):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    save_file({"halves": halves}, tmp_path / "halves")
    assert ask("network/halves", [str(tmp_path / "halves")]) == [halves.tolist()]


def test_the_layers_that_chapter_3_shows():
    game, network = next(vn.bundled_games()).opening(20), vn.load_model("go9", "cpu").network
    seen = []
    network.blocks.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    for layer in (*network.blocks, network.policy_features, network.value_features):
        layer.register_forward_hook(lambda _, inputs, output: seen.append(torch.relu(output)))
    infer(network, encode([game.position()]), game.position().legal_mask()[None], np.zeros(1, int))
    (layers,) = ask("network/layers", [as_data(game)], "go9")
    for theirs, ours in zip(layers, seen, strict=True):
        assert np.allclose(theirs, ours[0].permute(1, 2, 0).flatten(), atol=0.001)
