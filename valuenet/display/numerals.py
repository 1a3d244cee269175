"""Numbers as the reader writes them. `web/view/numerals.js` does the same in the page.

Code writes them the English way, and each is converted once, on its way to the reader.
"""

import re

from valuenet.display.language import current_language, isolated

DECIMAL_COMMA = {"id"}
# How players say 3, 3.5 and 0.5 points. These include the unit, so their labels leave it out.
POINTS = {
    "ja": {"whole": "{n}目", "and_a_half": "{n}目半", "half": "半目"},
    "ko": {"whole": "{n}집", "and_a_half": "{n}집 반", "half": "반집"},
}

# A word that is a number, but for its sign and punctuation. So not a name, file or version.
_NUMBER = re.compile(
    r"(?<!\S)[(\[]?[-+−±≈~×]?\d+(,\d{3})*(\.\d+)?(e[-+−]?\d+)?(?=[%×]?[)\],;:.?]*(\s|$))"
)
_CODE = re.compile(r"\w[(\[]")  # a call or an index
_COMMA_IN_A_LIST = re.compile(r"(?<=[\d%]),(?= [-+−]?\d)")
_SWAP = str.maketrans(".,", ",.")


def with_local_marks(text: str) -> str:
    """A label or a cell, with the reader's marks for decimals and thousands in its numbers."""
    if current_language() not in DECIMAL_COMMA or _CODE.search(text):
        return text
    local = _NUMBER.sub(lambda found: found[0].translate(_SWAP), text)
    return local if local == text else _COMMA_IN_A_LIST.sub(";", local)


def number(value: float, form: str = "g") -> str:
    """A number for a sentence. `form` is as in an f-string."""
    return isolated(with_local_marks(format(value, form)))


def points_in_words(points: float) -> str:
    """A margin or a komi, such as 3.5 or 3目半."""
    forms = POINTS.get(current_language())
    if forms is None:
        return number(points)
    if points < 0 or points % 1 != 0.5:
        return forms["whole"].format(n=number(points))
    return forms["and_a_half" if points > 1 else "half"].format(n=int(points))
