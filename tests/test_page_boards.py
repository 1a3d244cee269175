"""The boards that run a network in the page, on the built site, opened from disk."""

import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

import valuenet as vn
from browsing import PHONE, SITE, browser, fits, needs_site, page, tab, visit  # noqa: F401
from page_engine import WEB, needs_node

pytestmark = needs_site


@needs_node
@pytest.mark.parametrize("names", [["chromium"], ["firefox-esr", "firefox"]], ids=lambda n: n[-1])
def test_a_whole_game_by_keyboard_and_every_board_by_touch(names):
    path = next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[-1]}")
    done = subprocess.run(
        ["node", "--test", WEB / "tests" / "browser.test.js"],
        env=os.environ | {"BROWSER": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert not done.returncode, done.stdout + done.stderr


def test_the_landing_board_speaks_the_readers_language_and_loads_weights_at_a_touch(browser):
    phone = browser.new_page(viewport=PHONE, locale="ar-EG", has_touch=True, offline=True)
    asked = []
    phone.on("request", lambda request: asked.append(request.url.split("/")[-1]))
    phone.goto((SITE / "index.html").as_uri())
    board = phone.locator("[data-kind=play]")
    expect(board.locator(".vn-caption")).to_contain_text(re.compile(r"الأسود.*\d+%"))
    assert "live.js" in asked and "go9.js" not in asked
    board.locator("[data-vertex=E5]").tap()
    expect(board.locator(".vn-stone")).to_have_count(2)
    assert asked.count("go9.js") == 1 and "go19.js" not in asked
    assert fits(phone, PHONE) and board.locator(".vn-star").count() == 5
    phone.close()


def test_a_recorded_board_takes_the_keyboard_and_a_click_while_it_plays(page):
    visit(page, "en/00-go.html")
    game, capture = page.locator("[id^=vn-] > .vn-viewer").all()[:2]
    capture.get_by_role("application").focus()
    page.keyboard.press("ArrowRight")
    expect(capture.locator(".vn-unseen")).to_have_text("D3: Empty point")
    page.keyboard.press("Enter")
    expect(capture.locator(".vn-caption")).to_contain_text("Stones captured: 2")
    assert page.url.endswith("00-go.html")  # the arrows also turn the site's pages

    game.locator("input").fill("10")
    game.locator(".vn-play").click()
    first = next(vn.bundled_games()).moves[0]
    game.locator(f"[data-vertex={first}]").click(delay=1000)  # longer than a frame
    expect(game).to_have_attribute("data-frame", "1")
    expect(game.locator(".vn-play")).to_have_text("Play")
