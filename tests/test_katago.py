"""KataGo's network files as models, and the download of one."""

import gzip
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import torch

import valuenet as vn
from helpers import marked, played
from katago_files import network_bytes, write_network
from valuenet.data.inputs import boards_of
from valuenet.display import show
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import SetUp
from valuenet.nets.inputs import unpack
from valuenet.nets.katago import download
from valuenet.nets.katago.network import global_inputs
from valuenet.nets.katago.planes import katago_planes
from valuenet.search.evaluators import judge_positions

POSITION = played(vn.Position(7, 6.5), "C3 C4 D4 B3 pass")
TEACHER = Path(__file__).parents[2] / "shared" / "teacher"
WHOLE = network_bytes()


@pytest.fixture
def tiny(tiny_katago):
    return vn.load_model(tiny_katago, "cpu")


@pytest.mark.parametrize("blocks", [(), ("gpool",), ("ordinary", "gpool", "ordinary")])
def test_binary_and_text_files_of_any_depth_give_the_same_answers(tmp_path, blocks):
    files = (write_network(tmp_path / f"n.{kind}.gz", blocks=blocks) for kind in ("bin", "txt"))
    binary, text = (vn.load_model(file, "cpu").evaluate([POSITION]) for file in files)
    assert all(np.array_equal(one, other) for one, other in zip(binary, text, strict=True))
    assert binary.lead == text.lead and binary.policy.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (gzip.compress(network_bytes(version=14)), "model version 14, and only 8"),
        (gzip.compress(WHOLE)[:-200], "cut short"),
        (gzip.compress(WHOLE[:-9]), "cut short"),
        (gzip.compress(network_bytes(text=True)[:-30]), "cut short"),
        (gzip.compress(WHOLE.replace(b"trunk\n2\n", b"trunk\n2000000000\n")), "damaged"),
        (gzip.compress(WHOLE.replace(b"3\n3\n22\n4\n", b"3\n3\n22\n4000000000\n")), "claims more"),
        (gzip.compress(WHOLE.replace(b"matrix\n19\n4", b"matrix\n38\n2")), "damaged"),
        (gzip.compress(WHOLE[:-5] + b"\xff\xff\xff\x7f\n"), "damaged"),
        (gzip.compress(b"(;SZ[9] ;B[ee] ;W[cc])"), "not a KataGo network"),
        (b"<html>Not found</html>", "not a KataGo network"),
        (b"", "cut short"),
    ],
    ids=range(11),
)
def test_a_bad_file_gets_one_line(tmp_path, content, reason):
    (tmp_path / "n.bin.gz").write_bytes(content)
    with pytest.raises(vn.StorageError, match=reason) as refusal:
        vn.load_model(tmp_path / "n.bin.gz")
    assert "n.bin.gz: " in str(refusal.value) and "\n" not in str(refusal.value)


@pytest.mark.parametrize(("komi", "wave"), [(7, 0), (7.5, 0.5), (8, 0), (6.5, -0.5), (-7.5, -0.5)])
def test_the_global_inputs_give_komi_and_its_parity(komi, wave):
    inputs = global_inputs(torch.zeros(1, 27, 9, 9), torch.tensor([float(komi)]), torch.ones(1))[0]
    assert inputs[[5, 6, 7, 14, 18]].tolist() == pytest.approx([komi / 20, 1, 0.5, 1, wave])


def test_each_leaf_of_a_search_gets_the_planes_of_its_position(tiny):
    def checking(leaves):
        from_positions = katago_planes(boards_of(leaves.positions()), leaves.legal)
        same.append(np.array_equal(katago_planes(leaves.boards(), leaves.legal), from_positions))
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
    assert "GNU Go" not in page and str(tiny_katago.parent) not in page
    assert "Lead" in valuenet(f"evaluate g.sgf --model {tiny_katago}")[1]


def test_it_plays_a_match_on_its_opponents_board_and_in_a_notebook(valuenet, tiny_katago):
    players = f"'{tiny_katago} --simulations 0' 'go9 --simulations 0'"
    assert valuenet(f"match {players} --games 2 --out games.sgf")[0] == 0
    assert {(game.size, game.komi) for game in vn.read_games("games.sgf")} == {(9, 7)}
    panel = show.play(13, vn.WHITE, simulations=2, model=tiny_katago)
    assert (
        panel.game.position.size == 13 and "leads by" in panel.board.scene["frames"][0]["caption"]
    )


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

    whole, local = gzip.compress(WHOLE), HTTPServer(("127.0.0.1", 0), Handler)
    local.body, local.requests, local.cache = whole, 0, tmp_path / "cache"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.os_cache", lambda _: local.cache)
    monkeypatch.setattr(download, "ADDRESS", f"http://127.0.0.1:{local.server_port}/b6.bin.gz")
    monkeypatch.setattr(download, "SHA256", hashlib.sha256(whole).hexdigest())
    threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
    yield local
    local.shutdown()
    local.server_close()


def test_the_named_network_is_downloaded_once_with_a_progress_bar(server, capsys):
    names = [vn.load_model("katago-b6", "cpu").name for _ in range(2)]
    shown = capsys.readouterr()
    assert names == ["katago-b6"] * 2 and server.requests == 1
    assert "100%" in shown.err and not shown.out


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [(lambda body: body[:500], "katago-b6"), (lambda body: body[::-1], "came as another file")],
)
def test_a_cut_off_or_wrong_download_is_not_kept(server, spoil, reason):
    whole, server.body = server.body, spoil(server.body)
    with pytest.raises(vn.StorageError, match=reason):
        vn.load_model("katago-b6")
    assert not list(server.cache.iterdir())
    server.body = whole
    assert vn.load_model("katago-b6", "cpu").sizes == list(range(2, 20))


def test_offline_it_says_where_to_get_the_file_and_where_to_put_it(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(vn.StorageError) as refusal:
        vn.load_model("katago-b6")
    file = server.cache / "b6.bin.gz"
    assert str(refusal.value).endswith(f"downloaded: get {download.ADDRESS} and save it as {file}")
    file.write_bytes(server.body)
    assert vn.load_model("katago-b6", "cpu").evaluate([POSITION]).lead.shape == (1,)


@pytest.mark.skipif(not TEACHER.exists(), reason="KataGo's own answers are not here")
def test_the_real_network_gives_katagos_own_answers():
    file = next(TEACHER.glob("*.bin.gz"))
    assert hashlib.sha256(file.read_bytes()).hexdigest() == download.SHA256
    model, rows = vn.load_model(file, "cpu"), []
    for known in map(json.loads, (TEACHER / "answers.jsonl").read_text().splitlines()):
        sides = (vn.WHITE, vn.BLACK) if known["handicap"] else (vn.BLACK, vn.WHITE)
        turns = tuple(sides[n % 2] for n in range(len(known["moves"]) + 1))
        setup = tuple(SetUp(0, vn.BLACK, vertex) for vertex in known["handicap"])
        position = vn.Game(known["size"], known["komi"], known["moves"], turns, setup).position()
        packed = katago_planes(boards_of([position]), position.legal_mask()[None])
        komi = torch.tensor([position.komi * (1 if position.to_move == vn.WHITE else -1)])
        passed = torch.tensor([float(position.passes > 0)])
        inputs = global_inputs(unpack(torch.from_numpy(packed)), komi, passed)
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
