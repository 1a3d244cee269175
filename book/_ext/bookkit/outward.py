"""A page's links to other sites."""

import re
from html import escape

from bookkit import sources

_SOURCE = re.compile(r'<span class="project-source">(.+?)</span>')
_OUTWARD = re.compile(r'<a (?=[^>]*href="https?://)')


def with_links(body: str) -> str:
    """Link to the project's source, if the build knows its address. Each opens in a new tab."""
    if address := sources.repository()["url"]:
        body = _SOURCE.sub(lambda words: f'<a href="{escape(address)}">{words[1]}</a>', body)
    return _OUTWARD.sub('<a target="_blank" rel="noopener" ', body)
