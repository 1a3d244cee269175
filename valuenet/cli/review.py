"""`valuenet review`."""

import itertools
from pathlib import Path
from typing import Annotated

from typer import Option

from valuenet.cli.common import (
    Device,
    Extrapolate,
    GameNumber,
    JudgeName,
    Komi,
    RecordFile,
    new_file,
)
from valuenet.display.language import LANGUAGES, use_language, without_isolation
from valuenet.errors import BadInput, printable
from valuenet.storage import expanded

ENDINGS = (".html", ".sgf")


def review(
    record: RecordFile,
    lang: Annotated[str, Option(help=f"The language: {', '.join(LANGUAGES)}.")] = "en",
    out: Annotated[
        Path | None,
        Option(help="A new .html file; the SGF goes beside it. Default: GAME.review.html, here."),
    ] = None,
    model: JudgeName = None,
    komi: Komi = None,
    game: GameNumber = 1,
    extrapolate: Extrapolate = False,
    device: Device = "auto",
) -> None:
    """Review a game: write a page with its turning points, and an annotated SGF."""
    from valuenet.records.annotation import Record

    use_language(lang)
    whole = Record.read(expanded(record), game)
    if out and out.suffix.lower() != ".html":
        raise BadInput(f"{out}: the name must end in .html")
    with new_file(out or _unused_name(record)) as page, new_file(page.with_suffix(".sgf")) as sgf:
        from valuenet.analysis.review import review_record
        from valuenet.display import review_page
        from valuenet.storage import write_atomically

        judged = review_record(whole, komi, extrapolate=extrapolate, model=model, device=device)
        write_atomically(page, review_page.review_page(judged).encode())
        write_atomically(sgf, review_page.annotated_sgf(judged))
    for point in judged.turning_points:
        print(without_isolation(review_page.describe(judged, point)))
    print(printable(f"Saved {page} and {sgf}"))


def _unused_name(record: Path) -> Path:
    """An earlier review may have been edited, so it is never replaced."""
    tags = itertools.chain(["review"], (f"review-{number}" for number in itertools.count(2)))
    pages = (Path(f"{record.stem}.{tag}.html") for tag in tags)
    return next(page for page in pages if not any(page.with_suffix(e).exists() for e in ENDINGS))
