"""The steps that run a chapter or a lab on Colab or on the reader's computer, for its page."""

from functools import partial

from jinja2 import Template
from pygments import highlight
from pygments.lexers.special import TextLexer

from bookkit import code, sources

COLAB = "https://colab.research.google.com"
_COMMANDS = """\
python -m venv .venv
source .venv/bin/activate
pip install "./{wheel}[plots]" jupyterlab
jupyter lab {notebook}"""
_ON_WINDOWS = r".venv\Scripts\activate"


def steps(page: str, language: str) -> str:
    notebook = f"{page}.ipynb"
    commands = _COMMANDS.format(wheel=sources.WHEEL, notebook=notebook)
    template = Template((sources.BOOK / "_templates" / "running.html").read_text("utf-8"))
    return template.render(
        label=partial(sources.label, language=language),
        notebook=notebook,
        wheel=sources.WHEEL,
        is_lab=sources.is_lab(page),
        colab=on_colab(f"book/{language}/{notebook}"),
        commands=highlight(commands, TextLexer(), code.Lines()),
        on_windows=highlight(_ON_WINDOWS, TextLexer(), code.Lines()),
    )


def on_colab(path: str) -> str:
    """Colab opens a notebook only from GitHub, so there is none until the project is there."""
    repository = sources.repository()
    name = "/".join(repository["url"].rstrip("/").split("/")[-2:])
    return name and f"{COLAB}/github/{name}/blob/{repository['notebooks']}/{path}"
