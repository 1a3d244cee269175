"""Between a record's tree and `Game`: the meaning of SGF's properties."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from sgfmill import sgf_grammar
from sgfmill.sgf_grammar import Coarse_game_tree as Tree

from valuenet.errors import BadInput, refused_as
from valuenet.go.board import BLACK, EMPTY, MAX_SIZE, MIN_SIZE, WHITE
from valuenet.go.coordinates import from_sgf, from_vertex, to_sgf, to_vertex
from valuenet.go.game import Game, RecordError, SetUp
from valuenet.go.handicap import stones_before_white, with_fixed_stones
from valuenet.go.position import check_size
from valuenet.records import dialects
from valuenet.records.decoding import as_utf8
from valuenet.records.gib_ngf import gib_tree, ngf_tree
from valuenet.records.origins import rules_of_source
from valuenet.records.sgf_syntax import GAME_START, Node, check_decoded, each_tree

MAX_MOVES = 5000
MAX_SET_UP_STONES = 20_000

ASSUMED_RULES = "VNR"  # a property of our own: the rules that were assumed, for want of RU
SQUARE_SIZE = r"(\d{1,3})(?:\s*[:x]\s*\1)?"
EARLY_FOX = ("2000", "2018")  # between these dates, its 6 and 7 handicap stones lay the other way

COLOURS = {"B": BLACK, "W": WHITE}
SET_UP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
_TEXT_FIELDS = {"PB": "black", "PW": "white", "RU": "rules", "DT": "date"}
GAME_INFO = {"GM", "SZ", "KM", "KO", "HA", "HD", "RE", "AP", "TC", "TT", "RL", "GN", "PC"}
GAME_INFO |= {ASSUMED_RULES, *_TEXT_FIELDS}
_KEPT_BY_GAME = {"FF", "GM", "CA", "SZ", "KM", "HA", "RE", "PL", *COLOURS, *SET_UP, *_TEXT_FIELDS}


def parse_games(data: bytes, source: str) -> Iterator[Game | RecordError]:
    """The main line of each game in one file, or why it could not be read."""
    for name, tree in named_trees(data, source):
        try:
            yield read_tree(tree, name)
        except RecordError as error:
            yield error


def named_trees(data: bytes, source: str) -> Iterator[tuple[str, Tree | BadInput]]:
    """Each game of an SGF, GIB or NGF file, with its name for messages."""
    trees = _trees(data, source[-4:].lower())
    first_two = list(itertools.islice(trees, 2))
    for number, tree in enumerate(itertools.chain(first_two, trees), 1):
        yield source if len(first_two) == 1 else f"{source}, game {number}", tree


def read_tree(tree: Tree | BadInput, source: str) -> Game:
    try:
        if isinstance(tree, BadInput):
            raise tree
        return _read_game(list(sgf_grammar.main_sequence_iter(tree)), source)
    except BadInput as error:
        raise RecordError(f"{source}: {error}", error.kind or "damaged", **error.facts) from None


def holds_more_than_game(tree: Tree) -> bool:
    """Has it variations, comments or any other property that `format_sgf` would not write?"""
    return bool(tree.children) or any(node.keys() - _KEPT_BY_GAME for node in tree.sequence)


def sgf_point(vertex: str, size: int) -> bytes:
    return to_sgf(from_vertex(vertex, size), size).encode()


def format_sgf(game: Game) -> str:
    """A game as SGF (FF[4]), to be saved as UTF-8."""
    info = {"FF": "4", "GM": "1", "CA": "UTF-8", "SZ": str(game.size), "RE": game.result}
    info |= {name: getattr(game, field) for name, field in _TEXT_FIELDS.items()}
    info["RU"] = game.rules or game.usual_rules
    info["KM"] = f"{game.komi:g}" if game.has_komi else ""
    info["HA"] = str(game.handicap or "")
    letters = {colour: name for name, colour in COLOURS.items()}
    set_up_names = {colour: name for name, colour in SET_UP.items()}

    # A node's set-up has no order, so only the last change to each point is written.
    changes = {(stone.after_moves, stone.vertex): stone.colour for stone in game.setup}
    edits: dict[int, Node] = {
        0: {name: [sgf_grammar.escape_text(text.encode())] for name, text in info.items() if text}
    }
    for (after_moves, vertex), colour in changes.items():
        node = edits.setdefault(after_moves, {})
        node.setdefault(set_up_names[colour], []).append(sgf_point(vertex, game.size))
    if game.turns[-1] != _next_turn(game.turns[:-1], game.handicap):
        edits.setdefault(len(game.moves), {})["PL"] = [letters[game.turns[-1]].encode()]

    tree = Tree()
    tree.sequence.append(edits[0])
    for number, (colour, vertex) in enumerate(zip(game.turns, game.moves, strict=False), 1):
        tree.sequence.append({letters[colour]: [sgf_point(vertex, game.size)]})
        if number in edits:
            tree.sequence.append(edits[number])
    return sgf_grammar.serialise_game_tree(tree).decode()


def _trees(data: bytes, ending: str) -> Iterator[Tree | BadInput]:
    text = as_utf8(data)
    head = text[:1000].lstrip()
    try:
        if head.startswith(b"[Header]"):
            raise BadInput(
                "it is in Pandanet's UGF format: open it there, and save it as SGF", "UGF"
            )
        if GAME_START.match(head) or not (ending in (".gib", ".ngf") or head.startswith(b"\\HS")):
            if text != data:
                check_decoded(text)
            yield from each_tree(text)
        else:
            yield ngf_tree(text) if ending == ".ngf" else gib_tree(text)
    except BadInput as error:
        yield error


def _read_game(nodes: list[Node], source: str) -> Game:
    # Game information is usually in the first node, but may be in any: the earliest counts.
    info = {
        name: _text(b" ".join(node[name]) if name == "AP" else node[name][0])
        for node in reversed(nodes)
        for name in node
        if name in GAME_INFO
    }
    if info.get("GM", "") not in ("", "1"):
        raise BadInput(f"it is not a game of Go (GM is {info['GM'][:20]!r})", "not Go")
    with refused_as("impossible size", lowest=MIN_SIZE, highest=MAX_SIZE):
        size = _read_size(info.get("SZ") or "19")
    komi = dialects.parse_komi(info)
    handicap = dialects.parse_handicap(info)
    moves, turns, setup = _read_line(nodes, size, handicap)
    if not moves and any("" in node for node in nodes):  # sgfmill drops lower-case letters
        raise BadInput("its property names are in lower case, and SGF needs capitals")
    game = Game(
        size=size,
        komi=komi or 0.0,
        has_komi=komi is not None,
        moves=tuple(moves),
        turns=tuple(turns),
        setup=tuple(setup),
        handicap=handicap,
        result=dialects.standard_result(info.get("RE", "")),
        source=source,
        usual_rules=info.get(ASSUMED_RULES) or rules_of_source(info),
        **{field: info.get(name, "") for name, field in _TEXT_FIELDS.items()},
    )
    is_bare = not any(stone.after_moves == 0 for stone in setup)
    players = (colour for colour, move in zip(turns, [*moves, ""], strict=True) if move != "pass")
    if handicap and is_bare and WHITE in (turns[0], next(players)):
        is_early_fox = dialects.is_from_fox(info) and EARLY_FOX[0] < game.date < EARLY_FOX[1]
        with refused_as("unplaced handicap"):
            return with_fixed_stones(game, top_and_bottom=is_early_fox)
    stones = stones_before_white(game)
    if stones != handicap:
        return replace(game, handicap=stones)
    if is_bare and not handicap and (usual := dialects.fox_even_komi(info)):
        return replace(game, komi=usual)
    return game


def _read_line(
    nodes: list[Node], size: int, handicap: int
) -> tuple[list[str], list[int], list[SetUp]]:
    """The moves, the turns (one more than the moves) and the set-up stones."""
    moves: list[str] = []
    turns: list[int] = []
    setup: list[SetUp] = []
    named_next = None
    for node in nodes:
        if "AB" in node or "AW" in node or "AE" in node:
            _add_set_up(setup, node, len(moves), size)
        for name, values in node.items():
            if name in COLOURS:
                moves.append(_read_move(values, size, len(moves) + 1))
                turns.append(COLOURS[name])
                named_next = None
        if "PL" in node:
            named_next = COLOURS.get(_text(node["PL"][0]).upper()[:1])
        if len(moves) > MAX_MOVES:
            raise BadInput(f"it has more than {MAX_MOVES:,} moves", "too long")
    return moves, [*turns, named_next or _next_turn(tuple(turns), handicap)], setup


def _add_set_up(setup: list[SetUp], node: Node, after_moves: int, size: int) -> None:
    for name, colour in SET_UP.items():
        for value in node.get(name, ()):
            setup += [SetUp(after_moves, colour, vertex) for vertex in _rectangle(value, size)]
            if len(setup) > MAX_SET_UP_STONES:
                raise BadInput(f"it sets up more than {MAX_SET_UP_STONES:,} stones", "too long")


def _read_move(values: list[bytes], size: int, number: int) -> str:
    if len(values) > 1:
        cause = "has several points: is a ';' missing?"
        raise BadInput(f"move {number} {cause}", "damaged move", move=number)
    try:
        return _vertex(values[0], size)
    except BadInput as error:
        raise BadInput(f"move {number}: {error}", "damaged move", move=number) from None


@lru_cache(maxsize=4096)  # an archive has millions of moves, on a few hundred points
def _vertex(point: bytes, size: int) -> str:
    return to_vertex(from_sgf(point.decode(), size), size)


def _next_turn(turns: tuple[int, ...], handicap: int) -> int:
    black_was_last = turns[-1] == BLACK if turns else handicap > 0
    return WHITE if black_was_last else BLACK


def _read_size(written: str) -> int:
    match = re.fullmatch(SQUARE_SIZE, written)
    if not match:
        raise BadInput(f"the board size {written[:20]!r} is not that of a square board")
    return check_size(int(match[1]))


def _rectangle(value: bytes, size: int) -> list[str]:
    """The vertices of a point ("aa"), or of a rectangle given by two corners ("aa:cc")."""
    corners = [divmod(from_sgf(corner, size), size) for corner in value.decode().split(":")]
    rows, columns = zip(*corners, strict=True)
    if max(rows) == size:  # an empty value
        return []
    return [
        to_vertex(row * size + column, size)
        for row in range(min(rows), max(rows) + 1)
        for column in range(min(columns), max(columns) + 1)
    ]


def _text(value: bytes) -> str:
    return sgf_grammar.simpletext_value(value).decode().strip()
