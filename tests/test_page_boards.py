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
from valuenet.go import planes
from valuenet.records.sgf import parse_games

pytestmark = needs_site

GAME = "(;SZ[9]KM[7];B[ee];W[cc])"


@pytest.fixture(scope="module")
def go9():
    return vn.load_model("go9")


def open_board(page, chapter, kind):
    visit(page, f"en/{chapter}.html")
    page.evaluate("sessionStorage.clear()")
    page.reload()
    return page.locator(f"[data-kind={kind}]")


def press(board, name):
    board.get_by_role("button", name=name, exact=True).click()


def play(board, vertex):
    board.locator(f"[data-vertex={vertex}]").click()


def wait_for_turn(board):
    expect(board).not_to_have_attribute("data-thinking", "")


def vertices_with(board, selector):
    points = board.locator(f"[data-vertex]:has({selector})")
    return set(points.evaluate_all("all => all.map(point => point.dataset.vertex)"))


def rate_of(model, position):
    return f"{vn.black_win_rate(model.evaluate([position]).value[0], position.to_move):.0%}"


@needs_node
@pytest.mark.parametrize("names", [["chromium"], ["firefox-esr", "firefox"]], ids=lambda n: n[-1])
def test_a_whole_game_by_keyboard_and_a_dropped_record(names):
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


def test_the_value_is_the_librarys_and_the_position_follows_the_reader(page, go9):
    board = open_board(page, "01-value-network", "value")
    expect(board.locator(".vn-stone")).to_have_count(12)
    press(board, "Empty the board")
    position = vn.Position(9, 7)
    for vertex in ("A2", "A1", "E5"):
        play(board, vertex)
        position = position.play(vertex)
    said = f"Move 3: E5 · Black's win rate: {rate_of(go9, position)}"
    expect(board.locator(".vn-caption")).to_have_text(said)
    play(board, "E5")
    expect(board.locator(".vn-note")).to_have_text("That point already has a stone.")

    visit(page, "en/02-planes.html")
    board = page.locator("[data-kind=planes]")
    expect(board.locator(".vn-caption")).to_have_text(said)
    board.get_by_label("Show").select_option(index=planes.LIBERTIES)
    assert vertices_with(board, ".vn-blue") == {"A1"}
    press(board, "The book's position")
    expect(board.locator(".vn-caption")).to_contain_text("Move 20")
    press(board, "Undo")
    expect(board.locator(".vn-caption")).to_have_text(said)


def test_each_layers_filters_can_be_laid_over_the_board(page):
    board = open_board(page, "03-architecture", "layers")
    press(board, "Ask the network")
    expect(board.get_by_label("Filter").locator("option")).to_have_count(64)
    board.locator("select").first.select_option(label="Value head")
    expect(board.locator("[data-filter]")).to_have_count(32)
    before = board.locator(".vn-board").inner_html()
    board.locator("[data-filter='7']").click()
    expect(board.get_by_label("Filter")).to_have_value("7")
    expect(board.locator(".vn-note")).to_contain_text("Each tile")
    assert board.locator(".vn-board").inner_html() != before


def test_the_tree_grows_by_one_node_a_simulation(page):
    board = open_board(page, "08-search", "tree")
    press(board, "Search from here")
    expect(board.locator(".vn-play")).to_have_text("Pause")
    for simulations in (1, 60):
        board.locator("input[type=range]").fill(str(simulations - 1))
        expect(board.locator(".vn-node")).to_have_count(simulations + 1)
        assert sum(map(int, board.locator("[data-vertex] text").all_text_contents())) == simulations


def test_the_value_after_every_legal_move_and_the_ownership(page, go9):
    board = open_board(page, "09-seeing-values", "moves")
    position = next(vn.bundled_games()).position(12).play("A1")
    play(board, "A1")
    moves = position.legal_moves()[:-1]
    expect(board.locator("[data-vertex] text")).to_have_count(len(moves))
    after = go9.evaluate(map(position.play, moves)).value
    shown = list(map(int, board.locator("[data-vertex] text").all_text_contents()))
    assert shown == pytest.approx(50 * (1 - after), abs=0.6)
    board.get_by_label("Show").select_option(label="Ownership")
    expect(board.locator(".vn-note")).to_contain_text("leads by")
    assert board.locator(".vn-owner").count() > 20


def test_a_first_game_points_out_an_atari_and_only_estimates_an_unfinished_game(page):
    board = open_board(page, "00-go", "play")
    board.get_by_label("Opponent").select_option(label="Policy alone")  # the gentle one is random
    play(board, "E5")
    wait_for_turn(board)
    press(board, "Count")
    expect(board.locator(".vn-caption")).to_contain_text("Estimate: ")
    expect(board.locator(".vn-note")).to_contain_text("The game is not over")
    before = board.locator(".vn-note").inner_text()
    play(board, "E5")  # dead instead of alive, or the other way round
    assert board.locator(".vn-note").inner_text() != before
    press(board, "Undo")
    expect(board.locator(".vn-note")).to_have_text(before)
    press(board, "Undo")
    for vertex in [f"{column}{row}" for row in range(9, 0, -1) for column in "ABCDEFGHJ"]:
        wait_for_turn(board)
        if "atari" in board.locator(".vn-note").inner_text():
            break
        play(board, vertex)
    assert "!" in board.locator("[data-vertex] text").all_text_contents()


def test_a_handicap_game_on_13x13_ignores_early_clicks_and_can_be_undone_and_saved(page):
    board = open_board(page, "12-your-games", "play")
    board.get_by_label("Opponent").select_option(label="Policy alone")
    board.locator("select").first.select_option(label="13×13")
    board.get_by_label("Handicap").select_option("3")
    wait_for_turn(board)
    assert {"D4", "K10", "D10"} < vertices_with(board, ".vn-stone")
    assert "guess" not in board.locator(".vn-note").inner_text()

    board.evaluate(
        """board => ["A1", "N1"].forEach((at) =>
          board.querySelector(`[data-vertex=${at}]`).dispatchEvent(new MouseEvent("click")))"""
    )
    wait_for_turn(board)
    stones = vertices_with(board, ".vn-stone")
    assert len(stones) == 6 and "N1" not in stones
    press(board, "New game")
    press(board, "Undo")
    wait_for_turn(board)
    assert vertices_with(board, ".vn-stone") == stones

    with page.expect_download() as saving:
        press(board, "Save this game")
    (game,) = parse_games(saving.value.path().read_bytes(), "game.sgf")
    assert (game.size, game.handicap, game.komi, game.moves[1]) == (13, 3, 0.5, "A1")


def choose(board, content, name="game.sgf"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    board.locator("input[type=file]").set_input_files(file)


def test_a_record_that_the_page_cannot_take_is_refused_with_what_to_do(page):
    board = open_board(page, "12-your-games", "review")
    status = board.get_by_role("status")
    choose(board, b"\\HS\n\\HE", "<i>tygem.gib")
    expect(status).to_contain_text(re.compile("<i>tygem.gib.*valuenet review", re.DOTALL))
    choose(board, b" " * 15_000_000)
    expect(status).to_contain_text("over the limit of 2 MiB")

    choose(board, GAME.replace("KM[7]", "KM[375]").encode("utf-16"))
    expect(status).to_contain_text("komi is missing or unclear")
    board.get_by_label("Komi").fill("٦٫٥")
    page.keyboard.press("Enter")
    expect(status).to_contain_text("Komi: 6.5")

    board.get_by_label("Komi").fill("")
    choose(board, GAME.replace("KM[7]", "KM[20]CA[Shift_JIS]PB[代表]").encode("shift_jis"))
    expect(status).to_contain_text("--model katago-b7")
    assert not board.locator(".vn-board").count()
    press(board, "Guess anyway")
    expect(status).to_contain_text(re.compile("代表.*every number is a guess", re.DOTALL))
    expect(board.locator("input[type=range]")).to_have_attribute("max", "2")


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
