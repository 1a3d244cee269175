"""The page's review in Chromium, beside the library's and version 0.4.0's. See docs/benchmarks.md.

python benchmarks/page_review.py agreement [--games 20]
python benchmarks/page_review.py speed [--moves 250]

It needs the project's git history, and `npm ci` in web/. For `speed`, give it two idle cores.
"""

import json
import subprocess
import sys
import tempfile
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import typer
from playwright.sync_api import Page, sync_playwright

import valuenet as vn
from amateurs import GAMES, game_of
from page_engine import EARLIER, ROOT, chromium
from timing import report
from valuenet.display import plans
from valuenet.display.game_data import as_data
from valuenet.review.reviewer import Review

AGREEING, TIMES_AS_FAST, CORES = 0.9, 5, 2
SIZES = (9, 13, 9, 13, 9, 9, 13, 9, 9, 19)  # of each ten games

# Each version's own way to ask for a review.
NOW = "new live.Workers(load).run('review', game, { extrapolate: true }, { network })"
BEFORE = """new Promise((resolve, reject) => {
  const start = new live.Thinker([network], load).oneTaskAtATime(reject);
  start(async (think) => resolve(await think("review", { ...game, handicap: [] }, network.judge)));
})"""
TIMED = """async ([game, network, files, cores]) => {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: cores, configurable: true });
  const load = async (name) => Uint8Array.from(atob(files[name]), (c) => c.charCodeAt(0)).buffer;
  const began = performance.now();
  const { turningPoints } = await %s;
  return [turningPoints.map(({ move }) => move), (performance.now() - began) / 1000];
}"""

app = typer.Typer(add_completion=False)


@contextmanager
def page_with(entry: Path) -> Iterator[Page]:
    """A page with that module of a web/live folder as `live`, and the worker that it starts."""
    esbuild = ROOT / "web" / "node_modules" / ".bin" / "esbuild"
    options = ["--bundle", "--minify", "--global-name=live"]
    script, worker = (
        subprocess.check_output([esbuild, *options, module], text=True)
        for module in (entry, entry.parents[1] / "engine" / "worker.js")
    )
    with sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page()
        page.add_script_tag(content=f"const WORKER = {json.dumps(worker)};{script}")
        yield page


def review_in(page: Page, version: str, game: vn.Game) -> Any:
    """The moves that it names, and the seconds that it takes, from a start with no worker."""
    network = next(each for each in plans.networks() if each["size"] >= game.size)
    files = {name: b64encode(data).decode() for name, data in plans.weights().items()}
    return page.evaluate(TIMED % version, [as_data(game), network, files, CORES])


def amateur_games(size: int) -> Iterator[vn.Game]:
    """The reporting half's. It has none on 9×9, where the bundled games stand in."""
    if size == 9:
        return vn.bundled_games()
    entries = map(json.loads, GAMES.read_text().splitlines())
    kept = (each for each in entries if each["half"] == "reporting" and "moves" in each)
    return (game_of(each) for each in kept if each["size"] == size)


def named(review: Review) -> list[int]:
    return [point.move for point in review.turning_points]


@app.command()
def agreement(games: int = 20) -> None:
    """How often the page names the same first turning point as `review_game`."""
    sources = {size: amateur_games(size) for size in set(SIZES)}
    as_default = as_exact = all_exact = 0
    with page_with(ROOT / "web" / "live" / "workers.js") as page:
        for size in islice(cycle(SIZES), games):
            game = next(sources[size])
            ours, _ = review_in(page, NOW, game)
            default, exact = (
                named(vn.review_game(game, extrapolate=True, precision=precision))
                for precision in (None, "exact")
            )
            print(f"{size}x{size}: page {ours}, library {default}, exact {exact}", flush=True)
            as_default += ours[:1] == default[:1]
            as_exact += ours[:1] == exact[:1]
            all_exact += ours == exact
    figures = f"{as_default} of {games}; with exact precision {as_exact}, and all in {all_exact}"
    sys.exit(not report("the same first turning point", figures, as_default >= AGREEING * games))


@app.command()
def speed(moves: int = 250) -> None:
    """The seconds for a 19×19 review, now and in 0.4.0."""
    game = next(each for each in amateur_games(19) if len(each.moves) >= moves and not each.setup)
    game = game.opening(moves)
    with page_with(ROOT / "web" / "live" / "workers.js") as page:
        _, now = review_in(page, NOW, game)
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", EARLIER, "web"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with page_with(Path(folder) / "web" / "live" / "thinker.js") as page:
            _, before = review_in(page, BEFORE, game)
    figures = f"{now:.1f} s against {before:.1f} s, {before / now:.1f} times as fast"
    name = f"a review of {moves} moves ({TIMES_AS_FAST} times)"
    sys.exit(not report(name, figures, before / now >= TIMES_AS_FAST))


if __name__ == "__main__":
    app()
