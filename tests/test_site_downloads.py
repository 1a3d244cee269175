"""The site's downloads are saved whole, from disk as from a server."""

# ruff: noqa: F811

import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

import pytest

from bookkit import outward, sources
from browsing import NODE_MODULES, SITE, browser, needs_site, new_page  # noqa: F401
from valuenet.display.language import LANGUAGES

pytestmark = needs_site

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PAGE = "ar/04-training.html"
NOTEBOOK, WHEEL = SITE / "ar/_sources/04-training.ipynb", SITE / sources.WHEEL
LINKS = {f".running a[download][href$='{file.suffix}']": file for file in (NOTEBOOK, WHEEL)}


@pytest.fixture(params=["disk", "server"])
def address(request):
    if request.param == "disk":
        yield (SITE / PAGE).as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{PAGE}"
        server.shutdown()


def test_chromium_saves_them(browser, address):
    page = new_page(browser)
    page.goto(address)
    page.click(".running summary")
    for link, original in {**LINKS, ".btn-download-source-button": NOTEBOOK}.items():
        if link not in LINKS:
            page.click(".dropdown-download-buttons > button")
        with page.expect_download() as download:
            page.locator(link).first.click()
        assert download.value.suggested_filename == original.name
        assert download.value.path().read_bytes() == original.read_bytes()
    assert page.url == address and page.context.pages == [page]
    page.close()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_teacher_gets_the_solved_labs_and_the_citation(browser, language):
    page, saved = new_page(browser), []
    page.goto((SITE / language / "teaching.html").as_uri())
    for link in page.locator("article a[download]").all():
        with page.expect_download() as download:
            link.click()
        saved.append(download.value.path())
    labs, citation = saved
    solved = (sources.BOOK / "solved" / language).glob("*.ipynb")
    with ZipFile(labs) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    assert found and found == {lab.name: lab.read_bytes() for lab in solved}
    assert citation.read_bytes() == (sources.ROOT / "CITATION.cff").read_bytes()
    page.close()


@pytest.mark.parametrize("url", ["", "https://github.com/owner/valuenet"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_teacher_is_led_to_the_source_once_it_has_an_address(monkeypatch, language, url):
    monkeypatch.setattr(sources, "repository", lambda: {"url": url})
    text = outward.with_links(sources.prose("teaching", language))
    assert text.count(f'<a target="_blank" rel="noopener" href="{url}">') == (2 if url else 0)


@pytest.mark.skipif(
    not FIREFOX or not (NODE_MODULES / "puppeteer-core").exists(),
    reason="needs Firefox, and `npm install` in web/",
)
def test_firefox_saves_them_from_disk(tmp_path):
    script = Path(__file__).with_name("save_in_firefox.mjs")
    subprocess.run(["node", script, FIREFOX, (SITE / PAGE).as_uri(), tmp_path, *LINKS], check=True)
    for original in LINKS.values():
        assert (tmp_path / original.name).read_bytes() == original.read_bytes()
