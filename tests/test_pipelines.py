import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

import valuenet as vn
from running import history, run_in, stop_after
from valuenet.nets.model import weights_digest
from valuenet.pipelines.alphago import ROLLOUT_POLICY, _on_trunk_of, run_alphago
from valuenet.pipelines.presets import ALPHAGO, DISTILL, ZERO, flatten, with_change
from valuenet.pipelines.zero import run_zero


@pytest.fixture(scope="module")
def alphago(tmp_path_factory, small_data):
    folder = tmp_path_factory.mktemp("alphago")
    return folder, run_alphago(ALPHAGO["smoke"], run_in(folder), small_data)


def test_alphago_leaves_four_models_that_search_together(alphago):
    folder, _ = alphago
    policy, reinforced, value = (
        vn.load_model(folder / s) for s in ("policy", "reinforced", "value")
    )
    assert weights_digest(policy.network) != weights_digest(reinforced.network)
    assert all(history(folder / stage) for stage in ("policy", "rollout", "reinforced", "value"))
    shards = [vn.Dataset.load(path) for path in sorted((folder / "games").iterdir())]
    assert len(np.unique(vn.Dataset.join(shards).keys)) == 300
    settings = vn.SearchSettings(simulations=20, mix=0.5, rollouts=str(folder / ROLLOUT_POLICY))
    result = vn.Search(vn.NetworkEvaluator(value, policy), settings).run([vn.Position(5, 0.5)])
    assert result.visits.sum() == 20


# The smoke run takes 30 supervised steps, 20 for the rollouts, 4 of REINFORCE and 30 for the value.
@pytest.mark.parametrize("stop", [53, 70])
def test_alphago_resumes_to_the_same_weights(alphago, small_data, tmp_path, monkeypatch, stop):
    calls = stop_after(monkeypatch, stop)
    with pytest.raises(KeyboardInterrupt):
        run_alphago(ALPHAGO["smoke"], run_in(tmp_path / "a"), small_data)
    moved = shutil.move(tmp_path / "a", tmp_path / "b")
    resumed = run_alphago(ALPHAGO["smoke"], run_in(moved), small_data)
    assert weights_digest(resumed.network) == weights_digest(alphago[1].network)
    assert len(calls) == 84 + 2  # the step that was stopped, and the one since the checkpoint


def test_a_stage_that_failed_can_be_run_again_with_other_settings(alphago, small_data, tmp_path):
    folder = shutil.copytree(alphago[0], tmp_path / "run", ignore=shutil.ignore_patterns("value"))
    with pytest.raises(FloatingPointError, match="lower the learning rate"):
        run_alphago(
            with_change(ALPHAGO["smoke"], "value.learning_rate=1e30"), run_in(folder), small_data
        )
    value = run_alphago(replace(ALPHAGO["smoke"], games_at_once=7), run_in(folder), small_data)
    assert weights_digest(value.network) == weights_digest(alphago[1].network)


def test_the_value_network_starts_with_the_policys_features(alphago):
    policy = vn.load_model(alphago[0] / "reinforced", "cpu")
    planes = torch.from_numpy(vn.feature_planes(vn.Position(5, 0.5)))[None]
    ours, theirs = _on_trunk_of(policy).eval().trunk(planes), policy.network.trunk(planes[:, :48])
    assert torch.allclose(ours, theirs, atol=1e-5)


def test_zero_resumes_to_the_same_weights(small_data, tmp_path, monkeypatch):
    whole = run_zero(ZERO["smoke"], run_in(tmp_path / "whole"), records=small_data)
    calls = stop_after(monkeypatch, 30 + 10 + 4)
    with pytest.raises(KeyboardInterrupt):
        run_zero(ZERO["smoke"], run_in(tmp_path / "cut"), records=small_data)
    resumed = run_zero(ZERO["smoke"], run_in(tmp_path / "cut"), records=small_data)
    assert weights_digest(resumed.network) == weights_digest(whole.network)
    assert len(calls) == 50 + 1 + 4
    assert [row["round"] for row in history(tmp_path / "cut")] == [1, 2]
    assert vn.load_model(tmp_path / "cut").komi_range == (-6.5, 7.5)


def test_zero_learns_from_nothing(tmp_path):
    plan = replace(
        ZERO["smoke"],
        filters=16,
        rounds=3,
        games=80,
        selfplay=vn.SelfPlaySettings(simulations=8, komi_spread=2, value_scale=0.5),
        training=vn.Settings(steps=60, batch_size=64, learning_rate=0.01, validation_positions=256),
        test_games=40,
    )
    run_zero(plan, run_in(tmp_path), size=5)
    last = history(tmp_path)[-1]
    assert last["train_mse"] < 0.9 * last["train_constant_mse"]
    assert last["win_rate_against_first"] > 0.7


def test_a_folder_with_another_run_or_other_files_is_refused(alphago, small_data, tmp_path):
    with pytest.raises(ValueError, match="games was 300, now 500"):
        run_alphago(replace(ALPHAGO["smoke"], games=500), run_in(alphago[0]), small_data)
    with pytest.raises(ValueError, match=r"\(pipeline was alphago, now zero\)"):
        run_zero(ZERO["smoke"], run_in(alphago[0]))
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="holds other files"):
        run_zero(ZERO["smoke"], run_in(tmp_path))
    (tmp_path / "pipeline.json").write_text("[]")
    with pytest.raises(vn.StorageError, match="damaged"):
        run_zero(ZERO["smoke"], run_in(tmp_path))


@pytest.mark.parametrize("plan", [*ALPHAGO.values(), *ZERO.values(), *DISTILL.values()])
def test_every_setting_can_be_set_as_it_is_shown(plan):
    for name, value in flatten(plan).items():
        assert with_change(plan, f"{name}={value}") == plan


def test_the_pipeline_command(valuenet, tmp_path, go9):
    changes = "--set rounds=1 --set games=6 --set training.steps=2 --set test_games=2"
    status, output = valuenet(f"pipeline zero --preset smoke --start-from go9 {changes}")
    assert status == 0 and "Round 1 of 1" in output
    model = vn.load_model(tmp_path / "runs" / "zero-smoke")
    assert model.network.config == go9.network.config
    assert (model.komi_range, model.most_handicap) == (go9.komi_range, go9.most_handicap)
    assert "selfplay.simulations=1600\n" in valuenet("pipeline zero --preset paper --show")[1]


def test_a_residual_student_takes_as_many_blocks_as_it_is_told(valuenet, tmp_path):
    command = "pipeline distill --teacher go9 --preset smoke --set rounds=1 --set network=residual"
    assert valuenet(f"{command} --start-from go9 --set depth=2 --out first")[0] == 0
    assert len(vn.load_model(tmp_path / "first").network.blocks) == 2
    assert "of depth 3" in valuenet(f"{command} --start-from first --set depth=3")[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("zero --set speed=9", "no setting 'speed'"),
        ("zero --set rounds=1.5", "rounds cannot be '1.5'"),
        ("zero --set rounds=0", "at least 1"),
        ("zero --set record_share=2", "from 0 to 1"),
        ("zero --start-from go9 --set filters=8", "has no effect"),
        ("alphago --set value.komi_spread=3", "reads komi"),
        ("alphago --start-from go9", "for the zero pipeline"),
        ("zero games.sgf --start-from nothing", "takes no records"),
        ("zero missing.sgf", "missing.sgf"),
        ("zero --teacher go9", "--teacher is for distill"),
        ("zero --preset go19", "presets of zero are smoke, cpu, colab, paper"),
        ("distill", "needs one"),
        ("distill --teacher go9 --size 13", "go9 was trained on 9x9, not 13x13"),
        ("distill --teacher go9 --set sizes=9,25", "from 2 to 19, not 25"),
        ("distill --teacher go9 --set sizes=9-13", "between commas"),
        ("distill --teacher go9 --set games.lowest_komi=9", "must be in order"),
        ("distill --teacher go9 --start-from go9 --set depth=8", "has no effect"),
        ("distill --teacher go9 --start-from alphago9-value --set network=residual", "dual-head"),
        ("distill --teacher go19 --start-from alphago9-value --size 19", "cannot learn 19"),
        ("distill --teacher alphago9-value", "no policy to play with"),
    ],
)
def test_pipeline_gives_a_one_line_reason(valuenet, tmp_path, arguments, message):
    assert message in valuenet(f"pipeline {arguments}")[0]
    assert not (tmp_path / "runs").exists()
