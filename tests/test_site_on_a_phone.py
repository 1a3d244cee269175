"""Every page of the built site at 375 pixels, light and dark: whole, and usable by everyone."""

# ruff: noqa: F811

from pathlib import Path

import pytest

from bookkit import sources
from browsing import (  # noqa: F401
    AXE,
    PHONE,
    browser,
    fits,
    is_in_sight,
    needs_site,
    page,
    search_for,
    tab,
    visit,
)
from valuenet.display.language import LANGUAGES

pytestmark = needs_site

CUT_OFF = (Path(__file__).parent / "cut_off.js").read_text("utf-8")
PAGES = [f"{language}/{name}" for language in LANGUAGES for name in (*sources.pages(), "search")]

# axe takes time for each element, and most are tokens of code. One of each colour tells all.
THIN_OUT_CODE = """() => {
  const seen = new Set();
  for (const token of document.querySelectorAll("pre .line > span")) {
    if (seen.has(token.className)) token.replaceWith(token.textContent);
    seen.add(token.className);
  }
}"""
FINDINGS = """async (options) => {
  const { violations } = await axe.run({ ...options, resultTypes: ["violations"], preload: false });
  return violations
    .flatMap(({ id, nodes }) => nodes.map((node) => ({ id, ...node })))
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ""}`);
}"""
RULES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}


@pytest.mark.parametrize("path", ["index", *PAGES])
def test_nothing_is_cut_off_and_axe_finds_nothing_serious(page, path):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="light")
    if path.endswith("/search"):
        search_for(page, "AlphaGo", path.split("/")[0])
    else:
        visit(page, f"{path}.html")
    assert is_in_sight(page, ".languages" if path == "index" else ".switcher button")
    page.add_style_tag(content="* { transition: none !important }")
    page.locator("details").evaluate_all("all => all.forEach((fold) => (fold.open = true))")
    page.evaluate(THIN_OUT_CODE)
    if AXE.exists():
        page.evaluate(AXE.read_text("utf-8"))

    faults = []
    for theme, rules in RULES.items():
        page.emulate_media(color_scheme=theme)
        page.wait_for_selector(f"html[data-theme={theme}]")
        assert fits(page, PHONE)
        found = page.locator("body").evaluate(CUT_OFF)
        found += page.evaluate(FINDINGS, rules) if AXE.exists() else []
        faults += [f"{theme}, {fault}" for fault in found]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
    if not AXE.exists():
        pytest.skip("nothing is cut off, but axe-core needs `npm install` in web/")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_menus_open_inside_the_screen(page, language):
    page.set_viewport_size(PHONE)
    visit(page, f"{language}/00-go.html")
    assert is_in_sight(page, ".primary-toggle") and is_in_sight(page, ".secondary-toggle")
    rocket = ".dropdown-launch-buttons"  # only on a site that has its repository's address
    menus = [".switcher", ".dropdown-download-buttons"]
    for menu in [*menus, rocket] if page.locator(rocket).count() else menus:
        page.click(f"{menu} > button")
        assert is_in_sight(page, f"{menu} .dropdown-menu")
        page.keyboard.press("Escape")


@pytest.mark.parametrize(
    "style", ["width: 400px", "width: 9px; overflow: auto", "height: 2px; overflow: hidden"]
)
def test_what_is_cut_off_would_be_noticed(page, style):
    page.set_viewport_size(PHONE)
    page.goto("about:blank")
    page.set_content(f'<p style="{style}">Unbreakable</p>')
    assert page.locator("body").evaluate(CUT_OFF)
