"""The citation file, and the two pages that lead to all the others."""

import re
import tomllib

import pytest
import yaml

import valuenet as vn
from bookkit import sources
from valuenet.display.language import LANGUAGES

CITATION = yaml.safe_load((sources.ROOT / "CITATION.cff").read_text("utf-8"))
CHAPTERS = {path.stem for path in sources.SOURCE.glob("en/[0-9]*.md")}
LABS = {path.stem for path in sources.SOURCE.glob("en/lab-*.md")}


def linked_pages(text):
    return set(re.findall(r'<a href="([\w-]+)\.html">', text))


def test_the_citation_has_the_packages_version_licence_and_holder():
    project = tomllib.loads((sources.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    holder = re.search(r"Copyright \(c\) \d+ (.+)", (sources.ROOT / "LICENSE").read_text("utf-8"))
    assert CITATION["version"] == vn.__version__
    assert CITATION["license"] == project["license"]
    assert CITATION["authors"] == [{"name": holder[1]}]


def test_the_teachers_page_cites_the_same_title():
    assert CITATION["title"] in sources.prose("teaching", "en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_map_of_the_article_links_to_every_chapter(language):
    _, the_map, *_ = sources.prose("article", language).split("\n## ")
    assert CHAPTERS | {"summary"} <= linked_pages(the_map)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_teachers_page_links_to_every_chapter_and_lab(language):
    assert CHAPTERS | LABS | {"article"} <= linked_pages(sources.prose("teaching", language))
