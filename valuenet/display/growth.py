"""A search tree as it grows: four frames for each simulation."""

from collections.abc import Sequence

from valuenet.display.language import t
from valuenet.display.numerals import number
from valuenet.display.scenes import Frame, frame, move_name, scene
from valuenet.display.widget import Board
from valuenet.go.board import WHITE
from valuenet.go.coordinates import from_vertex
from valuenet.go.position import Position

Path = tuple[str, ...]  # the moves from the root to a node


def search_viewer(root: Position, simulations: Sequence[tuple[Sequence[str], float]]) -> Board:
    """A simulation is its moves from the root, and its leaf's value for the side to move."""
    places = _layout([tuple(moves) for moves, _ in simulations])
    totals: dict[Path, list[float]] = {(): []}  # the values backed up, for each move's own player
    frames = []

    def add(n: int, path: Path, caption: str, leaf_value: float | None = None) -> None:
        heading = t("Simulation {n}", n=n)
        tree = _nodes(root, totals, places, path, leaf_value)
        frames.append(_line_of_play(root, path, f"{heading} · {caption}") | {"tree": tree})

    for n, (moves, value) in enumerate(simulations, 1):
        path = tuple(moves)
        add(n, path[:-1], t("Select: follow the highest Q + U down the tree."))
        totals.setdefault(path, [])
        add(n, path, t("Expand: add one new position."))
        said = number(value, "+.2f")
        add(
            n,
            path,
            t("Evaluate: its value is {value} for the side to move.", value=said),
            value,
        )
        for depth in range(len(path), 0, -1):
            value = -value
            totals[path[:depth]].append(value)
        add(n, path, t("Back up: the sign turns at every move."))
    return Board(scene(root.size, frames, milliseconds=1100))


def _line_of_play(root: Position, path: Path, caption: str) -> Frame:
    position = root
    for move in path:
        position = position.play(move)
    marks = {from_vertex(move, root.size): str(n) for n, move in enumerate(path, 1)}
    return frame(position, caption, marks=marks)


def _layout(paths: list[Path]) -> dict[Path, tuple[float, float]]:
    """The finished tree's tips stand side by side, and each other node above its own."""
    tips = sorted({p for p in paths if not any(q[: len(p)] == p and q != p for q in paths)})
    deepest, places = max(map(len, paths)), {}
    for path in [(), *paths]:
        below = [n for n, tip in enumerate(tips) if tip[: len(path)] == path]
        x = (below[0] + below[-1]) / 2 / (len(tips) - 1) if len(tips) > 1 else 0.5
        places[path] = x, len(path) / deepest
    return places


def _nodes(
    root: Position,
    totals: dict[Path, list[float]],
    places: dict[Path, tuple[float, float]],
    lit: Path,
    leaf_value: float | None,
) -> list[dict[str, object]]:
    paths, nodes = list(totals), []
    for path, values in totals.items():
        text = [move_name(path[-1]) if path else "s"]
        if values:
            text += [f"N {len(values)}", f"Q {number(sum(values) / len(values), '+.2f')}"]
        elif path == lit and leaf_value is not None:
            text.append(f"V {number(leaf_value, '+.2f')}")
        x, y = places[path]
        black_moved = (root.to_move == WHITE) == (len(path) % 2 == 0)
        node = {"x": x, "y": y, "parent": paths.index(path[:-1]), "text": text}
        nodes.append(node | {"black": black_moved, "lit": lit[: len(path)] == path})
    return nodes
