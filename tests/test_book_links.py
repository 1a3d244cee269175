"""Links between pages: to notebooks in a notebook, and to Colab on Colab."""

# ruff: noqa: F811

import json
import re

import nbformat
import pytest

from bookkit import links, notebooks, running, sources
from browsing import browser, new_page  # noqa: F401
from test_browser import lab  # noqa: F401
from valuenet.display.language import LANGUAGES


def addresses(notebook):
    text = "".join(line for cell in json.loads(notebook)["cells"] for line in cell["source"])
    return re.findall(r' href="(.+?)"', text)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_link_of_a_notebook_opens_one_beside_it_and_the_site_gets_its_own_back(language):
    found = [a for page in sources.pages() for a in addresses(notebooks.generate(page, language))]
    names = {f"{page}.ipynb" for page in sources.pages()}
    assert len(found) > 50 and {a for a in found if not a.startswith("https://")} <= names
    for prose in (sources.prose(page, language) for page in sources.pages()):
        assert links.for_site(links.for_notebook(prose)) == prose


def test_a_link_on_colab_opens_a_published_notebook_there(monkeypatch, tmp_path):
    monkeypatch.setenv("VALUENET_REPOSITORY", "https://github.com/owner/valuenet")
    monkeypatch.setattr(notebooks, "LANGUAGES", ["ja"])
    notebooks.write_for_colab(tmp_path)
    found = addresses((tmp_path / "book/ja/teaching.ipynb").read_text("utf-8"))
    published = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.ipynb")}
    on_colab = {address for address in found if address.endswith(".ipynb")}
    assert len(on_colab) > 10 and on_colab <= set(map(running.on_colab, published))


def test_a_link_opens_its_notebook_in_jupyterlab(browser, lab, tmp_path):
    for name, source in (("play", "lab-1-network"), ("02-planes", "02-planes")):
        notebook = nbformat.reads(notebooks.generate(source, "en"), as_version=4)
        notebook.cells = notebook.cells[1:2]
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    page = new_page(browser)
    page.goto(lab)
    page.locator(".jp-RenderedMarkdown p a").first.click()
    page.locator(".jp-RenderedMarkdown h1:visible", has_text="2. ").wait_for()
    page.close()
