"""What Go servers and editors write in place of standard SGF, and what they mean by it."""

import re
import unicodedata
from itertools import accumulate

_BARE_ROOT = r"\((?=\s*[A-Z]{1,2}\[)"
_BARE_VARIATION = r"\)(?=\s*;)"
_VALUE = r"\[[^\\\]]*(?:\\.[^\\\]]*)*\]?"
_MOVE = r";\s*[BW](?=\[)"

# "6.5", "6,5", "6目半", "반집", "3 3/4", "3又3/4子"
_AMOUNT = (
    r"(?=[\d.半반])(?P<whole>\d*[.,]\d+|\d+(?![\d/]))?[ 又]?(?:(?P<above>\d)/(?P<below>[248]))?"
    r"\s*(?:目|집|호|点|點|子|points?|pts?|moku)?\s*(?P<half>[半반])?"
)

# Files that name the first of these encodings often use characters of the second.
WIDER_ENCODINGS = {"gb2312": "gb18030", "gbk": "gb18030", "euc-kr": "cp949", "shift_jis": "cp932"}

_SIDES = {"B": r"b|black|[黒黑흑]", "W": r"w|white|[白백]"}
_ENDINGS = {
    "R": r"\br\b|res|中押|中盘|中盤|불계",
    "T": r"\bt\b|time|時間|时间|超时|시간",
    "F": r"\bf\b|forf|illegal|反則|반칙|기권",
}


def repair_tree(text: str) -> str:
    """Put back the punctuation that some programs leave out.

    Cyberoro and the Nihon Ki-in omit the `;` that starts a game. Some old editors omit the
    parentheses round the last of several variations.
    """
    if text.count(")") <= 1 and not re.search(f"{_BARE_ROOT}|{_BARE_VARIATION}", text):
        return text
    owed: list[int] = []  # for each open parenthesis, how many must be written to close it

    def repair(token: re.Match[str]) -> str:
        if token["bare_root"] or token[0] == "(":
            owed.append(1)
            return "(;" if token["bare_root"] else "("
        if token["move"] and not owed:
            raise ValueError("there are moves outside the game's parentheses")
        if token[0] != ")" or not owed:
            return token[0]
        closing = ")" * owed.pop()
        if not token["bare_variation"]:
            return closing
        if not owed:
            raise ValueError("the game goes on after its closing parenthesis")
        owed[-1] += 1
        return closing + "("

    tokens = rf"{_VALUE}|(?P<bare_root>{_BARE_ROOT})|(?P<bare_variation>{_BARE_VARIATION})"
    tokens += rf"|(?P<move>{_MOVE})|[()]"
    return re.sub(tokens, repair, text, flags=re.DOTALL)


def nesting(text: str) -> int:
    """How deep the variations go, found without parsing them."""
    brackets = re.sub(rf"{_VALUE}|[^()[]+", "", text, flags=re.DOTALL)
    return max(accumulate(1 if bracket == "(" else -1 for bracket in brackets), default=0)


def parse_komi(info: dict[str, str]) -> float | None:
    """Komi in points from a game's properties, or None if they give none."""
    written = info.get("KM", "")
    if not written and re.search(r"\d", info.get("KO", "")):  # the Nihon Ki-in's KO[黒6目半]
        written = info["KO"].removeprefix("黒")
    plain = _plain(written)
    if not re.search(r"[\d半반]", plain):  # empty, "?" or "none"
        return None
    amount = re.fullmatch(rf"[+-]?{_AMOUNT}", plain)
    if not amount:
        raise ValueError(f"komi {written[:20]!r} is not a number")
    komi = _number(amount) * (-1 if plain.startswith("-") else 1)

    # Chinese rules state komi in stones, each worth two points. Fox also multiplies by 100.
    if komi >= 200 and komi % 25 == 0:
        return komi / 50 if komi < 400 else komi / 100
    return 2 * komi if "子" in plain or komi in (2.25, 2.75, 3.25, 3.75) else komi


def parse_handicap(info: dict[str, str]) -> int:
    written = info.get("HA") or info.get("HD", "")  # Korean servers write HD
    stones = int(written) if re.fullmatch(r"\d{1,3}", written) else 0
    return stones if stones >= 2 else 0  # Fox writes 1 for a game without komi


def standard_result(written: str) -> str:
    """A result in SGF's own form, such as "W+R" for "226수 백불계승". Empty if it names none."""
    text = _plain(written)
    if re.match(r"0$|draw|jigo", text) or re.search("持碁|ジゴ|和棋|무승부", text):
        return "0"
    for side, names in _SIDES.items():
        won = rf"^(?:{names})\s*(?:\+|wins|won)|(?<![a-z])(?:{names})(?=[^黒黑흑白백]*[勝胜승])"
        if match := re.search(won, text):
            return f"{side}+{_standard_ending(text, match.end())}"
    return ""


def _standard_ending(text: str, after_winner: int) -> str:
    if amount := re.match(rf"\s*(?:by\s*|[勝胜])?{_AMOUNT}", text[after_winner:]):
        margin = _number(amount)
        in_stones = "子" in amount[0] or margin % 0.5 == 0.25
        return f"{2 * margin if in_stones else margin:g}" if margin else ""
    return next((letter for letter, words in _ENDINGS.items() if re.search(words, text)), "")


def _number(amount: re.Match[str]) -> float:
    fraction = int(amount["above"]) / int(amount["below"]) if amount["above"] else 0
    return float((amount["whole"] or "0").replace(",", ".")) + fraction + 0.5 * bool(amount["half"])


def _plain(written: str) -> str:
    """In lower case, with ordinary digits and signs."""
    spaced = re.sub("([¼½¾])", r" \1", written[:200].replace("\N{MINUS SIGN}", "-"))
    return unicodedata.normalize("NFKC", spaced).replace("\N{FRACTION SLASH}", "/").lower().strip()
