"""The index of an edition's search: the text of each section. `_assets/search.js` reads it.

Sphinx's own search finds only pages, matches parts of words, and quotes nothing from disk.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import Tag
from sphinx.search.en import SearchEnglish

from bookkit import sections, sources
from valuenet.display.language import direction

_NOT_SEARCHED = ".running, .pdf-offer, .headerlink, .toctree-wrapper"
_NOT_IN_ONE_ROW = ["mfrac", "msqrt", "msub", "msup", "msubsup", "mover", "munder", "munderover"]


def publish(edition: Path, language: str) -> None:
    """Both files are scripts, since a page on disk can load nothing else."""
    front, *others = sources.pages()
    pages = [*others, front]  # the front page only foretells what a chapter defines
    index = [entry for page in pages for entry in _entries(edition, page, language)]
    script = f"const SECTIONS = {json.dumps(index, ensure_ascii=False, separators=(',', ':'))};\n"
    (edition / "searchindex.js").write_text(script, "utf-8")
    (edition / "_static" / "stemmer.js").write_text(SearchEnglish.js_stemmer_code, "utf-8")


def _entries(edition: Path, page: str, language: str) -> Iterator[dict[str, Any]]:
    article = sections.article(edition / f"{page}.html", without=_NOT_SEARCHED)
    for formula in article.find_all("math"):
        if formula.find(_NOT_IN_ONE_ROW):  # as plain text, x² would read as x2
            formula.string = "…"
    if direction(language) == "rtl":
        for element in article.select("math, code, [dir=ltr]"):
            element.string = f"\u2066{element.get_text()}\u2069"

    chapter = _title(article)
    for section in article.find_all("section"):
        blocks = section.find_all(["p", "pre", "td", "th"])
        own = [block for block in blocks if block.find_parent("section") is section]
        yield {
            "page": page,
            "id": section["id"],
            "chapter": chapter,
            "title": _title(section),
            "passages": [_passage(block) for block in own if not block.p],
        }


def _title(section: Tag) -> str:
    return section.select("h1, h2, h3", limit=1)[0].get_text().strip()


def _passage(block: Tag) -> dict[str, Any]:
    """The book sets a term in bold where it defines it."""
    bold = [term.get_text() for term in block.find_all("strong")]
    return {"text": block.get_text().strip(), "bold": bold, "isCode": block.name == "pre"}
