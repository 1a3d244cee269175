"""The page reads and refuses records as the library does, and loses nothing when it saves one."""

from base64 import b64encode

import numpy as np
import pytest

import valuenet as vn
from page_engine import WEB, ask, needs_node
from test_dialects import FOX, OLD_FOX, gib, ngf
from test_records import BROKEN, CLEAN, FORMS
from valuenet.display.game_data import as_data
from valuenet.errors import BadInput
from valuenet.go.game import SetUp
from valuenet.records.annotation import MAX_BYTES, Record
from valuenet.records.decoding import DETECTABLE

pytestmark = needs_node

B, W = vn.BLACK, vn.WHITE


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def library_reads(content, name="game.sgf"):
    try:
        record = Record.parse(as_bytes(content), name)
        record.game.position()
    except BadInput as error:
        return {"kind": error.kind, "facts": error.facts}
    game = record.game
    facts = {"hasKomi": game.has_komi, "assumesRules": game.assumes_rules, "date": game.date}
    texts = {"black": game.black, "white": game.white, "comments": record.comments()}
    return as_data(game) | facts | texts


def read_alike(contents, name="game.sgf"):
    """What the page reads of each. The library must read the same, there and in the page's copy."""
    files = [{"file": b64encode(as_bytes(each)).decode(), "name": name} for each in contents]
    answers = ask("records/read", files)
    for content, answer in zip(contents, answers, strict=True):
        assert answer.get("record", answer) == library_reads(content, name), content[:200]
        if "saved" in answer:
            assert library_reads(answer["saved"]) == answer["record"], content[:200]
    return [answer.get("record", answer) for answer in answers]


def test_every_form_of_a_record():
    clean, *others = read_alike([CLEAN, *FORMS.values()])
    assert (clean["moves"], clean["komi"], clean["result"]) == ([40, 56, 81, 8], 6.5, "W+R")
    assert {str(each["moves"]) for each in others} == {str(clean["moves"])}


def test_a_broken_record_is_refused_for_the_same_cause():
    hidden_size = b"(;CA[gb2312]\nPB[\xc6\xe5\\]SZ[9];B[ee])"
    too_deep = "(;" * 10_001 + ")" * 10_001
    broken = [*BROKEN, hidden_size, too_deep, CLEAN + " " * MAX_BYTES, "(;B[aa]())", "(;[aa])"]
    assert all("kind" in each for each in read_alike(broken))


def test_komi_results_and_rules_in_every_dialect():
    komis = ["375", "-650", "50", "3.75", "6.5Ŀ", "6½", "3又3/4子", "6집반", "?", "٦٫٥", "๖,๕", "7"]
    results = [
        "B+Resign",
        "w+4.0",
        "Jigo",
        "226수 백불계승",
        "257手完、黒1目半勝ち",
        "B+3/4",
        "B+0.02",
    ]
    results += ["黑超时,白胜", "White loses on time", "白棋12子 >> 白方(94)", "B+t", "B+té", "Void"]
    headers = [f"KM[{komi}]" for komi in komis] + [f"RE[{result}]" for result in results]
    headers += [f"{FOX}KM[{km}]RU[{ru}]" for km in (0, 50, 350) for ru in ("Chinese", "Japanese")]
    headers += [f"{OLD_FOX}KM[0]", f"{FOX}KM[0]HA[1]", "SZ[١٣]", "PC[Cyberoro]", "RU[中国]"]
    assert all("moves" in each for each in read_alike([f"(;{text};B[aa])" for text in headers]))


def test_handicaps_and_set_up_stones():
    records = [
        *("HA[0];B[pd];B[dp];B[dd];W[pp]", "HA[2];B[pd];W[];B[dp];W[pp]", "AB[pd][dp];B[dd];W[pp]"),
        *("HA[5]AB[pd][dp];W[pp]", "HA[2];B[pd];W[pp]", "AB[pd][dp]", "HD[2]", ";B[aa];B[bb]"),
        *("HA[3];W[dd]", "HA[6];B[];W[dj]", f"{OLD_FOX}DT[2016-01-01]HA[7];W[aa]"),
        "SZ[5]HA[2];AB[aa:ab];W[cc];AE[aa]AW[ee];B[dd];PL[B]",
        "SZ[3]AW[ba][ab]B[aa]C[a suicide, in the root]",
        "SZ[9];B[aa]W[bb]AB[cc]C[two moves](;C[the end]AW[dd])(;B[ee])",
    ]
    assert all("moves" in each for each in read_alike([f"(;{record})" for record in records]))


def test_gib_and_ngf():
    passes = gib("GRLT:255,GONGJE:0", 3, ["SKI 0 2", "STO 0 3 1 9 9", "SKI 0 4"])
    gibs = [gib().encode("utf-16"), passes, gib(moves=["STO 0 2 1 19 3"]), "<html>"]
    tygem, *_ = read_alike(gibs, "a.GIB")
    assert (tygem["black"], tygem["komi"], tygem["result"]) == ("흑돌사랑", 6.5, "W+3.5")
    header = ["友谊赛", "白云 初段", "青山 五段", "", "", "2021-3-9", "19", "0", "0", "6", "1"]
    lines = [*(f"GI{line}" for line in header), "PMABBQEEQ", "GI1", "IDB[1] 黑中盘胜[EndTxt]"]
    ngfs = ["\r".join(lines), ngf(), ngf(handicap=2, komi=0, moves=["PMABWQRRQ"]), "PMABBQEEQ"]
    wbaduk, *_ = read_alike([*ngfs, ngf(moves=["PMABBQEEQ", "PMAC"])], "a.ngf")
    assert (wbaduk["black"], wbaduk["komi"], wbaduk["result"]) == ("青山", 6.5, "B+R")


def test_names_survive_their_encoding():
    names = [
        ("李喆", "gbk", "CA[gb2312]"),
        ("이세돌", "cp949", "CA[ks_c_5601-1987]"),
        ("碁太郎①", "cp932", "CA[Windows-31J]"),
        ("許功蓋", "big5", "CA[Big5]"),
        ("許功蓋", "big5", "CA[MS950]"),
        ("Müller", "utf-8", "CA[ISO-8859-1]"),
        ("Müller", "cp1252", "CA[utf-16]"),
        ("바둑사랑", "cp949", ""),
        ("高山流水", "gbk", ""),
        ("日本代表", "cp932", ""),  # its last byte is a backslash
        ("黒ねこ", "euc_jp", ""),
        ("周俊勳", "big5", ""),
        ("Светлана Шикшина", "cp1251", ""),
        ("محمد الخوارزمي", "cp1256", ""),
    ]
    files = [f"(;PB[{name}]{ca}SZ[9];B[ee])".encode(encoding) for name, encoding, ca in names]
    answers = ask("records/read", [{"file": b64encode(f).decode(), "name": ""} for f in files])
    assert [answer["record"]["black"] for answer in answers] == [name for name, *_ in names]
    (broken,) = read_alike(["(;PB[清风明月])".encode().replace(b"\xe6\x98", b"\xe6?")])
    assert broken["black"] == "清风\ufffd?\ufffd月"


def test_the_page_may_guess_each_encoding_that_the_library_may():
    table = (WEB / "records" / "common_characters.js").read_text("utf-8")
    assert all(f'["{encoding}", ' in table for encoding in DETECTABLE)


def test_an_earlier_reviews_notes_are_dropped():
    record = Record.parse(b"(;SZ[9];B[ee]C[mine];W[cc])", "game.sgf")
    reviewed = record.annotated(["a", "b\nc", "d"], np.full(3, 0.5), {2: ["G7", "C3"]})
    (edited,) = ask("records/edit", [{"text": reviewed.decode()}])
    assert edited["record"]["comments"] == ["", "mine", ""]
    assert [line["moves"] for line in edited["lines"]] == [[40, 20]]


def test_saving_keeps_variations_and_all_that_they_say():
    text = (
        "(;FF[4]CA[UTF-8]GM[1]SZ[5]XY[a\\]][b];B[aa]TR[aa];C[a fork]"
        "\n(;W[bb]\n(;B[cc])\n(;AW[ee]\n(;B[dd])\n(;B[cc]C[again])))"
        "\n(;W[cc]\n(;B[zz];W[ee])\n(;B[aa]C[occupied])\n(;AB[a]))"
        "\n(;AB[dd]C[a diagram]))\n"
    )
    moves = [([0], 6), ([0], 24), ([0, 0, 0], 25), ([], 12)]  # the first is there already
    same, longer = ask("records/edit", [{"text": text}, {"text": text, "moves": moves}])
    assert same["saved"] == text
    assert [(line["moves"], len(line["setup"])) for line in longer["lines"]] == [
        ([0, 6, 12, 25], 0),
        ([0, 6, 18], 1),
        ([0, 6, 12], 1),
        ([0, 12], 0),
        ([0, 24], 0),
        ([12], 0),
    ]
    assert longer["linesAgain"] == longer["lines"]


def test_a_move_is_added_to_the_position_that_is_shown():
    problems = "(;SZ[5]RE[B+R](;AW[aa];B[bb])(;AW[ee];B[dd]))"
    (edited,) = ask("records/edit", [{"text": problems, "moves": [([], 12)]}])
    found = [(line["setup"][0]["point"], line["moves"], line["result"]) for line in edited["lines"]]
    assert found == [(0, [6], "B+R"), (0, [12], ""), (24, [18], "")]
    assert edited["linesAgain"] == edited["lines"]


def test_a_variation_at_every_move():
    (record,) = read_alike(["(;SZ[9]" + "(;B[](;W[]" * 2500 + ")(;C[x])" * 5000 + ")"])
    assert len(record["moves"]) == 5000


@pytest.mark.parametrize(
    "header", [f"{FOX}KM[0]", f"{FOX}KM[325]RE[B+3/4]", "PB[a];KO[黒6目半]RU[AGA]RE[白中盘胜]"]
)
def test_what_the_reader_changes_is_read_back(header):
    changes = [
        *({"komi": komi} for komi in (0, 7.5, 50, 3.75)),
        {"komi": 0, "hasKomi": False},
        {"rules": "Korean", "assumesRules": False},
        {"rules": "NZ", "assumesRules": True},
        *({"result": result} for result in ("", "0", "W+0.5", "B+1.25")),
        {"black": "古力 ];W[aa] \\", "white": "go9"},
        {"black": ""},
    ]
    text = f"(;{header};B[pd])"
    answers = ask("records/edit", [{"text": text, "changes": each} for each in changes])
    for change, answer in zip(changes, answers, strict=True):
        assert answer["record"] == library_reads(answer["saved"]) == library_reads(text) | change


def test_a_game_opens_in_the_library_as_it_was_saved():
    setup = (SetUp(0, B, "C3"), SetUp(0, B, "G7"), SetUp(2, vn.EMPTY, "C3"))
    moves, turns = ("J1", "pass", "A9"), (W, B, B, B)
    games = [vn.Game(9, -0.5, moves, turns, setup, result="0", handicap=2, rules="AGA")]
    games += [vn.Game(13, 7, ()), vn.Game(5, 0, (), (W,), (SetUp(0, W, "C3"),))]
    for game, text in zip(games, ask("records/save", [*map(as_data, games)]), strict=True):
        assert as_data(Record.parse(text.encode(), "game.sgf").game) == as_data(game)


def test_typed_komi():
    assert ask("records/komi", ["6.5", " 6,50 ", "６，５", "٦٫٥", "−3"]) == [6.5] * 4 + [-3]
    refused = ask("records/komi", ["", "six", "Infinity", "6,5,1", "0x10", "1e999"])
    assert {each["kind"] for each in refused} == {"mistyped komi"}
