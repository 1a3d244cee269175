"""A review's page, and a game and an upload with a live kernel in JupyterLab, in Chromium."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

import valuenet as vn
from browsing import AXE, PHONE, browser, fits, new_page, watch_for_errors  # noqa: F401
from helpers import quick_judges
from valuenet.display import show
from valuenet.display.language import use_language
from valuenet.records.annotation import MAX_BYTES
from valuenet.review.page import review_page

HOSTILE = "</script><img src=x onerror=alert(1)>"
GAME = f"(;SZ[9]KM[7]PB[{HOSTILE}];B[ee]C[{HOSTILE}];W[cc];B[ai];W[gg];B[gc])"
KERNEL_ANSWERS = """() => {
  const kernel = jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel;
  if (window.hasAnswered) return true;
  kernel?.requestExecute({ code: "" }).done.then(() => (window.hasAnswered = true));
}"""
CLICK_EACH = """(cell, vertices) => {
  for (const vertex of vertices) {
    const point = cell.querySelector(`[data-vertex=${vertex}]`);
    point.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  }
}"""
needs_axe = pytest.mark.skipif(not AXE.exists(), reason="needs `npm install` in web/")
# As the site's theme has it: in the dark, an output is pale, but headings and code are not told.
PALE_OUTPUT = """<html lang="en"><title>Outputs</title><style>
body { background: #121212 } h3, code { color: white } main { background: #f3f4f5; color: #222 }
</style><main>"""


def findings(page, within="html"):
    """What axe-core objects to, of any gravity."""
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("within => axe.run(within)", within)["violations"]
    return [(each["id"], node["html"][:200]) for each in found for node in each["nodes"]]


@needs_axe
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_review_and_a_chapters_outputs_pass_axe(browser, tmp_path, monkeypatch, scheme):
    quick_judges(monkeypatch, noise=0.2)
    (tmp_path / "g.sgf").write_text(GAME)
    review = vn.review_game(tmp_path / "g.sgf")
    (tmp_path / "g.html").write_text(review_page(review), "utf-8")
    page = new_page(browser, color_scheme=scheme)
    page.goto((tmp_path / "g.html").as_uri())
    page.wait_for_selector(".vn-stone")
    assert not findings(page)

    tables = show.table(["", "N"], [["a", 1]]).data + show.settings("loss").data
    page.set_content(PALE_OUTPUT + tables)
    assert not findings(page, "main")
    page.close()


@pytest.mark.parametrize("language", ["en", "ar"])
def test_clicking_through_a_review(browser, valuenet, tmp_path, monkeypatch, language):
    quick_judges(monkeypatch, noise=0.2)
    (tmp_path / "g.sgf").write_text(GAME)
    assert valuenet(f"review g.sgf --lang {language}")[0] == 0
    use_language("en")
    page, problems, requests = new_page(browser), [], []
    watch_for_errors(page, problems)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (tmp_path / "g.review.html").as_uri())
    board = page.locator(".vn-live")

    page.locator(".vn-graph").click(position={"x": 5, "y": 60})
    expect(board).to_have_attribute("data-at", "0")
    page.locator(".vn-turning-points button", has_text="A1").first.click()
    expect(page.locator(".vn-stone")).to_have_count(2)
    expect(page.locator(".vn-board g text", has_text="A")).to_have_count(1)
    assert page.locator(".vn-owner").count() > 10
    page.click("[data-vertex=E5]")
    expect(page.locator(".vn-note")).to_contain_text(HOSTILE)
    page.keyboard.press("PageDown")
    page.locator(".vn-steps button").nth(1).click()
    page.keyboard.press("ArrowRight")
    expect(board).to_have_attribute("data-at", "4")

    expect(page.get_by_role("status")).to_contain_text(HOSTILE)
    assert fits(page, PHONE) and not page.locator("img").count()
    assert not problems and [url for url in requests if not url.startswith("blob:")] == [address]
    page.close()


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook in a JupyterLab of our own, which fetches nothing."""
    upload = "from valuenet.display import show\nshow.upload_and_review()"
    lens = "import valuenet as vn\nshow.your_position(vn.Position(9, 7))"
    codes = (upload, "show.play(simulations=4)", lens)
    cells = [nbformat.v4.new_code_cell(code) for code in codes]
    notebook = nbformat.v4.new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "play.ipynb")
    options = {
        "ip": "127.0.0.1",
        "port": 0,
        "IdentityProvider.token": (token := secrets.token_hex()),
        "LabApp.news_url": "None",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        "LabApp.expose_app_in_browser": True,
    }
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += [f"--{name}={value}" for name, value in options.items()]
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("RUNTIME", "CONFIG")}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders) as server:
        try:
            while not (files := list(tmp_path.glob("RUNTIME/jpserver-*-open.html"))):
                assert server.poll() is None
                time.sleep(0.1)
            info = json.loads(next(files[0].parent.glob("jpserver-*.json")).read_text())
            yield f"http://127.0.0.1:{info['port']}/lab/tree/play.ipynb?token={token}"
        finally:
            server.terminate()


def test_playing_and_uploading_with_a_live_kernel_in_jupyterlab(browser, lab, tmp_path):
    page, sent = new_page(browser), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda m: sent.append(len(m))))
    page.goto(lab)
    page.wait_for_selector(".jp-Notebook-ExecutionIndicator[data-status=idle]")
    # A kernel that is still starting can drop a request, and `evaluate` would wait for ever.
    page.wait_for_function(KERNEL_ANSWERS, polling=1000)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    uploading, playing = page.locator(".jp-Cell").first, page.locator(".jp-Cell").nth(1)

    # The second click is made before the first is answered.
    playing.locator("[data-vertex=E5]").wait_for()
    playing.evaluate(CLICK_EACH, ["E5", "A1"])
    expect(playing.locator(".vn-stone")).to_have_count(2)
    playing.get_by_role("button", name="New game").click()
    expect(playing.locator(".vn-stone")).to_have_count(0)
    playing.get_by_role("button", name="Undo", exact=True).click()
    expect(playing.locator(".vn-stone")).to_have_count(2)
    playing.get_by_role("button", name="Undo", exact=True).click()
    expect(playing.locator(".vn-stone")).to_have_count(0)

    def upload(text):
        (tmp_path / "g.sgf").write_text(text)  # the same file each time
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Open a record").first.click()
        chooser.value.set_files(tmp_path / "g.sgf")

    upload("(;SZ[9];B[ee])")
    expect(uploading).to_contain_text("The record gives no komi.")
    uploading.get_by_label("Komi").fill("6,5")
    page.keyboard.press("Enter")
    expect(uploading).to_contain_text("Komi: 6.5")
    upload("(;SZ[9]KM[7];B[ee];W[cc])")
    expect(uploading.get_by_role("slider")).to_have_attribute("max", "2")
    upload(" " * 15_000_000)
    expect(uploading).to_contain_text("The file is over the limit of 2 MiB.")
    upload("(;SZ[9];B[ee];W[cc];B[gg])".ljust(MAX_BYTES))
    expect(uploading.get_by_role("slider")).to_have_attribute("max", "3")
    assert 0 < max(sent) < MAX_BYTES / 10  # the page reads a file, and sends only its game

    upload(GAME)
    uploading.get_by_role("button", name="Move 3: A1").wait_for()
    uploading.get_by_role("slider").fill("0")
    uploading.get_by_role("button", name="Move 3: A1").click()
    expect(uploading.locator(".vn-stone")).to_have_count(2)
    with page.expect_download() as saving:
        uploading.get_by_role("button", name="Save the annotated record").click()
    assert b"SBKV" in saving.value.path().read_bytes()

    # A lens runs its network in the browser, with weights from the kernel.
    page.locator("[data-kind=value] .vn-board").focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("[data-kind=value] .vn-caption")).to_contain_text("Move 1: E6 · Black's")

    for theme in ("JupyterLab Light", "JupyterLab Dark") if AXE.exists() else ():
        change = "theme => void jupyterapp.commands.execute('apputils:change-theme', { theme })"
        page.evaluate(change, theme)
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        assert not findings(page, ".jp-OutputArea-output")
    page.close()
