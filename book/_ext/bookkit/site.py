"""The Sphinx extension, loaded by the landing page's build and by each edition's."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.writers.html5 import HTML5Translator

from bookkit import directed, editions, search, sources
from valuenet.analysis.cache import LIBRARY_FILES, files_digest
from valuenet.display.language import LANGUAGES
from valuenet.go.compiled import PACKAGE

THEME_FILES = ("_ext/*/*.py", "_assets/*.*", "_templates/*", "source/*/site.toml")
SHOWN_FILES = ("display/web/*", "analysis/experiments/results/*", "models/*.toml")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("edition", "", "env")  # empty for the landing page
    # When these change, Sphinx runs every notebook again, or writes every page again.
    library = files_digest(
        PACKAGE, *LIBRARY_FILES, "display/fonts/*.otf", "display/strings/*", *SHOWN_FILES
    )
    app.add_config_value("library_digest", library, "env")
    app.add_config_value("theme_digest", files_digest(sources.BOOK, *THEME_FILES), "html")

    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    for language in LANGUAGES.keys() - {"en"}:
        app.add_search_language(search.for_language(language))
    app.connect("config-inited", _configure)
    app.connect("env-before-read-docs", _order_chapters)
    app.connect("source-read", _read_notebook)
    app.connect("html-page-context", _add_to_page)
    app.connect("build-finished", _build_editions)
    return {"parallel_read_safe": True}


def _configure(app: Sphinx, config: Config) -> None:
    config.templates_path.append(str(sources.BOOK / "_templates"))
    sidebar = ["navbar-logo.html", "search-button-field.html", "sbt-sidebar-nav.html"]
    config.html_sidebars = {"**": [*sidebar, "switcher.html"] if config.edition else []}
    config.html_static_path.append(str(sources.BOOK / "_assets"))
    app.add_css_file("book.css")
    app.add_css_file("rtl.css")
    app.add_js_file("labels.js", loading_method="defer")
    labels = json.dumps(sources.site_labels(config.edition or "en"))
    app.add_js_file(None, body=f"const SITE_LABELS = {labels};")


def _order_chapters(app: Sphinx, environment: Any, pages: list[str]) -> None:
    """The first two editions start at opposite ends, so each computes half the cached results."""
    if app.config.edition == list(LANGUAGES)[1]:
        pages.reverse()


def _read_notebook(app: Sphinx, page: str, source: list[str]) -> None:
    if app.config.edition:
        notebook = json.loads(source[0])
        for cell in notebook["cells"]:
            cell["source"] = directed.plain_headings("".join(cell["source"]))
        source[0] = json.dumps(notebook)


def _add_to_page(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    context["languages"] = LANGUAGES
    # Thebe, which runs cells on Binder, is off. Its script is still added twice, which is an error.
    scripts = context["script_files"]
    scripts[:] = [script for script in scripts if "THEBE" not in script.attributes.get("body", "")]
    # Each widget is shown as its own HTML, so the kernel's copy of its state is dead weight.
    scripts[:] = [script for script in scripts if "widget" not in script.attributes.get("type", "")]


def _write_maths(writer: HTML5Translator, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, so a formula needs no script and no download."""
    inline = isinstance(node, nodes.math)
    latex = re.sub(r"(=|quad) ([+-]\d)", r"\1 {\2}", node.astext())  # spaced as a sign, not a sum
    latex = re.sub(r"\\log (?=[a-z])", r"\\log\\, ", latex)  # the converter leaves no gap
    mathml = convert(latex, display="inline" if inline else "block")
    writer.body.append(mathml if inline else f'<div class="formula">{mathml}</div>')
    raise nodes.SkipNode


def _build_editions(app: Sphinx, error: Exception | None) -> None:
    if error is None and not app.config.edition and app.builder.format == "html":
        editions.build_all(Path(app.outdir))
