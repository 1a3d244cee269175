"""Tygem's GIB and WBaduk's NGF, from UTF-8 to SGF trees. Neither has a published specification."""

import re

from sgfmill import sgf_grammar
from sgfmill.sgf_grammar import Coarse_game_tree as Tree

from valuenet.errors import BadInput
from valuenet.go.coordinates import to_sgf
from valuenet.records import dialects

MAX_LINES = 20_000
DATE = r"(\d{4})[-:./]? ?(\d\d?)[-:./]? ?(\d\d?)"

GIB_SIZE = 19
GIB_RESULTS = {0: "B+{}", 1: "W+{}", 3: "B+R", 4: "W+R", 7: "B+T", 8: "W+T"}
GIB_COLOURS = {"1": "B", "2": "W"}
GIB_FIELD = rb"(?m)^\\\[(\w+)=(.*?)\\?\]?$"
GIB_TAG = r"(?:^|,)\s*([GWZ])(-?\d{1,5})\b"
GIB_FACT = r"\b(\w+):(-?\d{1,5})\b"
GIB_PLAYER = r"(.*?)\s*(?:\(([^()]{1,9})\))?"
GIB_TENTHS = r"-?\d{1,5}"
GIB_COORDINATE = r"1[0-8]|\d"

# The meaning of each line of a header. In the second kind, each starts with "GI".
NGF_HEADER = ("GN", "SZ", "PW", "PB", "PC", "HA", "", "KM", "DT", "", "RE")
GI_HEADER = ("GN", "PW", "PB", "", "", "DT", "SZ", "HA", "", "KM")
NGF_MOVE = rb"(?i)PM[A-Z@]{2}[BW]\S{2,4}$"
NGF_NUMBER = r"-?\d{1,3}([.,]\d+)?"
NGF_PLAYER = r"(.*?)(?:\s+(\d\S*|\S[段단]\S?))?"

Move = tuple[str, str]  # "B" or "W", and an SGF point


def gib_tree(data: bytes) -> Tree:
    r"""A header of lines such as `\[GAMEGONGJE=65\]`, then a line for each move."""
    lines = _lines(data)
    fields = _decoded(dict(re.findall(GIB_FIELD, b"\n".join(lines))))
    tags = dict(re.findall(GIB_TAG, fields.get("GAMETAG", "")))
    facts = dict(re.findall(GIB_FACT, fields.get("GAMEINFOMAIN", "")))

    info = {"SZ": str(GIB_SIZE), "GN": fields.get("GAMENAME", "")}
    for letter, side in (("B", "BLACK"), ("W", "WHITE")):
        name = fields.get(f"GAME{side}NAME") or fields.get(f"GAME{side}NICK", "")
        info |= _player(letter, re.fullmatch(GIB_PLAYER, name[:200]))
    tenths = facts.get("GONGJE") or fields.get("GAMEGONGJE") or tags.get("G", "")
    if re.fullmatch(GIB_TENTHS, tenths):
        info["KM"] = str(int(tenths) / 10)
    margin = int(facts.get("ZIPSU") or tags.get("Z", 0)) / 10
    coded = GIB_RESULTS.get(int(facts.get("GRLT") or tags.get("W", -1)), "").format(margin)
    info["RE"] = coded or fields.get("GAMERESULT", "")
    info["DT"] = fields.get("GAMEDATE") or fields.get("GAMETAG", "").partition("C")[2]

    moves: list[Move] = []
    for line in lines:
        match line.decode().split():
            case ["INI", _, _, stones, *_]:
                info["HA"] = stones
            case ["STO", _, _, colour, column, row, *_] if colour in GIB_COLOURS and all(
                re.fullmatch(GIB_COORDINATE, number) for number in (column, row)
            ):
                point = to_sgf(int(row) * GIB_SIZE + int(column), GIB_SIZE)
                moves.append((GIB_COLOURS[colour], point))
            case ["STO", *_]:
                raise _damaged("GIB", len(moves) + 1, "is not on the board")
            case ["SKI", *_]:  # a pass, which names no colour
                white_is_next = moves[-1][0] == "B" if moves else dialects.parse_handicap(info)
                moves.append(("W" if white_is_next else "B", ""))
    if not moves and not fields:
        raise BadInput("not valid GIB: it has no header and no moves", "not a record")
    return _tree(info, moves)


def ngf_tree(data: bytes) -> Tree:
    """A header whose lines have fixed meanings, then moves such as `PMABBQEEQ`."""
    lines = _lines(data)
    is_move = [bool(re.match(NGF_MOVE, line)) for line in lines]
    first_move = is_move.index(True) if any(is_move) else len(lines)
    has_gi = all(line.startswith(b"GI") for line in [line for line in lines if line][:2])
    # The title may be empty, so the header is found from its second line.
    second = rb"GI" if has_gi else rb"\d{1,2}$"
    start = next((n for n, line in enumerate(lines) if re.match(second, line)), len(lines))
    header = [line[2:] for line in lines[start:first_move]]
    if not has_gi:
        header = [b"", *lines[:first_move]][start:]
    names = GI_HEADER if has_gi else NGF_HEADER
    fields = dict(zip(map(str.encode, names), header, strict=False))
    if has_gi and lines[-1].startswith(b"ID"):  # a last comment, which gives the result
        fields[b"RE"] = lines[-1].partition(b"]")[2]
    info = _decoded(fields)
    if not all(re.fullmatch(NGF_NUMBER, info.get(n, "")) for n in ("SZ", "HA", "KM")):
        raise BadInput("not valid NGF: its header does not give the size, handicap and komi")

    for letter in "BW":
        named = re.fullmatch(NGF_PLAYER, info[f"P{letter}"][:200])
        info |= _player(letter, named)
    if info["HA"] == "0" and info["KM"].isdigit():  # an even game's half point is left out
        info["KM"] += ".5"
    moves: list[Move] = []
    for line, is_whole in zip(lines[first_move:], is_move[first_move:], strict=True):
        if is_whole:  # "B" is the first row or column, and "AA" a pass
            colour, point = line[4:5].decode().upper(), line[5:7].lower()
            moves.append((colour, "" if point == b"aa" else "".join(chr(c - 1) for c in point)))
        elif line.startswith(b"PM"):
            raise _damaged("NGF", len(moves) + 1, "is damaged or cut short")
    return _tree(info, moves)


def _damaged(form: str, move: int, cause: str) -> BadInput:
    return BadInput(f"not valid {form}: move {move} {cause}", "damaged move", move=move)


def _lines(data: bytes) -> list[bytes]:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise BadInput(f"it has more than {MAX_LINES:,} lines", "too long")
    return [line.strip() for line in data.rstrip(b"\x1a\0 \t\r\n").splitlines()] or [b""]


def _decoded(fields: dict[bytes, bytes]) -> dict[str, str]:
    return {name.decode(): value.decode().strip() for name, value in fields.items()}


def _player(letter: str, name_and_rank: re.Match[str] | None) -> dict[str, str]:
    name, rank = name_and_rank.groups("") if name_and_rank else ("", "")
    return {f"P{letter}": name, f"{letter}R": rank}


def _tree(info: dict[str, str], moves: list[Move]) -> Tree:
    date = re.match(DATE, info.get("DT", ""))
    info["DT"] = "{}-{:0>2}-{:0>2}".format(*date.groups()) if date else ""
    info |= {"GM": "1", "FF": "4", "RE": dialects.standard_result(info.get("RE", ""))}
    root = {k: [sgf_grammar.escape_text(text.encode())] for k, text in info.items() if k and text}
    tree = Tree()
    tree.sequence = [root, *({colour: [point.encode()]} for colour, point in moves)]
    return tree
