import copy
import re
from pathlib import Path

import pytest
import torch

import valuenet as vn
from valuenet.data.batches import make_batch
from valuenet.gpu_check.agreement import MAX_OUTPUT_ERROR, MIN_GRADIENT_COSINE, compare
from valuenet.nets.weights import weights_digest

GAME = "(;SZ[9]KM[7]PB[古力\x1b[2J]RE[B+R];B[ee];W[cc];B[])"


def test_evaluate_prints_blacks_win_rate_after_each_move(valuenet, tmp_path, go9):
    (tmp_path / "g.sgf").write_text(GAME, encoding="utf-8")
    status, output = valuenet("evaluate g.sgf --device cpu")
    assert status == 0 and "古力" in output and "\x1b" not in output
    after_e5 = go9.evaluate([vn.Position(9, 7).play("E5")], all_symmetries=True).value[0]
    rows = [line.split() for line in output.splitlines()[-3:]]
    assert rows[0][:4] == ["1", "Black", "E5", f"{(1 - after_e5) / 2:.1%}"]
    assert rows[2][:3] == ["3", "Black", "pass"]


@pytest.mark.parametrize(
    ("record", "options", "message"),
    [
        (GAME[:-3], "", "g.sgf: not valid SGF"),
        ("(;B[pd])", "--model go9", "g.sgf: go9 was trained on 9x9, not 19x19"),
        ("(;SZ[7];B[dd])", "", "g.sgf: the shipped models know 9x9 to 19x19, not 7x7"),
        ("(;SZ[9]KM[7]AB[aa]AW[bb];B[ee])", "", "not on set-up positions"),
        ("(;SZ[9]HA[5]AB[cc][gg][cg][gc][ee];W[ed])", "", "at most 4 handicap stones, not 5"),
        (GAME, "--komi 40", "trained for komi -7 to 15, not 40"),
        (GAME.replace("KM[7]", ""), "", "no komi: state it with --komi"),
        (GAME, "--model '~$go9'", "no such model"),
        (GAME, "--game 2", "no game 2"),
        (GAME, f"--game {10**30}", f"no game {10**30}"),
        (GAME, "--model go8", "shipped models are"),
    ],
)
def test_evaluate_gives_a_one_line_reason(valuenet, tmp_path, record, options, message):
    (tmp_path / "g.sgf").write_text(record, encoding="utf-8")
    status, output = valuenet(f"evaluate g.sgf {options}")
    assert message in status and "\n" not in status and not output


def test_evaluate_picks_the_model_by_size_and_extrapolates_only_when_told(valuenet, tmp_path):
    (tmp_path / "g.sgf").write_text("(;KM[6.5];B[pd])")
    assert "Judged by go19" in valuenet("evaluate g.sgf")[1]
    status, output = valuenet("evaluate g.sgf --komi 40 --extrapolate")
    assert status == 0 and "these are guesses" in output


def test_evaluate_reaches_a_game_after_a_broken_one(valuenet, tmp_path):
    (tmp_path / "g.sgf").write_text("(;SZ[9];B[zz])" + GAME, encoding="utf-8")
    assert "game 1: move 1" in valuenet("evaluate g.sgf")[0]
    assert valuenet("evaluate g.sgf --game 2")[1].startswith("g.sgf, game 2")


@pytest.mark.parametrize("network", ["dual", "value"])
def test_a_model_from_train_serves_evaluate_and_further_training(valuenet, small_games, network):
    vn.write_games(small_games, "games.zip")
    vn.write_games(small_games[:1], "one.sgf")
    command = f"train games.zip --network {network} --filters 4 --depth 1 --steps 3 --out run"
    status, output = valuenet(command)
    assert status == 0 and "of 200 games" in output and "constant" in output
    assert vn.load_model("run").network.architecture == network
    assert valuenet(command) == (0, output)
    assert valuenet("evaluate one.sgf --model run")[0] == 0
    assert (
        valuenet("train games.zip --start-from run --steps 1 --out more --report-games 0")[0] == 0
    )
    assert "origin was random weights" in valuenet(f"{command} --start-from more")[0]
    assert vn.load_model("more").network.config["num_filters"] == 4


def test_the_gpu_check_needs_the_device_it_is_given(valuenet):
    assert "no device cuda:99" in valuenet("gpu-check --device cuda:99")[0]


def test_the_gpu_check_runs_whole_with_the_cpu_in_the_gpus_place(valuenet):
    status, output = valuenet("gpu-check --device cpu --seconds 0")
    assert status == 0 and output.count("ok  ") == 6 and output.count(", bare ") == 3


def test_the_gpu_check_notices_a_network_that_disagrees(small_data):
    torch.manual_seed(0)
    network = vn.ValueNetwork(49, 8, 2, 5)
    transposed = copy.deepcopy(network)
    transposed.trunk[0].weight.data = network.trunk[0].weight.data.transpose(2, 3).contiguous()
    error, cosine = compare(network, transposed, make_batch(small_data, small_data.examples[:32]))
    assert error > MAX_OUTPUT_ERROR and cosine < MIN_GRADIENT_COSINE


@pytest.mark.parametrize(
    "command",
    [
        "match go9 go9 --games 2 --at-once 1000000000",
        "match go9 go9 --games 1000000000",
        "train --batch-size 1000000",
        "train --filters 100000",
        "train --depth 1000000",
        "gtp --leaves-at-once 1000000000",
        "selfplay --games 1000000000 --supervised alphago9-policy --out s.zip",
        "selfplay --at-once 1000000000",
        "pipeline zero --set training.batch_size=1000000",
        "pipeline alphago --set games=1000000000000",
        "gpu-check --device cpu --batch-size 1000000",
    ],
)
def test_a_huge_count_is_refused_before_any_work(valuenet, tmp_path, command):
    status, output = valuenet(command)
    assert re.search("at most|too large", status) and not output and not list(tmp_path.iterdir())


def test_a_bug_is_not_mistaken_for_bad_input(valuenet, tmp_path, monkeypatch):
    (tmp_path / "g.sgf").write_text(GAME, encoding="utf-8")
    monkeypatch.setattr(vn.Model, "check_game", lambda *_: int("a bug"))
    with pytest.raises(ValueError, match="^invalid literal"):
        valuenet("evaluate g.sgf")


def test_the_library_refuses_input_only_as_bad_input():
    sources = Path(vn.__file__).parent.rglob("*.py")
    assert not [path for path in sources if "raise ValueError" in path.read_text(encoding="utf-8")]


def test_evaluate_gives_the_result_in_words_and_takes_a_decimal_comma(valuenet, tmp_path):
    (tmp_path / "g.sgf").write_text(GAME, encoding="utf-8")
    assert "komi 6.5. Black wins by resignation." in valuenet("evaluate g.sgf --komi 6,5")[1]
    assert "games.komi=6.5" in valuenet("pipeline distill --set games.komi=6,5 --show")[1]


@pytest.mark.parametrize(
    "command",
    ["train games.zip --steps 2", "pipeline zero --preset smoke --set rounds=1 --set games=8"],
)
def test_a_run_resumes_when_the_model_that_it_started_from_is_gone(
    valuenet, small_games, tmp_path, command
):
    vn.write_games(small_games, "games.zip")
    vn.Model(vn.DualHeadNetwork(49, 4, 1), 5, (0, 14)).save("start.safetensors")
    command += " --start-from start.safetensors --out run --report-games 1"
    assert valuenet(command)[0] == 0
    before = weights_digest(vn.load_model("run").network)
    (tmp_path / "start.safetensors").unlink()
    status, output = valuenet(command)
    assert status == 0 and "its own checkpoint" in output
    assert weights_digest(vn.load_model("run").network) == before


def test_fine_tuning_says_what_it_compared_and_plays_its_start(valuenet, small_games):
    vn.write_games(small_games, "games.zip")
    vn.Model(vn.DualHeadNetwork(49, 4, 1), 5, (0, 14)).save("start.safetensors")
    options = "--steps 20 --schedule constant --validation-positions 256 --report-games 2"
    status, output = valuenet(f"train games.zip --start-from start.safetensors {options}")
    assert status == 0 and "The start had MSE" in output and "lower loss on these games" in output
    assert "Against its start, by their policies alone:" in output and "of 2 games, Elo" in output
