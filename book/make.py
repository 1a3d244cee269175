"""Generate every edition's notebooks from book/source.

python book/make.py                           write the notebooks
python book/make.py book/source/ja/index.md   first mark that translation as up to date
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

from bookkit import notebooks, sources

if __name__ == "__main__":
    for translation in sys.argv[1:]:
        sources.mark_current(Path(translation))
    for path, text in notebooks.generate_all().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
