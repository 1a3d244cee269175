"""Puts the engine that runs in the page on the site, once for all the editions."""

from base64 import b64encode
from pathlib import Path

from valuenet.display import plans
from valuenet.display.language import LANGUAGES
from valuenet.display.scenes import web_file

FOLDER = "engine"
LANDING_BOARD = '<div id="landing-board"></div>'


def publish(site: Path) -> None:
    """A page on disk can load scripts and no other data, so each file of weights becomes one."""
    start = "valuenetLive.startAll(document.currentScript.src);"
    files = {"live.js": f"{web_file('live.js')}\n{start}\n", "live.css": web_file("live.css")}
    for name, weights in plans.weights().items():
        event = f'new CustomEvent("weights", {{ detail: "{b64encode(weights).decode()}" }})'
        files[f"{name}.js"] = f"document.currentScript.dispatchEvent({event});\n"
    (site / FOLDER).mkdir(exist_ok=True)
    for name, text in files.items():
        (site / FOLDER / name).write_text(text, encoding="utf-8")


def with_boards(body: str, edition: str) -> str:
    """A page's HTML with the engine, if it has a board. The landing page is in no edition."""
    if LANDING_BOARD in body:
        plan = plans.simple_plan() | {"languages": list(map(plans.language_of, LANGUAGES))}
        body = body.replace(LANDING_BOARD, f'<div id="landing-board">{plans.as_html(plan)}</div>')
    if "data-live=" not in body:
        return body
    folder = f"../{FOLDER}" if edition else FOLDER
    style = f'<link rel="stylesheet" href="{folder}/live.css">'
    return f'{style}{body}<script defer src="{folder}/live.js"></script>'
