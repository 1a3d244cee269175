"""What Go servers and editors write in place of standard SGF, and what they mean by it."""

import math
import re
import unicodedata

from valuenet.errors import BadInput

# "6.5", "6,5", "6目半", "반집", "3 3/4", "3又3/4子"
AMOUNT = (
    r"(?=[\d.半반])(?P<whole>\d*[.,]\d+|\d+(?![\d/]))?[ 又]?(?:(?P<above>\d)/(?P<below>[248]))?"
    r"\s*(?:目|집|호|点|點|子|points?|pts?|moku)?\s*(?P<half>[半반])?"
)
AFTER_SIDE = rf"^\s*(?:s?\s*by\s*|[棋方]?[勝胜])?{AMOUNT}"
HAS_AMOUNT = r"[\d半반]"
# After a decimal there can only be its unit, which need not have been decoded rightly.
DECIMAL_AND_UNIT = r"([0-9][.,][0-9]+) *[^ -~子].*"
KOMI_IN_STONES = (2.25, 2.75, 3.25, 3.75)

SIGNS = str.maketrans(
    "\N{MINUS SIGN}\N{FRACTION SLASH}\N{ARABIC DECIMAL SEPARATOR}\N{ARABIC COMMA}",
    "-/.,",
    "\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}\N{ARABIC LETTER MARK}",  # unseen, beside a sign
)

FOX_KOMI, FOX_CHINESE_KOMI = 6.5, 7.5
SMALLEST_MARGIN = 0.25  # in stones

_SIDES = {"B": r"b|black|[黒黑흑]|ด\u0e4d\u0e32", "W": r"w|white|[白백]|ขาว"}
_WON = r"^(?:{0})\s*(?:\+|wins?|won|ชนะ(?:ด้วยแต้ม!?)?|(?=[\d.]+\s*win)|棋(?=\d))"
_WON += r"|(?<![a-z])(?:{0})(?=[^黒黑흑白백]*[勝胜승])"
_LOST = (
    r"^(?:{0})\s*(?:los[et]|(?=resign|forfeit|ran out))|(?<![a-z])(?:{0})(?=[^黒黑흑白백]*[負负패])"
)
VERDICTS = [  # each with the side that it makes the winner
    (verdict.format(names), winner)
    for verdict, winners in ((_WON, "BW"), (_LOST, "WB"))
    for winner, names in zip(winners, _SIDES.values(), strict=True)
]
DRAW = r"^(?:0$|draw|jigo)|持碁|ジゴ|和棋|무승부"
ENDINGS = {
    "R": r"\br\b|res|中押|中盘|中盤|投了|认输|불계",
    "T": r"\bt\b|time|時間|时间|超时|超時|시간",
    "F": r"\bf\b|forf|illegal|反則|반칙|기권",
}


def typed_komi(text: str) -> float:
    """Komi as a person types it: 6.5 or 6,5, in any script's digits."""
    try:
        komi = float(_plain(text).replace(",", "."))
    except ValueError:
        komi = math.nan
    if not math.isfinite(komi):
        raise BadInput(f"komi must be a number such as 6.5, not {text[:20]!r}", "mistyped komi")
    return komi


def parse_komi(info: dict[str, str]) -> float | None:
    """Komi in points from a game's properties, or None if they give none."""
    written = info.get("KM", "")
    if not written and re.search(r"\d", info.get("KO", "")):  # the Nihon Ki-in's KO[黒6目半]
        written = info["KO"].removeprefix("黒")
    plain = _plain(re.sub(DECIMAL_AND_UNIT, r"\1", written[:200]))
    if not re.search(HAS_AMOUNT, plain):  # empty, "?" or "none"
        return None
    amount = re.fullmatch(rf"[+-]?{AMOUNT}", plain)
    if not amount:
        raise BadInput(f"komi {written[:20]!r} is not a number", "unreadable komi")
    komi, sign = _number(amount), -1 if plain.startswith("-") else 1

    # Chinese rules state komi in stones, each worth two points. Fox also multiplies by 100.
    if komi % 25 == 0 and (komi >= 200 or (is_from_fox(info) and "." not in plain)):
        komi /= 100
        in_stones = komi % 0.5 == 0.25 or (
            2 <= komi < 4 and "jap" not in _plain(info.get("RU", ""))
        )
    else:
        in_stones = "子" in plain or komi in KOMI_IN_STONES
    return sign * komi * (2 if in_stones else 1)


def is_from_fox(info: dict[str, str]) -> bool:
    """Older files name only GNU Go, and editors replace the name. The clock's TC and TT stay."""
    program = info.get("AP", "")
    has_its_marks = "GNU" in program or "RL" in info or info.get("GN") == ""
    return "foxwq" in program or ({"TC", "TT"} <= info.keys() and has_its_marks)


def fox_even_komi(info: dict[str, str]) -> float | None:
    """Fox writes KM[0] for its usual komi. Its game with no komi has HA[1]."""
    if is_from_fox(info) and _plain(info.get("KM", "")) == _plain(info.get("HA", "0")) == "0":
        return FOX_CHINESE_KOMI if "chin" in _plain(info.get("RU", "")) else FOX_KOMI
    return None


def parse_handicap(info: dict[str, str]) -> int:
    written = _plain(info.get("HA") or info.get("HD", ""))  # Korean servers write HD
    stones = int(written) if re.fullmatch(r"\d{1,3}", written) else 0
    return stones if stones >= 2 else 0  # Fox writes 1 for a game without komi


def standard_result(written: str) -> str:
    """A result in SGF's own form, such as "W+R" for "226수 백불계승". Empty if it names none."""
    text, counts, _ = _plain(written).partition(">>")  # WBaduk adds each side's points
    if re.search(DRAW, text):
        return "0"
    for verdict, winner in VERDICTS:
        if match := re.search(verdict, text):
            return f"{winner}+{_standard_ending(text, match.end(), in_points=bool(counts))}"
    return ""


def _standard_ending(text: str, after_side: int, in_points: bool) -> str:
    if amount := re.match(AFTER_SIDE, text[after_side:]):
        margin = _number(amount)
        in_stones = not in_points and ("子" in amount[0] or margin % 0.5 == 0.25)
        # No count gives Fox's B+0.02, which says only who won.
        return f"{2 * margin if in_stones else margin:g}" if margin >= SMALLEST_MARGIN else ""
    return next((letter for letter, words in ENDINGS.items() if re.search(words, text)), "")


def _number(amount: re.Match[str]) -> float:
    fraction = int(amount["above"]) / int(amount["below"]) if amount["above"] else 0
    return float((amount["whole"] or "0").replace(",", ".")) + fraction + 0.5 * bool(amount["half"])


def _plain(written: str) -> str:
    """In lower case, with ordinary digits and signs."""
    spaced = re.sub("([¼½¾])", r" \1", written[:200])
    text = unicodedata.normalize("NFKC", spaced).translate(SIGNS).lower().strip()
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)
