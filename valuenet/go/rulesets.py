"""The rules that people play under. `Position` knows only area and positional superko."""

import re
from typing import Literal, NamedTuple

from valuenet.errors import BadInput


class Rules(NamedTuple):
    """`repetition` is what may not come back: under "ko" only the board of a move ago, under
    "positional" superko any board, and under "situational" any with the same side to move.
    """

    name: str  # as SGF writes it
    by_territory: bool  # else by area
    repetition: Literal["ko", "positional", "situational"]
    allows_suicide: bool
    unpaid_stones: int | None  # of a handicap: White gets a point for each other. None: for none

    def compensation(self, stones: int) -> int:
        """What White gets for a handicap, beside komi, if the board is counted by area.

        Each handicap stone is a point of Black's area. Chinese rules give that point back, and
        rules that count territory never award it. AGA rules let Black keep the first.
        """
        return 0 if self.unpaid_stones is None else max(stones - self.unpaid_stones, 0)


JAPANESE = Rules("Japanese", True, "ko", False, 0)
KOREAN = JAPANESE._replace(name="Korean")
CHINESE = Rules("Chinese", False, "positional", False, 0)
AGA = Rules("AGA", False, "situational", False, 1)
NEW_ZEALAND = Rules("NZ", False, "situational", True, None)
ING = Rules("Ing", False, "situational", True, 0)
TROMP_TAYLOR = Rules("Tromp-Taylor", False, "positional", True, None)

# How records and servers name each, in lower case. KataGo spells its rules out, as in `scoreAREA`.
SPELLINGS = {
    AGA: r"\b(aga|bga)\b|american|british|french|whbn-1",
    NEW_ZEALAND: r"zealand|^nz$|kosituationalscorearea.*sui1$",
    TROMP_TAYLOR: r"tromp|scorearea(?!.*whbn)",
    JAPANESE: r"jap|^jpn?$|territory|日本|일본",
    KOREAN: r"kor|^kr$|韓国|韩国|韓國|한국",
    ING: r"^(ing|goe)\b|应氏|應氏|응씨",
    CHINESE: r"chin|^cn$|area|中国|中國|중국",
}
KGS_NAMES = {
    JAPANESE: "japanese",
    KOREAN: "japanese",
    CHINESE: "chinese",
    AGA: "aga",
    NEW_ZEALAND: "new_zealand",
}
CHOICES = "chinese, japanese, korean, aga or new-zealand"
AREA_KOMI = (7, 7.5, 8)  # fair under area scoring, and too large for territory


def rules_named(name: str) -> Rules | None:
    written = name[:200].strip().lower()
    return next((rules for rules, form in SPELLINGS.items() if re.search(form, written)), None)


def known_rules(name: str) -> Rules:
    """For a name that a person has typed."""
    rules = rules_named(name)
    if rules is None:
        raise BadInput(f"the rules must be {CHOICES}, not {name[:20]!r}")
    return rules


def rules_by_komi(komi: float) -> Rules:
    """For a game that names none. Most people's records are of games counted by territory."""
    return CHINESE if komi in AREA_KOMI else JAPANESE
