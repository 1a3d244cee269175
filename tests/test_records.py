import csv
import io
import tarfile
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sgfmill import sgf, sgf_grammar

import valuenet as vn
from helpers import marked, short_names
from valuenet.go.game import SetUp
from valuenet.records import files, sgf_syntax
from valuenet.records.annotation import Record

B, W = vn.BLACK, vn.WHITE
CLEAN = "(;GM[1]FF[4]SZ[9]KM[6.5]PB[Black]RE[W+R];B[ee];W[cg];B[];W[ia])"
SAMPLES = Path(__file__).parents[2] / "shared" / "sgf"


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
    "no last parenthesis": CLEAN[:-1] + "\r\n",
    "no last parenthesis after variations": CLEAN.replace(";B[];W[ia])", "(;B[];W[ia])(;B[aa])\n"),
    "spaces from a web page": CLEAN.replace(";", "\N{NO-BREAK SPACE};"),
    "padding from DOS": CLEAN + "\r\n\x1a\0\0",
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
        ("碁太郎①", "", "cp932", "CA[Shift-JIS]"),
        ("碁太郎①", "", "cp932", "CA[Windows-31J]"),
        ("똠방각하", "", "cp949", "CA[ks_c_5601-1987]"),
        ("許功蓋", "", "big5", "CA[Big5]"),
        ("박정환", "초반에는 흑이 좋았지만 중반에 백이 역전했습니다.", "cp949", "CA[UTF-8]"),
    ],
)
def test_names_survive_their_encoding(read, name, comment, encoding, declared):
    game = read(f"(;PB[{name}]{declared}C[{comment}];B[pd])".encode(encoding))
    assert (game.black, game.size, game.moves) == (name, 19, ("Q16",))


# The second byte of ソ, 能 and 功 is a backslash, and that of ゾ and 也 a closing bracket.
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("ソ", "cp932"),
        ("ソソ", "cp932"),
        pytest.param("ゾ", "cp932", marks=short_names),
        ("ゾウ能", "cp932"),
        ("也功", "big5"),
        ("é", "cp1252"),
    ],
)
def test_an_undeclared_name_cannot_hide_what_follows_it(read, name, encoding):
    game = read(f"(;PB[{name}]SZ[9]PW[{name}]KM[7];B[ee]C[{name}];W[cc]C[{name}])".encode(encoding))
    assert (game.size, game.komi, game.moves) == (9, 7, ("E5", "C7"))


@pytest.mark.parametrize("name", ["棋友", "好能"])
@pytest.mark.parametrize(
    "record",
    [
        "(;PB[{}]SZ [9];B [ee];W [cc])",
        "(;SZ[9];B[ee]C[{}](W[cc]))",
        "(;SZ[9];B[ee];W[cc]C[{}])\r\n\x1a",
        "(;SZ[9];B[ee]C[[{}\\] (Seoul)];W[cc])\n-- a signature",
    ],
)
def test_loose_punctuation_after_an_undeclared_value(read, record, name):
    game = read(record.format(name).encode("cp932"))
    assert (game.size, game.moves) == (9, ("E5", "C7"))


def test_a_declared_encoding_outlasts_a_damaged_name_and_holds_for_its_own_game(tmp_path):
    first = "(;CA[gb2312]PB[柯洁]RE[黑中盘胜]PW[棋友 3d]KM[6.5目];B[aa])".encode("gbk")
    second = "(;CA[UTF-8]PB[이세돌]KM[6집반];B[aa])".encode()
    (tmp_path / "g.sgf").write_bytes(first.replace("友".encode("gbk"), b"\xd3") + second)
    games = [(g.black, g.result, g.komi) for g in vn.read_games(tmp_path / "g.sgf")]
    assert games == [("柯洁", "B+R", 6.5), ("이세돌", "", 6.5)]


@pytest.mark.parametrize(
    "record",
    [
        b"(;CA[gb2312]\nPB[\xc6\xe5\xd3]SZ[9];B[ee])",  # half a character takes the bracket
        b"(;CA[gb2312]\nC[\xd3];B[ee];W[cc])",
        "(;CA[ISO-8859-1]\nPB[ソ]SZ[9];B[ee])".encode("cp932"),  # and here a backslash does
    ],
)
def test_a_record_is_refused_if_decoding_hides_its_size_or_a_move(read, record):
    with pytest.raises(vn.RecordError, match=r"line 2: a name or comment is damaged.*CA\["):
        read(record)


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("序盤は黒が打ちやすく、中盤で白が逆転しました。[3段] 表", "cp932"),
        ("黑棋布局很成功,但是白棋在中盘逆转了。变化;B[ee] 也可以", "gbk"),
        ("Чёрные хорошо начали, но белые перехватили инициативу.", "cp1251"),
        ("Чёрные хорошо начали, но белые перехватили инициативу.", "koi8-r"),
    ],
)
def test_an_annotated_copy_keeps_an_undeclared_comment(comment, encoding):
    escaped = comment.replace("]", "\\]")
    record = Record.parse(f"(;SZ[9];B[ee]C[{escaped}])".encode(encoding), "g.sgf")
    copy = record.annotated(["start", "note"], np.array([0.5, 0.5]), {})
    assert Record.parse(copy, "copy.sgf").comments() == ["", comment]


@pytest.mark.parametrize(
    "game",
    [
        CLEAN,
        "(;AP[a]SZ[9]\r\nAP[b]C[a ;W[aa\\] \\\\]\n;\nB[ee]BL[295]C[好\\\n(yes)] ;W[] )",
    ],
)
def test_a_plain_game_gets_the_tree_that_sgfmill_gives(game, monkeypatch):
    expected = sgf_grammar.parse_sgf_game(game.encode())
    monkeypatch.delattr(sgf_grammar, "parse_sgf_game")
    (tree,) = sgf_syntax.each_tree(game.encode())
    assert (tree.sequence, tree.children) == (expected.sequence, [])


@pytest.mark.parametrize("declared", ["hex", "idna", "utf-16", "unicode_escape", "nonsense"])
def test_an_impossible_declaration_is_ignored(read, declared):
    assert read(f"(;CA[{declared}]PB[Müller];B[aa])".encode("cp1252")).black == "Müller"


@short_names
def test_a_short_undeclared_name_is_not_swamped_by_the_moves(read):
    game = read(("(;PB[바둑사랑]RE[백 불계승]" + ";B[];W[]" * 100 + ")").encode("cp949"))
    assert (game.black, game.result) == ("바둑사랑", "W+R")


def test_a_broken_byte_spoils_only_its_own_character(read):
    whole = "(;PW[清风明月]PB[高山流水]SZ[9]KM[7];B[ee])".encode()
    for at in range(5, 5 + 12):
        game = read(whole[:at] + b"?" + whole[at + 1 :])
        assert (game.black, game.size, game.komi, game.moves) == ("高山流水", 9, 7, ("E5",))
        whole_characters = game.white.replace("\ufffd", "").replace("?", "")
        assert whole_characters == "清风明月".replace("清风明月"[(at - 5) // 3], "")


@pytest.mark.parametrize(
    ("properties", "name"),
    [
        ("PB[바둑]BR[1급]".encode().replace(b"\x91]", b"]"), "바\ufffd"),  # cut short
        ("PB[Пётр?]".encode().replace(b"\x91", b"?"), "П\ufffd?тр?"),
    ],
)
def test_other_broken_characters(read, properties, name):
    assert read(b"(;%b;B[aa])" % properties).black == name


def test_games_are_parsed_one_at_a_time_up_to_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sgf_syntax, "MAX_GAMES", 3)
    (tmp_path / "g.sgf").write_text("(;)" * 1000)
    games = vn.read_games(tmp_path / "g.sgf", skip_broken=True)
    assert len(list(games)) == 3 and "more than 3 games" in str(games.skipped[0])


def test_a_files_name_cannot_steer_a_terminal(tmp_path, caplog):
    with zipfile.ZipFile(tmp_path / "e.zip", "w") as archive:
        archive.writestr("\x1b[2J\nx.sgf", "(;SZ[99])")
    games = vn.read_games(tmp_path / "e.zip")
    assert not list(games) and str(games.skipped[0]).isprintable()
    assert "x.sgf" in caplog.text and "\x1b" not in caplog.records[0].getMessage()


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
    "(;B[ee]C[see [1]) ok];W[cc])": "outside the game: a bracket",
    "(;SZ[9]\nPB[me[3d]]KM[7];B[ee])": "line 2: a bracket",
    "(;SZ[9]PB[[club]me];B[ee])": "a bracket",
    CLEAN[:-1]: "cut short",
    CLEAN[:-1] + "\n" + CLEAN + "\n": "line 2: a game starts before",
    "(;SZ[9];B[aa]\n(;EV[Cup]SZ[9];B[cc])\n": "a game starts before",
    "(;S?[9];B[ee])": r"cannot be read from '\?\[9\]",
    "[Header]\r\nVer=UGF3,200\r\nSize=19": "UGF format.* save it as SGF",
    "(" + ";" * 500_001 + ")": "more than 500,000 nodes",
    "(;sz[9];b[ee])": "lower case",
    "(;SZ[25])": "from 2 to 19",
    "(;SZ[9:13])": "square",
    "(;KM[6 or\n7])": "komi .* is not a number",
    "(;GM[3])": "not a game of Go",
    "(;HA[4];W[dd])": "4 handicap stones",
    "(;SZ[5]HA[2];W[aa])": "2 handicap stones",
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
        read(CLEAN + " " * files.MAX_FILE_BYTES)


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


@pytest.mark.parametrize(
    "held",
    ["(;EV[Cup];B[ee])", "(;B[ee]C[note])", "(;B[ee](;W[cc])(;W[gg]))", "(;SZ[99])", "notes"],
)
def test_a_file_that_holds_more_than_games_is_not_replaced(tmp_path, small_games, held):
    (tmp_path / "g.sgf").write_text(held)
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        archive.writestr("a.txt", held)
    for path in tmp_path.iterdir():
        before = path.read_bytes()
        with pytest.raises(ValueError, match="would be lost"):
            vn.write_games(small_games[:1], path)
        assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["g.sgf", "g.tar.xz"])
def test_a_file_of_plain_games_is_replaced(tmp_path, small_games, name):
    for count in (3, 2):
        vn.write_games(small_games[:count], tmp_path / name)
    assert len(list(vn.read_games(tmp_path / name))) == 2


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
