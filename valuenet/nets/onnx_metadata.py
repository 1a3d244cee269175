"""What an exported file says of itself: enough to write its planes anywhere, and test them."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from valuenet import __version__
from valuenet.data.inputs import Inputs, encode
from valuenet.go import ladders
from valuenet.go import planes as plane
from valuenet.go.coordinates import vertices
from valuenet.go.position import Position

if TYPE_CHECKING:
    from valuenet.nets.model import Model

CONVENTIONS = (
    "A network for Go, counted by area. Every entry of this metadata is JSON. A point's index "
    "is row * board_size + column, from the top left, and a pass is board_size * board_size. 'Own' "
    "means the side to move, and every input and output is for that side. Suicide is illegal, and "
    "so is a move that repeats an earlier arrangement of the stones (positional superko). "
    "komi_range is of White's komi; outside it, answers can be far off."
)
INPUT_MEANINGS = {
    "planes": "float32 (n, 49, board_size, board_size): zeros and ones. See 'planes'.",
    "komi": "float32 (n,): White's komi if White is to move, and minus that if Black is.",
    "passed": "float32 (n,): 1 if the last move was a pass, and otherwise 0.",
}
OUTPUT_MEANINGS = {
    "value": "(n,): the expected result, from -1 (a loss) to 1 (a win).",
    "policy": "(n, board_size * board_size + 1): logits by index. Take a softmax over legal moves.",
    "ownership": "(n, board_size, board_size): from -1 (the opponent's point) to 1 (an own point).",
    "lead": "(n,): the expected margin in points, after komi.",
}
COUNTS = (
    "A feature of 8 planes is a count: they stand for 1, 2, ..., 7, and 8 or more. 0 sets none. "
    "Planes 20 to 46 are 0 wherever a move is illegal."
)
LADDERS = (
    "The hunter tries both liberties of a prey that has two. The prey, in atari, tries extending, "
    "and capturing any neighbouring chain in atari. Three liberties are an escape. Reading uses "
    f"simple ko, and a prey that lasts {ladders.MAX_DEPTH} moves, or {ladders.MAX_STEPS} steps of "
    "reading, has escaped."
)
FEATURES = {  # by first plane
    plane.OWN_STONE: "The point has an own stone.",
    plane.ENEMY_STONE: "The point has an opposing stone.",
    plane.EMPTY_POINT: "The point is empty.",
    plane.ONES: "Always 1.",
    plane.TURNS_SINCE: "Turns since the stone here was played. The last move is 1 turn ago, a pass "
    "is a turn, and a set-up stone counts as 8 or more.",
    plane.LIBERTIES: "Liberties of the chain here.",
    plane.CAPTURE_SIZE: "Stones that a move here captures.",
    plane.SELF_ATARI_SIZE: "Stones in the chain of a move here, if it is left with one liberty.",
    plane.LIBERTIES_AFTER: "Liberties of the chain of a move here, after its captures.",
    plane.LADDER_CAPTURE: "A move here puts an opposing chain with two liberties in atari, and a "
    "ladder catches it.",
    plane.LADDER_ESCAPE: "A move here saves an own chain in atari, and no ladder then catches it.",
    plane.SENSIBLE: "A move here is legal and fills no own eye. An eye has only own stones as "
    "neighbours, and at most one opposing stone on its diagonals, or none if it is on the edge.",
    plane.ZEROS: "Always 0.",
    plane.BLACK_TO_MOVE: "1 everywhere if Black is to move.",
}
VECTORS = (
    "Play each vector's moves, which are indices, on an empty board: Black first, then in turn. "
    "Its 'planes' lists, for each plane, the points that are 1. Its 'outputs' are this file's for "
    "that position, to within about 0.001."
)
# They are played in the bottom left corner, so they fit every board from 5×5 up.
KO = "B3 C3 A2 D2 B1 C1 E5 B2 C2"
LADDER = "A2 B2 B1 pass C1"
GAMES = {
    "the empty board": "",
    "a pass": "A1 pass",
    "a capture in the corner": "A1 A2 pass B1",
    "two stones can be captured": "A1 A2 B1 B2 E5",
    "a ko that may not be retaken": KO,
    "the ko may be retaken after a threat": f"{KO} E4 D5",
    "a ladder works": f"{LADDER} pass",
    "its prey cannot escape": f"{LADDER} pass B3",
    "the ladder is broken": f"{LADDER} D4",
    "its prey can escape": f"{LADDER} D4 B3",
    "a true eye and a false one": "A2 pass B1 pass B2 pass C2 pass D1 D2",
}
RANDOM_STAGES = 4  # each of a third as many moves as the board has points


def metadata(
    model: "Model", size: int, input_names: list[str], run: Callable[[Inputs], dict[str, Tensor]]
) -> dict[str, str]:
    """`run` gives the outputs that the file will give."""
    vectors = list(_test_vectors(Position(size, model.usual_komi), run))
    ends = [*list(FEATURES)[1:], plane.PLANES]
    features = [
        {"first": first, "count": end - first, "meaning": FEATURES[first]}
        for first, end in zip(FEATURES, ends, strict=True)
    ]
    entries = {
        "about": CONVENTIONS,
        "model": Path(model.name).name,  # the file is shared, so it names no folder
        "valuenet_version": __version__,
        "feature_version": plane.FEATURE_VERSION,
        "board_size": size,
        "komi_range": [float(np.nan_to_num(komi)) for komi in model.komi_range],
        "most_handicap": model.most_handicap,
        "inputs": {name: INPUT_MEANINGS[name] for name in input_names},
        "outputs": {
            name: OUTPUT_MEANINGS.get(name, "A head that the network's author added.")
            for name in vectors[0]["outputs"]
        },
        "planes": {"features": features, "counts": COUNTS, "ladders": LADDERS},
        "test_vectors": {"about": VECTORS, "vectors": vectors},
    }
    return {
        key: json.dumps(value, separators=(",", ":"), default=np.generic.item)
        for key, value in entries.items()
    }


def _test_vectors(
    start: Position, run: Callable[[Inputs], dict[str, Tensor]]
) -> Iterator[dict[str, Any]]:
    for name, moves in _games(start):
        position = start
        for move in moves:
            position = position.play(move)
        inputs = encode([position])
        with torch.no_grad():
            outputs = run(inputs)
        yield {
            "name": name,
            "moves": moves,
            "white_komi": position.komi,
            "planes": [np.flatnonzero(each).tolist() for each in plane.feature_planes(position)],
            "komi": inputs.komi[0],
            "passed": inputs.passed[0],
            "outputs": {
                name: head[0].double().numpy().round(4).tolist() for name, head in outputs.items()
            },
        }


def _games(start: Position) -> Iterator[tuple[str, list[int]]]:
    """The `GAMES` that fit the board, and then random play, which reaches the rarer planes."""
    names = vertices(start.size)
    for name, moves in GAMES.items():
        if set(moves.split()) <= set(names):
            yield name, [names.index(move) for move in moves.split()]

    random, position, played = np.random.RandomState(0), start, []
    for _ in range(RANDOM_STAGES):
        for _ in range(start.size**2 // 3):
            sensible = np.flatnonzero(plane.feature_planes(position)[plane.SENSIBLE])
            played.append(int(random.choice(sensible)) if len(sensible) else start.size**2)
            position = position.play(played[-1])
        yield f"{len(played)} random moves", played.copy()
