"""A game's result in the reader's words."""

import re

import numpy as np

from valuenet.display.language import t
from valuenet.display.numerals import points_in_words
from valuenet.go.game import Game


def count_in_words(area: np.ndarray, komi: float) -> str:
    """For an area (size, size) that is +1 on Black's points and -1 on White's."""
    points = t("Area: Black {black}, White {white}", black=np.sum(area > 0), white=np.sum(area < 0))
    return f"{points} · {komi_in_words(komi)}"


def komi_in_words(komi: float) -> str:
    return t("Komi: {komi}", komi=points_in_words(komi))


def rules_in_words(game: Game) -> str:
    name = {
        "Japanese": t("Japanese rules"),
        "Korean": t("Korean rules"),
        "Chinese": t("Chinese rules"),
        "NZ": t("New Zealand rules"),
    }.get(game.ruleset.name) or t("{name} rules", name=game.ruleset.name)
    return t("{rules} (assumed: the record names none)", rules=name) if game.assumes_rules else name


def result_in_words(result: str) -> str:
    """For a result in SGF's form, such as "B+R". Empty if there is none."""
    if counted := re.fullmatch(r"([BW])\+(\d+(?:\.\d+)?)", result):
        margin = points_in_words(float(counted[2]))
        if counted[1] == "B":
            return t("Black wins by {margin}.", margin=margin)
        return t("White wins by {margin}.", margin=margin)
    return {
        "0": t("The game is drawn."),
        "B+": t("Black wins."),
        "W+": t("White wins."),
        "B+R": t("Black wins by resignation."),
        "W+R": t("White wins by resignation."),
        "B+T": t("Black wins on time."),
        "W+T": t("White wins on time."),
        "B+F": t("Black wins by forfeit."),
        "W+F": t("White wins by forfeit."),
    }.get(result, result)
