"""The built site, in Chromium. Run `jupyter-book build book/` first."""

import re
import shutil
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect, sync_playwright

from bookkit import sources
from bookkit.notebooks import MARKER
from valuenet.display.language import LANGUAGES, direction

SITE = sources.ROOT / "_build" / "html"
HOME = "http://localhost/"
CHROMIUM = shutil.which("chromium")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 740}
TERMS = {"en": "rollouts", "id": "peluang", "ko": "활로", "ja": "呼吸点", "ar": "احتمال"}

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and (SITE / "en").exists()), reason="needs Chromium and the built site"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def page(browser):
    """A page that fails the test on any script error, missing file or request to the network."""
    page, problems = browser.new_page(viewport=DESKTOP), []

    def serve(route):  # straight from disk: no request leaves the browser
        if file := site_file(route.request.url):
            route.fulfill(path=file)
        else:
            problems.append(route.request.url)
            route.abort()

    page.route("**/*", serve)
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    assert not problems
    page.close()


def site_file(url):
    path = SITE / urlparse(url).path.lstrip("/")
    return path if url.startswith(HOME) and path.is_file() else None


def visit(page, path):
    page.goto(HOME + path, wait_until="networkidle")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", sources.pages())
def test_a_page_is_whole_at_desktop_and_phone_width(page, name, language):
    visit(page, f"{language}/{name}.html")
    assert page.evaluate("[document.documentElement.lang, document.dir]") == [
        language,
        direction(language),
    ]
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]

    alt_texts = [
        marker[3] for marker in MARKER.finditer(sources.prose(name, language)) if marker[3]
    ]
    assert page.locator(".cell_output img").evaluate_all("all => all.map(i => i.alt)") == alt_texts
    assert page.locator(".stderr").count() == 0
    prose = " ".join(page.locator("article :is(p, .formula)").all_inner_texts())
    assert not re.search(r"\*\*|\$|\\", prose)
    styles = page.locator("article :is(pre, code, math)")
    assert "rtl" not in styles.evaluate_all("all => all.map(e => getComputedStyle(e).direction)")

    links = page.locator("a[href]").evaluate_all("all => all.map(a => a.href)")
    assert not [link for link in links if not site_file(link) and "github" not in link]


def test_the_landing_page_leads_to_each_edition_and_the_switcher_keeps_the_chapter(page):
    visit(page, "index.html")
    assert page.locator(".editions a").count() == len(LANGUAGES)
    page.click(".editions a[lang=ja]")
    page.wait_for_load_state("networkidle")
    page.click(".bd-sidebar-primary a[href='03-architecture.html']")
    page.wait_for_load_state("networkidle")
    page.set_viewport_size(PHONE)
    page.locator(".bd-header-article .primary-toggle").click()
    page.click(".switcher a[lang=ar]")
    page.wait_for_url(HOME + "ar/03-architecture.html", wait_until="networkidle")


@pytest.mark.parametrize(("language", "term"), TERMS.items())
def test_search_finds_a_term(page, language, term):
    visit(page, f"{language}/search.html?q={term}")
    expect(page.locator("#search-results a[href^='01-value-network']").first).to_be_visible()
