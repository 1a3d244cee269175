"""The last page's glossary in each language's own order. Its source keeps the English order."""

import re
import unicodedata

from bookkit import sources

PAGE = "summary"
_ENGLISH_ENTRY = re.compile(r"- \*\*[^*]+\*\*:")
_LARGE_KANA = str.maketrans("ァィゥェォッャュョ", "アイウエオツヤユヨ")


def in_order(prose: str, language: str) -> str:
    english = filter(None, sources.prose(PAGE, "en").split("\n"))
    pairs = zip(english, filter(None, prose.split("\n")), strict=True)
    entries = [line for source, line in pairs if _ENGLISH_ENTRY.match(source)]
    ordered = sorted(entries, key=lambda entry: sort_key(entry.split("**")[1], language))
    return prose.replace("\n".join(entries), "\n".join(ordered))


def sort_key(term: str, language: str) -> tuple[bool, str]:
    """As a dictionary has it: letters without their marks, and words in Latin letters last."""
    if language == "ja":
        term = _in_katakana(sources.readings().get(term, term))
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", _no_articles(term))))
    return letters[0].isascii(), letters.casefold()


def _no_articles(term: str) -> str:
    """An Arabic word is filed under the letter that follows "al-"."""
    return re.sub(r"(^| )ال", r"\1", term)


def _in_katakana(reading: str) -> str:
    """With small kana made large, and each long mark replaced by the vowel that it lengthens."""
    if re.search("[一-龯]", reading):
        raise ValueError(f"ja/readings.toml must give the reading of {reading}")
    kana = re.sub("[ぁ-ゖ]", lambda hiragana: chr(ord(hiragana[0]) + 0x60), reading)

    def vowel(before: re.Match[str]) -> str:
        return before[1] + "アイウエオ"["AIUEO".find(unicodedata.name(before[1])[-1])]

    return re.sub("(.)ー", vowel, kana.translate(_LARGE_KANA))
