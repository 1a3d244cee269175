"""The site links to a PDF only while it has that PDF. Otherwise the link is plain text."""

import re
from pathlib import Path

from bookkit import sources
from valuenet.display.language import LANGUAGES


def update(site: Path) -> None:
    names = "|".join(re.escape(sources.pdf_name(language)) for language in LANGUAGES)
    link = re.compile(rf'(?:data-pdf|href)=("(?:\.\./)?({names})")'.encode())

    def switch(found: re.Match[bytes]) -> bytes:
        return (b"href=" if (site / found[2].decode()).exists() else b"data-pdf=") + found[1]

    for page in (site / "index.html", *site.glob("*/*.html")):
        html = page.read_bytes()
        if (updated := link.sub(switch, html)) != html:
            page.write_bytes(updated)


def withdraw(site: Path) -> None:
    """After a build, the PDFs are those of an older site."""
    for language in LANGUAGES:
        (site / sources.pdf_name(language)).unlink(missing_ok=True)
    update(site)
