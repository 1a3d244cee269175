"""Chapter 5's training board: how long it takes on a slow phone, and what each setting gives.

python benchmarks/page_training.py
"""

import sys
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from timing import report
from valuenet.display.training_board import as_html, training_board

sys.path.insert(0, str(Path(__file__).parents[1] / "book" / "_ext"))

from bookkit import chromium

SLOWDOWN, SEEDS = 4, 5
TARGET = 10  # seconds, to memorise and then to cure
CURE = {"Symmetries": "On"}
# The chapter's steps, as changes to the opening settings
TRIED: list[dict[str, str]] = [
    {},
    {"Split": "By position"},
    CURE,
    CURE | {"Games": "1000"},
    {"Dropout": "0.5"},
    {"Games": "1000", "Positions per game": "1"},
]
ROWS = ("training", "held back", "new games", "always 0")

# Playwright's own waiting would poll the page, and be timed with it.
PRESS_AND_WAIT = """() => new Promise((done) => {
  const button = document.querySelector("button");
  const look = () => button.ariaDisabled === "false" && requestAnimationFrame(done);
  button.click();
  new MutationObserver(look).observe(button, { attributes: true });
})"""


def open_board(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 390, "height": 720})
    page.set_default_timeout(600_000)
    page.set_content(as_html(training_board().plan))
    page.wait_for_selector(".vn-training")
    return page


def train(page: Page, changes: dict[str, str]) -> list[float]:
    """The last error of each of `ROWS`, or NaN. A page's first run has seed 1, and so on."""
    for setting, choice in changes.items():
        page.get_by_label(setting, exact=True).select_option(label=choice)
    page.evaluate(PRESS_AND_WAIT)
    figures = page.locator(".vn-errors td:first-of-type").all_inner_texts()
    return [float(figure.split()[0].replace("–", "nan")) for figure in figures]


def cpu_seconds(browser: Browser, slowdown: int) -> np.ndarray:
    """(2,): of all the tasks on the page's thread, for the opening run and the cure.

    Chromium slows a thread by keeping it busy, so the slowdown counts as CPU time. It does that
    between tasks too, when the page is only waiting for this script, and that is left out.
    """
    page = open_board(browser)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})

    def clock() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    times = [clock()]
    for changes in ({}, CURE):
        train(page, changes)
        times.append(clock())
    page.close()
    return np.diff(times)


def main() -> bool:
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for changes in TRIED:
            page = open_board(browser)
            errors = np.array([train(page, changes) for _ in range(SEEDS)]).T
            page.close()
            spans = [
                f"{row} {each.mean():.2f} ({each.min():.2f} to {each.max():.2f})"
                for row, each in zip(ROWS, errors, strict=True)
                if not np.isnan(each[0])
            ]
            print(f"{changes or 'Opening'}, {SEEDS} seeds: {', '.join(spans)}", flush=True)
        plain, slow = cpu_seconds(browser, 1), cpu_seconds(browser, SLOWDOWN)
    figures = f"{slow[0]:.1f} s + {slow[1]:.1f} s; not slowed, {plain[0]:.1f} s + {plain[1]:.1f} s"
    return report(f"memorise, then cure ({TARGET} s)", figures, slow.sum() <= TARGET)


if __name__ == "__main__":
    sys.exit(not main())
