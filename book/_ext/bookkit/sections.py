"""A page's sections, which have the same anchors in every edition."""

import re
from pathlib import Path

from bs4 import BeautifulSoup
from docutils import nodes

from bookkit import sources


def name_in_english(tree: nodes.document, page: str) -> None:
    """Sphinx would make anchors of the translated titles, or number those that are not Latin."""
    titles = re.findall(r"^#+ (.+)", sources.prose(page, "en"), re.MULTILINE)
    for section, title in zip(tree.findall(nodes.section), titles, strict=True):
        section["ids"] = [nodes.make_id(title)]


def article(path: Path, without: str) -> BeautifulSoup:
    """A built page, less the site around it and the elements that the selector `without` finds."""
    html = path.read_text("utf-8")
    text = BeautifulSoup(html[html.index("<article") : html.index("</article>")], "html.parser")
    for element in text.select(without):
        element.extract()
    return text
