"""One game's whole record, comments and variations included, and notes added to a copy of it."""

import re
import string
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, cast

import numpy as np
from sgfmill import sgf_grammar
from sgfmill.sgf_grammar import Coarse_game_tree as Tree

from valuenet.go.board import BLACK
from valuenet.go.game import Game, RecordError
from valuenet.records.sgf import named_trees, read_tree, sgf_point
from valuenet.records.sgf_syntax import Node

MAX_BYTES = 2 * 2**20
MAX_NESTING = 10_000  # some servers open a variation at every move
SIGNATURE = "valuenet: "  # starts each note
NOTE_LINES = "VNL"  # a property of our own: how many lines the note has
LETTERS = string.ascii_uppercase  # name a variation's moves, on a board and in their notes
_SET_UP = ("AB", "AW", "AE")


@dataclass(frozen=True)
class Record:
    game: Game
    tree: Tree

    @classmethod
    def read(cls, path: Path, number: int = 1) -> Self:
        if not path.is_file():
            raise RecordError(f"{path}: no such file")
        with path.open("rb") as file:
            return cls.parse(file.read(MAX_BYTES + 1), str(path), number)

    @classmethod
    def parse(cls, data: bytes, source: str, number: int = 1) -> Self:
        """Game `number`, counted from 1, of an SGF, GIB or NGF file named `source`."""
        check_length(len(data), source)
        trees = enumerate(named_trees(data, source), 1)
        name, tree = next((named for n, named in trees if n == number), ("", None))
        if tree is None:
            raise RecordError(f"{source}: it has no game {number}")
        game, waiting = read_tree(tree, name), [(cast(Tree, tree), 1)]
        while waiting:
            branch, depth = waiting.pop()
            if depth > MAX_NESTING:
                cause = f"its variations nest more than {MAX_NESTING:,} deep"
                raise RecordError(f"{name}: {cause}", "too long")
            _forget_notes(branch)
            waiting += [(child, depth + 1) for child in branch.children]
        return cls(game, tree)

    def comments(self) -> list[str]:
        """The main line's comments: before the first move, and then after each."""
        texts: list[list[bytes]] = [[] for _ in range(len(self.game.moves) + 1)]
        for moves, node in _numbered(sgf_grammar.main_sequence_iter(self.tree)):
            texts[moves] += map(sgf_grammar.text_value, node.get("C", ()))
        return [b"\n".join(each).decode() for each in texts]

    def annotated(
        self,
        comments: Sequence[str],
        black_rates: np.ndarray,
        better: Mapping[int, Sequence[str]],
        komi: float | None = None,
        rules: str = "",
    ) -> bytes:
        """The record as UTF-8 SGF, with more comments, and with each `better` line as a variation.

        `comments` and `black_rates` are by the number of moves played, and `better` by move.
        `komi` and `rules` are those that they assume.
        """
        root = tree = Tree()
        last = -1
        for (moves, node), variations in zip(_numbered(self._nodes()), self._forks(), strict=True):
            node = {name: list(values) for name, values in node.items()}
            if komi is not None:
                node.pop("KM", None)
            if rules:
                node.pop("RU", None)
            if moves != last:
                ours = sgf_grammar.escape_text((SIGNATURE + comments[moves]).encode())
                node["C"] = [b"\n\n".join([*node.get("C", ()), ours])]
                node[NOTE_LINES] = [b"%d" % (ours.count(b"\n") + 1)]
                node["SBKV"] = [b"%.1f" % (100 * black_rates[moves])]  # Sabaki's win-rate graph
                if moves in better and tree.sequence:
                    variations = [*variations, self._variation(node, moves, better[moves])]
            if variations:
                tree.children = [Tree(), *variations]
                tree = tree.children[0]
            tree.sequence.append(node)
            last = moves
        root.sequence[0] |= self._root_changes(komi, rules)
        return sgf_grammar.serialise_game_tree(root)

    def _root_changes(self, komi: float | None, rules: str) -> Node:
        """What another program needs, to see the game that was judged."""
        game, changes = self.game, {"CA": [b"UTF-8"]}
        if komi is not None:  # as a decimal, which no dialect takes for a code
            changes["KM"] = [str(float(komi)).encode()]
        if rules:
            changes["RU"] = [rules.encode()]
        if not any("AB" in node for node in self._nodes()) and game.handicap and game.setup:
            stones = (stone for stone in game.setup if stone[:2] == (0, BLACK))
            changes["AB"] = [sgf_point(stone.vertex, game.size) for stone in stones]
        return {name: values for name, values in changes.items() if values}

    def _nodes(self) -> Iterator[Node]:
        return sgf_grammar.main_sequence_iter(self.tree)

    def _forks(self) -> Iterator[list[Tree]]:
        """For each node of the main line, the variations that are played in its place."""
        trees = [self.tree]
        while trees:
            yield trees[1:]
            yield from ([] for _ in trees[0].sequence[1:])
            trees = trees[0].children

    def _variation(self, replaced: Node, move: int, vertices: Sequence[str]) -> Tree:
        tree, colours = Tree(), "BW" if self.game.turns[move - 1] == BLACK else "WB"
        for n, vertex in enumerate(vertices):
            point = sgf_point(vertex, self.game.size)
            tree.sequence.append({colours[n % 2]: [point], "C": _letter_note(n)})
        tree.sequence[0] |= {name: replaced[name] for name in _SET_UP if name in replaced}
        return tree


def check_length(length: int, source: str) -> None:
    """Refuse a file of that many bytes, if it is too large to review."""
    if length > MAX_BYTES:
        most = MAX_BYTES >> 20
        cause = f"it is over the limit of {most} MiB"
        raise RecordError(f"{source}: {cause}", "large file", mebibytes=most)


def _forget_notes(tree: Tree) -> None:
    """Drop what an earlier review added, but not what the reader then added to it."""
    main_line, variations = tree.children[:1], tree.children[1:]
    tree.children = main_line + [line for line in variations if not _is_only_ours(line)]
    for node in tree.sequence:
        node.pop("", None)  # a name all in lower case, which SGF cannot write
        count = node.pop(NOTE_LINES, [b""])[0]
        more = rb"{0,%d}" % (int(count) - 1) if re.fullmatch(rb"[1-9]\d?", count) else b"*"
        note = rb"(?:\A|\n\n)%b.*(?:\n.+)%b" % (SIGNATURE.encode(), more)
        texts = (re.sub(note, b"", text.replace(b"\r\n", b"\n")) for text in node.pop("C", ()))
        if kept := [text.lstrip(b"\n") for text in texts if text.strip()]:
            node["C"] = kept


def _letter_note(number: int) -> list[bytes]:
    return [(SIGNATURE + LETTERS[number : number + 1]).encode()]


def _is_only_ours(line: Tree) -> bool:
    """Is it a review's variation, to which the reader has added no move, word or mark?"""
    return not line.children and all(
        node.get("C") == _letter_note(n) and node.keys() <= {"B", "W", "C", *_SET_UP}
        for n, node in enumerate(line.sequence)
    )


def _numbered(nodes: Iterable[Node]) -> Iterator[tuple[int, Node]]:
    """Each node with the number of moves played once it is reached."""
    moves = 0
    for node in nodes:
        moves += ("B" in node) + ("W" in node)
        yield moves, node
