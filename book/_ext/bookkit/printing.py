"""Prints an edition of the built site as a PDF, with Chromium. See docs/book.md."""

import tempfile
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright
from playwright.sync_api import Error as BrowserError
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, TextStringObject

from bookkit import binding, chromium, offers, sources
from valuenet.display.language import LANGUAGES, direction

OLDEST_CHROMIUM = 131  # the first that prints page numbers from a style sheet
PATIENCE = 600_000  # milliseconds


class CannotPrint(Exception):
    """Its message tells the user what to do."""


def print_editions(site: Path, languages: Sequence[str]) -> Iterator[Path]:
    """Put each edition's PDF on the site, and give its path as soon as it is there."""
    for language in languages:
        for page in sources.pages():
            if not (path := site / language / f"{page}.html").exists():
                raise CannotPrint(f"{path} is missing. Run `jupyter-book build book/` first.")
    if not chromium.find():
        raise CannotPrint("Chromium was not found. Install it, or set CHROMIUM to Chrome's path.")
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        if int(browser.version.split(".")[0]) < OLDEST_CHROMIUM:
            raise CannotPrint(f"Chromium {browser.version} is older than {OLDEST_CHROMIUM}.")
        for language in languages:
            path = site / sources.pdf_name(language)
            path.write_bytes(_edition(browser, site, language))
            offers.update(site)
            yield path


def _edition(browser: Browser, site: Path, language: str) -> bytes:
    chapters = binding.chapters(site, language)
    # With reduced motion, a search shows its whole tree at once.
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.new_context(offline=True, reduced_motion="reduce") as context,
    ):
        document = Path(folder, "book.html")
        document.write_text(binding.document(site, language, chapters), "utf-8")
        page = context.new_page()
        page.goto(document.as_uri(), timeout=PATIENCE)
        _make_ready(page, language)
        # Only a first printing can tell where each heading falls.
        numbers = _page_numbers(_print(page))
        page.evaluate("numberContents", numbers)
        return _finish(_print(page), chapters, numbers, language)


def _make_ready(page: Page, language: str) -> None:
    if not page.evaluate("hasFontFor", LANGUAGES[language]):
        raise CannotPrint(
            f"No font here can write the {language} edition. "
            "On Debian or Ubuntu, run `apt-get install fonts-noto-core fonts-noto-cjk`."
        )
    try:
        page.evaluate("makeStills", PATIENCE)
    except BrowserError as error:
        reason = error.message.splitlines()[0]
        raise CannotPrint(f"A figure of the {language} edition failed. {reason}") from error


def _print(page: Page) -> PdfReader:
    return PdfReader(BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))


def _page_numbers(pdf: PdfReader) -> dict[str, int]:
    """Counted from 1, for each anchor that a link leads to."""
    numbers: dict[object, int] = {page.indirect_reference: n for n, page in enumerate(pdf.pages, 1)}
    return {name.lstrip("/"): numbers[place.page] for name, place in pdf.named_destinations.items()}


def _finish(
    pdf: PdfReader, chapters: list[binding.Chapter], numbers: dict[str, int], language: str
) -> bytes:
    """Add the bookmarks, the title and the language."""
    book = PdfWriter(pdf, incremental=True)
    for chapter in chapters:
        title, anchor = chapter.heading.title, chapter.heading.anchor
        parent = book.add_outline_item(title=title, page_number=numbers[anchor] - 1, is_open=False)
        for section in chapter.sections:
            book.add_outline_item(
                title=section.title, page_number=numbers[section.anchor] - 1, parent=parent
            )
    book.page_mode = "/UseOutlines"
    book.metadata = {"/Title": chapters[0].heading.title, "/Creator": "valuenet"}
    book.root_object[NameObject("/Lang")] = TextStringObject(language)
    preferences = book.create_viewer_preferences()
    preferences.display_doctitle = True  # type: ignore[assignment]
    if direction(language) == "rtl":
        preferences.direction = "/R2L"  # type: ignore[assignment]
    book.write(file := BytesIO())
    return file.getvalue()
