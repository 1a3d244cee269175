"""The page's review is the library's, however many workers share it."""

import subprocess
from base64 import b64encode
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import valuenet as vn
from browsing import browser, new_page  # noqa: F401
from helpers import quick_judges
from page_engine import WEB, ask, needs_node
from test_turning_points import LADDER
from valuenet.display import plans
from valuenet.display.game_data import as_data
from valuenet.go.coordinates import to_vertex
from valuenet.go.game import SetUp
from valuenet.nets.model import OutsideTraining

pytestmark = needs_node

B, W = vn.BLACK, vn.WHITE
BLUNDER = vn.Game(9, 7, ["E5", "E3", "G4", "C4", "A9", "E7", "G6", "C6"])  # at move 5
TWO_WALLS = [f"{column}{row}" for row in range(1, 10) for column in "ED"]
WALLS = vn.Game(9, 7, [*TWO_WALLS, "pass", "pass"])  # Black has 45 points, and White 36
CORNERS = (SetUp(0, B, "C3"), SetUp(0, B, "G7"))


def first_moves(points):
    return [point["move"] if isinstance(point, dict) else point.move for point in points[:1]]


def assert_same(page, ours):
    size = ours.game.size
    assert page["values"] == pytest.approx(ours.values, abs=2e-3)
    assert page["blackLeads"] == pytest.approx(ours.black_leads, abs=2e-2)
    assert np.allclose(page["blackOwnership"], ours.black_ownership.reshape(-1, size**2), atol=2e-3)
    assert (page["isGuess"], page["done"]) == (ours.is_guess, 1)
    assert (page["count"] and page["count"]["margin"]) == (ours.count and ours.count.margin)
    for theirs, point in zip(page["turningPoints"], ours.turning_points, strict=True):
        vertices = [to_vertex(move, size) for move in (theirs["preferred"], *theirs["variation"])]
        assert vertices == [point.preferred, *point.variation]
        facts = [theirs[name] for name in ("move", "seenAt", "runsLadder")]
        assert facts == [point.move, point.seen_at, point.runs_ladder]
        figures = [theirs[name] for name in ("before", "after", "pointsLost")]
        assert figures == pytest.approx([point.before, point.after, point.points_lost], abs=2e-2)


def with_a_slip(game, at):
    """Its opening, in which one move is played on the edge instead."""
    return vn.Game(9, game.komi, [*game.moves[:at], "A1", *game.moves[at + 1 : at + 5]])


def test_the_first_turning_point_is_the_librarys_in_nine_games_of_ten(monkeypatch):
    quick_judges(monkeypatch)
    games = [with_a_slip(game, 4 + n) for n, game in enumerate(islice(vn.bundled_games(), 10))]
    pages = ask("review/reviewed", [as_data(game) for game in games], "go9")
    ours = [first_moves(vn.review_game(game).turning_points) for game in games]
    same = [first_moves(p["turningPoints"]) == first for p, first in zip(pages, ours, strict=True)]
    assert sum(same) >= 9 and all(ours)


def test_a_review_is_the_librarys_in_every_figure(monkeypatch):
    quick_judges(monkeypatch)
    games = [
        BLUNDER,
        WALLS,
        replace(BLUNDER, komi=6.5, rules="Japanese").play("pass").play("F3"),
        replace(BLUNDER, setup=(SetUp(3, W, "G8"), SetUp(3, vn.EMPTY, "E5"))),
        vn.Game(9, 0.5, BLUNDER.moves[:5], (B, B, W, B, W, B), handicap=2),  # placed by moves
    ]
    pages = ask("review/reviewed", [as_data(game) for game in games], "go9")
    for game, page in zip(games, pages, strict=True):
        assert_same(page, vn.review_game(game, extrapolate=True, precision="exact"))
    worst = pages[0]["turningPoints"][0]
    assert worst["move"] == 5 and worst["before"] - worst["after"] > 0.3 and worst["pointsLost"] > 2
    assert pages[1]["count"]["margin"] == pages[1]["blackLeads"][-1] == 2 and pages[3]["isGuess"]


def test_a_slip_in_a_decided_game_is_named_as_the_library_names_it(monkeypatch):
    quick_judges(monkeypatch)
    game = vn.Game(9, -5, ["E5", "E3", "H8"], rules="Chinese")
    (page,) = ask("review/reviewed", [as_data(game)], "go9")
    ours = vn.review_game(game, precision="exact")
    assert_same(page, ours)
    assert [(point.move, point.severity < 1) for point in ours.turning_points] == [(3, True)]


def test_a_dead_ladder_is_blamed_as_the_library_blames_it(monkeypatch):
    quick_judges(monkeypatch)
    game = vn.Game(13, 7.5, [*LADDER[:-1], "G6", "F7"])  # the hunter lets it out
    (page,) = ask("review/reviewed", [as_data(game)], "go19")
    assert_same(page, vn.review_game(game, precision="exact"))
    blamed = [(point["move"], point["runsLadder"]) for point in page["turningPoints"]]
    assert (10, True) in blamed and (17, False) in blamed


@pytest.mark.parametrize("name", ["go9", "go19"])
def test_the_doubts_about_a_game_are_the_librarys(name):
    model = vn.load_model(name)
    size, (lowest, highest) = model.board_size, model.komi_range
    komis = (lowest - 0.5, lowest, highest - 0.5, highest, highest + 0.5)
    games = [vn.Game(size, komi, (), rules=rules) for komi in komis for rules in ("AGA", "Korean")]
    games += [vn.Game(size, komi, (), (W,), CORNERS, rules="Chinese") for komi in komis]
    games += [vn.Game(size, 7, (), setup=(SetUp(0, W, "C3"),)), vn.Game(size, 7, (), handicap=12)]
    games += [vn.Game(5, 7, ())]
    answers = ask("review/doubt", [as_data(game) for game in games], name)
    for game, page in zip(games, answers, strict=True):
        try:
            assert page is model.check_game(game)
        except OutsideTraining as doubt:
            assert page == {"kind": doubt.kind, "facts": doubt.facts}
    assert None in answers and len({page["kind"] for page in answers if page}) == 4


# `living` holds the workers that have been made and not ended. `run` gives an error as its text.
IN_THE_PAGE = """([worker, files, network, game]) => {
  const living = new Set();
  window.Worker = class extends Worker {
    constructor(address) { super(address); living.add(this); }
    terminate() { living.delete(this); super.terminate(); }
  };
  const load = async (name) => {
    if (window.isOffline) throw new Error("offline");
    return Uint8Array.from(atob(files[name]), (byte) => byte.charCodeAt(0)).buffer;
  };
  const workers = new live.Workers(load);
  const run = (job, option, context, on = game) =>
    workers.run(job, on, option, { network, ...context }).catch((error) => error.message);
  const setCores = (value) =>
    Object.defineProperty(navigator, "hardwareConcurrency", { value, configurable: true });
  Object.assign(window, { WORKER: worker, living, run, setCores, game });
}"""


@pytest.fixture(scope="module")
def bundles():
    esbuild = [WEB / "node_modules" / ".bin" / "esbuild", "--bundle", "--global-name=live"]
    entries = ("live/workers.js", "engine/worker.js")
    return [subprocess.check_output([*esbuild, WEB / entry], text=True) for entry in entries]


@pytest.fixture
def page(browser, bundles, monkeypatch):  # noqa: F811
    quick_judges(monkeypatch)
    files = {name: b64encode(plans.weights()[name]).decode() for name in ("go9", "counter")}
    page = new_page(browser)
    page.add_script_tag(content=bundles[0])
    page.evaluate(IN_THE_PAGE, [bundles[1], files, plans.networks()[0], as_data(BLUNDER)])
    yield page
    page.close()


def test_the_pages_own_thread_holds_no_network(bundles):
    assert "WebAssembly" in bundles[1] and "WebAssembly" not in bundles[0]


def test_workers_share_a_review_and_change_nothing_in_it(page):
    watched = """async (cores) => {
      setCores(cores);
      const heard = [];
      const onMore = ({ done, values }) => heard.push([done, values.length, living.size]);
      return [await run("review", {}, { onMore }), heard, living.size];
    }"""
    alone, _, _ = page.evaluate(watched, 1)
    shared, heard, left = page.evaluate(watched, 16)
    assert shared == alone and first_moves(shared["turningPoints"]) == [5]
    done, judged, workers = map(list, zip(*heard, strict=True))
    assert done == sorted(done) and 0 < done[0] < done[-1] < 1
    assert (judged[0], judged[-1], max(workers), left) == (8, 9, 4, 1)


def test_a_quick_job_overtakes_a_review_which_can_be_stopped(page):
    stopped = """async () => {
      setCores(2);
      const stop = new AbortController();
      const network = { name: "go9", sizes: [9], komi_range: [7, 7], judge: { simulations: 1e6 } };
      let review;
      await new Promise((searching) => {
        const onMore = ({ values }) => values.length === 9 && setTimeout(searching, 100);
        review = run("review", {}, { network, onMore, signal: stop.signal });
      });
      const during = await run("judge");
      stop.abort(new Error("stopped"));
      return [during.value, await review, living.size, (await run("judge")).value];
    }"""
    during, outcome, left, after = page.evaluate(stopped)
    assert (outcome, left) == ("stopped", 1) and during == after and abs(after) < 1


def test_a_failure_is_reported_and_the_next_job_tries_again(page):
    assert page.evaluate("window.isOffline = true; run('review')") == "offline"
    page.evaluate("window.isOffline = false")
    assert page.evaluate("run('review', {}, {}, {...game, komi: 99})") == "untrained komi"
    assert page.evaluate("run('review', {}, {}, {...game, moves: []})") == "no moves"
    assert "value" in page.evaluate("run('judge')")
    page.evaluate("living.forEach((worker) => worker.dispatchEvent(new Event('error')))")
    assert page.evaluate("living.size") == 0 and "value" in page.evaluate("run('judge')")


@pytest.mark.parametrize("job", ["judge", "review"])
def test_a_page_that_refuses_workers_says_so(page, job):
    policy = """<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">"""
    page.evaluate("(policy) => document.head.insertAdjacentHTML('beforeend', policy)", policy)
    assert "worker" in page.evaluate("(job) => run(job)", job).lower()
    assert page.evaluate("living.size") == 0
