"""A game's win rates and leads as plain text, for `valuenet evaluate`."""

from valuenet.display.results import result_in_words, rules_in_words
from valuenet.errors import printable
from valuenet.go.game import Game
from valuenet.go.position import COLOUR_NAMES
from valuenet.go.win_rate import black_win_rate
from valuenet.nets.model import Model
from valuenet.review.final_count import end_on_count
from valuenet.review.judging import black_signs, judge_game

BAR_WIDTH = 20


def game_report(game: Game, model: Model, extrapolate: bool = False) -> str:
    """A heading, and one line for the position after each move."""
    judgement = judge_game(game, model, extrapolate)
    tally = end_on_count(game, judgement, model)
    _, values, leads, _, is_guess = judgement
    leads = None if leads is None else black_signs(game) * leads
    conditions = f"{game.size}x{game.size}, {rules_in_words(game)}, komi {game.komi:g}"
    if game.handicap_stones:
        conditions += f", {game.handicap_stones} handicap stones"
    if game.compensation and not game.ruleset.by_territory:
        conditions += f" (White gets {game.compensation} more points for them)"

    method = f"Judged by {model.name}, with no search"
    if tally is not None:
        method += ". The last figures are the count's"
    if is_guess:
        method += ". It was not trained for such a game, so these are guesses"

    lines = [
        game.source,
        f"Black: {game.black or '?'}   White: {game.white or '?'}",
        f"{conditions}. {result_in_words(game.result) or 'The result is unknown.'}",
        method,
        "",
        "Move  Played       Black's win rate" + ("" if leads is None else f"{'Lead':>18}"),
    ]
    for number, rate in enumerate(black_win_rate(values, game.turns)):
        move = f"{COLOUR_NAMES[game.turns[number - 1]]} {game.moves[number - 1]}" if number else ""
        bar = "#" * round(rate * BAR_WIDTH)
        lead = "" if leads is None else f"{'BW'[int(leads[number] < 0)]}+{abs(leads[number]):.1f}"
        lines.append(f"{number:4}  {move:11} {rate:6.1%}  {bar:.<{BAR_WIDTH}}{lead:>8}".rstrip())
    return "\n".join(map(printable, lines))
