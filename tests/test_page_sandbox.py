"""A notebook's board in a frame like Colab's, but stricter: no workers, downloads or storage."""

import json
import re
from base64 import b64encode
from html import escape

import pytest
from playwright.sync_api import expect

import valuenet as vn
from browsing import browser, new_page  # noqa: F401
from helpers import quick_judges
from live_boards import open_file, play, press, settle, stones, words
from valuenet.display import show
from valuenet.display.scenes import web_file
from valuenet.records.annotation import Record

NO_ANSWER = "The notebook has not answered."
POLICY = "worker-src 'none'"
# As much of anywidget as a board uses. While `held` is a list, the kernel is busy.
FRAME = """<meta http-equiv="Content-Security-Policy" content="{policy}"><style>{style}</style>
<main></main><script>{script}
const listeners = new Set();
window.held = null;
window.deliver = async (request) => {{
  while (!window.kernel) await new Promise((go) => setTimeout(go, 10)); // it reaches a frame late
  for (const [message, files] of await kernel(request)) {{
    const bytes = files.map((file) => Uint8Array.from(atob(file), (byte) => byte.charCodeAt()));
    const buffers = bytes.map(({{ buffer }}) => new DataView(buffer));
    for (const hear of [...listeners]) hear(message, buffers);
  }}
}};
const model = {{
  get: () => ({plan}),
  on: (_, hear) => listeners.add(hear),
  off: (_, hear) => listeners.delete(hear),
  send(request) {{
    if (held === "gone") throw new Error("Cannot send");
    if (held) held.push(request);
    else deliver(request);
  }},
}};
valuenetLive.widget.render({{ model, el: document.querySelector("main") }});
</script>"""


def in_a_frame(page, board):
    def kernel(request):
        sent = []

        def send(message, buffers=()):
            sent.append([message, [b64encode(file).decode() for file in buffers]])

        board.send = send
        board._handle_custom_msg(request, [])
        return json.loads(json.dumps(sent))

    page.expose_function("kernel", kernel)
    parts = {"style": web_file("live.css"), "script": web_file("live.js"), "policy": POLICY}
    content = FRAME.format(plan=json.dumps(board.plan), **parts)
    page.set_content(
        f'<iframe sandbox="allow-scripts" width="900" height="2000" srcdoc="{escape(content)}">'
        "</iframe>"
    )
    frame = page.frames[1]
    settle(frame)
    return frame


@pytest.fixture
def page(browser, monkeypatch):  # noqa: F811
    """The browser reports each refusal as an error, so only uncaught ones fail a test."""
    quick_judges(monkeypatch, noise=0.2)
    page, problems = new_page(browser, offline=True), []
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    page.close()
    assert not problems


def test_a_readers_own_model_plays_and_its_game_can_still_be_taken_away(page):
    mine = vn.Model(vn.ValueNetwork(49, 2, 1, 5), 5, (0, 7))
    frame, downloads = in_a_frame(page, show.play(simulations=2, model=mine)), []
    page.on("download", downloads.append)
    play(frame, "C3")
    assert "Move 2: " in words(frame) and "win rate" in words(frame)
    expect(frame.get_by_role("status")).to_contain_text("does not keep the game")

    press(frame, "Save this game")
    frame.get_by_text("If no file was saved").click()
    expect(frame.get_by_label("game.sgf")).not_to_have_value("")
    text = frame.get_by_label("game.sgf").input_value()
    assert Record.parse(text.encode(), "game.sgf").game.moves[0] == "C3" and not downloads


def test_the_kernel_reviews_a_record_and_judges_a_variation(page):
    frame = in_a_frame(page, show.upload_and_review())
    open_file(frame, "(;SZ[9]KM[7];B[ee];W[cc];B[ai];W[gg];B[gc])")
    frame.get_by_role("button", name="Move 3: A1").click()
    play(frame, "G3")
    assert words(frame).startswith("Move 3: G3 · Black's") and "The search prefers" in words(frame)
    press(frame, "Save the annotated record")
    frame.get_by_text("If no file was saved").click()
    expect(frame.get_by_label("review.sgf")).to_have_value(re.compile(r"SBKV[\s\S]*\(;\s*B\[gg\]"))


def test_a_lens_needs_a_worker_and_says_so(page):
    frame = in_a_frame(page, show.your_position(vn.Game(9, 7, ["E5"])))
    play(frame, "C3")
    assert "needs a page that allows workers" in words(frame) and len(stones(frame)) == 2


def test_a_silent_kernel_is_reported_and_its_late_answer_is_taken(page):
    frame = in_a_frame(page, show.first_game())
    frame.evaluate("held = []")
    frame.click("[data-vertex=E5]")
    assert NO_ANSWER not in words(frame)
    expect(frame.locator(".vn-note")).to_contain_text(NO_ANSWER)
    frame.evaluate("const waiting = held; held = null; waiting.forEach(deliver)")
    expect(frame.locator(".vn-stone")).to_have_count(2)
    assert NO_ANSWER not in words(frame)

    frame.evaluate("held = 'gone'")
    press(frame, "Pass")
    assert NO_ANSWER in words(frame)
