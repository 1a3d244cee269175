"""Code that wraps on a narrow screen and still shows its indentation."""

import re
from collections.abc import Iterable, Iterator

from pygments.formatters.html import HtmlFormatter


class Lines(HtmlFormatter):
    """Makes each line a block that knows its indent, so that its wrapped part can hang deeper."""

    def wrap(self, source: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        return super().wrap((is_code, _block(line)) for is_code, line in source)


def _block(line: str) -> str:
    text = re.sub("<[^>]+>", "", line)
    indent = len(text) - len(text.lstrip(" "))
    return f'<span class="line" style="--indent: {indent}ch">{line}</span>'
