"""A board on which a small value network trains in the reader's browser. See `web/training/`."""

import json
import uuid
from functools import cache
from html import escape
from itertools import islice
from typing import Any

import anywidget
import traitlets

from valuenet.data.dataset import Dataset
from valuenet.display.language import current_language, t
from valuenet.display.plans import language_of
from valuenet.display.scenes import web_file
from valuenet.go.board import BLACK
from valuenet.go.coordinates import from_vertex
from valuenet.go.game import Game
from valuenet.records.files import bundled_games

GAMES = 1000  # to train on, and as many again to test on
GAMES_READ = 2200  # enough to leave that many, without the draws and duplicates
FIRST_CODE = ord("(")  # of the character for move 0. Then all 82 moves are printable ASCII.


class TrainingBoard(anywidget.AnyWidget):
    """Its plan holds the games, so it asks nothing of a kernel or a server."""

    _esm = web_file("training.js") + "\nexport default valuenetTraining.widget;"
    _css = web_file("viewer.css") + web_file("training.css")
    plan = traitlets.Dict().tag(sync=True)

    def __repr__(self) -> str:
        return "TrainingBoard"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle: Any = super()._repr_mimebundle_(**options)
        return bundle[0] | {"text/html": as_html(self.plan)}, bundle[1]


def training_board() -> TrainingBoard:
    """The reader chooses the data and the remedies, and watches a dense network train on them."""
    games = [_packed(game) for game in distinct_games()]
    language = language_of(current_language())
    plan = {"unseen": games[:GAMES], "pool": games[GAMES:], "first_code": FIRST_CODE}
    return TrainingBoard(plan=plan | {"language": language})


@cache
def distinct_games() -> list[Game]:
    """Bundled 9×9 games. None is drawn, so always answering 0 has one error on any of them."""
    won = [game for game in islice(bundled_games(), GAMES_READ) if game.outcome_for(BLACK)]
    _, distinct = Dataset.numbered(won)
    return [won[number] for number in distinct[: 2 * GAMES]]


def _packed(game: Game) -> str:
    """The winner, B or W, and then a character for each move."""
    moves = (chr(FIRST_CODE + from_vertex(move, game.size)) for move in game.moves)
    return ("B" if game.outcome_for(BLACK) == 1 else "W") + "".join(moves)


def as_html(plan: dict[str, Any]) -> str:
    """The board and all that runs it, for a page with no kernel."""
    name = f"vn-{uuid.uuid4().hex[:12]}"
    data = json.dumps(plan, ensure_ascii=False, separators=(",", ":"))
    data = data.replace("<", "\\u003c")  # stays in the script
    start = f'valuenetTraining.mount(document.getElementById("{name}"), {data});'
    style = f"<style>{web_file('viewer.css')}{web_file('training.css')}</style>"
    waiting = t("This board needs JavaScript on the book's site, or a running notebook.")
    script = f'<script type="module">\n{web_file("training.js")}\n{start}\n</script>'
    return f'{style}<div id="{name}">{escape(waiting)}</div>{script}'
