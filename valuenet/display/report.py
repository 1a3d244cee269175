"""A game's win rates and leads as plain text, for `valuenet evaluate`."""

from valuenet.analysis.review import as_judged, black_signs, naming
from valuenet.display.win_rate import black_win_rate
from valuenet.go.game import Game
from valuenet.go.position import COLOUR_NAMES
from valuenet.nets.model import Model

BAR_WIDTH = 20


def game_report(game: Game, model: Model, extrapolate: bool = False) -> str:
    """A heading, and one line for the position after each move."""
    with naming(game):
        judged, is_guess = as_judged(game, model, extrapolate)
    answers = model.evaluate(judged.positions(), all_symmetries=True, extrapolate=extrapolate)
    assert answers.value is not None
    leads = None if answers.lead is None else black_signs(game) * answers.lead

    lines = [
        _printable(game.source),
        f"Black: {_printable(game.black)}   White: {_printable(game.white)}",
        f"{game.size}x{game.size}, komi {game.komi:g}, result {game.result or 'unknown'}",
        f"Judged by {_printable(model.name)}, with area scoring and no search"
        + ". It was not trained for such a game, so these are guesses" * is_guess,
        "",
        "Move  Played       Black's win rate" + ("" if leads is None else f"{'Lead':>18}"),
    ]
    for number, rate in enumerate(black_win_rate(answers.value, game.turns)):
        move = f"{COLOUR_NAMES[game.turns[number - 1]]} {game.moves[number - 1]}" if number else ""
        bar = "#" * round(rate * BAR_WIDTH)
        lead = "" if leads is None else f"{'BW'[int(leads[number] < 0)]}+{abs(leads[number]):.1f}"
        lines.append(f"{number:4}  {move:11} {rate:6.1%}  {bar:.<{BAR_WIDTH}}{lead:>8}".rstrip())
    return "\n".join(lines)


def _printable(name: str) -> str:
    """A name from a record, without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in name) or "?"
