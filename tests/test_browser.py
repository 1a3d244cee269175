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

from browsing import PHONE, browser, fits, new_page, watch_for_errors  # noqa: F401
from helpers import quick_judges
from valuenet.display.language import use_language
from valuenet.records.annotation import MAX_BYTES

HOSTILE = "</script><img src=x onerror=alert(1)>"
GAME = f"(;SZ[9]KM[7]PB[{HOSTILE}];B[ee]C[{HOSTILE}];W[cc];B[ai];W[gg];B[gc])"
KERNEL_ANSWERS = """() => {
  const kernel = jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel;
  if (window.hasAnswered) return true;
  kernel?.requestExecute({ code: "" }).done.then(() => (window.hasAnswered = true));
}"""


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
    viewer = page.locator(".vn-viewer")

    page.locator(".vn-graph svg").last.click(position={"x": 5, "y": 60})
    expect(viewer).to_have_attribute("data-frame", "0")
    page.click("button[data-move='3']")
    expect(page.locator(".vn-stone")).to_have_count(3)
    expect(page.locator(".vn-board g text")).to_have_text("A")
    assert page.locator(".vn-owner").count() > 10
    page.click("[data-vertex=E5]")
    expect(page.locator(".vn-note")).to_have_text(HOSTILE)
    page.click(".vn-next")
    page.keyboard.press("ArrowRight")
    expect(viewer).to_have_attribute("data-frame", "3")

    expect(page.locator("dd").first).to_have_text(HOSTILE)
    assert fits(page, PHONE) and not page.locator("img").count()
    assert not problems and requests == [address]
    page.close()


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook in a JupyterLab of our own, which fetches nothing."""
    upload = "from valuenet.display import show\nshow.upload_and_review()"
    cells = [nbformat.v4.new_code_cell(code) for code in (upload, "show.play(simulations=4)")]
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

    playing.locator("[data-vertex=E5]").click()
    expect(playing.locator(".vn-stone")).to_have_count(2)
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(playing.locator(".vn-stone")).to_have_count(0)

    def upload(text):
        (tmp_path / "g.sgf").write_text(text)  # the same file each time
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a game").click()
        chooser.value.set_files(tmp_path / "g.sgf")

    upload("(;SZ[9];B[ee])")
    expect(uploading).to_contain_text("It gives no komi.")
    page.get_by_placeholder("Komi").fill("6,5")
    page.keyboard.press("Enter")
    expect(uploading).to_contain_text("komi 6.5")
    upload("(;SZ[9]KM[7];B[ee];W[cc])")
    expect(uploading.locator("input[type=range]")).to_have_attribute("max", "2")
    upload(" " * (MAX_BYTES + 1))
    expect(uploading).to_contain_text("The file is over the limit of 2 MiB.")
    assert 0 < max(sent) < MAX_BYTES / 10
    upload("(;SZ[9];B[ee];W[cc];B[gg])".ljust(MAX_BYTES))
    expect(uploading.locator("input[type=range]")).to_have_attribute("max", "3")
    page.close()
