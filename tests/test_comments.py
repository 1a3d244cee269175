"""Comments and docstrings, translated from one table."""

import json
import re

import pytest

from bookkit import comments, notebooks, sources
from valuenet.display.language import LANGUAGES

TRANSLATED = [language for language in LANGUAGES if language != "en"]
CODE = '''\
def sign(value):  # (n, 2) -> (n,)
    """Turn it."""
    ### BEGIN SOLUTION
    # Turn it.
    return -value, "# Turn it."  # value
'''


def english_comments():
    blocks = [code for page in sources.pages() for code in sources.code_cells(page).values()]
    lab = json.loads(notebooks.generate("lab-1-network", "en"))  # its first cell and its blanks
    blocks += ["".join(cell["source"]) for cell in lab["cells"] if cell["cell_type"] == "code"]
    return {text for code in blocks for text in comments.found_in(code).values()}


def test_only_comments_and_docstrings_with_words_change(monkeypatch):
    monkeypatch.setattr(sources, "comments", lambda _: {"Turn it.": "Balik.", "value": "nilai"})
    assert comments.found_in(CODE) == {1: "Turn it.", 3: "Turn it.", 4: "value"}
    assert comments.translated(CODE, "id").split("\n") == [
        "def sign(value):  # (n, 2) -> (n,)",
        '    """Balik."""',
        "    ### BEGIN SOLUTION",
        "    # Balik.",
        '    return -value, "# Turn it."  # nilai',
        "",
    ]


def test_a_docstring_of_several_lines_is_refused():
    with pytest.raises(ValueError, match="sign must be one line"):
        comments.found_in('def sign():\n    """Turn\n    it."""')


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_comment_is_translated(language):
    table = sources.comments(language)
    assert table.keys() == english_comments()
    assert not [text for text, own in table.items() if own in ("", text) or "\n" in own]


def test_arabic_comments_read_in_order_inside_left_to_right_code():
    """Latin letters would swap the Arabic on their two sides, and a last stop would jump."""
    swapped = r"[ء-ي].*[A-Za-z].*[ء-ي]|[ء-ي]\W*[.:!]$"
    assert not [text for text in sources.comments("ar").values() if re.search(swapped, text)]


@pytest.mark.parametrize("page", list(filter(sources.code_cells, sources.pages())))
def test_a_page_comments_its_code(page):
    assert sum(len(comments.found_in(code)) for code in sources.code_cells(page).values()) >= 5
