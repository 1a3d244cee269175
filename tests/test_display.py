import pytest
from fontTools.ttLib import TTFont
from matplotlib import font_manager

import valuenet as vn
from valuenet.display import show
from valuenet.display.figures import canvas
from valuenet.display.language import LANGUAGES, t, translations


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    show.use_language("en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_shipped_fonts_have_every_character_of_every_label(language):
    fonts = [TTFont(font_manager.findfont(family)) for family in canvas.font_families()]
    drawable = {chr(code) for font in fonts for code in font.getBestCmap()}
    assert set("".join(translations(language).values())) <= drawable


@pytest.mark.filterwarnings("error")
def test_a_figure_is_drawn_in_the_readers_language():
    images = set()
    for language in LANGUAGES:
        show.use_language(language)
        drawn = show.curves(range(3), {t("Value"): [0.5, 0.3, 0.9]}, t("Moves played"), "")
        images.add(drawn.data)
    assert len(images) == len(LANGUAGES) and all(png.startswith(b"\x89PNG") for png in images)


def test_a_board_shows_its_stones():
    empty = vn.Position(5)
    assert show.board(empty.play("A1")).data != show.board(empty.play("A5")).data


def test_a_table_keeps_text_as_text_and_follows_the_languages_direction():
    show.use_language("ar")
    html = show.table(["<script>"], [["-0.5"]]).data
    assert "&lt;script&gt;" in html and "<bdi>-0.5</bdi>" in html and 'dir="rtl"' in html


def test_check_says_what_went_wrong():
    def layers_to_span(size):
        return size - offset

    offset = 2
    assert "Correct" in show.check(layers_to_span).data
    offset = 1
    assert "layers_to_span(19)" in show.check(layers_to_span).data
    assert "<bdi>17</bdi>, but gave <bdi>18</bdi>" in show.check(layers_to_span).data


def test_a_readers_own_label_passes_through_and_an_unknown_language_does_not():
    show.use_language("ko")
    assert t("My {own} label") == "My {own} label"
    with pytest.raises(ValueError, match="one of"):
        show.use_language("fr")
