"""A `Game` as the page's JavaScript holds it (`web/engine/game.js`). Points are move indices."""

from typing import Any

from valuenet.go.coordinates import from_vertex, to_vertex
from valuenet.go.game import Game, SetUp

Data = dict[str, Any]


def as_data(game: Game) -> Data:
    setup = [
        {"afterMoves": after_moves, "colour": colour, "point": from_vertex(vertex, game.size)}
        for after_moves, colour, vertex in game.setup
    ]
    return {
        "size": game.size,
        "komi": game.komi,
        "rules": game.ruleset.name,
        "handicap": game.handicap,
        "setup": setup,
        "moves": [from_vertex(move, game.size) for move in game.moves],
        "turns": list(game.turns),
        "result": game.result,
    }


def from_data(data: Data) -> Game:
    size = data["size"]
    setup = tuple(
        SetUp(stone["afterMoves"], stone["colour"], to_vertex(stone["point"], size))
        for stone in data["setup"]
    )
    return Game(
        size,
        data["komi"],
        tuple(to_vertex(move, size) for move in data["moves"]),
        tuple(data["turns"]),
        setup,
        result=data.get("result", ""),
        handicap=data["handicap"],
        rules=data["rules"],
    )
