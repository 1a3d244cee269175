"""Puts the engine that runs in the page on the site, once for all the editions."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from valuenet.display import live
from valuenet.display.language import LANGUAGES
from valuenet.display.scenes import web_file

FOLDER = "engine"
LANDING_BOARD = '<div id="landing-board"></div>'


def publish(site: Path) -> None:
    """A page on disk can load scripts and no other data, so each network's file becomes one."""
    start = "valuenetLive.startAll(document.currentScript.src);"
    files = {"live.js": f"{web_file('live.js')}\n{start}\n", "live.css": web_file("live.css")}
    for name, weights in live.weights().items():
        event = f'new CustomEvent("weights", {{ detail: "{b64encode(weights).decode()}" }})'
        files[f"{name}.js"] = f"document.currentScript.dispatchEvent({event});\n"
    (site / FOLDER).mkdir(exist_ok=True)
    for name, text in files.items():
        (site / FOLDER / name).write_text(text, encoding="utf-8")


def add_to_page(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Only a page with a board loads the engine."""
    body = context.get("body", "")
    if LANDING_BOARD in body:
        plan = live.play_plan(sizes=[9]) | {"languages": list(map(live.language_of, LANGUAGES))}
        body = body.replace(LANDING_BOARD, f'<div id="landing-board">{live.as_html(plan)}</div>')
    if "data-live=" in body:
        folder = f"../{FOLDER}" if app.config.edition else FOLDER
        style = f'<link rel="stylesheet" href="{folder}/live.css">'
        context["body"] = f'{style}{body}<script defer src="{folder}/live.js"></script>'
