"""The page reads a record as the library does, or else refuses it."""

import valuenet as vn
from page_engine import as_data, ask, needs_node
from valuenet.records.sgf import parse_games

pytestmark = needs_node

MOVES = ";B[ee];W[cc];B[]"
STANDARD = [
    f"(;GM[1]FF[4]SZ[9]KM[6.5]PB[黒]PW[白]RE[B+R]{MOVES})",
    f"From: a friend\r\n\r\n(;SZ[9:9]KoMi[6,5]\r\n{MOVES})\r\nRegards (me)",
    "(;KM[7.5](;B[pd](;W[dp]C[a \\] and a )](;B[tt])(;B[aa]))(;W[dd])))",
    f"(;SZ[9]KM[7]{MOVES})(;SZ[13]KM[0];B[aa])",
    "(;SZ[13]HA[2]RU[AGA]KM[0.5]AB[dj][jd];W[jj];B[dd])",
    "(;RU[Japanese];AB[dd:de];AB[pp];W[pd])",
    "(SZ[9]KM[-3];B[ee];W[cc];W[gg];B[cg])",
]


def library_reads(data):
    return next(parse_games(data, "game.sgf"))


def assert_same(record, game):
    assert record["game"] | {"komi": record["game"]["komi"] + record["komi"]} == as_data(game)


def test_standard_records():
    records = ask("read", STANDARD)
    for text, record in zip(STANDARD, records, strict=True):
        assert_same(record, library_reads(text.encode()))
    assert [records[0][key] for key in ("black", "white", "result")] == ["黒", "白", "B+R"]
    assert records[2]["comments"] == ["", "", "a ] and a )", ""]


def test_a_komi_that_is_missing_or_may_be_in_other_units_is_left_to_the_reader():
    komis = ["", "KM[]", "KM[375]", "KM[3.75]", "KM[6目半]", "KM[0]AP[foxwq]", "KM[0]TC[3]TT[30]"]
    records = ask("read", [f"(;SZ[9]{komi}{MOVES})" for komi in komis])
    assert [record["komi"] for record in records] == [None] * len(komis)


def test_each_fault_is_named():
    faults = {
        "\\HS\n\\[GAMEBLACKNAME=a\\]": ("unreadable", 0),
        f"(;PB[\ufffd\\]KM[7]{MOVES})": ("unreadable", 0),
        f"(;SZ[9];B[aa]C[see [1] (joseki) here];W[bb]{MOVES})": ("unreadable", 0),
        f"(;SZ[9];B[aa];W[bb]){MOVES})": ("unreadable", 0),
        f"({';' * 2_000_000})": ("too long", 0),
        f"(;AB{'[aa:sr]' * 30_000};W[ss])": ("set up", 0),
        f"(;SZ[9]({MOVES})": ("cut short", 0),
        f"(;SZ[9]{MOVES}": ("cut short", 0),
        "(;SZ[9];B[ee];W[c": ("cut short", 0),
        f"(;GM[2]{MOVES})": ("not go", 0),
        f"(;SZ[21]{MOVES})": ("size", 0),
        f"(;SZ[9:13]{MOVES})": ("size", 0),
        f"(;SZ[9]{';B[];W[]' * 501})": ("too long", 0),
        "(;SZ[9])": ("no moves", 0),
        "(;SZ[9];B[ee];W[jj])": ("bad move", 2),
        "(;SZ[9];B[ee][cc])": ("bad move", 1),
        "(;SZ[9];B[ee];W[cc];B[cc])": ("impossible", 3),
        f"(;SZ[9]AW[aa]{MOVES})": ("set up", 0),
        f"(;SZ[9]{MOVES};AB[aa])": ("set up", 0),
        "(;HA[2];W[dd])": ("handicap", 0),
        "(;KM[0.5];B[dd];B[pp];W[dp])": ("handicap", 0),
    }
    assert [(each["fault"], each["move"]) for each in ask("read", [*faults])] == [*faults.values()]


def test_a_saved_game_opens_in_the_library():
    game = {"size": 9, "komi": 2.5, "handicap": [56, 24], "moves": [40, 81, 0]}
    (text,) = ask("write", [{"game": game, "info": {"PW": "go9", "RE": "B+1.5"}}])
    saved = library_reads(text.encode())
    assert as_data(saved) == game | {"turns": [vn.WHITE, vn.BLACK, vn.WHITE]}
    assert (saved.komi, saved.handicap, saved.white, saved.result) == (0.5, 2, "go9", "B+1.5")
