"""Between SGF and `Game`. sgfmill does the grammar; this module gives the properties meaning."""

import re
from collections.abc import Iterator

from bs4 import UnicodeDammit
from sgfmill import sgf_grammar

from valuenet.go import dialects
from valuenet.go.board import BLACK, EMPTY, WHITE
from valuenet.go.coordinates import from_sgf, from_vertex, to_sgf, to_vertex
from valuenet.go.game import Game, RecordError, SetUp
from valuenet.go.position import check_size

MAX_MOVES = 5000
MAX_SET_UP_STONES = 20_000

Node = dict[str, list[bytes]]  # property name -> raw values, in UTF-8

_COLOURS = {"B": BLACK, "W": WHITE}
_SET_UP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
_TEXT_FIELDS = {"PB": "black", "PW": "white", "RU": "rules", "DT": "date"}
_GAME_INFO = {"GM", "SZ", "KM", "KO", "HA", "HD", "RE", *_TEXT_FIELDS}


def parse_sgf(data: bytes, source: str) -> Iterator[Game | RecordError]:
    """The main line of each game in one file, or why it could not be read."""
    try:
        trees = parse_trees(sgf_text(data, source), source)
    except RecordError as error:
        yield error
        return
    for number, tree in enumerate(trees, 1):
        try:
            yield read_tree(tree, source if len(trees) == 1 else f"{source}, game {number}")
        except RecordError as error:
            yield error


def sgf_text(data: bytes, source: str) -> str:
    """A file as SGF text. If its name says that it is GIB or NGF, pysgf converts it."""
    named = [name.decode().lower() for name in re.findall(rb"CA\[([\w-]{1,40})\]", data)[:1]]
    declared = [dialects.WIDER_ENCODINGS.get(name, name) for name in named]
    text = UnicodeDammit(data, user_encodings=["utf-8", *declared]).unicode_markup or ""
    kind = source[-4:].lower()
    if kind not in (".gib", ".ngf"):
        return text
    text = "\n".join(text.splitlines())
    if text.count("\nSTO" if kind == ".gib" else "\nPM") > MAX_MOVES:
        raise RecordError(f"{source}: it has more than {MAX_MOVES:,} moves")
    import pysgf

    try:
        return (pysgf.GoGame.parse_gib if kind == ".gib" else pysgf.GoGame.parse_ngf)(text).sgf()
    except (pysgf.ParseError, ValueError, IndexError) as error:
        raise RecordError(f"{source}: not valid {kind[1:].upper()}: {str(error)[:80]!r}") from None


def parse_trees(text: str, source: str) -> list[sgf_grammar.Coarse_game_tree]:
    try:
        return sgf_grammar.parse_sgf_collection(dialects.repair_tree(text).encode())
    except ValueError as error:
        cause = re.sub(r"error parsing game (\d+)", lambda m: f"game {int(m[1]) + 1}", str(error))
        raise RecordError(f"{source}: not valid SGF: {cause}") from None


def read_tree(tree: sgf_grammar.Coarse_game_tree, source: str) -> Game:
    try:
        return _read_game(list(sgf_grammar.main_sequence_iter(tree)), source)
    except ValueError as error:
        raise RecordError(f"{source}: {error}") from None


def format_sgf(game: Game) -> str:
    """A game as SGF (FF[4]), to be saved as UTF-8."""
    info = {"FF": "4", "GM": "1", "CA": "UTF-8", "SZ": str(game.size), "RE": game.result}
    info |= {name: getattr(game, field) for name, field in _TEXT_FIELDS.items()}
    info["KM"] = f"{game.komi:g}" if game.has_komi else ""
    info["HA"] = str(game.handicap or "")
    letters = {colour: name for name, colour in _COLOURS.items()}
    set_up_names = {colour: name for name, colour in _SET_UP.items()}

    def point(vertex: str) -> bytes:
        return to_sgf(from_vertex(vertex, game.size), game.size).encode()

    # A node's set-up has no order, so only the last change to each point is written.
    changes = {(stone.after_moves, stone.vertex): stone.colour for stone in game.setup}
    edits: dict[int, Node] = {
        0: {name: [sgf_grammar.escape_text(text.encode())] for name, text in info.items() if text}
    }
    for (after_moves, vertex), colour in changes.items():
        edits.setdefault(after_moves, {}).setdefault(set_up_names[colour], []).append(point(vertex))
    if game.turns[-1] != _next_turn(game.turns[:-1], game.handicap):
        edits.setdefault(len(game.moves), {})["PL"] = [letters[game.turns[-1]].encode()]

    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence.append(edits[0])
    for number, (colour, vertex) in enumerate(zip(game.turns, game.moves, strict=False), 1):
        tree.sequence.append({letters[colour]: [point(vertex)]})
        if number in edits:
            tree.sequence.append(edits[number])
    return sgf_grammar.serialise_game_tree(tree).decode()


def _read_game(nodes: list[Node], source: str) -> Game:
    # Game information is usually in the first node, but may be in any: the earliest counts.
    info = {
        name: _text(node[name][0]) for node in reversed(nodes) for name in _GAME_INFO & node.keys()
    }
    if info.get("GM", "") not in ("", "1"):
        raise ValueError(f"it is not a game of Go (GM is {info['GM'][:20]!r})")
    size = _read_size(info.get("SZ") or "19")
    komi, handicap = dialects.parse_komi(info), dialects.parse_handicap(info)
    moves, turns, setup = _read_line(nodes, size, handicap)
    if not moves and any("" in node for node in nodes):  # sgfmill drops lower-case letters
        raise ValueError("its property names are in lower case, and SGF needs capitals")
    has_first_stones = any(stone.after_moves == 0 for stone in setup)
    if handicap and moves and turns[0] == WHITE and not has_first_stones:
        raise ValueError(f"it does not say where its {handicap} handicap stones are")
    return Game(
        size=size,
        komi=komi or 0.0,
        has_komi=komi is not None,
        moves=tuple(moves),
        turns=tuple(turns),
        setup=tuple(setup),
        handicap=handicap,
        result=dialects.standard_result(info.get("RE", "")),
        source=source,
        **{field: info.get(name, "") for name, field in _TEXT_FIELDS.items()},
    )


def _read_line(
    nodes: list[Node], size: int, handicap: int
) -> tuple[list[str], list[int], list[SetUp]]:
    """The moves, the turns (one more than the moves) and the set-up stones."""
    moves: list[str] = []
    turns: list[int] = []
    setup: list[SetUp] = []
    named_next = None
    for node in nodes:
        for name, colour in _SET_UP.items():
            for value in node.get(name, ()):
                setup += [SetUp(len(moves), colour, vertex) for vertex in _rectangle(value, size)]
                if len(setup) > MAX_SET_UP_STONES:
                    raise ValueError(f"it sets up more than {MAX_SET_UP_STONES:,} stones")
        for name, values in node.items():
            if name in _COLOURS:
                if len(values) > 1:
                    raise ValueError(f"move {len(moves) + 1} has several points: is a ';' missing?")
                try:
                    moves.append(to_vertex(from_sgf(values[0].decode(), size), size))
                except ValueError as error:
                    raise ValueError(f"move {len(moves) + 1}: {error}") from None
                turns.append(_COLOURS[name])
                named_next = None
        if "PL" in node:
            named_next = _COLOURS.get(_text(node["PL"][0]).upper()[:1])
        if len(moves) > MAX_MOVES:
            raise ValueError(f"it has more than {MAX_MOVES:,} moves")
    return moves, [*turns, named_next or _next_turn(tuple(turns), handicap)], setup


def _next_turn(turns: tuple[int, ...], handicap: int) -> int:
    black_was_last = turns[-1] == BLACK if turns else handicap > 0
    return WHITE if black_was_last else BLACK


def _read_size(written: str) -> int:
    match = re.fullmatch(r"(\d{1,3})(?:\s*[:x]\s*\1)?", written)
    if not match:
        raise ValueError(f"the board size {written[:20]!r} is not that of a square board")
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
