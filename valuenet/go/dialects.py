"""What Go servers and editors write in place of standard SGF, and what they mean by it."""

import re
import unicodedata

_BARE_ROOT = r"\((?=\s*[A-Za-z]{1,64}\s*\[)"
_BARE_VARIATION = r"\)(?=\s*;)"
_VALUE = r"\[[^\\\]]*(?:\\.[^\\\]]*)*\]?"
_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_POINTS = r"目|집|호|点|點|points?|pts?|moku"
_HALF = "半|반"

_SIDES = {"B": r"b|black|[黒黑흑]", "W": r"w|white|[白백]"}
_ENDINGS = {
    "R": r"\br\b|res|中押|中盘|中盤|불계",
    "T": r"\bt\b|time|時間|超时|시간",
    "F": r"\bf\b|forf|illegal|反則|반칙|기권",
}


def repair_tree(text: str) -> str:
    """Put back the punctuation that some programs leave out.

    Cyberoro and the Nihon Ki-in omit the `;` that starts a game. Some old editors omit the
    parentheses round the last of several variations.
    """
    if not re.search(f"{_BARE_ROOT}|{_BARE_VARIATION}", text):
        return text
    owed: list[int] = []  # for each open parenthesis, how many must be written to close it

    def repair(token: re.Match[str]) -> str:
        if token["bare_root"] or token[0] == "(":
            owed.append(1)
            return "(;" if token["bare_root"] else "("
        if token[0] != ")" or not owed:
            return token[0]
        closing = ")" * owed.pop()
        if not token["bare_variation"]:
            return closing
        if not owed:
            raise ValueError("the game goes on after its closing parenthesis")
        owed[-1] += 1
        return closing + "("

    tokens = rf"{_VALUE}|(?P<bare_root>{_BARE_ROOT})|(?P<bare_variation>{_BARE_VARIATION})|[()]"
    return re.sub(tokens, repair, text, flags=re.DOTALL)


def parse_komi(info: dict[str, str]) -> float | None:
    """Komi in points from a game's properties, or None if they give none."""
    written = info.get("KM", "")
    if not written and re.search(r"\d", info.get("KO", "")):  # the Nihon Ki-in's KO[黒6目半]
        written = info["KO"].removeprefix("黒")
    if not written:
        return None
    plain = unicodedata.normalize("NFKC", written).replace("\N{MINUS SIGN}", "-")
    match = re.fullmatch(rf"({_NUMBER})\s*(?:{_POINTS})?\s*({_HALF})?", plain[:40])
    if not match:
        raise ValueError(f"komi {written[:20]!r} is not a number")
    komi = float(match[1].replace(",", ".")) + (0.5 if match[2] else 0)

    # Chinese rules state komi in stones, each worth two points. Fox also multiplies by 100.
    if komi >= 200 and komi % 25 == 0:
        return komi / 50 if komi < 400 else komi / 100
    return 2 * komi if komi % 0.5 == 0.25 else komi


def parse_handicap(info: dict[str, str]) -> int:
    written = info.get("HA") or info.get("HD", "")  # Korean servers write HD
    stones = int(written) if re.fullmatch(r"\d{1,3}", written) else 0
    return stones if stones >= 2 else 0  # Fox writes 1 for a game without komi


def standard_result(written: str) -> str:
    """A result in SGF's own form, such as "W+R" for "226수 백불계승". Empty if it names none."""
    text = unicodedata.normalize("NFKC", written[:200]).lower()
    if re.match(r"0$|draw|jigo", text) or re.search("持碁|ジゴ|和棋|무승부", text):
        return "0"
    for side, names in _SIDES.items():
        won = rf"^(?:{names})\s*(?:\+|wins|won)|(?<![a-z])(?:{names})(?=[^黒黑흑白백]*[勝胜승])"
        if match := re.search(won, text):
            return f"{side}+{_standard_ending(text[match.end() :])}"
    return ""


def _standard_ending(text: str) -> str:
    for letter, pattern in _ENDINGS.items():
        if re.search(pattern, text):
            return letter
    if "子" in text:  # a margin in stones and fractions: the winner is enough
        return ""
    number = re.match(rf"\s*(?:by\s*)?({_NUMBER})", text)
    margin = float(number[1].replace(",", ".")) if number else 0.0
    margin += 0.5 if re.search(_HALF, text) else 0
    return f"{margin:g}" if margin > 0 else ""
