from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import valuenet as vn
from valuenet.cli.common import read_dataset
from valuenet.data import bundled
from valuenet.data.batches import make_batch
from valuenet.data.dataset import game_key
from valuenet.data.inputs import encode
from valuenet.go.coordinates import from_vertex
from valuenet.go.game import SetUp
from valuenet.records.files import BUNDLED
from valuenet.training.batches import training_batches

# Black takes the left three columns of 5×5 and White the right two: 15 points to 10.
WALLS = ["C1", "D1", "C2", "D2", "C3", "D3", "C4", "D4", "C5", "D5", "pass", "pass"]
COUNTED = vn.Game(5, 0.5, WALLS, result="B+4.5")


def whole(data, *options):
    return make_batch(data, data.examples, *options)


def test_inputs_are_those_of_the_games_positions(small_games):
    handicap = vn.Game(
        5,
        0.5,
        ["A1", "B1", "pass", "C1"],
        turns=(vn.WHITE, vn.WHITE, vn.BLACK, vn.WHITE, vn.BLACK),
        setup=(SetUp(0, vn.BLACK, "C3"), SetUp(2, vn.EMPTY, "A1")),
    )
    games = [*small_games[:20], handicap]
    expected = encode([position for game in games for position in game.positions()[:-1]])
    for ours, theirs in zip(whole(vn.Dataset.from_games(games)).inputs, expected, strict=True):
        assert np.array_equal(ours, theirs)


def test_targets_are_seen_from_the_side_to_move():
    inputs, targets = whole(vn.Dataset.from_games([COUNTED]))
    assert targets.value.tolist() == [1, -1] * 6
    assert inputs.komi.tolist() == [-0.5, 0.5] * 6
    assert inputs.passed.tolist() == [0] * 11 + [1]
    assert targets.move.tolist() == [from_vertex(move, 5) for move in WALLS]
    assert targets.ownership[0].tolist() == [[1, 1, 1, -1, -1]] * 5
    assert np.array_equal(targets.ownership[1], -targets.ownership[0])


@pytest.mark.parametrize(("shift", "for_black"), [(4, 1), (4.5, 0), (5, -1)])
def test_a_played_out_game_is_recounted_at_another_komi(shift, for_black):
    inputs, targets = whole(vn.Dataset.from_games([COUNTED]), 0, shift)
    assert (inputs.komi[1], targets.value[0]) == (0.5 + shift, for_black)


@pytest.mark.parametrize("result", ["B+R", "B+20.5"])  # the second was counted with dead stones
def test_other_games_give_no_ownership_and_keep_their_komi(result):
    inputs, targets = whole(vn.Dataset.from_games([replace(COUNTED, result=result)]), 0, 9)
    assert np.isnan(targets.ownership).all()
    assert (inputs.komi[1], targets.value[0]) == (0.5, 1)


@pytest.mark.parametrize("result", ["", "B+T", "W+F"])
def test_a_game_not_decided_on_the_board_gives_no_value(result):
    assert np.isnan(whole(vn.Dataset.from_games([replace(COUNTED, result=result)]))[1].value).all()


@pytest.mark.parametrize("symmetry", range(8))
def test_a_symmetry_turns_inputs_and_targets_together(symmetry, small_games):
    data = vn.Dataset.from_games(small_games[:2])
    plain, turned = whole(data), whole(data, symmetry)
    assert np.array_equal(turned.inputs.planes, vn.transform_planes(plain.inputs.planes, symmetry))
    ownership = vn.transform_planes(plain.targets.ownership, symmetry)
    assert np.array_equal(turned.targets.ownership, ownership)
    policy = vn.transform_policy(np.eye(26)[plain.targets.move], symmetry)
    assert np.array_equal(turned.targets.move, policy.argmax(1))


def test_unusable_games_are_counted_by_cause():
    mirrored = [move.replace("D", "B") for move in WALLS[:-2]]
    games = [
        COUNTED,
        vn.Game(5, 0.5, mirrored),
        vn.Game(5, 0.5, ["A1"]),
        vn.Game(5, 0.5, []),
        vn.Game(5, 0.5, ["A1", "A1"]),
        vn.Game(9, 7, ["E5"]),
    ]
    data = vn.Dataset.from_games(games)
    assert (data.size, data.game_count, len(data)) == (5, 2, 13)
    causes = ["duplicates", "without moves", "impossible to replay", "of other board sizes"]
    assert data.left_out == dict.fromkeys(causes, 1)
    assert len(vn.Dataset.from_games(games, size=9)) == 1
    with pytest.raises(ValueError, match="no playable game of size 19"):
        vn.Dataset.from_games(games, size=19)


def test_a_game_validates_or_trains_whatever_else_is_in_the_dataset(small_games, small_data):
    def keys(data):
        return set(data.keys[data.games_of(data.examples)].tolist())

    training, validation = small_data.split()
    assert len(training) + len(validation) == len(small_data)
    assert keys(validation) and not keys(validation) & keys(training)
    fewer = vn.Dataset.from_games(small_games[::-2])
    assert keys(fewer.split()[1]) == keys(validation) & keys(fewer)


def test_the_key_that_splits_games_never_changes():
    assert game_key(COUNTED) == 5401102492224042583


def test_an_epoch_shows_each_example_once_and_batches_resume():
    data, settings = vn.Dataset.from_games([COUNTED]), vn.Settings(batch_size=4, symmetries=False)
    batches = training_batches(data, settings)
    moves = [next(batches).targets.move.tolist() for _ in range(6)]
    assert sorted(sum(moves[:3], [])) == sorted(from_vertex(move, 5) for move in WALLS)
    assert moves[:3] != moves[3:]
    assert next(training_batches(data, settings, first_step=4)).targets.move.tolist() == moves[4]


def test_a_saved_dataset_loads_whole(tmp_path, small_data):
    small_data.save(tmp_path / "data.safetensors")
    assert vn.Dataset.load(tmp_path / "data.safetensors").digest() == small_data.digest()


def test_a_dataset_with_moves_off_the_board_is_refused(tmp_path, small_data):
    replace(small_data, size=3).save(tmp_path / "data.safetensors")
    with pytest.raises(vn.StorageError, match="out of range"):
        vn.Dataset.load(tmp_path / "data.safetensors")


def test_the_bundled_games_give_the_dataset_that_stored_runs_began_on():
    assert vn.Dataset.from_games(islice(vn.bundled_games(), 1000)).digest() == "4bf2d49b32fc132a"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache, for a package with two bundled games and one file of code."""
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setitem(BUNDLED, "selfplay", tmp_path / "games.sgf")
    monkeypatch.setattr(bundled, "PACKAGE", tmp_path)
    (tmp_path / "games.sgf").write_text("(;SZ[9];B[ee];W[cc])(;SZ[9];B[aa])")
    (tmp_path / "records").mkdir()
    (tmp_path / "records" / "sgf.py").write_text("first")
    return tmp_path / "cache"


def test_the_default_dataset_is_kept_until_its_games_or_code_change(cache, small_data):
    assert len(read_dataset(None, None)) == 3
    (kept,) = cache.iterdir()
    small_data.save(kept)  # to see which reads use the file
    assert read_dataset(None, None).digest() == small_data.digest()
    assert len(read_dataset(None, None, most=1)) == 2
    assert len(read_dataset(None, None, play_out=True)) == 3

    (cache.parent / "records" / "sgf.py").write_text("second")
    assert len(read_dataset(None, None)) == 3
    BUNDLED["selfplay"].write_text("(;SZ[9];B[aa])")
    assert len(read_dataset(None, None)) == 1
    assert len(list(cache.iterdir())) == 1


def test_a_damaged_or_unwritable_cache_only_costs_time(cache):
    cache.touch()  # a file in the folder's place stops even root
    assert len(read_dataset(None, None)) == 3
    cache.unlink()
    digest = read_dataset(None, None).digest()
    (kept,) = cache.iterdir()
    kept.write_bytes(kept.read_bytes()[:-10])
    assert read_dataset(None, None).digest() == digest == vn.Dataset.load(kept).digest()
