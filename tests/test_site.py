"""The built site, in Chromium. Run `jupyter-book build book/` first."""

import re
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from bookkit import sources
from bookkit.notebooks import MARKER
from browsing import DESKTOP, PHONE, browser, fits, new_page, watch_for_errors  # noqa: F401
from valuenet.display.language import LANGUAGES, direction

SITE = sources.ROOT / "_build" / "html"
HOME = "http://localhost/"
TERMS = {"en": "rollouts", "id": "peluang", "ko": "활로", "ja": "呼吸点", "ar": "احتمال"}

pytestmark = pytest.mark.skipif(not (SITE / "en").exists(), reason="needs the built site")


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for all the tests, since a new one is slow. It has no network."""
    page, problems = new_page(browser, offline=True), []
    watch_for_errors(page, problems)
    page.on("request", lambda sent: site_file(sent.url) or problems.append(sent.url))
    return page, problems


@pytest.fixture
def page(tab):
    """Fails the test on any console error, missing file or request to the network."""
    page, problems = tab
    problems.clear()
    page.set_viewport_size(DESKTOP)
    yield page
    assert not problems


def site_file(url):
    address = urlparse(url)
    if url.startswith(HOME):
        path = SITE / address.path.lstrip("/")
    else:
        path = Path(url2pathname(address.path)) if address.scheme == "file" else Path()
    return path if path.is_relative_to(SITE) and path.is_file() else None


def visit(page, path):
    page.goto((SITE / path).as_uri())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", sources.pages())
def test_a_page_is_whole_at_desktop_and_phone_width(page, name, language):
    visit(page, f"{language}/{name}.html")
    assert page.evaluate("[document.documentElement.lang, document.dir]") == [
        language,
        direction(language),
    ]
    assert fits(page, DESKTOP) and fits(page, PHONE)

    markers = MARKER.findall(sources.prose(name, language))
    alt_texts = [text for kind, _, text in markers if kind == "cell" and text]
    assert page.locator(".cell_output img").evaluate_all("all => all.map(i => i.alt)") == alt_texts
    assert page.locator(".stderr, .text_plain").count() == 0
    assert page.locator("div[id^=vn-]").count() == page.locator(".vn-viewer").count()
    prose = " ".join(page.locator("article :is(p, .formula)").all_inner_texts())
    assert not re.search(r"\*\*|\$|\\", prose)
    styles = page.locator("article :is(pre, code, math)")
    assert "rtl" not in styles.evaluate_all("all => all.map(e => getComputedStyle(e).direction)")

    links = page.locator("a[href]").evaluate_all("all => all.map(a => a.href)")
    assert not [link for link in links if not site_file(link) and "github" not in link]


@pytest.fixture(scope="module")
def frozen_page(browser):
    """Its time passes only when a test says so, however slow the machine is."""
    page, problems = new_page(browser, offline=True), []
    watch_for_errors(page, problems)
    page.clock.install(time=0)
    page.clock.pause_at(86_400)
    return page, problems


@pytest.mark.parametrize("name", sources.pages()[1:-1])
def test_every_board_steps_and_plays_without_a_kernel(frozen_page, name):
    page, problems = frozen_page
    problems.clear()
    visit(page, f"ar/{name}.html")
    viewers = page.locator(".vn-viewer:has(.vn-play:visible)").all()
    assert name != "11-expected-reward" or len(viewers) == 4  # the article's animations
    for viewer in viewers:
        viewer.locator("input").fill("0")
        before = viewer.locator(".vn-panels").inner_html()
        viewer.locator(".vn-next").dispatch_event("click")
        assert viewer.get_attribute("data-frame") == "1"
        viewer.locator(".vn-play").dispatch_event("click")
        page.clock.run_for(2500)
        viewer.locator(".vn-play").dispatch_event("click")
        assert int(viewer.get_attribute("data-frame")) > 2
        assert viewer.locator(".vn-panels").inner_html() != before
    assert not problems


def test_boards_answer_a_click(page):
    visit(page, "en/00-go.html")
    capture, ko = page.locator(".vn-viewer").all()[1:]
    capture.locator("[data-vertex=D3]").click()
    expect(capture.locator(".vn-caption")).to_contain_text("Stones captured: 2")
    ko.locator("[data-vertex=B3]").click()
    expect(ko.locator(".vn-note")).to_contain_text("(ko)")
    visit(page, "en/02-planes.html")
    page.locator("[data-vertex=A9]").first.click()
    expect(page.locator(".vn-note").first).to_contain_text("Planes that are 1 at A9: ")


def test_the_landing_page_leads_to_each_edition_and_the_switcher_keeps_the_chapter(page):
    visit(page, "index.html")
    assert page.locator(".editions a").count() == len(LANGUAGES)
    page.click(".editions a[lang=ja]")
    page.wait_for_load_state()
    page.click(".bd-sidebar-primary a[href='03-architecture.html']")
    page.wait_for_load_state()
    page.set_viewport_size(PHONE)
    page.locator(".bd-header-article .primary-toggle").click()
    page.click(".switcher a[lang=ar]")
    page.wait_for_url("**/ar/03-architecture.html")


@pytest.mark.parametrize(("language", "term"), TERMS.items())
def test_search_finds_a_term(page, language, term):
    # Search fetches its snippets, which needs HTTP. The files still come straight from disk.
    page.route(f"{HOME}**", lambda route: route.fulfill(path=site_file(route.request.url)))
    page.goto(f"{HOME}{language}/search.html?q={term}", wait_until="networkidle")
    expect(page.locator("#search-results a[href^='01-value-network']").first).to_be_visible()
