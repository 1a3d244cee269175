"""The reader's language. Labels are written in English and looked up in `strings/`."""

import tomllib
from functools import cache
from pathlib import Path

from valuenet.errors import BadInput

LANGUAGES = {
    "id": "Bahasa Indonesia",
    "ko": "한국어",
    "ja": "日本語",
    "ar": "العربية",
    "en": "English",
}
STRINGS = Path(__file__).parent / "strings"

_language = "en"


def use_language(language: str) -> None:
    """Draw and label everything from now on in "id", "ko", "ja", "ar" or "en"."""
    global _language
    if language not in LANGUAGES:
        raise BadInput(f"the language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    _language = language


def current_language() -> str:
    return _language


def direction(language: str) -> str:
    return "rtl" if language == "ar" else "ltr"


def t(english: str, **fields: object) -> str:
    """A label in the reader's language, with its {fields} filled. An unknown one stays as it is."""
    label = translations(_language).get(english, english)
    return label.format(**fields) if fields else label


def isolated(text: object) -> str:
    """Numbers and vertices, kept left to right inside an Arabic sentence."""
    return f"\u2066{text}\u2069" if direction(_language) == "rtl" else str(text)


def without_isolation(text: str) -> str:
    """For terminals, which draw those marks as boxes."""
    return text.replace("\u2066", "").replace("\u2069", "")


@cache
def translations(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    return tomllib.loads((STRINGS / f"{language}.toml").read_text(encoding="utf-8"))
