"""`valuenet review`."""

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
    unused_name,
)
from valuenet.cli.networks import OwnNetwork, model_with
from valuenet.cli.rules import StatedRules
from valuenet.display.language import LANGUAGES, use_language, without_isolation
from valuenet.errors import BadInput, printable
from valuenet.storage import expanded, write_atomically

ENDINGS = (".html", ".sgf")


def review(
    record: RecordFile,
    lang: Annotated[str, Option(help=f"The language: {', '.join(LANGUAGES)}.")] = "en",
    out: Annotated[
        Path | None,
        Option(help="A new .html file; the SGF goes beside it. Default: GAME.review.html, here."),
    ] = None,
    model: JudgeName = None,
    network: OwnNetwork = None,
    komi: Komi = None,
    rules: StatedRules = None,
    game: GameNumber = 1,
    extrapolate: Extrapolate = False,
    device: Device = "auto",
) -> None:
    """Review a game: write a page with its turning points, and an annotated SGF."""
    from valuenet.records.annotation import Record

    if network and not model:
        raise BadInput("--network needs --model, which has its weights")
    use_language(lang)
    whole = Record.read(expanded(record), game)
    if out and out.suffix.lower() != ".html":
        raise BadInput(f"{out}: the name must end in .html")
    with (
        new_file(out or unused_name(f"{record.stem}.review", *ENDINGS)) as page,
        new_file(page.with_suffix(".sgf")) as sgf,
    ):
        from valuenet.review.page import review_page
        from valuenet.review.reviewer import review_record
        from valuenet.review.words import annotated_sgf, describe

        judge = model_with(model, network, device) if model and network else model
        judged = review_record(
            whole, komi, rules=rules, extrapolate=extrapolate, model=judge, device=device
        )
        write_atomically(page, review_page(judged).encode())
        write_atomically(sgf, annotated_sgf(judged))
    for point in judged.turning_points:
        print(without_isolation(describe(judged, point)))
    print(printable(f"Saved {page} and {sgf}"))
