"""The learned rollout policy."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest

import valuenet as vn
from helpers import drawn, played
from valuenet.go import patterns
from valuenet.go.board import CELLS, cell_of, index_of
from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.planes import CAPTURE_SIZE, SELF_ATARI_SIZE, SENSIBLE
from valuenet.go.randomness import STREAM, start_stream
from valuenet.go.rules import self_atari_size
from valuenet.go.symmetry import move_table
from valuenet.storage import save_arrays

FIGHT = """
    . . . . .
    . X X . .
    X O O . .
    . X X O .
    . . O X .
"""


def features(position, vertex):
    cell = cell_of(from_vertex(vertex, position.size), position.size)
    return patterns.move_features(position.board, cell)


def tactics(position, vertex):
    """Stones captured, rescued and left in atari, and the distance from the last move."""
    number = features(position, vertex)[2] - 2 * patterns.PATTERNS
    return tuple(np.unravel_index(number, (4, 4, 4, 8)))


def draws(policy, position, count):
    stream = np.zeros(1, STREAM)[0]
    start_stream(stream, 0, 0)
    cells = [
        patterns.learned_move(position.board, stream, policy.strengths, np.empty(CELLS))
        for _ in range(count)
    ]
    return Counter(to_vertex(index_of(cell, position.size), position.size) for cell in cells)


def test_tactics():
    assert tactics(drawn(FIGHT), "D3") == (2, 0, 0, 0)
    assert tactics(drawn(FIGHT, vn.WHITE), "D3") == (0, 2, 0, 0)
    assert tactics(drawn(FIGHT), "E1") == (0, 1, 2, 0)
    after = drawn(FIGHT, vn.WHITE).play("E5")
    assert [tactics(after, vertex)[3] for vertex in ("D5", "D4", "C5", "A1")] == [2, 3, 4, 7]
    assert features(after, "C5")[1] == patterns.NO_RESPONSE != features(after, "D4")[1]


def test_self_atari_agrees_with_the_planes(small_games):
    for position in (p for game in small_games[:10] for p in game.positions()):
        planes = vn.feature_planes(position).reshape(49, -1)
        quiet = planes[SENSIBLE] * (1 - planes[CAPTURE_SIZE : CAPTURE_SIZE + 8].sum(0))
        for index in np.flatnonzero(quiet):
            expected = planes[SELF_ATARI_SIZE : SELF_ATARI_SIZE + 8, index] @ np.arange(1, 9)
            assert min(self_atari_size(position.board, cell_of(index, 5)), 8) == expected


@pytest.mark.parametrize("view", range(1, 8))
def test_every_view_of_a_move_has_the_same_weights(small_games, view):
    def turned(vertex):
        return to_vertex(move_table(5)[view, from_vertex(vertex, 5)], 5)

    moves = small_games[view].moves[:14]
    position = played(vn.Position(5), " ".join(moves))
    other = played(vn.Position(5), " ".join(map(turned, moves)))
    for vertex in position.legal_moves()[:-1]:
        both = patterns.weight_of_feature()[
            [features(position, vertex), features(other, turned(vertex))]
        ]
        assert np.array_equal(*both)


def test_moves_are_drawn_from_the_softmax():
    position, weights = drawn(". X .\nX X .\nO . ."), np.zeros(patterns.weight_count())
    weights[patterns.weight_of_feature()[features(position, "B1")[2]]] = np.log(3)
    counts = draws(vn.RolloutPolicy(weights), position, 3000)
    assert counts.keys() == {"B1", "C1", "C2", "C3"}  # not the eye
    assert counts["B1"] / 3000 == pytest.approx(3 / 6, abs=0.03)


def test_the_shipped_policy_answers_an_atari():
    position = played(vn.Position(9, 7), "E5 E6 C3 D5 C7 F5")
    assert draws(vn.load_rollout_policy(), position, 200).most_common(1)[0][0] == "E4"


def test_fitting_learns_the_moves_of_records(tmp_path):
    games = islice(vn.bundled_games(), 200)
    policy, history = vn.fit_rollout_policy(vn.Dataset.from_games(games), 30, progress_bar=False)
    assert history[-1]["validation_policy_loss"] < history[0]["validation_policy_loss"] - 0.2
    assert history[-1]["validation_move_accuracy"] > 0.25
    policy.save(tmp_path / "p.safetensors")
    assert np.array_equal(
        vn.load_rollout_policy(tmp_path / "p.safetensors").weights, policy.weights
    )


def test_learned_rollouts_predict_results_better_than_uniform_ones():
    errors = {None: [], vn.load_rollout_policy(): []}
    for game in islice(vn.bundled_games(), 150):
        position = game.position(40)  # Black is to move
        for policy, found in errors.items():
            found.append(vn.rollout_value(position, 30, policy=policy) - np.sign(game.margin))
    uniform, learned = (np.mean(np.square(found)) for found in errors.values())
    assert learned < uniform - 0.03


def test_a_file_with_other_weights_is_refused(tmp_path):
    save_arrays(tmp_path / "p", "rollout-policy", {"weights": np.zeros(5)})
    with pytest.raises(vn.StorageError, match="weights of a rollout policy"):
        vn.load_rollout_policy(tmp_path / "p")
