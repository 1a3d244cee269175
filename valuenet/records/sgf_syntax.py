"""From an SGF file, as UTF-8, to a tree for each game. sgfmill does the grammar.

What comes before the grammar is here: finding each game, so that they are parsed one at a time, and
putting back the punctuation that some programs leave out.
"""

import re
from collections.abc import Iterator

from sgfmill import sgf_grammar
from sgfmill.sgf_grammar import Coarse_game_tree as Tree

from valuenet.errors import BadInput, Kind

MAX_GAMES = 100_000  # in a file
MAX_PARTS = 500_000  # the nodes, values and variations of a game

Node = dict[str, list[bytes]]  # property name -> raw values, in UTF-8

# Cyberoro and the Nihon Ki-in omit the ";" that starts a game.
GAME_START = re.compile(rb"\((?=(?:\s|\xc2\xa0)*+(?:;|[A-Z]{1,2}\[))")
VALUE = rb"\[[^\\\]]*+(?:\\.[^\\\]]*+)*+\]"
NEXT_MARK = re.compile(rb"(?s)(?:[^()[\]]++|%b)*+(?P<mark>.?)" % VALUE)
BLANK = rb"(?:\s|[\0\x1a]|\xc2\xa0|\xe3\x80\x80|\xef\xbb\xbf)"  # also as web pages and DOS have it
NODE = re.compile(rb"%b*+;" % BLANK)
BARE_NODE = re.compile(rb"\s*+[A-Z]{1,2}\[")
ROOT = re.compile(rb"\s*+;[^;(]{0,500}?(?<![A-Z])(?:GM|FF|SZ|KM|PB|PW|RE|EV|DT)\[")
MOVE = re.compile(rb";\s*[BW]\[")
WHOLE_END = rb"[\]);][ \t]*[\r\n]%b*\Z" % BLANK
# A plain game has no variation and no empty node, and each property has one value.
_PLAIN_PROPERTY = re.compile(rb"(?s)(;?)\s*+([A-Z]{1,2})\[([^\\\]]*+(?:\\.[^\\\]]*+)*+)\]\s*+")
_PLAIN_GAME = re.compile(rb"(?s)\((?=;)(?:;?\s*+[A-Z]{1,2}%b\s*+)++\)" % VALUE)
# The end of a value that has run on through the next property, as in "PB[...SZ[9]".
RUN_ON = re.compile(rb"[\x80-\xff](?:\\\])?[\s;()]*+[A-Z]{1,2}\s*+\[[^[\]]*+\]\Z")

_BARE_BRACKET = "a bracket, ']', inside a name or comment needs a backslash before it"


def each_tree(text: bytes) -> Iterator[Tree | BadInput]:
    """Each game of a file, or why it is not valid SGF."""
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
        stray = MOVE.search(text, end, start.start() if start else len(text))
        if stray:
            hint = f": {_BARE_BRACKET}" if b"]" in text[end : stray.start()] else ""
            yield _invalid(text, stray.start(), f"there are moves outside the game{hint}")
        else:
            yield _parse(game)
        if not start:
            return
    yield BadInput(f"the file has more than {MAX_GAMES:,} games")


def check_decoded(text: bytes) -> None:
    """Refuse a file whose decoding has hidden a property, which may be its size or a move.

    In Shift_JIS, GBK and Big5 a character's second byte can be a backslash or a bracket. So with a
    wrong guess at the encoding, or half a character, a value's closing bracket can be lost.
    """
    for value in re.finditer(VALUE + b"?", text, re.DOTALL):
        if RUN_ON.search(value[0]):
            cause = "a name or comment is damaged, or the file needs CA[...] to name its encoding"
            raise _invalid(text, value.start(), cause)


def _one_game(text: bytes, start: re.Match[bytes]) -> tuple[bytes, int]:
    """The game that begins at `start`, with all its parentheses, and where in `text` it ends."""
    at = start.end()
    pieces = [b"(" + _missing_semicolon(text, at)]
    owed = [1]  # for each open parenthesis, how many must be written to close it
    parts = 0
    inner_root = 0  # where a variation starts that looks like another game
    while owed:
        found = NEXT_MARK.match(text, at)
        assert found
        piece, mark, at = found[0], found["mark"], found.end()
        parts += 1 + piece.count(b";") + piece.count(b"[")
        if parts > MAX_PARTS:
            raise BadInput(f"it has more than {MAX_PARTS:,} nodes and values", "too long")
        if mark == b"(":
            owed.append(1)
            piece += _missing_semicolon(text, at)
            inner_root = at if ROOT.match(text, at) else inner_root
        elif mark == b")":
            piece += b")" * (owed.pop() - 1)
            if NODE.match(text, at):  # old editors omit the parentheses round a last variation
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
    return b";" if BARE_NODE.match(text, after_parenthesis) else b""


def _ends_whole(text: bytes) -> bool:
    """A download can stop anywhere, but a program that forgets the last ")" ends its line."""
    return bool(re.search(WHOLE_END, text[-200:]))


def _parse(game: bytes) -> Tree | BadInput:
    if _PLAIN_GAME.fullmatch(game):
        return _parse_plain(game)
    if not game.isascii() or b"\0" in game or b"\x1a" in game:
        game = re.sub(rb"(?s)(%b)|%b" % (VALUE, BLANK), rb"\1", game)
    try:
        return sgf_grammar.parse_sgf_game(game)
    except ValueError as error:
        _, stop = sgf_grammar.tokenise(game)
        junk = game[stop:].lstrip()[:20].decode(errors="replace")
        return BadInput(f"not valid SGF: {f'it cannot be read from {junk!r}' if junk else error}")


def _parse_plain(game: bytes) -> Tree:
    """The tree that sgfmill would give, several times sooner. Most archived games are plain."""
    tree = Tree()
    node: Node = {}
    for starts_node, name, value in _PLAIN_PROPERTY.findall(game):
        if starts_node:
            node = {name.decode(): [value]}
            tree.sequence.append(node)
        else:
            node.setdefault(name.decode(), []).append(value)
    return tree


def _invalid(text: bytes, at: int, cause: str, kind: Kind = "damaged line") -> BadInput:
    line = text.count(b"\n", 0, at) + 1
    return BadInput(f"not valid SGF: line {line}: {cause}", kind, line=line)
