"""The steps that run a chapter on Colab or on the reader's computer, as its page shows them."""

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


def steps(page: str, language: str) -> str:
    notebook = f"{page}.ipynb"
    commands = _COMMANDS.format(wheel=sources.WHEEL, notebook=notebook)
    template = Template((sources.BOOK / "_templates" / "running.html").read_text("utf-8"))
    return template.render(
        label=partial(sources.label, language=language),
        notebook=notebook,
        wheel=sources.WHEEL,
        colab=_colab_address(f"book/{language}/{notebook}"),
        commands=highlight(commands, TextLexer(), code.Lines()),
    )


def _colab_address(path: str) -> str:
    """Colab opens a notebook only from GitHub, so there is none until the project is there."""
    repository = sources.repository()
    name = "/".join(repository["url"].rstrip("/").split("/")[-2:])
    return name and f"{COLAB}/github/{name}/blob/{repository['notebooks']}/{path}"
