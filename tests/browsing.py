"""Chromium, for the tests that open pages."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 740}
PATIENCE = 600_000  # milliseconds: a busy machine may have to compile the kernels

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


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
