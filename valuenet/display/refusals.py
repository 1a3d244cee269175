"""Why a record cannot be reviewed, in the reader's language."""

from valuenet.display.language import isolated, t
from valuenet.display.numerals import number
from valuenet.errors import BadInput, Kind


def refusal_in_words(error: BadInput) -> str:
    """An error with no kind, such as one from a reader's own network, stays in English."""
    if error.kind is None:
        return isolated(error)
    facts = {name: number(fact, ".10g") for name, fact in error.facts.items()}
    return sentences()[error.kind].format(**facts)


def sentences() -> dict[Kind, str]:
    return {
        "unreadable file": t("The browser could not read the file."),
        "large file": t("The file is over the limit of {mebibytes} MiB."),
        "not a record": t("The file is not in SGF, GIB or NGF format."),
        "UGF": t("The file is in Pandanet's UGF format. Open it there, and save it as SGF."),
        "not Go": t("It is not a game of Go."),
        "cut short": t("The file is cut short. Download or save it again."),
        "damaged": t("The file is damaged."),
        "damaged line": t("The file is damaged at line {line}."),
        "damaged move": t("Move {move} is damaged, or is not on the board."),
        "impossible move": t("The board is impossible at move {move}."),
        "too long": t("It has too many moves, stones or variations."),
        "no moves": t("It has no moves."),
        "impossible size": t("Its board must be square, with {lowest} to {highest} lines."),
        "untrained size": t("The judge was not trained on boards of {size} lines."),
        "unreadable komi": t("Its komi is not a number."),
        "mistyped komi": t("Type the komi as a number, such as 6.5."),
        "no komi": t("It gives no komi. Type one in the box above."),
        "untrained komi": t("The judge knows komi from {lowest} to {highest}, but not {komi}."),
        "unplaced handicap": t("It does not say where its handicap stones are."),
        "untrained handicap": t("It has too many handicap stones. The judge's limit is {most}."),
        "set-up stones": t("It has stones that were set up, and the judge knows only real games."),
        "no value head": t("The model has no value head, so it cannot judge a position."),
    }
