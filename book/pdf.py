"""Print each edition of the built site as a PDF, and let the site offer it. See docs/book.md."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

from bookkit import printing, sources
from valuenet.display.language import LANGUAGES

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    known = ", ".join(LANGUAGES)
    parser.add_argument("languages", nargs="*", metavar="LANG", help=f"{known} (default: all)")
    languages = parser.parse_args().languages or list(LANGUAGES)
    if unknown := [language for language in languages if language not in LANGUAGES]:
        parser.error(f"there is no edition in {unknown[0]!r}. Choose from {known}.")
    try:
        for path in printing.print_editions(sources.ROOT / "_build" / "html", languages):
            print(f"{path}: {path.stat().st_size / 1e6:.1f} MB", flush=True)
    except printing.CannotPrint as error:
        sys.exit(str(error))
