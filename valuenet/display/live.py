"""Boards on which a shipped network runs in the reader's browser. Their code is in `web/`.

A board is given a *plan*: what it is to be, the labels, and what each network was trained for.
"""

import json
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any

import anywidget
import numpy as np
import safetensors.numpy
import traitlets

from valuenet.display.language import current_language, direction, t, translations
from valuenet.display.numerals import POINTS
from valuenet.display.scenes import web_file
from valuenet.errors import BadInput
from valuenet.go.board import BLACK
from valuenet.go.coordinates import from_vertex
from valuenet.go.counting import life, playouts
from valuenet.go.game import Game, game_leading_to
from valuenet.go.patterns import load_rollout_policy
from valuenet.go.position import Position
from valuenet.go.rollouts import MOVES_PER_POINT
from valuenet.go.win_rate import black_win_rate
from valuenet.nets.judges import Judge, judge_for, judges
from valuenet.nets.loading import load_model
from valuenet.play.counter import NETWORKS_SAY
from valuenet.storage import SHIPPED

Plan = dict[str, Any]

LENSES = ("value", "planes", "layers", "tree", "moves")
SIZES = (9, 13, 19)
GENTLE = -1  # in place of a number of simulations


class LiveBoard(anywidget.AnyWidget):
    """In a notebook, the kernel only hands over the weights. On the site, a script does."""

    _esm = web_file("live.js") + "\nexport default valuenetLive.widget;"
    _css = web_file("live.css")
    plan = traitlets.Dict().tag(sync=True)

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan=plan)
        self.on_msg(lambda _, asked, buffers: self._send_weights(asked))

    def _send_weights(self, asked: dict[str, str]) -> None:
        self.send(asked, [weights()[asked["name"]]])

    def __repr__(self) -> str:
        return f"LiveBoard: {self.plan['kind']}"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle: Any = super()._repr_mimebundle_(**options)
        return bundle[0] | {"text/html": as_html(self.plan)}, bundle[1]


def your_position(game: Game | Position, lens: str = "value") -> LiveBoard:
    """A board that opens on a position, or a game's last, and lets the reader play both sides.

    It steps back through the moves, so they must start on an empty board.
    lens: "value", the input "planes", the "layers"' activations, a search "tree", or "moves" for
    ownership and the value after every legal move.
    """
    if lens not in LENSES:
        raise BadInput(f"the lens must be one of {', '.join(LENSES)}, not {lens!r}")
    game = _as_game(game)
    if game.setup or game.turns != Game(game.size, game.komi, game.moves).turns:
        raise BadInput("the game must start on an empty board, and its sides must take turns")
    model = load_model(judge_for(game.size).name)
    values = model.evaluate(map(Position.without_passes, game.positions())).value
    assert values is not None
    moves = [from_vertex(move, game.size) for move in game.moves]
    played = {"size": game.size, "komi": game.komi, "handicap": [], "moves": moves}
    rates = black_win_rate(values, game.turns).astype(float).round(4).tolist()
    return LiveBoard(make_plan(lens, line={"game": played, "rates": rates}))


def _as_game(start: Game | Position) -> Game:
    if isinstance(start, Game):
        return start
    if not isinstance(start, Position):
        raise BadInput(f"your_position takes a Game or a Position, not a {type(start).__name__}")
    game = game_leading_to(start)
    if game is None:
        raise BadInput(
            "this board replays a game from the empty board, with the sides taking turns, but the "
            "position was drawn, set up or edited: show.try_moves and show.board take any position"
        )
    return game


def first_game() -> LiveBoard:
    """A 9×9 game against a gentle opponent, which points out every atari."""
    return LiveBoard(play_plan(sizes=[9], simulations=GENTLE, coaches=True))


def play_plan(
    size: int = 9,
    colour: int = BLACK,
    simulations: int = 0,
    sizes: Iterable[int] = SIZES,
    hints: bool = False,
    coaches: bool = False,
) -> Plan:
    """`web/live/play.js` says what each option does."""
    options = {"size": size, "colour": colour, "simulations": simulations, "sizes": list(sizes)}
    return make_plan("play", options=options | {"hints": hints, "coaches": coaches})


def make_plan(kind: str, **details: Any) -> Plan:
    languages = [language_of(current_language())]
    return {"kind": kind, "languages": languages, "networks": networks()} | details


def networks() -> list[dict[str, Any]]:
    """The shipped judge of each size of board, the smallest first."""
    return [_describe(size, judges()[size]) for size in sorted(judges())]


def language_of(code: str) -> dict[str, Any]:
    """A language as the boards need it, with only the labels that they use."""
    used = json.loads(web_file("live.json"))
    labels = {english: label for english, label in translations(code).items() if english in used}
    return {
        "code": code,
        "direction": direction(code),
        "labels": labels,
        "points": POINTS.get(code),
    }


def as_html(plan: Plan) -> str:
    """The place for a board, which the site's script fills."""
    data = escape(json.dumps(plan, ensure_ascii=False, separators=(",", ":")))
    waiting = t("This board needs JavaScript on the book's site, or a running notebook.")
    return f'<div data-live="{data}">{escape(waiting)}</div>'


def weights() -> dict[str, bytes]:
    """The files that the boards ask for, by name: each network's own, and the counter's."""
    names = [judge.name for judge in judges().values()]
    models = {name: (SHIPPED / f"{name}.safetensors").read_bytes() for name in names}
    return models | {"counter": _counter_file()}


def _counter_file() -> bytes:
    """What `web/engine/counting/` needs to count as the library does."""
    settings = {
        "networks_say": NETWORKS_SAY,
        "moves_per_point": MOVES_PER_POINT,
        "playouts": playouts.PLAYOUTS,
        "learning_share": playouts.LEARNING_SHARE,
        "reply_reach": playouts.REPLY_REACH,
        "largest_sacrifice": playouts.LARGEST_SACRIFICE,
        "sacrifice_credit": playouts.SACRIFICE_CREDIT,
        "sacrifice_reward": playouts.SACRIFICE_REWARD,
        "most_empty_points": life.MOST_EMPTY_POINTS,
        "fewest_stones": life.FEWEST_STONES,
        "most_eye_points": life.MOST_EYE_POINTS,
        "most_boards": life.MOST_BOARDS,
        "deepest": life.DEEPEST,
        "beyond_doubt": life.BEYOND_DOUBT,
    }
    # A browser's exp can differ in the last bit, and one other move changes every later playout.
    strengths = np.exp(load_rollout_policy().weights.astype(np.float32))
    return safetensors.numpy.save({"strengths": strengths}, {"settings": json.dumps(settings)})


@cache
def _describe(size: int, judge: Judge) -> dict[str, Any]:
    """The network that judges this size of board."""
    model = load_model(judge.name)
    opening = model.evaluate([Position(size, model.usual_komi)]).value
    assert opening is not None
    return {
        "name": judge.name,
        "size": size,
        "sizes": model.sizes,
        "komi_range": model.komi_range,
        "usual_komi": model.usual_komi,
        "most_handicap": model.most_handicap,
        "opening_rate": round(float(black_win_rate(opening[0], BLACK)), 4),
        "judge": judge._asdict(),
    }
