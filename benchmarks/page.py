"""How soon a board of the built site shows a move's value, on a slow phone. See docs/benchmarks.md.

python benchmarks/page.py
"""

import sys
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from timing import report

sys.path.insert(0, str(Path(__file__).parents[1] / "book" / "_ext"))

from bookkit import chromium

SITE = Path(__file__).parents[1] / "_build" / "html"
SLOWDOWN, MOVES = 4, 12
TARGETS = {9: 0.3, 19: 1.5}  # seconds
MOST_BYTES = 1_000_000

# Chromium slows the page's thread and not a worker's. So the worker is made to report the time
# that it works, which is multiplied afterwards.
TIME_THE_WORKER = """{
  function inWorker() {
    let began;
    addEventListener("message", ({ data }) => data.job && (began ??= performance.now()));
    const send = postMessage.bind(self);
    self.postMessage = (answer) => {
      send({ ...answer, took: performance.now() - began });
      began = undefined;
    };
  }
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super([`(${inWorker})();`, ...parts], options);
    }
  };
  window.Worker = class extends Worker {
    constructor(address) {
      super(address);
      this.addEventListener("message", ({ data }) => (window.worked ??= data.took));
    }
  };
}"""

# From a click on an empty point until the move's win rate has been painted.
TIME_A_MOVE = """async (board, share) => {
  const free = board.querySelectorAll("[data-vertex]:not(:has(.vn-stone))");
  const caption = board.querySelector(".vn-caption");
  const changed = new Promise((go) => {
    const look = () => caption.textContent.includes("%") && go();
    new MutationObserver(look).observe(caption, { childList: true });
  });
  const clicked = performance.now();
  window.worked = undefined;
  free[Math.floor(share * free.length)].dispatchEvent(new MouseEvent("click", { bubbles: true }));
  await changed;
  await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
  return [performance.now() - clicked, window.worked];
}"""


def seconds_for_each_move(browser: Browser, size: int) -> np.ndarray:
    page = browser.new_page(viewport={"width": 375, "height": 740})
    page.add_init_script(TIME_THE_WORKER)
    page.goto((SITE / "en" / "12-your-games.html").as_uri(), wait_until="networkidle")
    board = page.locator("[data-kind=play]").first
    board.get_by_label("Opponent").select_option(label="Policy alone")
    if size != 9:
        board.locator("select").first.select_option(label=f"{size}×{size}")
    board.locator(".vn-board").scroll_into_view_if_needed()
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    times = []
    for share in np.random.default_rng(0).random(MOVES):
        page.locator("[data-thinking]").first.wait_for(state="detached")
        whole, worked = board.evaluate(TIME_A_MOVE, share)
        times.append((whole + (SLOWDOWN - 1) * worked) / 1000)
    page.close()
    return np.array(times)


def landing_bytes(browser: Browser) -> int:
    page, asked = browser.new_page(), set()
    page.on("request", lambda request: asked.add(request.url))
    page.goto((SITE / "index.html").as_uri(), wait_until="networkidle")
    page.wait_for_selector(".vn-board")
    files = [urlparse(url).path for url in asked if url.startswith("file:")]
    return sum(Path(url2pathname(file)).stat().st_size for file in files)


def main() -> bool:
    met = []
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for size, target in TARGETS.items():
            first, *later = seconds_for_each_move(browser, size)
            figures = f"median {np.median(later):.2f} s, slowest {max(later):.2f} s"
            figures += f"; the first move {first:.2f} s"
            met.append(report(f"{size}x{size} ({target} s)", figures, max(later) <= target))
        loaded = landing_bytes(browser)
        met.append(report("landing page (1 MB)", f"{loaded / 1e6:.2f} MB", loaded < MOST_BYTES))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
