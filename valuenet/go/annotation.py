"""One game's whole record, comments and variations included, and notes added to a copy of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from sgfmill import sgf_grammar
from sgfmill.sgf_grammar import Coarse_game_tree as Tree

from valuenet.go import dialects
from valuenet.go.board import BLACK
from valuenet.go.coordinates import from_vertex, to_sgf
from valuenet.go.game import Game, RecordError
from valuenet.go.sgf import Node, parse_trees, read_tree, sgf_text

MAX_BYTES = 2 * 2**20
MAX_NESTING = 10_000  # some servers open a variation at every move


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
        if len(data) > MAX_BYTES:
            raise RecordError(f"{source}: it is over the limit of {MAX_BYTES >> 20} MiB")
        text = sgf_text(data, source)
        if dialects.nesting(text) > MAX_NESTING:
            raise RecordError(f"{source}: its variations nest more than {MAX_NESTING:,} deep")
        trees = parse_trees(text, source)
        if not 1 <= number <= len(trees):
            raise RecordError(f"{source}: it has no game {number}")
        name = source if len(trees) == 1 else f"{source}, game {number}"
        game, waiting = read_tree(trees[number - 1], name), [trees[number - 1]]
        while waiting:
            tree = waiting.pop()
            waiting += tree.children
            for node in tree.sequence:
                node.pop("", None)  # a name all in lower case, which SGF cannot write
        return cls(game, trees[number - 1])

    def comments(self) -> list[str]:
        """The main line's comments: before the first move, and then after each."""
        texts: list[list[bytes]] = [[] for _ in range(len(self.game.moves) + 1)]
        for moves, node in _numbered(sgf_grammar.main_sequence_iter(self.tree)):
            texts[moves] += map(sgf_grammar.text_value, node.get("C", ()))
        return [b"\n".join(each).decode() for each in texts]

    def annotated(
        self, comments: Sequence[str], black_rates: np.ndarray, better: Mapping[int, str]
    ) -> bytes:
        """The record as UTF-8 SGF, with more comments, and with each `better` move as a variation.

        `comments` and `black_rates` are by the number of moves played, and `better` by move.
        """
        root = tree = Tree()
        last = -1
        for (moves, node), variations in zip(_numbered(self._nodes()), self._forks(), strict=True):
            node = {name: list(values) for name, values in node.items()}
            if moves != last:
                ours = sgf_grammar.escape_text(comments[moves].encode())
                node["C"] = [b"\n\n".join([*node.get("C", ()), ours])]
                node["SBKV"] = [b"%.1f" % (100 * black_rates[moves])]  # Sabaki's win-rate graph
                if moves in better and tree.sequence:
                    variations = [*variations, self._variation(moves, better[moves])]
            if variations:
                tree.children = [Tree(), *variations]
                tree = tree.children[0]
            tree.sequence.append(node)
            last = moves
        root.sequence[0]["CA"] = [b"UTF-8"]
        return sgf_grammar.serialise_game_tree(root)

    def _nodes(self) -> Iterator[Node]:
        return sgf_grammar.main_sequence_iter(self.tree)

    def _forks(self) -> Iterator[list[Tree]]:
        """For each node of the main line, the variations that are played in its place."""
        trees = [self.tree]
        while trees:
            yield trees[1:]
            yield from ([] for _ in trees[0].sequence[1:])
            trees = trees[0].children

    def _variation(self, move: int, vertex: str) -> Tree:
        tree, size = Tree(), self.game.size
        colour = "B" if self.game.turns[move - 1] == BLACK else "W"
        point = to_sgf(from_vertex(vertex, size), size).encode()
        tree.sequence.append({colour: [point], "C": [b"valuenet: A"]})
        return tree


def _numbered(nodes: Iterable[Node]) -> Iterator[tuple[int, Node]]:
    """Each node with the number of moves played once it is reached."""
    moves = 0
    for node in nodes:
        moves += ("B" in node) + ("W" in node)
        yield moves, node
