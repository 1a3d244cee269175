"""A live board on a page of its own, in Chromium. These need no built site."""

import pytest
from playwright.sync_api import expect

from bookkit import engine
from browsing import PHONE, browser, fits, new_page, watch_for_errors  # noqa: F401
from valuenet.display import live
from valuenet.display.language import translations
from valuenet.display.scenes import web_file

NO_ANSWER = (
    "The notebook has not answered. If a cell is running, wait for it to finish. "
    "Otherwise, run this cell again."
)
# A notebook whose kernel answers only when the test does.
NOTEBOOK = """([plan, throws]) => {
  const listeners = new Set();
  window.asked = [];
  window.answer = (name, bytes) => {
    const file = new DataView(Uint8Array.from(bytes, (byte) => byte.charCodeAt()).buffer);
    for (const hear of listeners) hear({ name }, [file]);
  };
  const model = {
    get: () => plan,
    on: (_, hear) => listeners.add(hear),
    off: (_, hear) => listeners.delete(hear),
    send({ name }) {
      asked.push(name);
      if (throws) throw new Error("Cannot send");
    },
  };
  valuenetLive.widget.render({ model, el: document.body });
}"""


@pytest.fixture
def page(browser):  # noqa: F811
    page, problems = new_page(browser, offline=True), []
    watch_for_errors(page, problems)
    yield page
    page.close()
    assert not problems


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("[data-thinking]")).to_have_count(0)


def saved(page):
    with page.expect_download() as saving:
        press(page, "Save this game")
    return saving.value.path().read_text("utf-8")


def test_an_estimate_is_not_saved_as_the_result(page, tmp_path):
    engine.publish(tmp_path)
    body = engine.with_boards(live.as_html(live.play_plan()), edition="")
    (tmp_path / "index.html").write_text(f'<meta charset="utf-8">{body}', "utf-8")
    page.goto((tmp_path / "index.html").as_uri())
    caption = page.locator(".vn-caption")
    press(page, "Pass")
    press(page, "Count")
    expect(caption).to_contain_text("Estimate: ")
    assert "RE[" not in saved(page)

    press(page, "Undo")
    for _ in range(81):
        if "Area: " in page.locator(".vn-note").inner_text():
            break
        press(page, "Pass")
    assert caption.inner_text() == "White wins by 88." and "RE[W+88]" in saved(page)


@pytest.mark.parametrize(("language", "throws"), [("en", False), ("ar", True)])
def test_a_board_says_that_its_kernel_is_silent_and_takes_a_late_answer(page, language, throws):
    plan = live.play_plan(sizes=[9]) | {"languages": [live.language_of(language)]}
    page.clock.install()
    page.add_style_tag(content=web_file("live.css"))
    page.add_script_tag(content=web_file("live.js"))
    page.evaluate(NOTEBOOK, [plan, throws])
    notice = page.get_by_role("status")

    def answer(name):
        page.evaluate("file => answer(...file)", [name, live.weights()[name].decode("latin-1")])

    page.click("[data-vertex=E5]")
    assert not notice.text_content()
    page.clock.fast_forward(5000)
    expect(notice).to_have_text(NO_ANSWER if language == "en" else translations("ar")[NO_ANSWER])
    assert fits(page, PHONE) and page.evaluate("asked") == ["go9"]
    page.dblclick("[data-vertex=C3]")
    assert page.evaluate("asked") == ["go9", "go9"]

    for name in ("go9", "go9"):  # a kernel that was only busy answers both
        answer(name)
    page.wait_for_function("asked.includes('counter')")
    answer("counter")
    expect(page.locator(".vn-stone")).to_have_count(2)
    page.clock.fast_forward(5000)
    page.click("[data-vertex=E5]")
    assert not notice.text_content() and page.evaluate("asked") == ["go9", "go9", "counter"]
