"""From the bytes of an SGF file to a tree for each game. sgfmill does the grammar.

What comes before the grammar is here: finding each game, so that they are parsed one at a time, and
putting back the punctuation that some programs leave out.
"""

import re
from collections.abc import Iterator

from sgfmill import sgf_grammar
from sgfmill.sgf_grammar import Coarse_game_tree as Tree

from valuenet.errors import BadInput, Kind
from valuenet.records.decoding import is_utf8, recoded

MAX_GAMES = 100_000  # in a file
MAX_PARTS = 500_000  # the nodes, values and variations of a game

Node = dict[str, list[bytes]]  # property name -> raw values, in UTF-8

# Cyberoro and the Nihon Ki-in omit the ";" that starts a game.
GAME_START = re.compile(rb"\((?=(?:\s|\xc2\xa0)*+(?:;|[A-Z]{1,2}\[))")
_VALUE = rb"\[(?:[^\\\]]++|\\.)*+\]"
_NEXT_MARK = re.compile(rb"(?:[^()[\]]++|%b)*+(?P<mark>.?)" % _VALUE, re.DOTALL)
_BLANK = rb"(?:\s|[\0\x1a]|\xc2\xa0|\xe3\x80\x80|\xef\xbb\xbf)"  # also as web pages and DOS have it
_NODE = re.compile(rb"%b*+;" % _BLANK)
_BARE_NODE = re.compile(rb"\s*+[A-Z]{1,2}\[")
_ROOT = re.compile(rb"\s*+;[^;(]{0,500}?(?<![A-Z])(?:GM|FF|SZ|KM|PB|PW|RE|EV|DT)\[")
_MOVE = re.compile(rb";\s*[BW]\[")
_BEFORE_DECLARATION = re.compile(rb"(?=\(\s*+;[^;(]{0,2000}?CA\[)")

# In Shift_JIS, GBK and Big5, a character's second byte can be "\" or "]". What comes after it shows
# whether it is that, or SGF's own. A comment may well say "[3段\] (Seoul)", so there more is asked.
_PROPERTY = rb"[A-Z][A-Za-z]*+\s*+\["
_ANY_SGF = rb"%b*+(?:[();[]|%b|\Z)" % (_BLANK, _PROPERTY)
_SURE_SGF = rb"%b*+(?:[();]%b*+)*+(?:\[|%b|\Z)" % (_BLANK, _BLANK, _PROPERTY)
_SECOND_BYTE = rb"(?<=[\x80-\xff])(?:\\(?=\]%b|\\\](?!%b))|\](?!%b))" % (
    _SURE_SGF,
    _SURE_SGF,
    _ANY_SGF,
)
_UNDECODED_VALUE = re.compile(rb"\[((?:[^\\\]]++|%b|\\.)*+)(\]?)" % _SECOND_BYTE, re.DOTALL)

_BARE_BRACKET = "a bracket, ']', inside a name or comment needs a backslash before it"


def each_tree(data: bytes) -> Iterator[Tree | BadInput]:
    """Each game of a file, or why it is not valid SGF."""
    # Each game of a collection may declare an encoding of its own.
    text = data if is_utf8(data) else b"".join(map(_as_utf8, _BEFORE_DECLARATION.split(data)))
    start = GAME_START.search(text)
    if not start:
        yield BadInput("not valid SGF: no SGF data found", "not a record")
        return
    for _ in range(MAX_GAMES):
        try:
            game, end = _one_game(text, start)
        except BadInput as error:  # where the next game starts is unknown
            yield error
            return
        start = GAME_START.search(text, end)
        if stray := _MOVE.search(text, end, start.start() if start else len(text)):
            hint = f": {_BARE_BRACKET}" if b"]" in text[end : stray.start()] else ""
            yield _invalid(text, stray.start(), f"there are moves outside the game{hint}")
        else:
            yield _parse(game)
        if not start:
            return
    yield BadInput(f"the file has more than {MAX_GAMES:,} games")


def _as_utf8(data: bytes) -> bytes:
    if is_utf8(data):
        return data
    declared = re.search(rb"CA\[\s*([\w -]{1,40}?)\s*\]", data)
    values = (match[1] for match in _UNDECODED_VALUE.finditer(data))
    texts = recoded(values, declared[1].decode() if declared else "")
    # Decoding can leave a bracket without its backslash, or a backslash with nothing after it.
    mended = {
        value: re.sub(rb"(?s)(\\.)|(\])|\\", lambda m: m[1] or (b"\\]" if m[2] else b""), text)
        for value, text in texts.items()
    }
    return _UNDECODED_VALUE.sub(lambda m: b"[" + mended.get(m[1], m[1]) + m[2], data)


def _one_game(text: bytes, start: re.Match[bytes]) -> tuple[bytes, int]:
    """The game that begins at `start`, with all its parentheses, and where in `text` it ends."""
    pieces, at = [b"(" + _missing_semicolon(text, start.end())], start.end()
    owed = [1]  # for each open parenthesis, how many must be written to close it
    parts, inner_root = 0, 0
    while owed:
        found = _NEXT_MARK.match(text, at)
        assert found
        piece, mark, at = found[0], found["mark"], found.end()
        parts += 1 + piece.count(b";") + piece.count(b"[")
        if parts > MAX_PARTS:
            raise BadInput(f"it has more than {MAX_PARTS:,} nodes and values", "too long")
        if mark == b"(":
            owed.append(1)
            piece += _missing_semicolon(text, at)
            inner_root = at if _ROOT.match(text, at) else inner_root
        elif mark == b")":
            piece += b")" * (owed.pop() - 1)
            if _NODE.match(text, at):  # old editors omit the parentheses round a last variation
                if not owed:
                    raise _invalid(text, at, "the game goes on after its closing parenthesis")
                owed[-1] += 1
                piece += b"("
        elif mark == b"]":
            raise _invalid(text, at, _BARE_BRACKET)
        elif inner_root:
            raise _invalid(text, inner_root, "a game starts before the last one's closing ')'")
        elif not mark and len(owed) == 1 and _ends_whole(text):
            piece += b")" * owed.pop()
        else:
            cause = "unexpected end: the file is cut short, or lacks a last ')'"
            raise _invalid(text, at, cause, "cut short")
        pieces.append(piece)
    return b"".join(pieces), at


def _missing_semicolon(text: bytes, after_parenthesis: int) -> bytes:
    return b";" if _BARE_NODE.match(text, after_parenthesis) else b""


def _ends_whole(text: bytes) -> bool:
    """A download can stop anywhere, but a program that forgets the last ")" ends its line."""
    return bool(re.search(rb"[\]);][ \t]*[\r\n]%b*\Z" % _BLANK, text[-200:]))


def _parse(game: bytes) -> Tree | BadInput:
    if not game.isascii() or b"\0" in game or b"\x1a" in game:
        game = re.sub(rb"(?s)(%b)|%b" % (_VALUE, _BLANK), rb"\1", game)
    try:
        return sgf_grammar.parse_sgf_game(game)
    except ValueError as error:
        _, stop = sgf_grammar.tokenise(game)
        junk = game[stop:].lstrip()[:20].decode(errors="replace")
        return BadInput(f"not valid SGF: {f'it cannot be read from {junk!r}' if junk else error}")


def _invalid(text: bytes, at: int, cause: str, kind: Kind = "damaged line") -> BadInput:
    line = text.count(b"\n", 0, at) + 1
    return BadInput(f"not valid SGF: line {line}: {cause}", kind, line=line)
