import csv
import io
import tarfile
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sgfmill import sgf

import valuenet as vn
from helpers import marked
from valuenet.go import dialects, records
from valuenet.go.game import SetUp

B, W = vn.BLACK, vn.WHITE
CLEAN = "(;GM[1]FF[4]SZ[9]KM[6.5]PB[Black]RE[W+R];B[ee];W[cg];B[];W[ia])"
SAMPLES = Path(__file__).parents[2] / "shared" / "sgf"


@pytest.fixture
def read(tmp_path):
    def read_one(content):
        path = tmp_path / "game.sgf"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return next(vn.read_games(path))

    return read_one


def test_a_clean_record(read):
    game = read(CLEAN)
    assert (game.size, game.komi, game.black, game.white) == (9, 6.5, "Black", "")
    assert game.moves == ("E5", "C3", "pass", "J9")
    assert (game.winner, game.margin) == (W, None)
    assert game.position(2) == vn.Position(9, 6.5).play("E5").play("C3")
    assert game.position() == game.positions()[4]
    with pytest.raises(IndexError, match="0 to 4"):
        game.position(5)


FORMS = {
    "Windows line ends": CLEAN.replace(";", "\r\n;"),
    "mail headers and a signature": f"From: a friend\n\n{CLEAN}\n-- bye",
    "no first semicolon": CLEAN.replace("(;", "( "),
    "long property names": CLEAN.replace("SZ", "SiZe")
    .replace("KM", "KoMi")
    .replace(";B", ";Black"),
    "tt as a pass": CLEAN.replace("B[]", "B[tt]"),
    "a subtree per move": CLEAN.replace(";B", "(;B").replace(";W", "(;W") + "))))",
    "variations": CLEAN.replace(";B[];W[ia]", "(;B[];W[ia])(;B[aa])"),
    "a last variation with no parentheses": CLEAN.replace(";B[];W[ia]", "(;B[];W[ia]);B[aa]"),
    "game information below the root": CLEAN.replace("KM", ";KM"),
    "an empty last node": CLEAN.replace(")", ";)"),
    "brackets in a comment": CLEAN.replace("B[ee]", r"B[ee]C[:) ; (see W[aa\])]"),
    "a decimal comma": CLEAN.replace("6.5", "6,5"),
    "komi in KO": CLEAN.replace("KM[6.5]", "KO[黒6目半]"),
    "the standard KO flag": CLEAN.replace("W[cg]", "KO[]W[cg]"),
    "a header that looks like a game": f"Subject: game (rank [3k])\n{CLEAN}",
    "Fox's komi": CLEAN.replace("6.5", "325").replace("SZ", "HA[1]AP[a]AP[b]SZ"),
    "both sides of the size": CLEAN.replace("SZ[9]", "SZ[9:9]"),
    "UTF-8 with a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_other_forms_give_the_same_game(read, content):
    assert read(content) == read(CLEAN)


@pytest.mark.parametrize(
    ("name", "comment", "encoding", "declared"),
    [
        ("古力", "", "gb2312", "CA[GB2312]"),
        ("李喆", "", "gbk", "CA[gb2312]"),
        ("이세돌", "", "euc-kr", "CA[EUC-KR]"),
        ("Müller", "", "latin-1", "CA[ISO-8859-1]"),
        ("Müller", "", "utf-8", "CA[ISO-8859-1]"),
        ("井山裕太", "", "utf-8", ""),
        # The second byte of 表 is a backslash, which must not escape the bracket after it.
        ("日本代表", "序盤は黒が打ちやすく、中盤で白が逆転しました。", "shift_jis", ""),
        ("박정환", "초반에는 흑이 좋았지만 중반에 백이 역전했습니다.", "cp949", "CA[UTF-8]"),
    ],
)
def test_names_survive_their_encoding(read, name, comment, encoding, declared):
    game = read(f"(;PB[{name}]{declared}C[{comment}];B[pd])".encode(encoding))
    assert (game.black, game.size, game.moves) == (name, 19, ("Q16",))


@pytest.mark.parametrize(
    ("written", "komi"),
    [
        ("375", 7.5),
        ("650", 6.5),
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
    ],
)
def test_result_dialects(written, result):
    assert dialects.standard_result(written) == result


def test_a_missing_komi_is_not_invented(read):
    game = read("(;SZ[9];B[ee])")
    assert (game.komi, game.has_komi) == (0, False)


def test_set_up_stones(read):
    game = read("(;SZ[5]HA[2];AB[aa:ab];W[cc];AE[aa]AW[ee];B[dd];PL[B])")
    assert game.turns == (W, B, B)
    assert marked(game.position(0).stones == B) == {"A5", "A4"}
    assert marked(game.position(1).stones == B) == {"A4"}
    assert marked(game.position(1).stones == W) == {"C3", "E1"}


def test_a_record_is_replayed_as_it_was_played(read):
    ko = "(;SZ[4]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[bb];W[dd])"
    game = read(ko)
    assert game.turns == (B, W, W, B)
    assert np.array_equal(game.position(2).stones, game.position(0).stones)
    assert game.position(2).to_move == W
    suicide = read("(;SZ[3]AW[ba][ab];B[aa])")
    assert marked(suicide.position().stones) == {"B3", "A2"}


BROKEN = {
    "": "no SGF data",
    "<html>Not found</html>": "no SGF data",
    CLEAN[:-9]: "unexpected end",
    "(;SZ[9];B[ee]);W[cc])": "after its closing parenthesis",
    "(;SZ[9];B[ee];W[zz])": "move 2: 'zz' is not a point",
    "(;SZ[9];B[ee]W[cc]B[dd])": "several points",
    "(;SZ[9];B[ee];W[ee])": r"move 2 \(E5\) is on an occupied point",
    "(;SZ[3]AB[aa]AW[ab][ba])": "no liberty",
    "(;B[ee]C[see [1]) ok];W[cc])": "outside the game",
    "(;sz[9];b[ee])": "lower case",
    "(;SZ[25])": "from 2 to 19",
    "(;SZ[9:13])": "square",
    "(;KM[6 or\n7])": "komi .* is not a number",
    "(;GM[3])": "not a game of Go",
    "(;HA[4];W[dd])": "4 handicap stones",
    "(" + ";B[];W[]" * 2501 + ")": "more than 5,000 moves",
    "(;AB" + "[aa:ss]" * 100 + ")": "more than 20,000 stones",
}


@pytest.mark.parametrize(("content", "cause"), BROKEN.items(), ids=range(len(BROKEN)))
def test_a_broken_file_gets_one_line_with_its_name_and_the_cause(read, content, cause):
    with pytest.raises(vn.RecordError, match=cause) as error:
        read(content).position()
    assert "game.sgf" in str(error.value) and "\n" not in str(error.value)


def test_deep_nesting_is_read(read):
    assert read("(;SZ[9]" + "(;C[x]" * 20_000 + ";B[ee]" + ")" * 20_001).moves == ("E5",)


def test_a_file_over_the_limit_is_refused(read):
    with pytest.raises(vn.RecordError, match="16 MiB"):
        read(CLEAN + " " * records.MAX_FILE_BYTES)


FILES = {
    "a/one.sgf": CLEAN,
    "a/TWO.SGF": CLEAN + "(;SZ[99])" + CLEAN,
    "b/cut.sgf": CLEAN[:20],
    "b/._one.sgf": "\0\5",
    "readme.txt": "not a record",
}


def pack(path):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in FILES.items():
                archive.writestr(name, text)
    elif path.suffix:
        with tarfile.open(path, "w:" + path.suffix[1:].replace("tar", "")) as archive:
            for name, text in FILES.items():
                member = tarfile.TarInfo(name)
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text.encode()))
    else:
        for name, text in FILES.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text)
    return path


@pytest.mark.parametrize("name", ["folder", "g.zip", "g.tar", "g.tar.gz", "g.tar.xz"])
def test_a_bulk_import_skips_and_counts_broken_records(tmp_path, name, caplog):
    games = vn.read_games(pack(tmp_path / name))
    assert [game.moves[0] for game in games] == ["E5"] * 3
    assert len(games.skipped) == 2
    assert "TWO.SGF, game 2" in str(games.skipped[0]) and "cut.sgf" in str(games.skipped[1])
    assert "Skipped 2" in caplog.text


@pytest.mark.parametrize("name", ["g.zip", "g.tar.gz", "g.tar.xz"])
def test_a_half_downloaded_archive_is_an_error(tmp_path, name):
    path = pack(tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(vn.RecordError, match=f"{name}: it cannot be read"):
        list(vn.read_games(path))


def test_a_tar_with_a_bad_header_or_checksum_is_an_error(tmp_path):
    plain, zipped = pack(tmp_path / "g.tar"), pack(tmp_path / "g.tar.gz")
    for path, offset in ((plain, 1024), (zipped, -8)):  # the second header; gzip's checksum
        data = bytearray(path.read_bytes())
        data[offset] ^= 1
        path.write_bytes(data)
        with pytest.raises(vn.RecordError, match="cannot be read"):
            list(vn.read_games(path))


def test_archives_inside_a_folder_are_read(tmp_path):
    pack(tmp_path / "january.tar.gz")
    pack(tmp_path / "february.zip")
    assert len(list(vn.read_games(tmp_path))) == 6


def test_a_used_up_reader_does_not_empty_a_file(tmp_path):
    path = pack(tmp_path / "g.zip")
    games, before = vn.read_games(path), path.read_bytes()
    list(games)
    with pytest.raises(ValueError, match="no games"):
        vn.write_games(games, path)
    assert path.read_bytes() == before


def test_a_missing_path_and_an_empty_folder_are_errors(tmp_path):
    with pytest.raises(vn.RecordError, match="no such file"):
        vn.read_games(tmp_path / "absent.sgf")
    with pytest.raises(vn.RecordError, match="no .sgf file"):
        list(vn.read_games(tmp_path))


def test_written_games_read_back_the_same(tmp_path, small_games):
    awkward = vn.Game(
        19,
        -0.5,
        ["T1", "pass", "A19"],
        turns=(W, B, B, B),
        setup=(SetUp(0, B, "D4"), SetUp(0, B, "Q16"), SetUp(2, vn.EMPTY, "D4")),
        black="古力 ];W[aa] \\",
        white="<b>(;B[aa])</b>",
        result="0",
        handicap=2,
    )
    games = [awkward, replace(small_games[0], komi=0, has_komi=False), *small_games[1:5]]
    vn.write_games(games, tmp_path / "out.sgf")
    assert [replace(game, source="game") for game in vn.read_games(tmp_path / "out.sgf")] == games

    theirs = sgf.Sgf_game.from_bytes((tmp_path / "out.sgf").read_bytes())
    assert theirs.get_player_name("b") == awkward.black
    assert theirs.get_main_sequence()[1].get_move() == ("w", (0, 18))


@pytest.mark.parametrize("name", ["g.zip", "g.tar", "g.tgz", "g.tar.xz"])
def test_games_can_be_written_as_an_archive(tmp_path, small_games, name):
    vn.write_games(small_games[:5], tmp_path / name)
    read_back = [replace(game, source="game") for game in vn.read_games(tmp_path / name)]
    assert read_back == small_games[:5]


@pytest.mark.skipif(not SAMPLES.exists(), reason="the collection of real records is not here")
def test_records_from_real_servers_and_editors():
    with (SAMPLES / "expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        game = next(vn.read_games(SAMPLES / row["file"]))
        assert game.position().move_number == int(row["moves"]), row
        assert not row["komi"] or game.komi == float(row["komi"]), row
        assert not row["black"] or game.black == row["black"], row
