"""What servers mean by their komi, handicap and result, in SGF, GIB and NGF."""

import csv
import zipfile
from pathlib import Path

import pytest

import valuenet as vn
from helpers import marked, short_names
from valuenet.display.results import result_in_words
from valuenet.records import dialects

B, W = vn.BLACK, vn.WHITE
FOX, OLD_FOX = "AP[GNU Go:3.8]TC[3]TT[30]AP[foxwq]", "GN[]AP[GNU Go:3.8]TC[3]TT[30]"
SAMPLES = Path(__file__).parents[2] / "shared" / "faults" / "records"


@pytest.mark.parametrize(
    ("written", "komi"),
    [
        ("375", 7.5),
        ("650", 6.5),
        ("-375", -7.5),
        ("6.5Ŀ", 6.5),
        ("50", 50),
        ("3.75", 7.5),
        ("-1.5", -1.5),
        ("0.50", 0.5),
        ("6½", 6.5),
        ("3又3/4子", 7.5),
        ("6.75", 6.75),
        ("6.5 Points", 6.5),
        ("?", None),
        ("６．５", 6.5),
    ],
)
def test_komi_dialects(written, komi):
    assert dialects.parse_komi({"KM": written}) == komi


@pytest.mark.parametrize(
    ("written", "result"),
    [
        ("B+Resign", "B+R"),
        ("w+4.0", "W+4"),
        ("W+Time", "W+T"),
        ("B+Illegal", "B+F"),
        ("B+", "B+"),
        ("Draw", "0"),
        ("Jigo", "0"),
        ("White wins by 2.5 points", "W+2.5"),
        ("226수 백불계승", "W+R"),
        ("294수 흑0.5집승", "B+0.5"),
        ("257手完、黒1目半勝ち", "B+1.5"),
        ("白中盘胜", "W+R"),
        ("W+2½", "W+2.5"),
        ("B+3/4", "B+1.5"),
        ("黑胜1又3/4子", "B+3.5"),
        ("백반집승", "W+0.5"),
        ("B+2 {another result is B+3}", "B+2"),
        ("黑超时,白胜", "W+T"),
        ("Both lost", ""),
        ("?", ""),
        ("B+0.02", "B+"),
        ("White loses on time", "B+T"),
        ("Black resigns", "W+R"),
        ("White Win by Resign!", "W+R"),
        ("Black wins by 0.5!", "B+0.5"),
        ("Black Win 6.5 >> White(50):Black(63)", "B+6.5"),
        ("White 19Win  >> White(83):Black(64)", "W+19"),
        ("白棋12子 >> 白方(94):黑方(82)", "W+12"),
        ("黒5.5目勝！ >> 白(64):黒(76)", "B+5.5"),
        ("白時間切れ勝ち！", "W+T"),
        ("흑 시간패", "W+T"),
        ("ดำชนะด้วยแต้ม!7.5 >> ขาว(63):ดำ(77)", "B+7.5"),
        ("Progressing!", ""),
    ],
)
def test_result_dialects(written, result):
    assert dialects.standard_result(written) == result


@pytest.mark.parametrize(
    ("header", "komi"),
    [
        (f"{FOX}KM[0]HA[0]RU[Japanese]", 6.5),
        (f"{OLD_FOX}KM[0]HA[0]RU[Japanese]", 6.5),
        (f"{FOX}KM[0]HA[0]RU[Chinese]", 7.5),
        (f"{FOX}KM[0]HA[1]", 0),
        (f"{FOX}KM[0]HA[2]AB[dd][pp]", 0),
        (f"{FOX}KM[0]HA[0];B[jj]", 0),  # with the next move, a handicap
        ("AP[GNU Go:3.8]KM[0]HA[0]", 0),
        (f"{FOX}KM[50]RU[Japanese]", 0.5),
        (f"{FOX}KM[350]RU[Japanese]", 3.5),
        (f"{FOX}KM[350]RU[Chinese]", 7),
        (f"{FOX}KM[-650]RU[Japanese]", -6.5),
    ],
)
def test_foxs_komi(read, header, komi):
    game = read(f"(;{header};B[qd];W[dc])")
    assert (game.komi, game.has_komi) == (komi, True)


@pytest.mark.parametrize("digits", ["٠١٢٣٤٥٦٧٨٩٫", "۰۱۲۳۴۵۶۷۸۹،", "०१२३४५६७८९.", "๐๑๒๓๔๕๖๗๘๙,"])
def test_a_records_numbers_may_be_in_any_scripts_digits(read, digits):
    def game(header):
        return read(f"(;{header.translate(str.maketrans('0123456789.', digits))};W[aa])")

    local = game("SZ[13]KM[6.5]HA[2]RE[W+10.5]")
    assert (local.size, local.komi, local.handicap, local.result) == (13, 6.5, 2, "W+10.5")
    assert game("KM[\u200f-0.5]").komi == -0.5 and game("RE[0]").result == "0"
    assert game("KM[0]HA[0]AP[foxwq]").komi == 6.5


@pytest.mark.parametrize("typed", ["6.5", "6,5", " 6,50 ", "６，５", "٦٫٥"])
def test_typed_komi(typed):
    assert dialects.typed_komi(typed) == 6.5


@pytest.mark.parametrize("typed", ["", "six", "nan", "inf", "6,5,1"])
def test_a_typed_komi_must_be_a_number(typed):
    with pytest.raises(ValueError, match="such as 6.5"):
        dialects.typed_komi(typed)


@pytest.mark.parametrize(
    ("record", "handicap", "placing_moves"),
    [
        ("HA[0];B[pd];B[dp];B[dd];W[pp]", 3, 3),
        ("HA[2];B[pd];W[];B[dp];W[pp]", 2, 3),
        ("AB[pd][dp][dd];W[pp]", 3, 0),
        ("AB[pd][dp];B[dd];W[pp]", 3, 1),
        ("HA[5]AB[pd][dp];W[pp]", 2, 0),
        ("AB[pd];W[pp]", 0, 0),
        ("HA[2];B[pd];W[pp];B[dd]", 0, 0),
        (";B[pd];W[];B[dp];W[pp]", 0, 0),
        ("AB[pd][dp]AW[dd][pp];W[jj]", 0, 0),
    ],
)
def test_the_handicap_is_what_the_board_shows(read, record, handicap, placing_moves):
    game = read(f"(;{record})")
    assert (game.handicap, game.handicap_stones) == (handicap, handicap)
    assert game.placing_moves == placing_moves


@pytest.mark.parametrize(
    ("record", "beside_two_corners"),
    [
        ("HA[2];W[jj]", ""),
        ("HA[2];B[];W[jj]", ""),
        ("HA[3];W[jj]", "D16"),
        ("HA[3];W[dd]", "Q4"),
        (f"{FOX}DT[2020-01-01]HA[6];W[jj]", "D16 Q4 D10 Q10"),
        (f"{OLD_FOX}DT[2016-01-01]HA[7];W[aa]", "D16 Q4 K4 K16 K10"),
        ("HA[6];W[dj]", "D16 Q4 K4 K16"),
    ],
)
def test_a_handicap_that_is_only_stated_goes_on_the_star_points(read, record, beside_two_corners):
    start = read(f"(;{record})").position(0)
    assert marked(start.stones == B) == {"D4", "Q16", *beside_two_corners.split()}


def gib(main="GRLT:1,ZIPSU:35,GONGJE:65", handicap=0, moves=("STO 0 2 1 15 3", "STO 0 3 2 3 15")):
    header = [
        "GAMEBLACKNAME=흑돌사랑 (1급)",
        "GAMEDATE=2021- 3- 9-20-15-00",
        f"GAMEINFOMAIN={main}",
    ]
    lines = ["\\HS", *(f"\\[{line}\\]" for line in header), "\\HE", "\\GS"]
    return "\r\n".join([*lines, f"INI 0 1 {handicap} &4", *moves, "\\GE", ""])


def ngf(result="White wins by  resign!", handicap=0, komi=6, moves=("PMABBQEEQ", "PMACWAAAA")):
    header = ["", 19, "white  3D*", "Lee Hana  1K", "", handicap, 0, komi, "20210309 [20:15]", 20]
    return "\r\n".join(map(str, [*header, result, len(moves), *moves, ""]))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", pytest.param("cp949", marks=short_names)]
)
def test_gib_and_ngf(read, newline, encoding):
    tygem = read(gib().replace("\r\n", newline).encode(encoding), "a.GIB")
    assert (tygem.black, tygem.komi, tygem.result) == ("흑돌사랑", 6.5, "W+3.5")
    assert (tygem.moves, tygem.date) == (("Q16", "D4"), "2021-03-09")
    wbaduk = read(ngf("흑 1.5집 승").replace("\r\n", newline).encode(encoding), "b.ngf")
    assert (wbaduk.black, wbaduk.komi, wbaduk.result) == ("Lee Hana", 6.5, "B+1.5")
    assert (wbaduk.moves, wbaduk.date) == (("Q16", "pass"), "2021-03-09")


def test_gib_passes_and_a_komi_of_0(read):
    game = read(gib("GRLT:255,GONGJE:0", 3, ["SKI 0 2", "STO 0 3 1 9 9", "SKI 0 4"]), "a.gib")
    assert (game.komi, game.has_komi, game.result, game.handicap) == (0, True, "", 3)
    assert (game.moves, game.turns) == (("pass", "K10", "pass"), (W, B, W, B))


def test_an_ngf_handicap_game_has_no_half_point(read):
    game = read(ngf(handicap=2, komi=0, moves=["PMABWQRRQ"]), "a.ngf")
    assert (game.komi, game.has_komi, game.handicap, game.moves) == (0, True, 2, ("Q3",))


def test_an_ngf_header_whose_lines_start_with_gi(read):
    header = ["友谊赛", "白云 初段", "青山 五段", "", "", "2021-3-9", "19", "0", "0", "6", "1"]
    lines = [*(f"GI{line}" for line in header), "PMABBQEEQ", "GI1", "IDB[1] 黑中盘胜[EndTxt]"]
    game = read("\r\n".join(lines).encode("gbk"), "a.ngf")
    assert (game.black, game.komi, game.result, game.moves) == ("青山", 6.5, "B+R", ("Q16",))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.gib", gib(moves=["STO 0 2 1 19 3"]), "not valid GIB: move 1"),
        ("a.gib", gib(moves=["STO 0 2 1 3 3"] * 5001), "more than 5,000 moves"),
        ("a.gib", "<html>", "not valid GIB"),
        ("a.ngf", ngf(moves=["PMABBQEEQ", "PMAC"]), "not valid NGF: move 2"),
        ("a.ngf", ngf(moves=["PMABBZZZZ"]), "move 1: 'yy' is not a point"),
        ("a.ngf", "PMABBQEEQ", "does not give the size"),
    ],
    ids=range(6),
)
def test_a_broken_gib_or_ngf_is_refused(read, name, content, cause):
    with pytest.raises(vn.RecordError, match=cause):
        read(content, name)


def test_every_format_is_found_in_folders_and_archives(tmp_path):
    files = {"1.sgf": "(;B[pd])", "2.gib": gib(), "3.NGF": ngf(), "4.ugf": "[Header]"}
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
        archive.extractall(tmp_path / "all")
    for name in ("all.zip", "all"):
        games = vn.read_games(tmp_path / name)
        assert [game.moves[0] for game in games] == ["Q16"] * 3
        assert "UGF" in str(*games.skipped)


def test_results_in_words():
    assert [result_in_words(result) for result in ("B+R", "W+2.5", "W+", "0", "")] == [
        "Black wins by resignation.",
        "White wins by 2.5.",
        "White wins.",
        "The game is drawn.",
        "",
    ]


@pytest.mark.skipif(not SAMPLES.exists(), reason="the collection of hard records is not here")
def test_records_that_are_easy_to_misread():
    with (SAMPLES / "expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        reader, check, expected = (
            vn.read_games(SAMPLES / row["file"]),
            row["check"],
            row["expected"],
        )
        if check == "refused":
            with pytest.raises(vn.RecordError, match=f": .*{expected}"):
                next(reader)
            continue
        game, *others = reader
        found = {"games": 1 + len(others), "moves": len(game.moves), "winner": game.result[:1]}
        if check == "area":
            found[check] = int(
                vn.Player(vn.load_model(f"go{game.size}")).count(game.position()).area.sum()
            )
        value = (vars(game) | found)[check]
        assert value == type(value)(expected), row
