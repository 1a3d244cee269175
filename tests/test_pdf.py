"""The printed editions. Run `jupyter-book build book/` and `python book/pdf.py` first."""

# ruff: noqa: F811

import html
import re
import shutil
import unicodedata
from functools import cache

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from bookkit import binding, offers, printing, sources
from browsing import SITE, browser, needs_site, new_page  # noqa: F401
from valuenet.display.language import LANGUAGES, direction

STILL_NOTE = "A still picture. On the site, this figure is interactive."
WOOD = re.compile(rb"\.9098 \.7725 \.502 rg")  # the colour of a live board


@pytest.fixture(params=LANGUAGES)
def language(request):
    if not (SITE / sources.pdf_name(request.param)).exists():
        pytest.skip("needs `python book/pdf.py`")
    return request.param


@cache
def pdf(language):
    return PdfReader(SITE / sources.pdf_name(language))


@cache
def text(language, number):
    """Of one page, counted from 0. Reading them all would be slow."""
    return pdf(language).pages[number].extract_text()


@cache
def built(language, page):
    return (SITE / language / f"{page}.html").read_text("utf-8")


def title(language, page):
    heading = re.search(r"<article.*?<h1>(.*?)<a class=\"headerlink", built(language, page), re.S)
    return html.unescape(re.sub("<[^>]+>", "", heading[1]))


def letters(words):
    """Without spaces, line breaks, ligatures and marks, which a PDF's text has in its own way."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", words)))


def chapter_marks(language):
    return [mark for mark in pdf(language).outline if not isinstance(mark, list)]


def first_pages(language):
    return list(map(pdf(language).get_destination_page_number, chapter_marks(language)))


def test_it_names_its_title_and_language(language):
    book = pdf(language)
    assert book.metadata.title == title(language, "index")
    assert book.root_object["/Lang"] == language
    assert (book.viewer_preferences.direction == "/R2L") == (direction(language) == "rtl")
    assert (SITE / sources.pdf_name(language)).stat().st_size < 15_000_000


def test_each_chapter_has_a_bookmark_on_the_numbered_page_that_it_heads(language):
    titles = [title(language, page) for page in sources.pages()]
    assert [mark.title for mark in chapter_marks(language)] == titles
    assert first_pages(language) == sorted(set(first_pages(language)))
    for heading, number in zip(titles, first_pages(language), strict=True):
        printed = letters(text(language, number))  # Arabic's words come out in reverse order
        assert all(letters(word) in printed for word in heading.split())
        assert str(number + 1) in text(language, number)


def test_the_contents_give_each_chapters_page(language):
    starts = first_pages(language)
    lines = iter("\n".join(text(language, n) for n in range(1, starts[0])).splitlines())
    for page, start in zip(sources.pages(), starts, strict=True):
        word = letters(max(title(language, page).split(), key=len))
        assert any(word in letters(line) and line.endswith(str(start + 1)) for line in lines), page


def test_links_stay_in_the_book_or_go_to_the_web(language):
    book = pdf(language)
    links = [link.get_object() for page in book.pages for link in page.get("/Annots", ())]
    addresses = [link["/A"]["/URI"] for link in links if "/A" in link]
    assert all(address.startswith("https://") for address in addresses)
    assert {link["/Dest"] for link in links if "/A" not in link} <= set(book.named_destinations)
    front_page = book.pages[first_pages(language)[0]]
    assert "/00-go" in [link.get_object().get("/Dest") for link in front_page["/Annots"]]
    content = (SITE / sources.pdf_name(language)).read_bytes()
    assert b"file:" not in content and bytes(sources.ROOT) not in content


def test_every_figure_is_there_and_every_live_board_is_drawn(language):
    starts = [*first_pages(language), None]
    for page, start, end in zip(sources.pages(), starts[:-1], starts[1:], strict=True):
        source, sheets = built(language, page), pdf(language).pages[start:end]
        boards = source.count("data-live=") + source.count('"frames":[{"stones"')
        boards -= page == "12-your-games"  # one has no stones until a record is dropped on it
        drawn = sum(len(WOOD.findall(sheet.get_contents().get_data())) for sheet in sheets)
        things = [each for s in sheets for each in s["/Resources"].get("/XObject", {}).values()]
        pictures = sum(each.get_object()["/Subtype"] == "/Image" for each in things)
        assert (page, drawn, pictures) == (page, boards, source.count('src="_images/'))


@pytest.mark.parametrize("language", ["en"], indirect=True)
def test_a_chapter_has_stills_and_solutions_and_no_controls(language):
    start, end = first_pages(language)[sources.pages().index("12-your-games") :][:2]
    words = " ".join(" ".join(text(language, number) for number in range(start, end)).split())
    source = built(language, "12-your-games")
    assert words.count(STILL_NOTE) == source.count("data-live=") + source.count('<div id="vn-')
    assert "Move 10: " in words and "Turning point 1" in words
    assert letters(sources.code_cells("12-your-games")["solution-1"]) in letters(words)
    for unwanted in ("Run this chapter on", "New game", "Open a record", "thinking…", "JavaScript"):
        assert unwanted not in words


def test_the_site_offers_it(language):
    assert f'href="{sources.pdf_name(language)}"' in (SITE / "index.html").read_text("utf-8")


def test_the_site_links_only_to_the_pdfs_that_it_has(tmp_path):
    (tmp_path / "ja").mkdir()
    landing, front = tmp_path / "index.html", tmp_path / "ja" / "index.html"
    landing.write_text('<a href="valuenet-ja.pdf"></a><a href="valuenet-ko.pdf"></a>')
    front.write_text('<a href="../valuenet-ja.pdf"></a><a href="00-go.html"></a>')

    def links():
        return re.findall('href="(.*?)"', landing.read_text() + front.read_text())

    offers.update(tmp_path)
    assert links() == ["00-go.html"]
    (tmp_path / "valuenet-ja.pdf").touch()
    offers.update(tmp_path)
    assert links() == ["valuenet-ja.pdf", "../valuenet-ja.pdf", "00-go.html"]
    offers.withdraw(tmp_path)
    assert links() == ["00-go.html"] and not list(tmp_path.glob("*.pdf"))


@needs_site
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_front_page_speaks_of_its_pdf_only_once_that_is_printed(browser, tmp_path, language):
    (tmp_path / language / "_static").mkdir(parents=True)
    for name in ("index.html", f"{language}/index.html", f"{language}/_static/book.css"):
        shutil.copy(SITE / name, tmp_path / name)
    page = new_page(browser, java_script_enabled=False)
    for is_printed in (False, True):
        if is_printed:
            (tmp_path / sources.pdf_name(language)).touch()
        offers.update(tmp_path)
        page.goto((tmp_path / language / "index.html").as_uri())
        assert ("PDF" in page.inner_text("article")) == is_printed
    page.close()


@pytest.fixture
def small_site(tmp_path):
    (tmp_path / "en").mkdir()
    for page in sources.pages():
        (tmp_path / "en" / f"{page}.html").write_text(
            '<article><section id="id1"><h1>One<a class="headerlink" href="#id1">#</a></h1>'
            '<details class="running"></details><details class="hint"></details>'
            '<span class="pdf-offer">Take the PDF.</span>'
            '<section id="id2"><h2>Two</h2><a href="#id2">a</a><a href="00-go.html#ko">b</a>'
            '<a href="../valuenet.whl">c</a><a href="https://example.org/index.html">d</a>'
            "</section></section></article>"
        )
    return tmp_path


def test_binding_keeps_pages_apart_and_drops_what_is_only_for_the_site(small_site):
    front = binding.chapters(small_site, "en")[0]
    assert front.heading == binding.Heading("One", "index")
    assert front.sections == [binding.Heading("Two", "index.id2")]
    bound = BeautifulSoup(front.html, "html.parser")
    links = [link["href"] for link in bound.select("a")]
    assert "PDF" not in bound.text
    assert links == ["#index.id2", "#00-go.ko", "https://example.org/index.html"]
    assert [each.attrs for each in bound.select("details")] == [{"class": ["hint"], "open": ""}]


def test_it_says_what_it_lacks(small_site, monkeypatch):
    with pytest.raises(printing.CannotPrint, match="jupyter-book build"):
        next(printing.print_editions(small_site, ["en", "ja"]))
    monkeypatch.setenv("CHROMIUM", str(small_site / "nothing"))
    with pytest.raises(printing.CannotPrint, match="Chromium was not found"):
        next(printing.print_editions(small_site, ["en"]))
