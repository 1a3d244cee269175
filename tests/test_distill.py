"""A teacher's labels, and the pipeline that learns from them."""

import os
import time
from dataclasses import replace

import numpy as np
import pytest
import torch

import valuenet as vn
from running import history, run_in, stop_after
from valuenet.cli.common import read_dataset
from valuenet.data.batches import make_batch
from valuenet.data.labels import Labels, labelled_games, with_stretched_leads
from valuenet.go.game import SetUp
from valuenet.go.symmetry import transform_planes, transform_policy
from valuenet.nets.weights import weights_digest
from valuenet.pipelines.distill import _schedule, run_distill
from valuenet.pipelines.labeller import Labeller
from valuenet.pipelines.presets import DISTILL, with_change
from valuenet.pipelines.workers import in_parallel
from valuenet.selfplay.teacher_games import GameSettings, teacher_games
from valuenet.training.record_labels import labelled_records, ownership_errors

SMOKE = replace(DISTILL["smoke"], shard_positions=100)


def counter(leaves):
    """A teacher that counts the board as it stands, and likes the top left."""
    positions = leaves.positions()
    signs = np.array([1 if p.to_move == vn.BLACK else -1 for p in positions])
    leads = signs * [p.score() for p in positions]
    weights = leaves.legal / np.arange(1, leaves.legal.shape[1] + 1)
    ownership = signs[:, None, None] * np.array([p.area() for p in positions], float)
    return vn.Evaluation(np.tanh(leads / 9), weights / weights.sum(1)[:, None], ownership, leads)


@pytest.fixture(scope="module")
def teacher(tiny_katago):
    return vn.load_model(tiny_katago, "cpu")


def test_each_label_of_a_game_belongs_to_its_position_in_any_view():
    settings = GameSettings(handicap_share=0.5, at_once=3)
    _, games, labels, _ = zip(*teacher_games(counter, range(8), 7, settings), strict=True)
    data = labelled_games(games, labels)
    assert 0 < np.count_nonzero(data.handicaps()) < 8 and len(data) < len(data.searched)
    upright, turned = (make_batch(data, data.examples, view).targets for view in (0, 5))
    for n, position in enumerate(data.positions(data.examples)):
        sign = 1 if position.to_move == vn.BLACK else -1
        assert upright.lead_target[n] == sign * position.score()
        assert np.array_equal(upright.ownership[n], sign * position.area())
        assert np.array_equal(upright.policy_target[n] > 0, position.legal_mask())
    assert upright.value_target == pytest.approx(np.tanh(upright.lead_target / 9))
    assert np.array_equal(turned.ownership, transform_planes(upright.ownership, 5))
    assert np.array_equal(turned.policy_target, transform_policy(upright.policy_target, 5))


def test_games_cover_komi_and_handicaps_and_do_not_depend_on_each_other():
    def games(at_once):
        def uniform(leaves):
            return vn.Evaluation(np.zeros(len(leaves)), None, None)

        settings = GameSettings(handicap_share=0.5, at_once=at_once)
        return {
            number: game for number, game, *_ in teacher_games(uniform, range(120), 9, settings)
        }

    together = games(120)
    assert together == games(50)
    komi = [game.komi for game in together.values()]
    assert -7 <= min(komi) < -5 and 13 < max(komi) <= 15
    assert {game.handicap for game in together.values()} == {0, *range(2, 10)}


def test_a_records_label_is_part_the_teachers_and_part_what_happened():
    games = [vn.Game(3, 1, ["B2", "A1"], result="W+R"), vn.Game(3, 1, ["A2", "B2"])]
    records = vn.Dataset.from_games(games)
    data = records.excerpts(records.examples[[1, 3]])
    data = labelled_records(counter, data, np.random.default_rng(0), 0.25, result_share=0.6)
    targets, taught = make_batch(data, data.examples).targets, np.tanh(-8 / 9)
    assert targets.value_target == pytest.approx([0.4 * taught + 0.6, taught])
    assert targets.lead_target.tolist() == [-8, -8]
    assert targets.policy_target.sum(1) == pytest.approx(1, abs=1e-3)
    assert 0.25 < targets.policy_target[0, 6] < 0.6 and targets.policy_target[0, 4] == 0


def test_a_result_is_kept_only_near_the_komi_that_it_was_played_at(teacher, small_data):
    data = Labeller(SMOKE, teacher, [5], small_data, True).label_records(range(200), seed=0)
    moved = np.abs(data.komi - 0.5) > 1
    assert 20 < moved.sum() < 100 and np.array_equal(np.isnan(data.results), moved)


def test_hard_positions_are_near_those_that_the_student_misjudges(teacher, small_data, monkeypatch):
    def one_bad_error(student, data):
        return np.where(np.arange(len(data)) == 30, 9.0, 0.0)

    monkeypatch.setattr("valuenet.pipelines.labeller.ownership_errors", one_bad_error)
    labeller = Labeller(replace(SMOKE, hard_share=0.25), teacher, [5], small_data, True)
    data = labeller.label_records(range(80), 0, vn.DualHeadNetwork(49, 1, 1))
    lengths = np.diff(data.starts)
    assert len(data) == 80 and len(set(data.keys[:60])) > 40
    assert set(data.keys[60:]) == {data.keys[30]} and len(set(lengths[60:])) > 5
    assert np.abs(lengths[60:] - lengths[30]).max() <= 12


def test_a_students_error_is_the_square_of_its_gap_from_the_labels(small_data):
    data = small_data.excerpts(small_data.examples[:9])
    data, student = labelled_records(counter, data, np.random.default_rng(0)), vn.DualHeadNetwork()
    for weights in student.to_ownership.parameters():
        torch.nn.init.zeros_(weights)
    owned = [np.count_nonzero(position.area()) for position in data.positions(data.examples)]
    assert ownership_errors(student, data).tolist() == owned
    assert np.isnan(ownership_errors(vn.PolicyNetwork(48, 1, 1, 5), data)).all()


def test_the_endings_of_records_get_more_than_their_share(teacher):
    moves = ["pass"] * 999 + ["A1"]
    records = vn.Dataset.from_games([vn.Game(3, 7, moves)])
    data = Labeller(SMOKE, teacher, [3], records, True).label_records(range(400), 0)
    assert 20 <= np.count_nonzero(np.diff(data.starts) > 990) < 35


def test_a_lead_is_stretched_as_far_as_the_board_is_unsettled_in_an_even_game():
    even = vn.Game(2, 0, ["A1", "B2", "pass"])
    handicap = vn.Game(2, 0, ["B2"], (vn.WHITE, vn.BLACK), (SetUp(0, vn.BLACK, "A1"),))
    ownership = np.array([[0, 0, 0, 0], [1, -1, 0, 0], [1, 1, -1, 1], [0, 0, 0, 0]])
    labels = Labels.of(np.zeros(4), np.zeros((4, 5)), ownership, np.array([10, -10, 10, 10]))
    data = with_stretched_leads(labelled_games([even, handicap], [labels]), 0.8)
    assert data.search_leads.tolist() == pytest.approx([18, -14, 10, 10])


def test_a_stretched_lead_keeps_its_sign_at_any_komi():
    games = [vn.Game(2, komi, ["A1", "B2"]) for komi in (-7, 15)]
    leads = np.array([1, -1, 0, 0])
    labels = Labels.of(np.zeros(4), np.zeros((4, 5)), np.zeros((4, 4)), leads)
    data = with_stretched_leads(labelled_games(games, [labels]), 0.5)
    assert data.search_leads.tolist() == [1.5, -1.5, 0, 0]


def test_a_shard_has_enough_games_to_play_at_once(teacher, tmp_path):
    plan = replace(SMOKE, shard_positions=9, shard_games=12)
    labeller, run = Labeller(plan, teacher, [5], None, True), run_in(tmp_path)
    first, second = (labeller.shard(run, number) for number in (0, 1))
    assert len(first.keys) == len(second.keys) == 12 and not set(first.keys) & set(second.keys)


def test_several_labellers_teach_what_one_would(teacher, small_data, tmp_path):
    def student(labellers):
        plan = replace(SMOKE, rounds=1, hard_share=0.5, labellers=labellers)
        run = run_in(tmp_path / str(labellers))
        return weights_digest(run_distill(plan, run, teacher, records=small_data).network)

    assert student(2) == student(1)


@pytest.mark.parametrize(("share", "updates"), [(0, 20), (0.25, 15), (1, 0)])
def test_batch_norms_keep_their_statistics_at_the_end(teacher, tmp_path, share, updates):
    plan = replace(SMOKE, sizes="5", frozen_bn_share=share)
    weights = run_distill(plan, run_in(tmp_path), teacher).network.state_dict()
    assert {int(n) for name, n in weights.items() if "num_batches_tracked" in name} == {updates}


def test_several_labellers_refuse_a_network_that_they_could_not_import(tmp_path):
    class Mine(vn.DualHeadNetwork):
        pass

    own = vn.Model(Mine(49, 4, 1).eval(), 5, (0, 14))
    with pytest.raises(ValueError, match="network of your own: set labellers=1"):
        run_distill(replace(SMOKE, labellers=2), run_in(tmp_path), own)


def test_a_worker_that_fails_stops_the_others():
    with pytest.raises(ValueError, match="non-negative"):
        in_parallel(time.sleep, [-1, 3600], workers=2)
    with pytest.raises(ValueError, match="one of 2 processes died"):
        in_parallel(os._exit, [1], workers=2)


def test_an_even_game_with_no_komi_teaches_no_result(tmp_path):
    records = "(;SZ[9]RE[B+R];B[aa])(;SZ[9]KM[0]RE[B+R];B[bb])(;SZ[9]HA[2]AB[cc][gg]RE[B+R];W[ee])"
    (tmp_path / "g.sgf").write_text(records)
    data = read_dataset(tmp_path / "g.sgf", None, needs_komi=True)
    assert np.isnan(data.results).tolist() == [True, False, False]


def test_a_student_learns_its_teachers_answers(go9, tmp_path):
    training = replace(SMOKE.training, steps=150, validate_every=150, learning_rate=0.02)
    plan = replace(SMOKE, filters=12, rounds=1, shards=1, shard_positions=3000, training=training)
    student = run_distill(plan, run_in(tmp_path), go9)
    assert (student.komi_range, student.most_handicap, student.sizes) == ((-7, 15), 4, [9])
    unseen = [game.position(70) for game, _ in zip(vn.bundled_games(), range(60), strict=False)]
    ours, theirs = vn.load_model(tmp_path, "cpu").evaluate(unseen), go9.evaluate(unseen)
    assert np.corrcoef(ours.ownership.ravel(), theirs.ownership.ravel())[0, 1] > 0.75
    assert np.corrcoef(ours.lead, theirs.lead)[0, 1] > 0.4


@pytest.fixture(scope="module")
def unbroken(teacher, small_data, tmp_path_factory):
    plan = with_change(replace(SMOKE, sizes="7,6"), "training.validate_every=4")
    run = run_in(tmp_path_factory.mktemp("whole"))
    return plan, run_distill(plan, run, teacher, records=small_data)


@pytest.mark.parametrize("stop", [7, 17])
def test_it_resumes_to_the_same_weights(teacher, small_data, unbroken, tmp_path, monkeypatch, stop):
    plan, whole = unbroken
    stop_after(monkeypatch, stop)
    with pytest.raises(KeyboardInterrupt):
        run_distill(plan, run_in(tmp_path / "cut"), teacher, records=small_data)
    resumed = run_distill(plan, run_in(tmp_path / "cut"), teacher, records=small_data)
    assert weights_digest(resumed.network) == weights_digest(whole.network)
    assert [row["step"] for row in history(tmp_path / "cut")] == [4, 8, 10, 14, 18, 20]
    saved = vn.load_model(tmp_path / "cut")
    assert (saved.board_size, saved.sizes, saved.usual_komi) == (7, [5, 6, 7], 7)
    with pytest.raises(vn.OutsideTraining, match="5x5 to 7x7, not 9x9"):
        saved.evaluate([vn.Position(9, 7)])
    with pytest.raises(ValueError, match="teacher was"):
        other = vn.Model(vn.DualHeadNetwork(49, 4, 1), 7, (0, 7), other_sizes=(5, 6))
        run_distill(plan, run_in(tmp_path / "cut"), other, records=small_data)


@pytest.mark.parametrize("teaching", [vn.ValueNetwork(49, 4, 1, 5), vn.PolicyNetwork(48, 4, 1, 5)])
@pytest.mark.parametrize("learning", ["dual", "value", "policy", "residual"])
def test_any_model_teaches_any_network(small_data, tmp_path, teaching, learning):
    plan, teacher = replace(SMOKE, network=learning, rounds=1), vn.Model(teaching, 5, (0.5, 0.5))
    student = run_distill(plan, run_in(tmp_path), teacher, records=small_data)
    assert type(vn.load_model(tmp_path).network) is type(student.network)
    assert student.network.architecture == learning and student.komi_range == (0.5, 0.5)
    (row,) = history(tmp_path)
    assert ("train_policy_loss" in row) == (learning in ("dual", "policy"))
    assert "train_lead_loss" not in row
    if learning != "policy" and teaching.architecture == "policy":
        assert row["train_taught_mse"] == pytest.approx(row["train_mse"])  # the results teach


def test_the_articles_network_learns_at_one_komi_with_ownership_in_its_map(teacher, tmp_path):
    plan = replace(SMOKE, network="value", sizes="5", rounds=1)
    student = run_distill(plan, run_in(tmp_path), teacher)
    assert "train_ownership_loss" in history(tmp_path)[0]
    assert set(vn.Dataset.load(tmp_path / "games" / "00000.safetensors").komi) == {7}
    assert student.evaluate([vn.Position(5, 7)]).ownership is None


def test_a_residual_student_starts_on_a_dual_head_models_trunk(teacher, go9, tmp_path):
    plan = replace(SMOKE, network="residual", depth=2, sizes="9", rounds=1)
    student = run_distill(plan, run_in(tmp_path), teacher, start_from=go9)
    first = vn.load_model(tmp_path / "start.safetensors", "cpu").network
    assert torch.equal(first.blocks[1].second[0].weight, go9.network.blocks[1].second[0].weight)
    assert not torch.equal(first.blocks[1].first[1].bias, go9.network.blocks[1].first[1].bias)
    assert weights_digest(go9.network) == weights_digest(vn.load_model("go9").network)
    answers = student.evaluate([vn.Position(9, 7)])
    assert answers.policy is None and answers.ownership.shape == (1, 9, 9)


@pytest.mark.parametrize(
    ("minutes", "step", "schedule"),
    [
        (0, 10, (1, 20)),
        (1, 5, (0, 30)),
        (1, 10, (1, 30)),
        (0.4, 10, (0, 14)),
        (0.55, 10, (0, 23)),
        (0.6, 10, (1, 16)),
    ],
)
def test_a_time_limit_sets_the_rounds_and_the_last_step(minutes, step, schedule):
    """Labelling takes 10 seconds, and each of a round's 10 steps one."""
    rows = [{"round": 1, "step": step, "seconds": 10 + step, "labelling_seconds": 10}]
    assert _schedule(replace(SMOKE, minutes=minutes), rows) == schedule


def test_a_time_limit_cuts_the_first_round_short_too(teacher, tmp_path):
    plan = replace(SMOKE, sizes="5", minutes=1e-6, training=replace(SMOKE.training, steps=999))
    run_distill(plan, run_in(tmp_path), teacher)
    assert len(list((tmp_path / "games").iterdir())) == 1
    assert [row["step"] for row in history(tmp_path)] == [50]


def test_a_student_answers_only_for_what_was_labelled(teacher, small_data):
    def student(teacher=teacher, **changes):
        labeller = Labeller(replace(SMOKE, **changes), teacher, [9, 13], small_data, True)
        return labeller.model_of(vn.DualHeadNetwork(49, 1, 1))

    with pytest.raises(vn.OutsideTraining, match="5x5 and 9x9 and 13x13, not 11x11"):
        student().check(11, 7)
    assert (student(record_share=1).sizes, student(record_share=1).most_handicap) == ([5], 0)
    unrecorded = vn.Model(vn.DualHeadNetwork(49, 1, 1), 5, (0, 7), other_sizes=(9, 13))
    assert (student().most_handicap, student(unrecorded).most_handicap) == (9, 0)


def test_the_command_takes_a_stage_further(valuenet, tiny_katago):
    command = f"pipeline distill --teacher {tiny_katago} --preset smoke --size 5"
    command += " --set shards=1 --set shard_positions=100 --report-games 0"
    assert "Round 2, step 20" in valuenet(f"{command} --out first")[1]
    assert valuenet(f"{command} --out second --start-from first --set minutes=0.0001")[0] == 0
    first, second = (vn.load_model(name).network for name in ("first", "second/last.safetensors"))
    assert first.config == second.config and weights_digest(first) != weights_digest(second)
    one, other = (vn.Dataset.load(f"{run}/games/00000.safetensors") for run in ("first", "second"))
    assert not set(one.keys) & set(other.keys)
