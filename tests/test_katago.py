"""KataGo's network files as models, and the download of one."""

import gzip
import hashlib
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import drawn, marked, played
from katago_files import SAFE_WITHOUT_SUICIDE, TRANSFORMER, TinyFile, network_bytes, write_network
from valuenet.data.inputs import boards_of
from valuenet.display import show
from valuenet.display.game_data import as_data
from valuenet.display.scenes import web_file
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import SetUp
from valuenet.nets import inference_copy as copying
from valuenet.nets.inputs import unpack
from valuenet.nets.katago import download, reading, transformer
from valuenet.nets.katago.network import global_inputs
from valuenet.nets.katago.planes import katago_planes
from valuenet.nets.katago.tables import look_up_
from valuenet.search.evaluators import judge_positions

POSITION = played(vn.Position(7, 6.5), "C3 C4 D4 B3 pass")
TEACHER = Path(__file__).parents[2] / "shared" / "teacher"
WHOLE, TEXT = network_bytes(), network_bytes(text=True)


@pytest.fixture
def tiny(tiny_katago):
    return vn.load_model(tiny_katago, "cpu")


@pytest.fixture
def transformer_model(tmp_path):
    return vn.load_model(write_network(tmp_path / "transformer.bin", **TRANSFORMER), "cpu")


KINDS = {
    **{f"version {n}": {"version": n} for n in range(8, 18)},
    "no blocks": {"blocks": ()},
    "nested": {"version": 14, "blocks": (("ordinary", ("gpool",)), "ordinary")},
    **{name: {"version": 11, "activation": name} for name in ("MISH", "SILU", "IDENTITY")},
    "lead unit": {"version": 13, "lead_unit": 35},
    **{
        f"{rotation} rotation, {key_heads} key heads": TRANSFORMER
        | {"rotation": rotation, "key_heads": key_heads}
        for rotation in ("fixed", "learned", "no")
        for key_heads in (4, 2, 1)
    },
    "ungated": TRANSFORMER | {"gated": False},
    "nested transformer": TRANSFORMER | {"blocks": (("attention", "ffn"), "gpool", "attention")},
    **{f"last norm {kind}": TRANSFORMER | {"last_norm": kind} for kind in ("batch", "spatial")},
}


def assert_as_in_numpy(answers, options, position=POSITION, tolerance=1e-4):
    legal = position.legal_mask()
    packed = katago_planes(boards_of([position]), legal[None], options.get("suicide", False))
    planes = unpack(torch.from_numpy(packed))
    inputs = global_inputs(planes, *movers_komi_and_pass(position))[0].numpy()
    value, logits, ownership, lead = TinyFile(**options).answers(
        planes[0, :22].permute(1, 2, 0).numpy(), inputs
    )
    weights = np.exp(logits) * legal
    assert answers.value[0] == pytest.approx(value, abs=tolerance)
    assert answers.policy[0] == pytest.approx(weights / weights.sum(), rel=10 * tolerance)
    assert answers.ownership[0] == pytest.approx(ownership, abs=tolerance)
    assert answers.lead[0] == pytest.approx(lead, abs=20 * tolerance)


def movers_komi_and_pass(position):
    komi = position.komi * (1.0 if position.to_move == vn.WHITE else -1.0)
    return torch.tensor([komi]), torch.tensor([float(position.passes > 0)])


@pytest.mark.parametrize("ending", ["bin.gz", "txt"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_file_answers_as_numpy_does(tmp_path, kind, ending):
    model = vn.load_model(write_network(tmp_path / f"n.{ending}", **KINDS[kind]), "cpu")
    assert_as_in_numpy(model.evaluate([POSITION]), KINDS[kind])


@pytest.mark.parametrize("size", [2, 19])
def test_a_transformer_takes_the_smallest_and_the_largest_board(transformer_model, size):
    position = vn.Position(size, 7).play("A2")
    assert_as_in_numpy(transformer_model.evaluate([position]), TRANSFORMER, position)


@pytest.mark.parametrize("suicide", [False, True])
def test_the_file_chooses_how_safe_areas_are_found(tmp_path, suicide):
    options, position = {"version": 15, "suicide": suicide}, drawn(SAFE_WITHOUT_SUICIDE)
    model = vn.load_model(write_network(tmp_path / "n.bin", **options), "cpu")
    assert_as_in_numpy(model.evaluate([position]), options, position)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("n.bin", WHOLE),
        ("n.txt.gz", gzip.compress(TEXT)),
        ("unpacked by a browser.bin.gz", WHOLE),
        ("renamed.bin", gzip.compress(WHOLE)),
        ("N.BIN.GZ", gzip.compress(WHOLE)),
        ("N.TXT", TEXT),
        ("n.bin (1).gz", gzip.compress(WHOLE)),
        ("n.bin (1)", WHOLE),
        ("windows.txt", b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n")),
    ],
    ids=lambda item: item if isinstance(item, str) else "",
)
def test_files_open_as_users_have_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert_as_in_numpy(vn.load_model(tmp_path / name, "cpu").evaluate([POSITION]), {})


def changed(old, new, **options):
    content = network_bytes(**options)
    assert old in content
    return gzip.compress(content.replace(old, new))


def nested(depth):
    return (nested(depth - 1),) if depth else "ordinary"


COUNTS, HUGE = b"block\n4\n2\n8\n3\n", b"4000000000"  # of an attention block
BAD_FILES = {
    "old": (gzip.compress(network_bytes(version=7)), "model version 7; only 8 to 17"),
    "new": (gzip.compress(network_bytes(version=18)), "model version 18; only 8 to 17"),
    "human": (gzip.compress(network_bytes(version=15, human=True)), "human-style"),
    "cut gzip": (gzip.compress(WHOLE)[:-200], "cut short"),
    "cut binary": (gzip.compress(WHOLE[:-9]), "cut short"),
    "cut text": (TEXT[:-30], "cut short"),
    "empty": (b"", "cut short"),
    "blocks": (changed(b"trunk\n2\n", b"trunk\n" + HUGE + b"\n"), "damaged"),
    "channels": (changed(b"3\n3\n22\n4\n", b"3\n3\n22\n" + HUGE + b"\n"), "claims more"),
    "heads": (changed(COUNTS, COUNTS.replace(b"4", HUGE), **TRANSFORMER), "damaged"),
    "no key heads": (changed(COUNTS, COUNTS.replace(b"2", b"0"), **TRANSFORMER), "damaged"),
    "key width": (changed(COUNTS, COUNTS.replace(b"8", HUGE), **TRANSFORMER), "damaged"),
    "uneven heads": (network_bytes(**TRANSFORMER, key_heads=3), "damaged"),
    "rotation": (
        changed(b"n\n2\n4\n2\n", b"n\n" + HUGE + b"\n4\n2\n", **TRANSFORMER),
        "claims more",
    ),
    "nesting": (network_bytes(blocks=(nested(50),)), "damaged"),
    "shape": (changed(b"matrix\n19\n4", b"matrix\n38\n2"), "damaged"),
    "activation": (changed(b"_RELU", b"_GELU", version=11), "damaged"),
    "groups": (changed(b"0.001\n0\n0\n", b"0.001\n0\n2\n", **TRANSFORMER), "groups of channels"),
    "dilation": (changed(b"22\n4\n1\n1\n", b"22\n4\n2\n2\n"), "dilated"),
    "not a number": (gzip.compress(WHOLE[:-5] + b"\xff\xff\xff\x7f\n"), "damaged"),
    "decimal commas": (TEXT.replace(b"0.", b"0,"), "damaged"),
    "record": (gzip.compress(b"(;SZ[9] ;B[ee] ;W[cc])"), "not a KataGo network"),
    "page": (b"<html>Not found</html>", "not a KataGo network"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_file_gets_one_line(tmp_path, fault):
    content, reason = BAD_FILES[fault]
    (tmp_path / "n.bin.gz").write_bytes(content)
    with pytest.raises(vn.StorageError, match=reason) as refusal:
        vn.load_model(tmp_path / "n.bin.gz")
    assert "n.bin.gz: " in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_file_that_unpacks_to_too_much_is_refused(tiny_katago, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", len(WHOLE) - 1)
    with pytest.raises(vn.StorageError, match="over the limit"):
        vn.load_model(tiny_katago)


def test_a_transformers_inference_copy_rounds_only_some_matrices(transformer_model, monkeypatch):
    monkeypatch.setattr(copying, "cpu_has_fast_bf16", lambda: True)
    monkeypatch.setattr(copying, "MIN_WEIGHTS", 0)
    evaluator = vn.NetworkEvaluator(transformer_model, views="upright")
    weights = evaluator.modules[0].state_dict()
    short = {name.split(".")[-2] for name in weights if weights[name].dtype == torch.bfloat16}
    assert short == {"to_values", "to_hidden", "gate", "to_output"}
    assert_as_in_numpy(judge_positions(evaluator, [POSITION]), TRANSFORMER, tolerance=0.02)


def test_a_large_batch_is_taken_in_parts(transformer_model, monkeypatch):
    positions = [POSITION.play(move) for move in ("A1", "B1", "C1", "D1", "E1")]
    whole = transformer_model.evaluate(positions)
    monkeypatch.setattr(transformer, "CPU_POINTS", 2 * POSITION.size**2)
    assert transformer_model.evaluate(positions).lead == pytest.approx(whole.lead, abs=1e-3)


@pytest.mark.parametrize("function", [torch.exp, torch.nn.functional.silu])
def test_a_table_gives_torchs_own_answers(function):
    numbers = (10 * torch.randn(3, 500)).bfloat16()
    torch.testing.assert_close(look_up_(function, numbers.clone()), function(numbers))


@pytest.mark.parametrize("shift", [0, 120, -120])
def test_attention_in_bf16_takes_scores_whose_exponentials_are_out_of_range(shift):
    queries, values = torch.ones(1, 1, 1, 2), torch.eye(2)[None, None]
    keys = torch.tensor([[[[shift, 0.0], [shift, 1.0]]]])
    mixed = transformer.attend(queries.bfloat16(), keys.bfloat16(), values.bfloat16())
    assert mixed.flatten().tolist() == pytest.approx([0.269, 0.731], abs=0.005)


@pytest.mark.parametrize(("komi", "wave"), [(7, 0), (7.5, 0.5), (8, 0), (6.5, -0.5), (-7.5, -0.5)])
def test_the_global_inputs_give_komi_and_its_parity(komi, wave):
    inputs = global_inputs(torch.zeros(1, 27, 9, 9), torch.tensor([float(komi)]), torch.ones(1))[0]
    assert inputs[[5, 6, 7, 14, 18]].tolist() == pytest.approx([komi / 20, 1, 0.5, 1, wave])


def test_each_leaf_of_a_search_gets_the_planes_of_its_position(tiny):
    def checking(leaves):
        from_positions = katago_planes(boards_of(leaves.positions()), leaves.legal, False)
        from_boards = katago_planes(leaves.boards(), leaves.legal, False)
        same.append(np.array_equal(from_boards, from_positions))
        return evaluator(leaves)

    evaluator, same = vn.NetworkEvaluator(tiny), []
    result = vn.Search(checking, vn.SearchSettings(simulations=64, c_puct=0.2)).run(
        [POSITION.play("E5")]
    )
    assert len(same) > 10 and all(same) and np.isfinite(result.lead[0])


def test_every_way_to_run_it_gives_the_same_values(tiny, small_data, go9):
    data = small_data.sample(40)
    positions = data.positions(data.examples)
    exact = tiny.evaluate(positions)
    quick = judge_positions(vn.NetworkEvaluator(tiny, views="upright"), positions)
    assert quick.value == pytest.approx(exact.value, abs=0.02)
    assert quick.lead == pytest.approx(exact.lead, abs=0.5)
    signs = np.array([1 if position.to_move == vn.BLACK else -1 for position in positions])
    errors = exact.value - signs * data.results[data.games_of(data.examples)]
    assert vn.measure(tiny.network, data)["mse"] == pytest.approx(np.mean(errors**2), abs=1e-5)

    nine = [vn.Position(9, 7).play("E5")]
    mixed = judge_positions(vn.NetworkEvaluator(go9, tiny, views="upright"), nine)
    assert mixed.value == pytest.approx(go9.evaluate(nine).value, abs=0.05)
    assert mixed.policy == pytest.approx(tiny.evaluate(nine).policy, abs=0.002)


def test_it_is_neither_trained_nor_saved_as_one_of_ours(tiny, small_data, tmp_path):
    with pytest.raises(ValueError, match="cannot be trained"):
        vn.train(tiny.network, small_data, progress_bar=False)
    with pytest.raises(ValueError, match="copy its own file"):
        tiny.save(tmp_path / "copy.safetensors")


@pytest.mark.parametrize("record", ["(;SZ[7]KM[6.5];B[dd];W[ee];B[aa])", "(;KM[30];B[dd])"])
def test_it_judges_games_that_the_shipped_models_refuse(valuenet, tmp_path, tiny_katago, record):
    (tmp_path / "g.sgf").write_text(record)
    assert valuenet("review g.sgf")[0] != 0
    assert valuenet(f"review g.sgf --model {tiny_katago}")[0] == 0
    page = (tmp_path / "g.review.html").read_text("utf-8")
    assert "The judge is tiny.bin.gz. Its strength and its noise have not been measured" in page
    assert "GNU Go" not in page.replace(web_file("live.js"), "")  # the script has every sentence
    assert str(tiny_katago.parent) not in page
    assert "Lead" in valuenet(f"evaluate g.sgf --model {tiny_katago}")[1]


def test_it_plays_a_match_on_its_opponents_board_and_in_a_notebook(valuenet, tiny_katago):
    players = f"'{tiny_katago} --simulations 0' 'go9 --simulations 0'"
    assert valuenet(f"match {players} --games 1 --out games.sgf")[0] == 0
    assert {(game.size, game.komi) for game in vn.read_games("games.sgf")} == {(9, 7)}
    board, sent = show.play(13, vn.WHITE, simulations=2, model=tiny_katago), []
    board.send = lambda message, buffers=(): sent.append(message)
    request = {"id": 0, "job": "judge", "game": as_data(vn.Game(13, 7.5, ())), "option": None}
    board._handle_custom_msg(request, [])
    assert len(sent[-1]["result"]["ownership"]) == 13 * 13


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a shell")
def test_a_match_tells_a_program_from_a_network_when_both_end_in_bin(valuenet):
    Path("passer.bin").write_text("#!/bin/sh\nwhile read line; do printf '= pass\\n\\n'; done\n")
    for file in (Path("passer.bin"), write_network(Path("n.bin"))):
        file.chmod(0o755)
    status, report = valuenet("match './n.bin --simulations 0' ./passer.bin --games 2 --size 5")
    assert status == 0 and "pass pass" in report  # its name and version


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Stands in for the file's address. It sends `body`, after promising the whole file."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.send_response(200)
            self.send_header("Content-Length", str(len(whole)))
            self.end_headers()
            self.wfile.write(self.server.body)

        def log_message(self, *_):
            pass

    whole = gzip.compress(network_bytes(**TRANSFORMER))
    local = HTTPServer(("127.0.0.1", 0), Handler)
    local.body, local.requests, local.cache = whole, 0, tmp_path / "cache"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.os_cache", lambda _: local.cache)
    local.address = f"http://127.0.0.1:{local.server_port}/b7.bin.gz"
    stand_in = download.Download(local.address, hashlib.sha256(whole).hexdigest())
    monkeypatch.setitem(download.DOWNLOADS, "katago-b7", stand_in)
    threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
    yield local
    local.shutdown()
    local.server_close()


def test_the_named_network_is_downloaded_once_with_a_progress_bar(server, capsys):
    names = [vn.load_model("katago-b7", "cpu").name for _ in range(2)]
    shown = capsys.readouterr()
    assert names == ["katago-b7"] * 2 and server.requests == 1
    assert "100%" in shown.err and not shown.out


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [(lambda body: body[:500], "katago-b7"), (lambda body: body[::-1], "failed its checksum")],
)
def test_a_cut_off_or_wrong_download_is_not_kept(server, spoil, reason):
    whole, server.body = server.body, spoil(server.body)
    with pytest.raises(vn.StorageError, match=reason):
        vn.load_model("katago-b7")
    assert not list(server.cache.iterdir())
    server.body = whole
    assert vn.load_model("katago-b7", "cpu").sizes == list(range(2, 20))


def test_offline_it_says_where_to_get_the_file_and_where_to_put_it(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(vn.StorageError) as refusal:
        vn.load_model("katago-b7")
    file = server.cache / "b7.bin.gz"
    assert str(refusal.value).endswith(f"downloaded: get {server.address} and save it as {file}")
    file.write_bytes(server.body)
    assert vn.load_model("katago-b7", "cpu").evaluate([POSITION]).lead.shape == (1,)


def answers_in(folder):
    return [json.loads(line) for line in (folder / "answers.jsonl").read_text().splitlines()]


def position_of(known):
    sides = (vn.WHITE, vn.BLACK) if known["handicap"] else (vn.BLACK, vn.WHITE)
    turns = tuple(sides[n % 2] for n in range(len(known["moves"]) + 1))
    setup = tuple(SetUp(0, vn.BLACK, vertex) for vertex in known["handicap"])
    return vn.Game(known["size"], known["komi"], known["moves"], turns, setup).position()


@pytest.mark.skipif(not TEACHER.exists(), reason="KataGo's own answers are not here")
def test_the_real_network_gives_katagos_own_answers():
    file = next(TEACHER.glob("*.bin.gz"))
    assert hashlib.sha256(file.read_bytes()).hexdigest() == download.DOWNLOADS["katago-b6"].sha256
    model, rows = vn.load_model(file, "cpu"), []
    for known in answers_in(TEACHER):
        position = position_of(known)
        packed = katago_planes(boards_of([position]), position.legal_mask()[None], False)
        inputs = global_inputs(unpack(torch.from_numpy(packed)), *movers_komi_and_pass(position))
        assert inputs[0].tolist() == pytest.approx(known["global"], abs=1e-4)

        ours, planes = model.evaluate([position]), known["planes"].items()
        favourite = max(known["policy"], key=known["policy"].get)
        rows.append(
            (
                all(marked(packed[0] >> int(n) & 1) == set(points) for n, points in planes),
                to_vertex(ours.policy.argmax(), position.size) == favourite,
                abs(ours.value[0] - known["value"]),
                abs(ours.lead[0] - known["lead"]),
                np.abs(ours.ownership.ravel() - known["ownership"]).mean(),
            )
        )
    same_planes, same_move, value, lead, ownership = np.mean(rows, axis=0)
    assert same_planes >= 0.98 and same_move >= 0.97
    assert value < 0.01 and lead < 0.1 and ownership < 0.01


@pytest.mark.skipif(not (TEACHER / "newer").exists(), reason="KataGo's own answers are not here")
@pytest.mark.parametrize("name", ["b7c96h3tfrs-test5-cnorm", "b7c96h6kv3qk32v16tflrs-fson-bnh"])
def test_the_real_transformers_give_katagos_own_answers(name):
    file, named = TEACHER / "newer" / f"{name}.bin.gz", download.DOWNLOADS["katago-b7"]
    model, games, rows = vn.load_model(file, "cpu"), answers_in(TEACHER), []
    if named.address.endswith(file.name):
        assert hashlib.sha256(file.read_bytes()).hexdigest() == named.sha256
        assert model.facts()["Parameters"] == "819,049"
    for known in answers_in(file.parent):
        if known["network"] == name:
            position = position_of(games[known["position"]])
            ours = model.evaluate([position])
            favourite = max(known["policy"], key=known["policy"].get)
            rows.append(
                (
                    to_vertex(ours.policy.argmax(), position.size) == favourite,
                    abs(ours.value[0] - known["value"]),
                    abs(ours.lead[0] - known["lead"]),
                )
            )
    same_move, value, lead = np.mean(rows, axis=0)
    assert same_move >= 0.95 and value < 0.005 and lead < 0.1
