"""The rules that a record's source plays under, for a record that does not name its own."""

import re

from valuenet.go.rulesets import CHINESE, JAPANESE, KOREAN

SOURCES = {
    JAPANESE: r"\bigs\b|pandanet|nihon ?ki-?in|日本棋院|関西棋院",
    KOREAN: r"cyberoro|wbaduk|한국기원",
    CHINESE: r"cgos|goquest|中国棋院",
}
FOX_STONES = r"^[23][27]5$"  # komi in hundredths of a stone
IN_STONES = r"子|[.,][27]5(?!\d)|[13]/4|[¼¾]"  # only Chinese rules count so


def rules_of_source(info: dict[str, str]) -> str:
    """Their name, from a game's properties. Empty if these give no sign."""
    komi = info.get("KM", "")
    if re.search(IN_STONES, f"{komi} {info.get('RE', '')}") or re.search(FOX_STONES, komi):
        return CHINESE.name
    source = f"{info.get('PC', '')[:200]} {info.get('AP', '')[:200]}".lower()
    return next((rules.name for rules, signs in SOURCES.items() if re.search(signs, source)), "")
