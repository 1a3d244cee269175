"""A game's win rates as plain text, for `valuenet evaluate`."""

from valuenet.analysis.review import as_judged
from valuenet.display.win_rate import black_win_rate
from valuenet.go.game import Game
from valuenet.go.position import COLOUR_NAMES
from valuenet.nets.model import Model

BAR_WIDTH = 20


def game_report(game: Game, model: Model, extrapolate: bool = False) -> str:
    """A heading, and one line for the position after each move."""
    try:
        judged, is_guess = as_judged(game, model, extrapolate)
    except ValueError as error:
        raise type(error)(f"{game.source}: {error}") from None
    values = model.evaluate(judged.positions(), all_symmetries=True, extrapolate=extrapolate).value
    if values is None:
        raise ValueError(f"{model.name} has no value head")

    lines = [
        _printable(game.source),
        f"Black: {_printable(game.black)}   White: {_printable(game.white)}",
        f"{game.size}x{game.size}, komi {game.komi:g}, result {game.result or 'unknown'}",
        f"Judged by {model.name}, with area scoring and no search"
        + ". It was not trained for such a game, so these are guesses" * is_guess,
        "",
        "Move  Played       Black's win rate",
    ]
    for number, rate in enumerate(black_win_rate(values, game.turns)):
        move = f"{COLOUR_NAMES[game.turns[number - 1]]} {game.moves[number - 1]}" if number else ""
        bar = "#" * round(rate * BAR_WIDTH)
        lines.append(f"{number:4}  {move:11} {rate:6.1%}  {bar:.<{BAR_WIDTH}}")
    return "\n".join(lines)


def _printable(name: str) -> str:
    """A name from a record, without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in name) or "?"
