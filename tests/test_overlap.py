"""The threads that keep a GPU busy change no result. Here they run beside the CPU's network."""

import itertools
import time
from functools import partial

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import scatterbrain
from valuenet.nets import devices
from valuenet.nets.inference import _padded
from valuenet.nets.threads import prefetch
from valuenet.training.batches import training_batches


def test_results_come_in_order_whichever_job_ends_first():
    def job(number):
        time.sleep(0.002 * (5 - number))
        return number

    assert list(prefetch((partial(job, n) for n in range(5)), num_workers=3)) == [0, 1, 2, 3, 4]


def test_batches_made_by_workers_are_the_same(small_data):
    settings = vn.Settings(batch_size=32, komi_spread=2)
    alone, helped = (
        training_batches(small_data, settings, 3, num_workers) for num_workers in (0, 3)
    )
    for first, second in itertools.islice(zip(alone, helped, strict=True), 5):
        np.testing.assert_equal(first, second)


def test_self_play_with_workers_plays_the_same_games(monkeypatch):
    def helped(leaves):
        batches.append(len(leaves))
        return scatterbrain(leaves)

    helped.num_workers, batches = 3, []
    monkeypatch.setattr("valuenet.search.forest.POINTS_PER_WORKER", 50)
    settings = vn.SelfPlaySettings(simulations=4)
    alone, together = (
        vn.searched_dataset(vn.search_games(evaluator, range(12), settings, size=5))
        for evaluator in (scatterbrain, helped)
    )
    assert alone.digest() == together.digest() and batches[:2] == [6, 6]


@pytest.mark.parametrize(("count", "padded"), [(1, 1), (3, 4), (200, 256), (257, 512), (700, 768)])
def test_a_gpu_gets_few_batch_sizes(count, padded):
    assert _padded(torch.empty(count, 9, 9, device="meta")).shape == (padded, 9, 9)
    assert len(_padded(torch.empty(count))) == count


def test_mps_is_used_when_present_and_is_an_error_when_not(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    with pytest.raises(ValueError, match="no device mps"):
        devices.choose_device("mps")
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert devices.choose_device().type == "mps"
