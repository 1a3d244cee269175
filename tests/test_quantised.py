"""The copy in 8 bits: who gets one, that it agrees with torch, and that its cache is safe."""

import os

import numpy as np
import pytest
import torch
from torch import nn

import valuenet as vn
from valuenet.nets import disk_cache, quantised
from valuenet.nets.agreement import agrees, errors_by_head
from valuenet.nets.inference import infer_positions
from valuenet.nets.inference_copy import inference_copy
from valuenet.nets.probing import behaviour_digest
from valuenet.nets.quantised import QuantisedNetwork, quantised_copy
from valuenet.nets.sample_positions import sample_positions
from valuenet.play.counter import final_guess
from valuenet.review.judging import judge_game, views_for
from valuenet.search.evaluators import as_evaluator, judge_positions


class Mine(nn.Module):
    limit = 1.0

    def __init__(self):
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Conv2d(49, 32, 3, padding=1), nn.ReLU(), nn.Conv2d(32, 1, 3, padding=1)
        )

    def forward(self, planes):
        points = self.trunk(planes).flatten(1)
        return points.mean(1).tanh().clamp(-self.limit, self.limit), points


class Branching(Mine):
    def forward(self, planes):
        value, policy = super().forward(planes)
        return (value if planes.sum() > 0 else -value), policy


def is_quantised(evaluator, size):
    return isinstance(evaluator.modules_for(size)[0].network, QuantisedNetwork)


def unseen(size):
    return list(sample_positions(size, range(30, 34), 6))


@pytest.fixture
def no_export(monkeypatch):
    return lambda: monkeypatch.setattr(quantised, "_checked_graph", lambda *_: pytest.fail("made"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def test_a_search_gets_go9_in_8_bits_with_nearly_its_answers(go9):
    evaluator, positions = vn.Search(go9).evaluator, unseen(9)
    assert is_quantised(evaluator, 9)
    errors = errors_by_head(judge_positions(evaluator, positions), go9.evaluate(positions))
    assert 0 < errors["value"].mean() < 0.03 and errors["value"].max() < 0.15
    assert errors["policy"].mean() < 0.04 and errors["lead"].mean() < 0.5


def test_an_answer_depends_on_neither_its_batch_nor_the_threads(go9):
    evaluator, positions = vn.NetworkEvaluator(go9, precision="int8"), unseen(9)
    together, threads = judge_positions(evaluator, positions), torch.get_num_threads()
    torch.set_num_threads(threads + 1)
    try:
        alone = [judge_positions(evaluator, [position]) for position in positions]
    finally:
        torch.set_num_threads(threads)
    for head, parts in zip(together, zip(*alone, strict=True), strict=True):
        assert np.concatenate(parts) == pytest.approx(head, abs=1e-5)


def test_a_readers_module_gets_a_copy_too_and_the_cache_gives_the_same(folder, no_export):
    network, positions = Mine(), unseen(5)
    state = torch.get_rng_state()
    made = vn.NetworkEvaluator(network, precision="int8")
    assert is_quantised(made, 5) and network.training
    assert torch.equal(state, torch.get_rng_state())
    no_export()
    kept = vn.NetworkEvaluator(network, precision="int8")
    first, again = (judge_positions(each, positions) for each in (made, kept))
    assert np.array_equal(first.value, again.value) and np.array_equal(first.policy, again.policy)


def test_a_module_that_cannot_be_exported_stays_in_torch_and_is_tried_once(folder, no_export):
    network = Branching().eval()
    evaluator = vn.NetworkEvaluator(network, precision="int8")
    assert not is_quantised(evaluator, 5)
    expected = infer_positions(network, unseen(5)).value
    assert judge_positions(evaluator, unseen(5)).value == pytest.approx(expected, abs=0.01)
    no_export()
    assert quantised_copy(network, 5) is None


def test_a_module_that_8_bits_would_spoil_stays_in_torch(folder):
    network = Mine().eval()
    with torch.no_grad():  # one huge channel, which nothing reads, takes up the whole range
        network.trunk[0].bias[0] = 1e4
        network.trunk[2].weight[:, 0] = 0
        network.trunk[2].weight *= 30
    assert quantised_copy(network, 5) is None


def test_a_module_with_a_hook_stays_in_torch(no_export):
    no_export()
    network, calls = Mine(), []
    network.trunk.register_forward_hook(lambda *_: calls.append(1))
    evaluator = vn.NetworkEvaluator(network, precision="int8")
    assert not is_quantised(evaluator, 5)
    calls.clear()
    judge_positions(evaluator, unseen(5))
    assert calls


def test_short_jobs_and_small_networks_never_wait_for_an_export(go9, no_export):
    no_export()
    game = next(vn.bundled_games())
    short = vn.Search(go9, vn.SearchSettings(simulations=32))
    for evaluator in (short.evaluator, vn.Search(Mine()).evaluator, as_evaluator(go9)):
        assert not is_quantised(evaluator, 9)
    assert len(judge_game(game.opening(4), go9).values) == 5
    assert vn.review_game(game.opening(1), model=go9).values.shape == (2,)
    counts = [final_guess(game.position(), each) for each in (go9, vn.Search(go9).evaluator)]
    assert np.array_equal(counts[0].ownership, counts[1].ownership)


def test_an_exact_search_has_the_models_own_answers(go9):
    evaluator = vn.NetworkEvaluator(go9, precision="exact")
    errors = errors_by_head(judge_positions(evaluator, unseen(9)), go9.evaluate(unseen(9)))
    assert max(each.max() for each in errors.values()) < 1e-4
    with pytest.raises(ValueError, match="exact, mixed or int8, not 'fp8'"):
        vn.NetworkEvaluator(go9, precision="fp8")


def test_the_key_follows_the_weights_the_board_and_the_code(monkeypatch):
    network = Mine().eval()
    digests = [behaviour_digest(network, 5), behaviour_digest(network, 7)]
    assert behaviour_digest(network, 5) == digests[0]
    monkeypatch.setattr(Mine, "limit", 0.99)  # which changes no output for the probes
    digests.append(behaviour_digest(network, 5))
    network.trunk[0].weight.data[0, 0, 0, 0] += 1e-3
    digests.append(behaviour_digest(network, 5))
    assert len(set(digests)) == 4


def test_a_copy_that_is_wrong_only_late_in_a_game_is_noticed():
    class Counting(Mine):
        def forward(self, planes):  # 16 bits cannot hold 256 + 1
            stones = planes[:, :2].sum((1, 2, 3))
            is_late = (stones > 10).to(planes.dtype)
            return ((256 + is_late) - 256) * 0.9, super().forward(planes)[1]

    network = Counting().eval()
    assert agrees(inference_copy(network), unseen(9), infer_positions(network, unseen(9)), 0.02)


@pytest.mark.parametrize("size", [2, 5, 9, 13, 19])
def test_sample_positions_run_from_an_opening_to_a_full_board(size):
    positions = sample_positions(size, range(2), 6)
    filled = [np.mean(position.stones != vn.EMPTY) for position in positions]
    assert len(positions) == 12 and {position.size for position in positions} == {size}
    assert min(filled) <= 0.25 and max(filled) >= 0.5


def test_all_symmetries_are_averaged_however_many_share_a_call(go9, monkeypatch):
    positions, exact = unseen(9)[:3], vn.NetworkEvaluator(go9, precision="exact")
    each = [judge_positions(exact, positions, view) for view in range(8)]
    for at_once in (1, 9, 256):
        monkeypatch.setattr("valuenet.nets.inference.VIEWS_AT_ONCE", at_once)
        mean = go9.evaluate(positions, all_symmetries=True)
        for name in ("value", "policy", "ownership", "lead"):
            expected = np.mean([getattr(answers, name) for answers in each], axis=0)
            assert getattr(mean, name) == pytest.approx(expected, abs=1e-4)
    assert sorted(views_for(9)) == list(range(8))


@pytest.mark.parametrize("damage", [b"", b"short", bytes(40)])
def test_a_damaged_entry_is_made_again(folder, damage):
    disk_cache.kept("key", lambda: b"first")
    assert disk_cache.kept("key", lambda: b"second") == b"first"
    [path] = folder.iterdir()
    path.write_bytes(damage)
    assert disk_cache.kept("key", lambda: b"third") == b"third"
    assert disk_cache.kept("key", lambda: b"fourth") == b"third"


def test_a_cache_that_cannot_be_written_loses_only_time(folder):
    folder.write_text("a file is in the folder's place")
    assert disk_cache.kept("key", lambda: b"made") == b"made"


def test_the_cache_drops_what_was_used_longest_ago(folder, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_BYTES", 300)
    for key in "ab":
        disk_cache.kept(key, lambda: bytes(100))
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    for key in "ac":
        disk_cache.kept(key, lambda: bytes(100))
    assert len(list(folder.iterdir())) == 2
    assert disk_cache.kept("a", lambda: b"lost") == bytes(100)
