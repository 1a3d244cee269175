"""The built site speaks the reader's language, and keeps their place."""

# ruff: noqa: F811

import re

import pytest

from bookkit import sources
from browsing import (  # noqa: F401
    PHONE,
    SITE,
    browser,
    is_in_sight,
    needs_site,
    new_page,
    page,
    search_for,
    tab,
    visit,
    watch_for_errors,
)
from valuenet.display.language import LANGUAGES, direction

pytestmark = needs_site

TRANSLATED = [language for language in LANGUAGES if language != "en"]
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""
# All that a page shows or gives a screen reader, but for the elements that a selector finds.
WORDS = """(apart) => {
  const names = ["title", "alt", "placeholder", "aria-label", "data-tooltip", "data-bs-title",
    "data-bs-original-title"];
  const elements = [...document.querySelectorAll("title, body *:not(script, style, noscript)")];
  return elements.filter((element) => !element.matches(apart)).flatMap((element) => [
    ...names.map((name) => element.getAttribute(name) ?? ""),
    ...[...element.childNodes].filter((node) => node instanceof Text).map((text) => text.data),
  ]).map((words) => words.trim());
}"""
NAMES = {"valuenet", "Colab", "Ctrl", ".ipynb", ".pdf", "PDF", *LANGUAGES.values()}


def english_in(translated, english):
    return {
        words for words in set(translated) & set(english) if re.search("[a-z]{2}", words)
    } - NAMES


def landing_page(browser, locale):
    page = new_page(browser, locale=locale, offline=True)
    page.set_viewport_size({"width": 390, "height": 720})
    return page


def language_of(page, selector="html"):
    return [page.get_attribute(selector, name) for name in ("lang", "dir")]


def test_the_landing_page_is_in_the_browsers_language_with_little_above_its_board(browser):
    words = {}
    for locale, language in [("fr-FR", "en"), *((f"{code}-001", code) for code in TRANSLATED)]:
        page = landing_page(browser, locale)
        visit(page, "index.html")
        assert language_of(page) == language_of(page, ".vn-live") == [language, direction(language)]
        assert page.title() == "valuenet: " + sources.prose("index", language).split("\n")[0][2:]
        assert page.get_attribute(".invitation a", "href").endswith(f"/{language}/index.html")
        assert page.locator("#landing-board").bounding_box()["y"] < 100
        page.click(".languages summary")
        assert is_in_sight(page, ".languages div")
        words[language] = page.evaluate(WORDS, "a[lang], a[lang] *, .headerlink, .vn-live *")
        page.close()
    for language in TRANSLATED:
        assert not english_in(words[language], words["en"])


@pytest.mark.parametrize("has_storage", [True, False])
def test_the_reader_chooses_the_landing_pages_language(browser, has_storage):
    page, problems = landing_page(browser, "ko-KR"), []
    watch_for_errors(page, problems)
    if not has_storage:
        page.add_init_script(NO_STORAGE)
    visit(page, "index.html")
    page.click(".languages summary")
    with page.expect_event("load"):
        page.click(".languages [lang=ar]")
    assert language_of(page) == language_of(page, ".vn-live") == ["ar", "rtl"]
    visit(page, "index.html")
    assert language_of(page)[0] == ("ar" if has_storage else "ko")
    page.close()
    assert not problems


def test_the_theme_leaves_no_english_in_a_translation(page):
    words = {}
    own_text = "article *:not(.copybtn, .copybtn *, .headerlink), .reference, ul.search *"
    for language in LANGUAGES:
        search_for(page, "PUCT", language)
        words[language] = page.evaluate(WORDS, own_text)
        visit(page, f"{language}/02-planes.html")
        words[language] += page.evaluate(WORDS, own_text)
        page.locator(".cell_input .copybtn").first.dispatch_event("click")
        words[language] += page.evaluate(WORDS, own_text)
    assert {"Copy to clipboard", "Copied!"} <= set(words["en"])
    for language in TRANSLATED:
        assert not english_in(words[language], words["en"])


@pytest.mark.parametrize("name", sources.pages())
def test_a_section_has_one_anchor_in_every_edition(name):
    texts = [(SITE / language / f"{name}.html").read_text("utf-8") for language in LANGUAGES]
    first, *others = (re.findall(r'<section [^>]*id="(.+?)"', text) for text in texts)
    assert len(set(first)) == len(first) > 1 and all(anchors == first for anchors in others)


def test_a_change_of_language_keeps_the_section_and_home_keeps_the_language(page):
    visit(page, "en/02-planes.html")
    page.locator("#ladders").evaluate("section => section.scrollIntoView({ behavior: 'instant' })")
    for language in ("ar", "ja"):
        for control in (".switcher button", f".switcher [lang={language}]"):
            box = page.locator(control).bounding_box()  # page.click would scroll the page first
            page.mouse.click(box["x"] + 9, box["y"] + 9)
        page.wait_for_url(f"**/{language}/02-planes.html#ladders")
        page.wait_for_function("document.querySelector(':target').getBoundingClientRect().y < 300")
    page.click(".navbar-brand")
    page.wait_for_url(f"{(SITE / 'index.html').as_uri()}*")
    assert language_of(page) == ["ja", "ltr"]


def test_links_to_other_sites_open_a_new_tab():
    texts = (path.read_text("utf-8") for path in SITE.glob("*/*.html"))
    links = [link for text in texts for link in re.findall(r'<a [^>]*href="https?:[^>]*>', text)]
    assert any("colab" in link for link in links)
    assert not [link for link in links if link.count('target="_blank"') != 1]


def test_a_phones_contents_close_on_the_chosen_section(page):
    page.set_viewport_size(PHONE)
    visit(page, "ko/02-planes.html")
    page.click(".secondary-toggle")
    page.click("dialog[open] a[href='#ladders']")
    assert page.locator("dialog[open]").count() == 0
    page.wait_for_function("document.querySelector(':target').getBoundingClientRect().y < 300")
    assert is_in_sight(page, "#ladders h2")


@pytest.mark.parametrize("language", ["en", "ar"])
def test_the_menu_opens_on_the_side_of_its_button_at_any_width(page, language):
    visit(page, f"{language}/summary.html")
    page.add_style_tag(content="* { transition: none !important }")
    for width in (375, 959, 960, 970, 991):
        page.set_viewport_size({"width": width, "height": 700})
        page.click(".primary-toggle")
        box = page.locator("dialog[open]").bounding_box()
        gap = box["x"] if direction(language) == "ltr" else width - box["x"] - box["width"]
        assert (round(gap), box["y"], box["height"]) == (0, 0, 700), width
        page.keyboard.press("Escape")
        page.wait_for_selector("#pst-primary-sidebar.bd-sidebar-primary", state="attached")
