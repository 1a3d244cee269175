"""The page's engine beside version 0.4.0's, in Chromium. See docs/benchmarks.md.

python benchmarks/page_engine.py

It needs the project's git history, and `npm ci` in web/.
"""

import subprocess
import sys
import tempfile
from base64 import b64encode
from itertools import islice
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

import valuenet as vn
from timing import ROUNDS, report
from valuenet.display import plans
from valuenet.display.game_data import as_data

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "book" / "_ext"))

from bookkit import chromium  # noqa: E402

EARLIER = "2ea4c14"  # version 0.4.0
TARGET = 3.5  # times as fast
GAMES, POSITIONS = 10, 60
RECORDS = {"go9": "expert", "go19": "expert19"}


def bundle(web: Path) -> str:
    """page_engine.js, with the engine that is in that folder."""
    esbuild = ROOT / "web" / "node_modules" / ".bin" / "esbuild"
    options = ["--bundle", "--minify", "--global-name=benchmark", f"--alias:engine={web}/engine"]
    return subprocess.check_output(
        [esbuild, Path(__file__).with_suffix(".js"), *options], text=True
    )


def earlier_bundle() -> str:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", EARLIER, "web"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        return bundle(Path(folder) / "web")


class Engine:
    """One version of the engine, in a page of its own."""

    def __init__(self, browser: Browser, script: str, network: str) -> None:
        games = list(islice(vn.bundled_games(RECORDS[network]), GAMES))
        every = sum(len(game.moves) for game in games) // POSITIONS
        given = [b64encode(plans.weights()[network]).decode(), list(map(as_data, games)), every]
        self.page = browser.new_page()
        self.page.add_script_tag(content=script)
        self.page.evaluate("(given) => void (window.run = benchmark.prepare(...given))", given)
        self.session = self.page.context.new_cdp_session(self.page)
        self.session.send("Performance.enable")
        self.values = np.array(self.page.evaluate("run()"))  # which also warms the compiler

    def cpu_seconds(self) -> float:
        metrics = self.session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    def milliseconds(self) -> float:
        """For one move, its legal replies, the planes and the network."""
        started = self.cpu_seconds()
        self.page.evaluate("run()")
        return 1000 * (self.cpu_seconds() - started) / len(self.values)


def compare_passes(browser: Browser, scripts: list[str], network: str) -> bool:
    engines = now, before = [Engine(browser, script, network) for script in scripts]
    ours, theirs = np.min([[each.milliseconds() for each in engines] for _ in range(ROUNDS)], 0)
    apart = np.abs(now.values - before.values).max()
    figures = f"{ours:.2f} ms against {theirs:.1f} ms, {theirs / ours:.1f} times as fast"
    figures += f"; {len(now.values)} values within {apart:.0e}"
    for each in engines:
        each.page.close()
    return report(f"a pass of {network} ({TARGET} times)", figures, theirs / ours >= TARGET)


def main() -> bool:
    scripts = [bundle(ROOT / "web"), earlier_bundle()]
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        met = [compare_passes(browser, scripts, network) for network in RECORDS]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
