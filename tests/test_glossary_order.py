"""Each edition's glossary is in the order of its own dictionaries."""

import json
import re
from functools import partial

import pytest

from bookkit import glossary, notebooks, sources
from valuenet.display.language import LANGUAGES


@pytest.mark.parametrize(
    ("language", "terms"),
    [
        ("en", ["agent", "Backup", "Selfish", "Self-play"]),
        ("ko", ["가치망", "가치 함수", "기보", "단수", "활로", "PUCT"]),
        ("ar", ["أتاري", "الإنتروبيا", "التدرُّج", "دالة خسارة", "دالة القيمة", "PUCT"]),
        (
            "ja",
            ["アタリ", "カーネル", "過学習", "コミ", "勝率", "バックアップ", "葉ノード", "PUCT"],
        ),
    ],
)
def test_terms_sort_as_in_a_dictionary(monkeypatch, language, terms):
    readings = {"過学習": "かがくしゅう", "勝率": "しょうりつ", "葉ノード": "はのーど"}
    monkeypatch.setattr(sources, "readings", lambda: readings)
    keys = [glossary.sort_key(term, language) for term in terms]
    assert keys == sorted(set(keys))


def test_a_term_with_kanji_needs_its_reading():
    with pytest.raises(ValueError, match="reading of 手筋"):
        glossary.sort_key("手筋", "ja")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_page_has_every_term_in_that_order(language):
    cells = json.loads(notebooks.generate(glossary.PAGE, language))["cells"]
    longest = "".join(max((cell["source"] for cell in cells), key=len))
    terms = re.findall(r"(?m)^- (?:\*\*|<strong>)(.+?)(?:\*\*|</strong>)", longest)
    assert len(terms) >= len(sources.glossary(language))
    assert terms == sorted(terms, key=partial(glossary.sort_key, language=language))
