"""Every released file format still opens. A new version adds files to `stored`."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import valuenet as vn
from helpers import played
from running import history, run_in
from valuenet.analysis.experiments.recorded import RecordedRun
from valuenet.data.batches import make_batch
from valuenet.pipelines.distill import run_distill
from valuenet.pipelines.presets import DistillPlan, ZeroPlan
from valuenet.pipelines.zero import run_zero

STORED = Path(__file__).parent / "stored"
POSITION = played(vn.Position(3, 0.5), "B2 A1")


@pytest.mark.parametrize(
    ("name", "value", "first_move"),
    [
        ("run-1", 0.06167, None),
        ("run-2", 0.06342, None),
        ("policy-1.safetensors", None, 0.13163),
        ("dual-1.safetensors", 0.12159, 0.11861),
        ("dual-3.safetensors", 0.00944, 0.12408),
        ("residual-3.safetensors", -0.12476, None),
    ],
)
def test_a_stored_model_gives_the_answers_it_gave_when_saved(name, value, first_move):
    result = vn.load_model(STORED / name, "cpu").evaluate([POSITION])
    assert value is None or result.value[0] == pytest.approx(value, abs=1e-4)
    assert first_move is None or result.policy[0, 0] == pytest.approx(first_move, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "value"), [("run-1", 0.06167), ("run-2", 0.06342), ("run-3", 0.06342)]
)
def test_a_stored_run_resumes_on_its_stored_dataset(tmp_path, name, value):
    data = vn.Dataset.load(STORED / "dataset-1.safetensors")
    assert (len(data), data.game_count) == (941, 60)
    folder = shutil.copytree(STORED / name, tmp_path / "run")
    network, settings = vn.ValueNetwork(49, 2, 2, 3), vn.Settings(steps=20, batch_size=8)
    result = vn.train(network, data, settings, folder=folder, device="cpu", progress_bar=False)
    assert result.model.evaluate([POSITION]).value[0] == pytest.approx(value, abs=1e-4)


def test_a_stored_dataset_keeps_its_search_labels():
    data = vn.Dataset.load(STORED / "zero-1" / "games" / "00000.safetensors")
    targets = make_batch(data, data.examples).targets
    assert (len(data), data.game_count) == (66, 8)
    assert targets.value_target[0] == pytest.approx(-0.8828, abs=1e-4)
    assert targets.policy_target[0].max() == pytest.approx(0.121, abs=1e-3)


def test_a_stored_pipeline_resumes_after_its_first_round(tmp_path):
    folder = shutil.copytree(STORED / "zero-1", tmp_path / "run")
    plan = ZeroPlan(
        rounds=2,
        games=12,
        selfplay=vn.SelfPlaySettings(simulations=4),
        training=vn.Settings(steps=2, batch_size=8),
        test_games=2,
    )
    start = vn.load_model(STORED / "dual-1.safetensors", "cpu")
    run_zero(plan, run_in(folder), start_from=start)
    before, after = (
        (f / "history.csv").read_text().splitlines() for f in (STORED / "zero-1", folder)
    )
    assert (len(before), len(after)) == (2, 3) and after[1].startswith(before[1][:80])


def test_a_stored_distillation_keeps_its_labels_and_resumes(tmp_path):
    data = vn.Dataset.load(STORED / "distill-1" / "games" / "00000.safetensors")
    targets = make_batch(data, data.examples).targets
    assert len(data) == 75 and targets.lead_target[1] == pytest.approx(4.8952, abs=1e-4)
    assert targets.ownership[1, 0, 0] == pytest.approx(6 / 127)

    model = vn.load_model(STORED / "dual-3.safetensors", "cpu")
    assert (model.sizes, model.usual_komi, model.komi_range) == ([3, 4], 0.5, (-2, 5))
    folder = shutil.copytree(STORED / "distill-1", tmp_path / "run")
    training = replace(DistillPlan.training, steps=2, batch_size=8)
    plan = DistillPlan(sizes="3", rounds=2, shards=1, shard_positions=40, training=training)
    with pytest.raises(ValueError, match="lead_stretch was 0.0, now 0.8"):
        run_distill(replace(plan, lead_stretch=0.8), run_in(folder), model, start_from=model)
    run_distill(plan, run_in(folder), model, start_from=model)
    before, after = history(STORED / "distill-1"), history(folder)
    assert after[0] == before[0] and [row["step"] for row in after] == [2, 4]


def test_a_stored_journal_goes_on_with_its_games_and_labels(valuenet, tmp_path):
    path = shutil.copytree(STORED / "journal-1", tmp_path / "run") / "games.safetensors"
    before, model = vn.Dataset.load(path), STORED / "dual-3.safetensors"
    status, output = valuenet(f"selfplay --model {model} --games 3 --simulations 2 --out {path}")
    after = vn.Dataset.load(path)
    assert status == 0 and "2 of 3 games" in output and len(after) > len(before) > 0
    assert after.search_values[: len(before)].tolist() == before.search_values.tolist()


def test_a_stored_experiment_keeps_its_result():
    record = RecordedRun.load(STORED / "experiment-1.json")
    assert record.result["points"].tolist() == [63.5, 80.5, 76.5, 57.5]
    assert record.settings["simulations"] == 48


def test_the_shipped_rollout_policy_is_a_stored_one():
    assert vn.load_rollout_policy().strengths[0] == pytest.approx(0.4759, abs=1e-4)
