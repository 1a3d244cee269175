"""Copies of the site's downloads that a page opened from disk can save.

There, browsers ignore a link's `download` and let no script read a file, but they do run scripts.
So each download has a script beside it that holds its bytes, for `_assets/downloads.js`.
"""

import base64
import json
from pathlib import Path


def write_script(path: Path) -> None:
    content = base64.b64encode(path.read_bytes()).decode()
    script = f'saveFile({json.dumps(path.name)}, "{content}");\n'
    path.with_name(f"{path.name}.js").write_text(script, encoding="ascii")
