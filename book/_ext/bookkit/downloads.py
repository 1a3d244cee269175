"""The files that the site offers, and copies of them that a page opened from disk can save.

There, browsers ignore a link's `download` and let no script read a file, but they do run scripts.
So each download has a script beside it that holds its bytes, for `_assets/downloads.js`.
"""

import base64
import json
import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from bookkit import sources
from valuenet.display.language import LANGUAGES


def publish(site: Path) -> None:
    """Add what the page for teachers offers to the wheel and the notebooks that `site` has."""
    files = [site / sources.WHEEL, *site.glob("*/_sources/*.ipynb")]
    files.append(shutil.copyfile(sources.ROOT / "CITATION.cff", site / "CITATION.cff"))
    for language in LANGUAGES:
        files.append(site / f"solved-labs-{language}.zip")
        with ZipFile(files[-1], "w", ZIP_DEFLATED) as archive:
            for lab in sorted(sources.BOOK.glob(f"solved/{language}/*.ipynb")):
                archive.write(lab, lab.name)
    for path in files:
        _write_script(path)


def _write_script(path: Path) -> None:
    content = base64.b64encode(path.read_bytes()).decode()
    script = f'saveFile({json.dumps(path.name)}, "{content}");\n'
    path.with_name(f"{path.name}.js").write_text(script, encoding="ascii")
