"""Figures in a reader's hands: saving them, maps on a board, their own axes, and seeds' bands."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from IPython.core.formatters import DisplayFormatter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

import valuenet as vn
from helpers import drawn, played, random_game
from valuenet.display import show
from valuenet.display.figures import canvas
from valuenet.display.figures.boards import WOOD
from valuenet.errors import BadInput
from valuenet.go.game import game_leading_to
from valuenet.training.curves import band
from valuenet.training.run_folder import write_history
from valuenet.training.trainer import TrainingResult

POSITION = drawn("X . .\n. . .\n. . O")


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    show.use_language("en")


def test_a_figure_can_be_saved(tmp_path):
    figure = show.board(POSITION)
    figure.savefig(tmp_path / "board.svg")
    assert isinstance(figure, Figure)
    assert ElementTree.parse(tmp_path / "board.svg").getroot().tag.endswith("svg")


def test_a_notebook_shows_a_figure_once_even_with_pyplots_formatter(monkeypatch):
    shown, formatter = [], DisplayFormatter()
    monkeypatch.setattr(canvas, "display", shown.append)
    formatter.formatters["image/png"].for_type(Figure, lambda figure: b"pyplot's")
    figure = show.board(POSITION)
    assert not shown
    assert formatter.format(figure) == ({}, {})
    assert [(image.format, image.width) for image in shown] == [("png", 408)]


def colour_beside(figure, row, column):
    """(3,): the colour at the corner of a point's square, clear of its lines and its stone."""
    screen = FigureCanvasAgg(figure)
    screen.draw()
    pixels = np.asarray(screen.buffer_rgba())
    x, y = figure.axes[0].transData.transform((column + 0.3, row + 0.3))
    return pixels[len(pixels) - round(y), round(x), :3] / 255


def test_a_signed_map_shows_at_stones_and_empty_points_and_leaves_nan_blank():
    heat = torch.tensor([[2, torch.nan, -2], [0, 0, 0], [0, 0, -1]], requires_grad=True)
    figure = show.board(POSITION, heat=heat.bfloat16())
    image = figure.axes[0].images[0]
    assert image.get_clim() == (-2, 2) and image.colorbar.ax in figure.axes
    for row, column, share in ((0, 0, 1.0), (0, 2, 0.0), (2, 2, 0.25)):
        assert colour_beside(figure, row, column) == pytest.approx(image.cmap(share)[:3], abs=0.01)
    assert colour_beside(figure, 0, 1) == pytest.approx(to_rgb(WOOD), abs=0.01)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("fill", "limits"), [(3, (0, 3)), (0, (0, 1)), (np.nan, (0, 1))])
def test_an_unsigned_map_starts_at_0(fill, limits):
    figure = show.board(POSITION, heat=np.full((3, 3), fill))
    assert figure.axes[0].images[0].get_clim() == limits


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"heat": np.zeros((49, 3, 3))}, r"\(3, 3\), not \(49, 3, 3\)"),
        ({"heat": {"A1": 1}}, "array of numbers"),
        ({"ax": Figure()}, "one matplotlib Axes"),
    ],
)
def test_a_board_refuses_what_it_cannot_draw(options, message):
    with pytest.raises(BadInput, match=message):
        show.board(POSITION, **options)


@pytest.mark.filterwarnings("error")  # such as a missing letter
@pytest.mark.parametrize("language", ["id", "ja"])
def test_drawing_into_a_readers_axes_leaves_their_others_alone(language):
    show.use_language(language)
    figure = Figure()
    left, middle, right = figure.subplots(1, 3)
    right.set_title("0.5")
    assert show.board(POSITION, heat=np.eye(3), ax=left) is figure
    assert show.runs({"A": [EARLY, LATE]}, ax=middle) is figure
    figure.savefig(io.BytesIO(), dpi=20)
    assert (len(left.patches), len(middle.lines), right.get_title()) == (2, 2, "0.5")


def test_a_surface_is_light_enough_for_its_black_numbers_on_a_dimmed_page():
    image = show.surfaces({"": np.eye(9)}).axes[0].images[0]
    dimmed = 0.8 * image.cmap(np.linspace(0, 1, 9))[:, :3]  # as the site's dark theme does
    luminance = ((dimmed + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    assert np.all((luminance + 0.05) / 0.05 > 4.5)  # WCAG's contrast for text


def test_a_curve_over_whole_numbers_has_whole_ticks():
    ticks = show.curves(range(1, 5), {"a": [1, 2, 3, 4]}, "", "").axes[0].get_xticks()
    assert np.array_equal(ticks, ticks.round())


def history(seconds, errors, constant=1.0):
    return [
        {"step": 10 * n, "seconds": gap, "validation_mse": mse, "validation_constant_mse": constant}
        for n, (gap, mse) in enumerate(zip(seconds, errors, strict=True), 1)
    ]


EARLY = history([1, 2, 2], [1.0, 0.8, 0.6])  # at 1, 3 and 5 seconds
LATE = history([2, 2, 2], [0.7, 0.7, 0.3])  # at 2, 4 and 6


def test_a_band_sums_the_seconds_and_covers_what_all_seeds_cover():
    x, mean, low, high = band("A", [EARLY, LATE], "validation_mse", "seconds")
    assert x.tolist() == [2, 3, 4, 5]
    assert mean == pytest.approx([0.8, 0.75, 0.7, 0.55])
    assert (low, high) == (pytest.approx([0.7, 0.7, 0.7, 0.5]), pytest.approx([0.9, 0.8, 0.7, 0.6]))
    by_step = band("A", [EARLY, LATE], "validation_mse", "step")
    assert by_step.x.tolist() == [10, 20, 30] and by_step.mean == pytest.approx([0.85, 0.75, 0.45])


def test_a_row_without_the_metric_still_takes_its_time():
    rows = [{"step": 0, "seconds": 5}, {"step": 1, "seconds": 1, "train_mse": 0.5}]
    assert band("A", [rows], "train_mse", "seconds").x.tolist() == [6]


def test_runs_draws_results_histories_and_folders_beside_the_constant(tmp_path):
    write_history(tmp_path / "history.csv", LATE)
    figure = show.runs({"A": [TrainingResult(None, {}, EARLY), tmp_path], "B": [EARLY]})
    axes = figure.axes[0]
    lines = {line.get_label(): list(line.get_ydata()) for line in axes.lines}
    assert lines == {
        "A (n = 2)": pytest.approx([0.8, 0.75, 0.7, 0.55]),
        "B (n = 1)": [1.0, 0.8, 0.6],
        "Always 0": [1, 1],
    }
    corners = axes.collections[0].get_paths()[0].vertices
    assert (corners.min(0), corners.max(0)) == (pytest.approx([2, 0.5]), pytest.approx([5, 0.9]))
    assert "Band: their range" in axes.get_title()


def test_designs_on_different_data_each_get_their_constant():
    axes = show.runs({"A": [EARLY], "B": [history([1, 1], [0.5, 0.4], constant=0.8)]}).axes[0]
    assert [line.get_ydata()[0] for line in axes.lines[2:]] == pytest.approx([1, 0.8])


@pytest.mark.parametrize(
    ("designs", "options", "message"),
    [
        ({"A": [EARLY]}, {"metric": "mse"}, "no numbers for 'mse'. It has: step, seconds, valid"),
        ({"A": [EARLY]}, {"against": "time"}, "'seconds' or 'step'"),
        ({"A": [EARLY, history([9], [0.5])]}, {}, "A: one run ends at 5 .* first measured at 9"),
        ({"A": [[{"step": 1, "validation_mse": 1}]]}, {}, "needs its 'seconds'"),
        ({"A": EARLY}, {}, "a run for each seed"),
        ({"A": []}, {}, "no runs"),
        ({"A": [0.5]}, {}, "not a float"),
        ({"A": ["absent"]}, {}, "not a run folder"),
        ([EARLY], {}, "give each design a name"),
    ],
)
def test_runs_refuses_what_it_cannot_draw(designs, options, message):
    with pytest.raises(BadInput, match=message):
        show.runs(designs, **options)


def test_plot_bands_a_folders_runs_against_time(valuenet, tmp_path):
    for seed, rows in enumerate((EARLY, LATE)):
        (tmp_path / "design" / str(seed)).mkdir(parents=True)
        write_history(tmp_path / "design" / str(seed) / "history.csv", rows)
    assert valuenet("plot design --bands --against seconds")[0] == 0
    svg = ElementTree.parse(tmp_path / "curves.svg").getroot()
    assert {"Seconds", "design (n = 2) validation"} <= set(svg.itertext())
    (outline,) = svg.findall(".//{*}polygon")
    assert len(outline.get("points").split()) == 2 * 4  # along the lows, and back along the highs


def test_a_position_gives_back_its_moves():
    game = random_game(5, np.random.default_rng(1))
    assert game.captured_by(vn.BLACK) + game.captured_by(vn.WHITE) and "pass" in game.moves
    assert game_leading_to(game.position()).moves == game.moves


def test_your_position_takes_a_position_that_was_played_and_says_why_not_another():
    position = played(vn.Position(9, 7), "E5 C3 pass")
    game = vn.Game(9, 7, ["E5", "C3", "pass"])
    assert show.your_position(position).plan == show.your_position(game).plan
    for other in (position.without_stone("E5"), position.with_turn(vn.BLACK)):
        with pytest.raises(BadInput, match="was edited"):
            show.your_position(other)
