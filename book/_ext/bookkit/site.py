"""The Sphinx extension, loaded by the landing page's build and by each edition's."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.writers.html5 import HTML5Translator

from bookkit import editions, search, sources
from valuenet.analysis.cache import files_digest
from valuenet.display.language import LANGUAGES


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("edition", "", "env")  # empty for the landing page
    # When these change, Sphinx runs every notebook again, or writes every page again.
    library = files_digest("**/*.py", "models/*.safetensors", "games/*", "display/*/*.[ot]*")
    app.add_config_value("library_digest", library, "env")
    app.add_config_value("site_labels", {}, "html")

    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    for language in LANGUAGES.keys() - {"en"}:
        app.add_search_language(search.for_language(language))
    app.connect("config-inited", _configure)
    app.connect("html-page-context", _add_to_page)
    app.connect("build-finished", _build_editions)
    return {"parallel_read_safe": True}


def _configure(app: Sphinx, config: Config) -> None:
    config.templates_path.append(str(sources.BOOK / "_templates"))
    config.html_sidebars = {"**": []}
    if config.edition:
        sidebar = ["navbar-logo.html", "search-button-field.html", "sbt-sidebar-nav.html"]
        config.html_sidebars = {"**": [*sidebar, "switcher.html"]}
        config.html_static_path.append(str(sources.BOOK / "_static"))
        config.site_labels = sources.site_labels(config.edition)
        app.add_css_file("book.css")
        app.add_js_file("labels.js", loading_method="defer")
        app.add_js_file(None, body=f"const SITE_LABELS = {json.dumps(config.site_labels)};")


def _add_to_page(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    context["languages"] = LANGUAGES


def _write_maths(writer: HTML5Translator, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, so a formula needs no script and no download."""
    if isinstance(node, nodes.math):
        writer.body.append(convert(node.astext()))
    else:
        writer.body.append(f'<div class="formula">{convert(node.astext(), display="block")}</div>')
    raise nodes.SkipNode


def _build_editions(app: Sphinx, error: Exception | None) -> None:
    if error is None and not app.config.edition and app.builder.format == "html":
        editions.build_all(Path(app.outdir))
