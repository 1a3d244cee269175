import json
import re
import shutil
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch

import valuenet as vn
from running import history, run_in, stop_after
from valuenet.nets.weights import weights_digest
from valuenet.pipelines import snapshots
from valuenet.pipelines.alphago import ROLLOUT_POLICY, _on_trunk_of, run_alphago
from valuenet.pipelines.distill import run_distill
from valuenet.pipelines.presets import ALPHAGO, DISTILL, ZERO, flatten, with_change
from valuenet.pipelines.run import RECIPE
from valuenet.pipelines.snapshots import LAST
from valuenet.pipelines.strength import MatchResult
from valuenet.pipelines.zero import run_zero
from valuenet.play.match import random_openings
from valuenet.training.sampled_games import ValueGame, first_of_each, positions_after_random_move


def digest(model):
    return weights_digest(model.network)


@pytest.fixture(scope="module")
def alphago(tmp_path_factory, small_data):
    folder = tmp_path_factory.mktemp("alphago")
    return folder, run_alphago(ALPHAGO["smoke"], run_in(folder), small_data)


def test_alphago_leaves_four_models_that_search_together(alphago):
    folder, _ = alphago
    policy, reinforced, value = (
        vn.load_model(folder / s) for s in ("policy", "reinforced", "value")
    )
    assert digest(policy) != digest(reinforced)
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
    assert digest(resumed) == digest(alphago[1])
    assert len(calls) == 84 + 2  # the step that was stopped, and the one since the checkpoint


def test_a_stage_that_failed_can_be_run_again_with_other_settings(alphago, small_data, tmp_path):
    folder = shutil.copytree(alphago[0], tmp_path / "run", ignore=shutil.ignore_patterns("value"))
    with pytest.raises(FloatingPointError, match="lower the learning rate"):
        run_alphago(
            with_change(ALPHAGO["smoke"], "value.learning_rate=1e30"), run_in(folder), small_data
        )
    value = run_alphago(replace(ALPHAGO["smoke"], games_at_once=7), run_in(folder), small_data)
    assert digest(value) == digest(alphago[1])


def test_the_value_network_learns_only_positions_that_the_reinforced_policy_played_out():
    games = [vn.Game(3, 0.5, moves.split()) for moves in ("A1 B2 C3 A2", "B2 A1", "B1 B2 A1")]
    data = positions_after_random_move(map(ValueGame, range(3), games, (2, 2, 1)))
    expected = [game.position(n) for game, n in zip(games[::2] * 2, (2, 1, 3, 2), strict=True)]
    assert len(data) == 4 and set(data.positions(data.examples)) == set(expected)


def test_a_value_network_of_its_own_size_learns_every_position(alphago, small_data, tmp_path):
    plan = replace(ALPHAGO["smoke"], every_position=True, value_filters=4, value_layers=3)
    leave_out = shutil.ignore_patterns("value", "games", RECIPE)
    folder = tmp_path / "run"
    run_in(folder).claim("alphago")
    shutil.copytree(alphago[0], folder, ignore=leave_out, dirs_exist_ok=True)
    config = run_alphago(plan, run_in(folder), small_data).network.config
    assert (config["num_filters"], config["num_layers"]) == (4, 3)
    every, one_each = run_in(folder).shard(0), run_in(alphago[0]).shard(0)
    assert len(every) > 5 * len(one_each)
    assert np.array_equal(first_of_each(every).examples, one_each.examples)


def test_games_from_before_every_position_are_not_mixed_with_its(alphago, small_data, tmp_path):
    folder = shutil.copytree(alphago[0], tmp_path / "run")
    stored = json.loads((folder / RECIPE).read_text())
    del stored["recipe"]["every_position"]
    (folder / RECIPE).write_text(json.dumps(stored))
    with pytest.raises(ValueError, match="every_position was False"):
        run_alphago(replace(ALPHAGO["smoke"], every_position=True), run_in(folder), small_data)


def test_the_alphago9_preset_has_the_shipped_networks_shapes():
    plan = ALPHAGO["alphago9"]
    shapes = {
        "policy": (plan.filters, plan.layers),
        "value": (plan.value_filters, plan.value_layers),
    }
    for name, shape in shapes.items():
        config = vn.load_model(f"alphago9-{name}", "cpu").network.config
        assert (config["num_filters"], config["num_layers"]) == shape


def test_the_value_network_starts_with_the_policys_features(alphago):
    policy = vn.load_model(alphago[0] / "reinforced", "cpu")
    planes = torch.from_numpy(vn.feature_planes(vn.Position(5, 0.5)))[None]
    ours, theirs = _on_trunk_of(policy).eval().trunk(planes), policy.network.trunk(planes[:, :48])
    assert torch.allclose(ours, theirs, atol=1e-5)


def test_zero_resumes_to_the_same_weights(small_data, tmp_path, monkeypatch):
    plan = replace(ZERO["smoke"], games=20, test_games=1)
    whole = run_zero(plan, run_in(tmp_path / "whole"), records=small_data)
    calls = stop_after(monkeypatch, 30 + 10 + 4)
    with pytest.raises(KeyboardInterrupt):
        run_zero(plan, run_in(tmp_path / "cut"), records=small_data)
    resumed = run_zero(plan, run_in(tmp_path / "cut"), records=small_data)
    assert digest(resumed) == digest(whole)
    assert len(calls) == 50 + 1 + 4
    assert [row["round"] for row in history(tmp_path / "cut")] == [1, 2]
    assert vn.load_model(tmp_path / "cut").komi_range == (-6.5, 7.5)


def black_scores(black, white):
    """Of 20 games between policies, counted as they stand: a match's count takes far longer."""
    openings = islice(random_openings(vn.Position(5, 7), 4, seed=0), 20)
    positions = [vn.Game(5, 7, opening).position() for opening in openings]
    for player in [black, white] * 40:
        moves = player.evaluate(positions).policy.argmax(1)
        positions = [p if p.is_over else p.play(m) for p, m in zip(positions, moves, strict=True)]
    return np.array([position.score() for position in positions])


def test_zero_learns_from_nothing(tmp_path):
    plan = replace(
        ZERO["smoke"],
        filters=16,
        rounds=3,
        games=80,
        selfplay=vn.SelfPlaySettings(simulations=8, komi_spread=2, value_scale=0.5),
        training=vn.Settings(steps=60, batch_size=64, learning_rate=0.01, validation_positions=256),
        test_games=1,
    )
    model = run_zero(plan, run_in(tmp_path), size=5)
    last = history(tmp_path)[-1]
    assert last["train_mse"] < 0.9 * last["train_constant_mse"]
    assert last["win_rate_against_first"] in (0, 0.5, 1)
    first = vn.load_model(tmp_path / "start.safetensors", "cpu")
    as_black, as_white = black_scores(model, first) > 0, black_scores(first, model) < 0
    assert np.mean([as_black, as_white]) > 0.7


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


def test_a_smoke_run_from_go9_leaves_go9_as_the_folders_model(valuenet, tmp_path, go9):
    changes = "--set rounds=1 --set games=4 --set training.steps=2 --set test_games=1"
    changes += " --set training.batch_size=8 --set selfplay.simulations=1 --report-games 1"
    status, output = valuenet(f"pipeline zero --preset smoke --start-from go9 {changes}")
    assert status == 0 and "Round 1 of 1" in output and "too few games to tell" in output
    assert "still the start" in output and "runs/zero-smoke/last.safetensors" in output
    kept, last = (vn.load_model(tmp_path / "runs/zero-smoke" / name) for name in ("", LAST))
    assert digest(kept) == digest(go9) != digest(last)
    assert last.network.config == go9.network.config
    assert (last.komi_range, last.most_handicap) == (go9.komi_range, go9.most_handicap)


@pytest.fixture
def start():
    return vn.Model(vn.DualHeadNetwork(49, 4, 1).eval(), 3, (6, 8), most_handicap=0)


@pytest.fixture(params=["zero", "distill"])
def take_further(request, tmp_path, start, monkeypatch):
    """Runs a pipeline of 4 steps from `start`. It wins so many points in its last matches."""
    training = vn.Settings(steps=2, batch_size=8, validation_positions=16)
    selfplay = vn.SelfPlaySettings(simulations=1, candidates=1)
    zero = replace(ZERO["smoke"], games=4, selfplay=selfplay, training=training, test_games=1)
    distill = replace(DISTILL["smoke"], shards=1, shard_positions=40, training=training)
    teacher = vn.Model(vn.DualHeadNetwork(49, 4, 1).eval(), 3, (0, 14))

    def take_further(points, games, start=start, folder=tmp_path):
        monkeypatch.setattr(snapshots, "play", lambda *_: MatchResult(points, games))
        run = replace(run_in(folder), report_games=games, quiet=False)
        if request.param == "zero":
            return run_zero(zero, run, start_from=start, size=3)
        return run_distill(replace(distill, sizes="3"), run, teacher, start_from=start)

    return take_further


def test_the_start_is_replaced_only_by_a_network_that_surely_beats_it(
    take_further, start, tmp_path, capsys
):
    for points, games, is_replaced, words in [
        (0, 0, False, "were not compared"),
        (4, 4, False, "too few games to tell"),
        (59, 100, False, "have not surely beaten it"),
        (60, 100, True, "they beat the start"),
        (0, 0, True, "as when this run first finished"),  # no match, so nothing changes
        (0, 4, True, "as when this run first finished"),
        (18, 100, False, "the last weights lost"),
    ]:
        last = take_further(points, games)
        kept, expected = vn.load_model(tmp_path), last if is_replaced else start
        assert (digest(kept), kept.komi_range) == (digest(expected), expected.komi_range)
        assert digest(vn.load_model(tmp_path / LAST)) == digest(last) != digest(start)
        assert words in capsys.readouterr().out
    assert "Elo -263" in (tmp_path / "strength.txt").read_text()


def test_an_interrupted_run_loads_as_its_start_and_resumes_without_it(
    take_further, start, tmp_path, monkeypatch
):
    whole, cut = take_further(0, 0, folder=tmp_path / "whole"), tmp_path / "cut"
    stop_after(monkeypatch, 3)
    with pytest.raises(KeyboardInterrupt):
        take_further(0, 0, folder=cut)
    assert digest(vn.load_model(cut)) == digest(start) != digest(vn.load_model(cut / LAST))
    # The command passes the folder's own model when the start's file is gone.
    for points, expected in [(100, whole), (0, start)]:
        resumed = take_further(points, 100, start=vn.load_model(cut, "cpu"), folder=cut)
        assert digest(resumed) == digest(whole) and digest(vn.load_model(cut)) == digest(expected)


def test_a_start_for_another_board_does_not_compete(take_further, start, tmp_path, capsys):
    last = take_further(0, 100, start=replace(start, board_size=7))
    assert digest(vn.load_model(tmp_path)) == digest(last) and vn.load_model(tmp_path).sizes == [3]
    assert "not trained for this board" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "options", "presets"),
    [
        ("alphago", {"--policy-network"}, ALPHAGO),
        ("zero", {"--start-from"}, ZERO),
        ("distill", {"--start-from", "--teacher", "--teacher-network"}, DISTILL),
    ],
)
def test_each_pipeline_has_only_its_own_options_and_presets(valuenet, name, options, presets):
    text = valuenet(f"pipeline {name} --help")[1]
    special = {"--policy-network", "--start-from", "--teacher", "--teacher-network"}
    assert set(re.findall(r"--[a-z-]+", text)) & special == options
    every_preset = ALPHAGO.keys() | ZERO.keys() | DISTILL.keys()
    accepted = [p for p in every_preset if valuenet(f"pipeline {name} --preset {p} --show")[0] == 0]
    assert set(accepted) == presets.keys()
    status, output = valuenet(f"pipeline {name} --preset colab --set most_records=7 --show")
    assert status == 0 and "most_records=7\n" in output
    assert f"filters={presets['colab'].filters}\n" in output


def test_a_residual_student_takes_as_many_blocks_as_it_is_told(valuenet, tmp_path):
    command = "pipeline distill --teacher go9 --preset smoke --set network=residual"
    command += " --set rounds=1 --set shards=1 --set shard_positions=80 --set training.steps=2"
    command += " --report-games 0"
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
        ("zero games.sgf --start-from nothing", "takes no records"),
        ("zero missing.sgf", "missing.sgf"),
        ("zero --network mine.py:Mine --set blocks=2", "has no effect with --network"),
        ("distill", "needs a teacher"),
        ("distill --teacher go9 --start-from nothing", "unless it is given"),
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
