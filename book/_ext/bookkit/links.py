"""Links between pages. The prose has the site's, and a notebook needs others."""

import re

_TO_PAGE = re.compile(r'(?<=href=")([\w-]+)\.html\b')
_TO_NOTEBOOK = re.compile(r'(?<=href=")([\w-]+)\.ipynb\b')
_TO_SITE_FILE, _AS_TEXT = ' href="../', ' data-site-href="../'


def for_notebook(prose: str, folder: str = "") -> str:
    """Links open the notebooks beside this one, or those at the address `folder`.

    One to a file that only the site has, such as the wheel, becomes plain text.
    """
    return _TO_PAGE.sub(rf"{folder}\1.ipynb", prose).replace(_TO_SITE_FILE, _AS_TEXT)


def for_site(text: str) -> str:
    """Undo `for_notebook`."""
    return _TO_NOTEBOOK.sub(r"\1.html", text).replace(_AS_TEXT, _TO_SITE_FILE)
