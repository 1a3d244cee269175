"""A game's result in the reader's words."""

from valuenet.display.language import isolated, t


def result_in_words(result: str) -> str:
    """For a result in SGF's form, such as "B+R". Empty if there is none."""
    winner, _, how = result.partition("+")
    if how[:1].isdigit():
        if winner == "B":
            return t("Black wins by {margin}.", margin=isolated(how))
        return t("White wins by {margin}.", margin=isolated(how))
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
