"""Where the editions share the results of `@cached` functions, in a build and in the tests."""

import hashlib
from importlib.metadata import version
from pathlib import Path

from bookkit import notebooks, sources
from valuenet.analysis.cache import FOLDER_VARIABLE
from valuenet.display.language import LANGUAGES
from valuenet.go.compiled import PACKAGE

LIBRARY_FILES = ("**/*.py", "models/*.safetensors", "models/*.toml", "games/*")


def files_digest(folder: Path, *patterns: str) -> str:
    """The SHA-256 of a folder's files that match any of the glob patterns."""
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def environment() -> dict[str, str]:
    """The variable that turns the cache on. A change to what results depend on renames its folder.

    It digests the code's one source, since the notebooks' comments differ by language.
    """
    chapters = files_digest(sources.SOURCE, "code/*.py")
    library = files_digest(PACKAGE, *LIBRARY_FILES)
    inputs = [chapters, library, *map(version, ("numba", "numpy", "torch"))]
    name = hashlib.sha256(" ".join(inputs).encode()).hexdigest()[:16]
    return {FOLDER_VARIABLE: str(sources.ROOT / "_build" / "results" / name)}


def environment_for(notebook: Path) -> dict[str, str]:
    """On only for a chapter or a solved lab that is exactly what book/source gives."""
    page, language = notebook.stem, notebook.parent.name
    is_ours = page in sources.pages() and language in LANGUAGES
    if is_ours and notebook.read_text("utf-8") == notebooks.generate(page, language, solved=True):
        return environment()
    return {FOLDER_VARIABLE: ""}
