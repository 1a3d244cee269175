"""Playing the network, and showing a review, in a notebook."""

import itertools
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from valuenet.display import live, scenes
from valuenet.display.language import t
from valuenet.display.results import count_in_words, komi_in_words, result_in_words
from valuenet.display.tables import block
from valuenet.display.viewers import illegal_reasons
from valuenet.display.widget import Board
from valuenet.errors import BadInput
from valuenet.go.board import BLACK, WHITE
from valuenet.go.counting.agreed import Count
from valuenet.go.game import Game, counted_result
from valuenet.go.position import IllegalMove
from valuenet.go.rulesets import CHINESE
from valuenet.go.win_rate import black_win_rate
from valuenet.nets.judges import judge_for, judges
from valuenet.nets.loading import as_model
from valuenet.nets.model import Model
from valuenet.play.person import PersonsGame
from valuenet.records.sgf import format_sgf
from valuenet.review import page as review_page
from valuenet.review.reviewer import Review

HINTS = 3


class Panel(widgets.VBox):
    """Widgets in a column, with some HTML to stand in for them where there is no kernel."""

    def __init__(self, children: list[Any], static: Callable[[], str]) -> None:
        super().__init__(children)
        self._static = static

    def __repr__(self) -> str:
        return type(self).__name__

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | {"text/html": self._static()}


class PlayPanel(Panel):
    """Click the board to play. In the final count, a click marks a chain dead or alive."""

    def __init__(self, size: int, colour: int, simulations: int, model: Model | None) -> None:
        self.simulations, self.model = simulations, model
        self.game = self._game(size, colour)
        self._left: list[PersonsGame] = []  # for new games; Undo goes back to them
        self._stamps = itertools.count()
        narrow = {"layout": {"width": "auto"}}
        sizes = {f"{n}×{n}": n for n in (model.sizes if model else judges())}
        named = narrow | {"style": {"description_width": "auto"}}
        self.size = widgets.Dropdown(options=sizes, value=size, description=t("Go board"), **named)
        colours = {t("I play Black"): BLACK, t("I play White"): WHITE}
        self.colour = widgets.Dropdown(
            options=colours, value=colour, description=t("Colour"), **named
        )
        self.hints = widgets.Checkbox(True, description=t("Show hints"), indent=False, **narrow)
        self.board, self.link = Board(self._scene()), widgets.HTML()
        actions = {
            t("Pass"): lambda: self.game.play("pass"),
            t("Undo"): self._undo,
            t("Count"): lambda: self.game.count(),
            t("New game"): self._new_game,
        }
        self.buttons = {name: widgets.Button(description=name, **narrow) for name in actions}
        for button in self.buttons.values():
            button.on_click(lambda button: self._act(actions[button.description]))
        self.board.on_click(self._click)
        self.hints.observe(lambda _: self._draw(), "value")
        row = [*self.buttons.values(), self.size, self.colour, self.hints, self.link]
        controls = widgets.HBox(row, layout={"flex_flow": "row wrap", "justify_content": "center"})
        super().__init__([self.board, controls], self._without_a_kernel)
        self._act(lambda: None)

    def _click(self, point: int) -> None:
        if not self.game.is_networks_turn:
            self._act(lambda: self.game.click(point))

    def _new_game(self) -> None:
        if self.game.has_begun:
            self._left.append(self.game)
        self.game = self._game(self.size.value, self.colour.value)

    def _undo(self) -> None:
        if self._can_go_back:
            self.game = self._left.pop()
            self.size.value, self.colour.value = self.game.position.size, self.game.colour
        else:
            self.game.undo()

    @property
    def _can_go_back(self) -> bool:
        return bool(self._left) and not (self.game.has_begun or self.game.tally)

    def _game(self, size: int, colour: int) -> PersonsGame:
        model = self.model or as_model(judge_for(size).name)
        if not model.traits.has_value:
            raise BadInput(f"{model.name} has no value head, which the graph needs")
        start = Game(size, model.usual_komi, (), rules=CHINESE.name)
        return PersonsGame(model, start, colour, self.simulations)

    def _act(self, action: Callable[[], None]) -> None:
        try:
            action()
        except IllegalMove as error:
            self._draw(illegal_reasons()[error.reason])
            return
        if self.game.is_networks_turn:
            self._draw(t("The network is thinking…"))
            with self._buttons_off():
                self.game.answer()
        self._draw(t("Undo brings back the game before this one.") if self._can_go_back else "")

    @contextmanager
    def _buttons_off(self) -> Iterator[None]:
        """A press would wait for the network's move, and then act on a board not yet seen."""
        for button in self.buttons.values():
            button.disabled = True
        try:
            yield
        finally:
            for button in self.buttons.values():
                button.disabled = False

    def _draw(self, note: str = "") -> None:
        self.board.scene = self._scene(note) | {"stamp": next(self._stamps)}
        sgf = format_sgf(self.game.record()).encode()
        self.link.value = _download(t("Save this game"), "game.sgf", sgf)

    def _scene(self, note: str = "") -> scenes.Scene:
        game, position = self.game, self.game.position
        rates = black_win_rate(game.values, [p.to_move for p in game.positions])
        frame = scenes.frame(position, scenes.move_caption(position, rates[-1], game.black_lead))
        taken = {"black": game.game.captured_by(BLACK), "white": game.game.captured_by(WHITE)}
        captures = t("Captures: Black {black}, White {white}", **taken)
        frame["note"] = f"{captures} · {komi_in_words(position.komi)}\n{note}".strip()
        if game.tally:
            frame |= _count(game, game.tally)
        elif self.hints.value and not game.is_networks_turn:
            best = np.argsort(-game.policy[:-1])[:HINTS].tolist()
            chances = {index: round(100 * float(game.policy[index])) for index in best}
            frame["marks"] = {index: str(chance) for index, chance in chances.items() if chance}
        lines, moves = {t("Black's win rate"): rates}, range(max(len(rates), 20))
        graph = scenes.graph(lines, moves, t("Moves played"), scenes.PERCENT_TICKS, False)
        return scenes.scene(position.size, [frame], graph=graph)

    def _without_a_kernel(self) -> str:
        if self.model is None:  # the shipped networks can run in the page
            size, colour = self.game.position.size, self.game.colour
            return live.as_html(live.play_plan(size, colour, self.simulations, hints=True))
        return scenes.as_html(self._scene(t("To play, run this chapter as a notebook.")))


def _count(game: PersonsGame, tally: Count) -> scenes.Frame:
    """What a frame shows of the count. Only that of a finished game names a winner."""
    notes = [
        count_in_words(tally.area, game.position.komi),
        t("Faded stones are dead. Click a chain to change that."),
    ]
    if tally.gaps.any():
        notes.append(t("A border is still open where the marks are, so this count is a guess."))
    if not game.position.is_over:
        notes.append(t("The game is not over. Undo goes back to it."))
    result = result_in_words(counted_result(tally.margin))
    estimate = t("Estimate: {lead}", lead=scenes.lead_in_words(tally.margin))
    return {
        "caption": result if game.is_decided else estimate,
        "note": "\n".join(notes),
        "dead": np.flatnonzero(tally.dead).tolist(),
        "owners": scenes.owners(tally.area),
        "marks": dict.fromkeys(np.flatnonzero(tally.gaps).tolist(), "?"),
    }


def play(
    size: int | None = None,
    colour: int = BLACK,
    simulations: int = 100,
    model: Model | str | Path | None = None,
) -> PlayPanel:
    """A board on which the reader plays `model`, or else the shipped model for the size."""
    if model is None:
        return PlayPanel(size or 9, colour, simulations, None)
    model = as_model(model)
    chosen = size if size and size in model.sizes else model.board_size
    return PlayPanel(chosen, colour, simulations, model)


def review(judged: Review) -> Panel:
    """A review's board and turning points, with links that save its page and its SGF."""
    board = Board(review_page.review_scene(judged) | {"shortcuts": review_page.shortcuts(judged)})
    summary = block(review_page.notebook_summary(judged)).data
    links = [
        _download(t("Save the page"), "review.html", review_page.review_page(judged).encode()),
        _download(t("Save the annotated record"), "review.sgf", review_page.annotated_sgf(judged)),
    ]
    text = widgets.HTML(summary + block(" · ".join(links)).data)
    return Panel([board, text], lambda: scenes.as_html(board.scene) + summary)


def _download(label: str, name: str, content: bytes) -> str:
    address = f"data:application/octet-stream;base64,{b64encode(content).decode()}"
    style = "color: inherit; text-decoration: underline"  # legible in any theme
    return f'<a download="{name}" href="{address}" style="{style}">{escape(label)}</a>'
