"""Chromium and the built site, for the tests that open pages."""

from pathlib import Path
from urllib.parse import urlencode, urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect, sync_playwright

from bookkit import chromium

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 740}
PATIENCE = 600_000  # milliseconds: a busy machine may have to compile the kernels
SITE = Path(__file__).parents[1] / "_build" / "html"
NODE_MODULES = Path(__file__).parents[1] / "web" / "node_modules"
AXE = NODE_MODULES / "axe-core" / "axe.min.js"

expect.set_options(timeout=PATIENCE)
needs_site = pytest.mark.skipif(not (SITE / "en").exists(), reason="needs the built site")


@pytest.fixture(scope="module")
def browser():
    if not chromium.find():
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


def new_page(browser, **options):
    page = browser.new_page(viewport=DESKTOP, **options)
    page.set_default_timeout(PATIENCE)
    return page


def watch_for_errors(page, problems):
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))


def fits(page, size):
    page.set_viewport_size(size)
    return page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def is_in_sight(page, selector):
    box, size = page.locator(selector).bounding_box(), page.viewport_size
    sides = (("x", "width"), ("y", "height"))
    return box and all(0 <= box[start] <= size[length] - box[length] for start, length in sides)


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for all the tests, since a new one is slow. It has no network."""
    page, problems = new_page(browser, offline=True), []
    watch_for_errors(page, problems)
    page.on("request", lambda sent: is_own(sent.url) or problems.append(sent.url))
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
    path = Path(url2pathname(address.path)) if address.scheme == "file" else Path()
    return path if path.is_relative_to(SITE) and path.is_file() else None


def is_own(url):
    """Is it a file of the site, or a text that the page itself made, as its worker is?"""
    return url.startswith("blob:") or site_file(url)


def visit(page, path):
    page.goto((SITE / path).as_uri())


def search_for(page, term, language):
    page.goto(f"{(SITE / language / 'search.html').as_uri()}?{urlencode({'q': term})}")
