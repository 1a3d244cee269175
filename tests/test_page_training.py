"""Training in the page: its arithmetic against torch's, its data, and its board in Chromium."""

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

import valuenet as vn
from browsing import AXE, PATIENCE, browser, is_in_sight, watch_for_errors  # noqa: F401
from page_engine import ask, needs_node
from valuenet.data.dataset import Dataset
from valuenet.display.language import translations
from valuenet.display.plans import language_of
from valuenet.display.training_board import TrainingBoard, as_html, distinct_games, training_board
from valuenet.go.board import BLACK, WHITE

INPUTS, HIDDEN = 162, 32
PHONE = {"width": 390, "height": 720}
HEADER = 56  # pixels of a phone's screen that the site's bar covers
MEMORISED = "It has memorised its training data."
FLATTERED = "The held-back positions flatter it."
BETTER = "On new games it beats always answering 0."
WORSE = "On new games it is worse than always answering 0."
LEVEL = "On new games it is about as good as always answering 0."


@pytest.fixture(scope="module")
def plan():
    return training_board().plan


def torch_layers():
    torch.manual_seed(0)
    return torch.nn.Linear(INPUTS, HIDDEN).double(), torch.nn.Linear(HIDDEN, 1).double()


def as_parts(layers, read=lambda parameter: parameter):
    """Weights, or their gradients, as the page lays them out."""
    hidden, output = layers
    parts = {"hidden": read(hidden.weight).T, "hiddenBias": read(hidden.bias)}
    parts |= {"output": read(output.weight), "outputBias": read(output.bias)}
    return {name: part.flatten().tolist() for name, part in parts.items()}


@needs_node
@pytest.mark.parametrize("dropout", [0, 0.5])
def test_gradients_and_adams_steps_are_torchs(dropout):
    hidden, output = layers = torch_layers()
    start, rates = as_parts(layers), [0.01, 0.03, 0.002]
    optimizer = torch.optim.Adam([*hidden.parameters(), *output.parameters()])
    batches, expected = [], []
    for rate in rates:
        inputs = (torch.rand(16, INPUTS) < 0.25).double()
        inputs[0] = 0  # the empty board
        results = torch.randn(16).sign().double()
        masks = torch.dropout(torch.ones(16, HIDDEN).double(), dropout, train=True)
        values = output(hidden(inputs).relu() * masks).tanh()[:, 0]
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(values, results).backward()
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()
        rows = zip(inputs.numpy(), masks.tolist(), results.tolist(), strict=True)
        batches.append(
            [{"ones": np.flatnonzero(x).tolist(), "mask": m, "result": z} for x, m, z in rows]
        )
        gradient = as_parts(layers, lambda parameter: parameter.grad)
        expected.append({"gradient": gradient, "weights": as_parts(layers)})

    [found] = ask("training/steps", [{"start": start, "batches": batches, "rates": rates}])
    for ours, torchs in zip(found, expected, strict=True):
        for kind, parts in torchs.items():
            for name, part in parts.items():
                assert np.any(part)
                np.testing.assert_allclose(ours[kind][name], part, rtol=0, atol=1e-10)


@needs_node
def test_dropout_drops_its_share_of_every_unit_and_keeps_the_average():
    none, fifth = np.array(ask("training/masks", [{"rate": r, "count": 2000} for r in (0, 0.2)]))
    assert np.all(none == 1) and set(fifth.ravel()) == {0, 1.25}
    assert np.abs(fifth.mean(0) - 1).max() < 0.05
    assert np.abs(np.corrcoef(fifth.T) - np.eye(HIDDEN)).max() < 0.1


def inputs_of(position):
    """(2, 9, 9): the mover's stones, and the opponent's."""
    colours = (position.to_move, BLACK + WHITE - position.to_move)
    return np.stack([position.stones == colour for colour in colours])


@needs_node
def test_the_examples_are_the_librarys_positions_in_all_eight_views(plan):
    numbers = [0, 1, 2, 1999]
    texts, games = plan["unseen"] + plan["pool"], [distinct_games()[n] for n in numbers]
    assert {game.outcome_for(BLACK) for game in games} == {-1, 1}
    cases = [{"text": texts[n], "first_code": plan["first_code"], "count": 999} for n in numbers]
    *whole, few = ask("training/examples", [*cases, cases[0] | {"count": 10}])
    for game, examples in zip(games, whole, strict=True):
        for position, example in zip(list(game.positions())[:-1], examples, strict=True):
            assert example["result"] == game.outcome_for(position.to_move)
            views = [vn.transform_planes(inputs_of(position), view) for view in range(8)]
            ones = [np.flatnonzero(view).tolist() for view in views]
            assert list(map(sorted, example["views"])) == ones
    assert len(few) == 10 and all(each in whole[0] for each in few) and few != whole[0][:10]


def test_no_game_comes_twice_and_the_board_is_small(plan):
    assert len(plan["pool"]) == len(plan["unseen"]) == 1000
    assert len(Dataset.from_games(distinct_games()).keys) == 2000
    assert not set(plan["pool"]) & set(plan["unseen"])
    html = training_board()._repr_mimebundle_()[0]["text/html"]
    assert len(html.encode()) < 300_000 and html.count("</script") == 1


@needs_node
def test_a_split_by_position_holds_back_a_random_fifth():
    [split] = ask("training/split", [list(range(100))])
    assert sorted(split["training"] + split["heldBack"]) == list(range(100))
    assert len(split["heldBack"]) == 20 and np.ptp(split["heldBack"]) > 50


@needs_node
def test_every_error_is_that_of_the_network_without_dropout():
    hidden, output = layers = torch_layers()
    measured, errors = {}, {}
    for name, game in zip(("training", "heldBack", "newGames"), distinct_games(), strict=False):
        positions = list(game.positions())
        results = [game.outcome_for(each.to_move) for each in positions]
        inputs = torch.tensor(np.stack([inputs_of(each).ravel() for each in positions])).double()
        errors[name] = (output(hidden(inputs).relu()).tanh()[:, 0].detach().numpy() - results) ** 2
        measured[name] = [
            {"stones": each.stones.ravel().tolist(), "toMove": each.to_move, "result": result}
            for each, result in zip(positions, results, strict=True)
        ]
    [found] = ask("training/errors", [{"weights": as_parts(layers), "measured": measured}])
    margin = 1.96 * errors["newGames"].std(ddof=1) / np.sqrt(len(errors["newGames"]))
    means = {name: each.mean() for name, each in errors.items()}
    assert found == pytest.approx(means | {"margin": margin, "constant": 1})


@needs_node
def test_the_verdict_follows_the_figures():
    cases = {
        (0.02, None, 1.6): [MEMORISED, WORSE],
        (0.02, 0.05, 1.6): [MEMORISED, FLATTERED, WORSE],
        (0.05, 0.98, 1.04): [MEMORISED, LEVEL],
        (0.9, None, 0.96): [LEVEL],
        (0.45, 0.5, 0.8): [FLATTERED, BETTER],
        (0.68, 0.66, 0.7): [BETTER],
    }
    names, fixed = ("training", "heldBack", "newGames"), {"margin": 0.05, "constant": 1}
    checks = [dict(zip(names, errors, strict=True)) | fixed for errors in cases]
    assert ask("training/verdict", checks) == [" ".join(words) for words in cases.values()]


@needs_node
def test_each_step_of_chapter_5_gives_what_it_says(plan):
    """benchmarks/page_training.py tries more seeds."""
    opening = {"games": 100, "positions": None, "symmetries": False, "dropout": 0, "split": "game"}
    changes = [{}, {"split": "position"}, {"symmetries": True}]
    changes += [{"symmetries": True, "games": 1000}, {"dropout": 0.5}]
    changes += [{"games": 1000, "positions": 1}]
    runs = [opening | change | {"seed": seed} for seed, change in enumerate(changes, 1)]
    [found] = ask("training/runs", [{"plan": plan, "runs": [*runs, runs[0]]}])
    plain, leaky, turned, many, dropped, one_each, again = found
    assert again == plain and plain["heldBack"] is None
    for run in (plain, leaky):
        assert run["training"] < 0.1 and run["newGames"] + run["margin"] > run["constant"]
    assert leaky["heldBack"] < 0.25
    assert turned["newGames"] + turned["margin"] < turned["constant"]
    assert many["newGames"] < turned["newGames"] and abs(many["newGames"] - many["training"]) < 0.1
    for run in (dropped, one_each):
        assert run["training"] < run["newGames"] / 4


@pytest.fixture
def phone(browser):  # noqa: F811
    page, problems = browser.new_page(viewport=PHONE, has_touch=True, offline=True), []
    page.set_default_timeout(PATIENCE)
    watch_for_errors(page, problems)
    page.on("request", lambda sent: sent.url.startswith("blob:") or problems.append(sent.url))
    yield page
    page.close()
    assert not problems


def column(board, number):
    return board.locator(f"td:nth-of-type({number})").all_inner_texts()


def wait_for_the_end(board):
    expect(board.get_by_role("button")).to_have_attribute("aria-disabled", "false")


@pytest.mark.parametrize("language", ["id", "ar"])  # the longest labels, and right to left
def test_on_a_phone_all_is_in_view_and_nothing_moves(phone, plan, language):
    html = as_html(plan | {"language": language_of(language)})
    phone.set_content(f'<body style="margin: {HEADER}px 16px 0">{html}</body>')
    parts = phone.locator(".vn-training, button, .vn-curves, select, td")

    def places():
        return parts.evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")

    button, status = phone.get_by_role("button"), phone.get_by_role("status")
    expect(button).to_have_text(translations(language)["Train"])
    before = places()
    phone.locator("select").last.select_option(index=1)
    button.tap()
    assert places() == before
    wait_for_the_end(phone)
    assert translations(language)[FLATTERED] in status.inner_text()
    assert status.evaluate("text => text.scrollHeight <= text.clientHeight")
    phone.locator("select").last.select_option(index=0)
    assert places() == before and is_in_sight(phone, ".vn-training")
    assert all(
        each.bounding_box()["height"] >= 44 for each in phone.locator("select, button").all()
    )
    if AXE.exists():
        phone.evaluate(AXE.read_text("utf-8"))
        assert not phone.evaluate("axe.run('.vn-training')")["violations"]


def test_it_memorises_and_is_cured_by_keyboard_in_a_sandboxed_frame(phone, plan):
    phone.set_content('<iframe sandbox="allow-scripts" width="370" height="700"></iframe>')
    phone.locator("iframe").evaluate("(frame, html) => (frame.srcdoc = html)", as_html(plan))
    board = phone.frame_locator("iframe")
    button, status = board.get_by_role("button"), board.get_by_role("status")
    expect(status).to_have_text("Choose the settings, and press Train.")
    assert column(board, 1)[:4] == ["–"] * 4
    button.press("Enter")
    wait_for_the_end(board)
    first = column(board, 1)[:4]
    assert status.inner_text().startswith(MEMORISED) and first[1::2] == ["–", "1.00"]
    points = board.locator(".vn-line").evaluate_all(
        "lines => lines.map(line => line.getAttribute('d').split('L').length)"
    )
    assert points == [26, 1, 26, 26]

    for key in ("Tab", "Tab", "Tab", "ArrowDown"):
        phone.keyboard.press(key)
    expect(board.get_by_label("Symmetries")).to_have_value("On")
    assert column(board, 1)[:4] == ["–"] * 4
    button.press("Space")
    wait_for_the_end(board)
    assert status.inner_text() == BETTER
    assert column(board, 2) == [*first, "100", "All", "Off", "Off", "By game"]


# As anywidget loads and renders it. A run is begun, and a setting changed before it can end.
INTERRUPT = """async ([esm, plan]) => {
  const module = await import(URL.createObjectURL(new Blob([esm], { type: "text/javascript" })));
  module.default.render({ model: { get: () => plan }, el: document.body });
  const [button, games] = document.querySelectorAll("button, select");
  button.click();
  games.selectedIndex = 0;
  games.dispatchEvent(new Event("change"));
  button.click();
}"""


def test_in_a_widget_a_change_of_settings_ends_the_run(phone, plan):
    phone.evaluate(INTERRUPT, [str(TrainingBoard._esm), plan])
    wait_for_the_end(phone)
    assert phone.get_by_role("status").inner_text() == f"{MEMORISED} {WORSE}"
    assert set(column(phone, 2)) == {"–"}
