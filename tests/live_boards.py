"""A live board on a page of its own, and a reader's hands. These need no built site."""

import pytest
from playwright.sync_api import expect

from bookkit import engine
from browsing import new_page, watch_for_errors
from helpers import quick_judges
from valuenet.display import show
from valuenet.records.annotation import Record


@pytest.fixture
def page(browser, monkeypatch):
    """With empty storage and no network. Reviews search very little."""
    quick_judges(monkeypatch, noise=0.2)
    page, problems = new_page(browser, offline=True), []
    watch_for_errors(page, problems)
    yield page
    page.close()
    show.use_language("en")
    assert not problems


@pytest.fixture
def open_board(page, tmp_path):
    """Goes to a new page that has a board as the site would have it."""
    engine.publish(tmp_path)

    def go(board):
        body = engine.with_boards(board._repr_mimebundle_()[0]["text/html"], edition="")
        path = tmp_path / f"{len([*tmp_path.iterdir()])}.html"
        path.write_text(f'<!doctype html><meta charset="utf-8">{body}', "utf-8")
        page.goto(path.as_uri())
        settle(page)

    return go


def settle(page):
    expect(page.locator(".vn-live:not([data-thinking])")).to_have_count(1)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def play(page, *vertices):
    for vertex in vertices:
        page.locator(f"[data-vertex={vertex}]").click()
        settle(page)


def choose(page, menu, option):
    page.get_by_role("combobox", name=menu).select_option(label=option)
    settle(page)


def open_file(page, content, name="game.sgf"):
    content = content.encode() if isinstance(content, str) else content
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def words(page):
    return page.locator(".vn-words").inner_text()


def vertices_with(page, selector):
    points = page.locator(f"[data-vertex]:has({selector})")
    return set(points.evaluate_all("all => all.map(point => point.dataset.vertex)"))


def stones(page):
    return vertices_with(page, ".vn-stone")


def saved(page):
    """The SGF that the board saves."""
    with page.expect_download() as saving:
        press(page, "Save this game")
    return saving.value.path().read_bytes()


def saved_game(page):
    return Record.parse(saved(page), "game.sgf").game
