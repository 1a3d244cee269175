"""Distillation's `keep_on_gpu`: the same batches and the same steps, made faster.

A CUDA graph needs a real GPU, so the tests of that are skipped without one.
"""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch

import valuenet as vn
from valuenet.nets.any_module import copy_of
from valuenet.pipelines.distill import run_distill
from valuenet.pipelines.labeller import Labeller
from valuenet.pipelines.presets import DISTILL
from valuenet.pipelines.run import Run
from valuenet.training import resident
from valuenet.training.batches import training_batches
from valuenet.training.graphed import GraphedLearner
from valuenet.training.learner import Learner
from valuenet.training.losses import total_loss
from valuenet.training.resident import resident_batches

PLAN = replace(DISTILL["smoke"], keep_on_gpu=True)
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture(scope="module")
def teacher():
    return vn.load_model("go19", "auto")


@pytest.fixture(scope="module")
def labelled(teacher):
    """Two games on each of two boards."""
    labeller = Labeller(PLAN, teacher, [10, 11], None, True)
    return {size: labeller.play(range(2), size, seed=0) for size in (10, 11)}


@pytest.mark.parametrize("symmetries", [True, False])
def test_resident_batches_are_the_usual_ones(labelled, symmetries, monkeypatch):
    monkeypatch.setattr(resident, "AT_ONCE", 50)
    data, settings = labelled[10], vn.Settings(batch_size=64, symmetries=symmetries)
    usual = training_batches(data, settings, first_step=1)
    ours = resident_batches(data, settings, 1, torch.device("cpu"))
    for _ in range(len(data) // 64 + 1):  # into the second epoch
        batch, expected = next(ours), next(usual)
        for tensor, array in zip(batch.inputs, expected.inputs, strict=True):
            assert np.array_equal(tensor, array)
        for tensor, array in zip(batch.targets, expected.targets, strict=True):
            assert tensor.numpy() == pytest.approx(array, abs=5e-4, nan_ok=True)


def test_it_is_refused_on_a_cpu_before_any_labelling(teacher, tmp_path):
    with pytest.raises(ValueError, match="keep_on_gpu needs CUDA"):
        run_distill(PLAN, Run(tmp_path, torch.device("cpu")), teacher)
    assert not (tmp_path / "games").exists()


@needs_cuda
def test_replayed_steps_learn_what_ordinary_ones_do(teacher, labelled):
    device, settings = torch.device("cuda"), replace(PLAN.training, steps=24, learning_rate=3e-4)
    losses, changes = [], []
    for learner in (
        Learner(copy_of(teacher.network), settings, device),
        GraphedLearner(copy_of(teacher.network), settings, device, compiled_size=11),
    ):
        learner.freeze_bn_from = 12
        loaders = [resident_batches(data, settings, 0, device) for data in labelled.values()]
        steps = (learner.step(next(loaders[step % 2]), step) for step in range(24))
        losses.append([total_loss(sums, settings).item() for sums in steps])
        pairs = zip(learner.network.parameters(), teacher.network.parameters(), strict=True)
        changes.append(torch.cat([(new - old).flatten() for new, old in pairs]))
    assert losses[1][:12] == pytest.approx(losses[0][:12], rel=0.02)
    assert losses[1][12:] == pytest.approx(losses[0][12:], rel=0.1)
    assert torch.cosine_similarity(*changes, dim=0) > 0.8


@needs_cuda
def test_a_distillation_learns_on_two_boards(teacher, tmp_path):
    training = replace(PLAN.training, steps=100, validate_every=50)
    plan = replace(PLAN, sizes="10,11", frozen_bn_share=0, training=training)
    run_distill(plan, Run(tmp_path, torch.device("cuda"), quiet=True), teacher)
    history = np.genfromtxt(tmp_path / "history.csv", delimiter=",", names=True)
    assert math.isfinite(history["train_loss"][0])
    assert history["train_loss"][-1] < history["train_loss"][0] - 0.5
